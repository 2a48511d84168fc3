"""A score follows from what the code does: names, unused lines and the solver never move it."""

import ast
import builtins
import re
from functools import cache
from itertools import chain, count

import pytest
from sampling import sampled
from support import ROOT
from wrong_corpus import WRONG

from ridgemark.exercises import catalogue
from ridgemark.graders.calling.runner import Rules
from ridgemark.graders.grading import grade
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.source.submission import open_submission
from ridgemark.reference import PRESETS

CORPUS = ROOT / "tests" / "corpus"
RIGHT = sorted([*(CORPUS / "right").glob("*.py"), *(CORPUS / "syllabus").glob("*.py")])
FUNCTIONS = [id for id, topic in catalogue.topics().items() if topic != "questions"]
# Words from which a grader might be tempted to guess the method.
TELLING = ("inv", "minimize", "solve", "optimize", "pinv", "fmin", "lstsq", "sklearn", "random")
SOLVERS = {
    "inverse": "lambda A, b: {0}.inv(A) @ b",
    "qr": "lambda A, b: (lambda Q, R: {0}.solve(R, Q.T @ b))(*{0}.qr(A))",
}


def unused_names(source):
    taken = set(re.findall(r"(?<![.\w])\w+", source))
    return (n for n in chain(TELLING, (f"name_{i}" for i in count())) if n not in taken)


def nodes(tree, kind):
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def assigned(tree):
    return {node.id for node in nodes(tree, ast.Name) if isinstance(node.ctx, ast.Store)}


def with_locals_renamed(source):
    tree = ast.parse(source)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    # Names that are also bound in another way, or in another scope, are left alone.
    kept = {name for node in tree.body if node not in functions for name in assigned(node)}
    kept |= {*dir(builtins), *(alias.asname or alias.name for alias in nodes(tree, ast.alias))}
    kept |= {node.name for node in nodes(tree, ast.FunctionDef | ast.ClassDef | ast.ExceptHandler)}
    kept |= {name for node in nodes(tree, ast.Global | ast.Nonlocal) for name in node.names}
    for function in functions:
        own = assigned(function) - kept - {node.arg for node in nodes(function, ast.arg)}
        renamed = dict(zip(sorted(own), unused_names(source)))
        for node in nodes(function, ast.Name):
            node.id = renamed.get(node.id, node.id)
    return ast.unparse(tree)


def with_unused_lines(source):
    tree = ast.parse(source)
    for function in nodes(tree, ast.FunctionDef):
        for name, _ in zip(unused_names(source), range(3)):
            function.body.insert(0, ast.parse(f"{name} = 'np.linalg.solve'").body[0])
    comment = "  # scipy.optimize.minimize or sklearn would do; TODO"
    lines = [line + comment * line.startswith("def ") for line in ast.unparse(tree).splitlines()]
    return "\n".join([*lines, "def never_called(A, b):", "    return minimize(solve(A, b))"])


def with_solver(name, source):
    replacement = f"({SOLVERS[name]})("
    return re.sub(r"\b(\w+\.linalg)\.solve\(", lambda m: replacement.format(m[1]), source)


def rewritings(source):
    solvers = {name: with_solver(name, source) for name in SOLVERS}
    rewritten = {name: text for name, text in solvers.items() if text != source}
    try:
        ast.parse(source)
    except SyntaxError:
        return rewritten
    return {**rewritten, "names": with_locals_renamed(source), "lines": with_unused_lines(source)}


@cache
def task(id):
    return OracleTask(catalogue.load(id), PRESETS["ng"], 2)


def moved(source, ids, folder, launcher):
    """Return the scores of the source, and those of each rewriting that scores otherwise."""

    def scores(text):
        (path := folder / "submit.py").write_text(text, encoding="utf-8")
        rules = Rules(libraries=("scipy", "sklearn"))
        report = grade(open_submission(path, ids), list(map(task, ids)), launcher, rules)
        return {result.id: result.score for result in report.exercises}

    before = scores(source)
    after = {name: scores(text) for name, text in rewritings(source).items()}
    return before, {name: found for name, found in after.items() if found != before}


def test_each_rewriting_changes_the_source():
    found = rewritings("def f(A, b):\n    w = np.linalg.solve(A, b)\n    return w")
    assert "return inv" in found["names"] and "minimize = " in found["lines"]
    assert "np.linalg.inv(A)" in found["inverse"] and "np.linalg.qr(A)" in found["qr"]


@pytest.mark.parametrize("path", sampled(RIGHT, 3), ids=lambda path: path.name)
def test_a_right_solution_keeps_its_score(path, tmp_path, launcher):
    source = path.read_text(encoding="utf-8")
    ids = [id for id in FUNCTIONS if re.search(rf"^(def {id}\(|{id} =)", source, re.MULTILINE)]
    before, changed = moved(source, ids, tmp_path, launcher)
    assert sum(before.values()) > 0 and changed == {}


@pytest.mark.parametrize(("id", "source", "named"), sampled(WRONG, 15))
def test_a_wrong_solution_keeps_its_score(id, source, named, tmp_path, launcher):
    assert moved(source, [id], tmp_path, launcher)[1] == {}
