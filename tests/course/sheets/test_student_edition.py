"""The wheel of `grade kit`, installed by pip into a new environment."""

import ast
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import ROOT, run_grade

from ridgemark.cli.main import COMMANDS
from ridgemark.course.edition import SHEET_LIBRARIES, STUDENT_DEPENDENCIES
from ridgemark.exercises import catalogue, notation
from ridgemark.graders.calling.runner import Rules
from ridgemark.reference import PRESETS


@pytest.fixture
def handout(mixed, tmp_path):
    return shutil.copytree(mixed.handout(), tmp_path / "mes devoirs é")


@pytest.fixture
def run(student_scripts, handout):
    return lambda program, *args: subprocess.run(
        [student_scripts / program, *args], cwd=handout, capture_output=True, encoding="utf-8"
    )


def append(path, source):
    path.write_text(path.read_text("utf-8") + "\n" + source, "utf-8")


def test_the_environment_has_no_oracle(run):
    assert "No module named" in run("python", "-c", "import ridgemark.reference").stderr


def sources(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name.endswith(".py")}


def test_the_environment_has_scipy_and_none_of_the_instructors_libraries(run):
    assert run("python", "-c", "import scipy.linalg").returncode == 0
    for name in ("hypothesis", "jinja2", "nbformat", "yaml", "pylatexenc", "openpyxl", "filelock"):
        assert "No module named" in run("python", "-c", f"import {name}").stderr


def test_every_module_imports(run, student_wheel):
    modules = [name.removesuffix(".py").replace("/", ".") for name in sources(student_wheel)]
    modules = [name.removesuffix(".__init__") for name in modules]
    # Only pytest loads its plugin, and plots are drawn only where Matplotlib is installed.
    optional = ("ridgemark.cli.pytest_", "ridgemark.course.student.plots")
    plugin = [name for name in modules if name.startswith(optional)]
    code = f"import {', '.join(name for name in modules if name not in plugin)}\n"
    code += f"import sys; sys.path.append({str(Path(pytest.__file__).parents[1])!r})\n"
    done = run("python", "-c", code + f"import {', '.join(plugin)}")
    assert done.returncode == 0, done.stderr


def test_the_wheel_depends_on_the_libraries_that_it_imports(student_wheel):
    imported = set()
    for source in sources(student_wheel).values():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                imported.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    # These are imported only where the caller, or the student's code, has brought them.
    brought = {"pytest", "pandas", "matplotlib"}
    # Jinja2 words a question for a sheet, which only the full package does.
    imported -= {"jinja2", *brought}
    assert imported - sys.stdlib_module_names == {"ridgemark", *STUDENT_DEPENDENCIES}
    assert Rules().libraries == SHEET_LIBRARIES


def test_every_file_is_shipped_as_it_is(student_wheel):
    for name, content in sources(student_wheel).items():
        assert content == (ROOT / name.removeprefix("ridgemark/")).read_bytes(), name


def test_a_wrong_starter_has_its_mistakes_named(run, handout, mixed):
    convention = mixed.variant().convention
    other_bias = convention._replace(bias_penalized=not convention.bias_penalized)
    if convention.bias_penalized:
        other_bias = other_bias._replace(ones="first")
    append(handout / "submit.py", notation.solution(catalogue.load("ridge"), other_bias))
    append(handout / "submit.py", "def sigmoid(z):\n    return 1 / (1 + np.exp(z))\n")
    append(handout / "submit.py", "def row_norms(X):\n    return (X**2).sum(axis=1)\n")
    done = run("grade", "submit.py", "--json", "report.json")
    assert done.returncode == 1, done.stderr
    assert "This is practice" in done.stdout and "The root is missing." in done.stdout
    report = json.loads((handout / "report.json").read_text("utf-8"))
    named = {r["id"]: [mistake["id"] for mistake in r["mistakes"]] for r in report["exercises"]}
    live = mixed.graded(handout / "submit.py", mixed.plan())
    assert named == {r.id: [mistake.id for mistake in r.mistakes] for r in live.exercises}
    assert "bias" in named["ridge"][0] and named["sigmoid"] and report["practice"]


def test_the_key_passes_but_learns_nothing_of_the_questions(run, handout, mixed):
    shutil.copy(mixed.key("solution.py"), handout / "submit.py")
    done = run("grade", "submit.py", "--json", "-")
    report = json.loads(done.stdout)
    assert (done.returncode, report["score"], report["max_score"]) == (0, 25, 25)
    append(handout / "submit.py", "q_decay_factor = 12345\n")
    assert run("grade", "submit.py").returncode == 0


def test_a_missing_or_foreign_practice_file_is_named(run, handout, mixed):
    shutil.copy(mixed.handout("practice.ridgemark", "v002"), handout)
    assert "belongs to another sheet" in run("grade", "submit.py").stderr
    (handout / "practice.ridgemark").unlink()
    done = run("grade", "submit.ipynb")
    assert done.returncode == 2 and "There is no practice.ridgemark beside" in done.stderr


def test_the_instructors_commands_say_what_they_need(run):
    assert run("grade", "--help").returncode == 0
    options = [["submit.py", "--assignment", "ng"], ["submit.py", "--seed", "1"]]
    commands = [[command, "x", "--out", "y"] for command in COMMANDS if command != "start"]
    for args in [*commands, *options]:
        done = run("grade", *args)
        assert done.returncode == 2 and "this is the student edition" in done.stderr, args


def functions(source):
    nodes = ast.walk(ast.parse(source))
    return {ast.dump(node) for node in nodes if isinstance(node, ast.FunctionDef)}


def test_the_wheel_holds_no_oracle_solution_or_mistake(student_wheel):
    with zipfile.ZipFile(student_wheel) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    left_out = ("graders/oracles/", "cli/instructor/", "exercises/", "reference/", "templates/")
    assert not [name for name in files if name.removeprefix("ridgemark/").startswith(left_out)]
    shipped = set().union(
        *(functions(text) for name, text in files.items() if name.endswith(".py"))
    )
    for path in (*ROOT.glob("reference/*.py"), *ROOT.glob("exercises/**/*.py")):
        assert not functions(path.read_text("utf-8")) & shipped, path
    everything = "\n".join(files.values())
    for exercise in map(catalogue.load, catalogue.topics()):
        assert f"def {exercise.id}(" not in everything
        if exercise.kind == "code":
            lines = notation.solution(exercise, PRESETS["ng"]).splitlines()
            assert not [line for line in lines if len(line) > 50 and line.strip() in everything]


def test_the_same_source_gives_the_same_wheel(student_wheel, tmp_path):
    run_grade("kit", "--out", tmp_path)
    assert (tmp_path / student_wheel.name).read_bytes() == student_wheel.read_bytes()
