"""Mutates the model solutions mechanically, and lists the mutants that still get full marks.

    python benchmarks/mutation.py [--convention NAME] [ID ...]

It knows nothing of the mistake lists. A survivor must be shown to be equivalent, by an entry in
one of tests/equivalent_mutants/*.toml:

    [ridge]
    "the line as it is printed here" = "why it computes the same"
"""

import ast
import copy
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from ridgemark.course.authoring.soundness import CONVENTIONS
from ridgemark.exercises import catalogue, notation
from ridgemark.graders.calling.caller import Caller
from ridgemark.graders.calling.runner import Rules, Runner
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.sandbox.launcher import Launcher
from ridgemark.graders.sandbox.limits import Limits
from ridgemark.graders.scoring.attempt import Attempt
from ridgemark.graders.source.files import Folder
from ridgemark.graders.source.graph import Graph
from ridgemark.graders.source.notebook import Cell
from ridgemark.graders.source.submission import Submission
from ridgemark.reference import Convention

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

EQUIVALENT = Path(__file__).resolve().parents[1] / "tests" / "equivalent_mutants"
OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Lt: [ast.Gt, ast.LtE],
    ast.LtE: [ast.Gt, ast.Lt],
    ast.Gt: [ast.Lt, ast.GtE],
    ast.GtE: [ast.Lt, ast.Gt],
    ast.Eq: [ast.NotEq, ast.GtE],
    ast.NotEq: [ast.Eq],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.USub: [ast.UAdd],
}
CALLS = {"sum": "mean", "mean": "sum", "max": "min", "min": "max", "zeros": "ones", "ones": "zeros"}
CALLS |= {"argmax": "argmin", "argmin": "argmax", "maximum": "minimum", "minimum": "maximum"}


def replacements(node: ast.AST) -> Iterator[ast.AST]:
    yield from (operator() for operator in OPERATORS.get(type(node), ()))
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (ast.Constant(node.value + step) for step in (1, -1))
    elif isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.If | ast.Break):
        yield ast.Pass()
    elif isinstance(node, ast.Attribute) and node.attr in CALLS:
        yield ast.Attribute(node.value, CALLS[node.attr], node.ctx)
    elif isinstance(node, ast.Attribute) and node.attr == "T":
        yield node.value
    elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Name):
        shifted = ast.BinOp(node.slice, ast.Sub(), ast.Constant(1))
        yield ast.Subscript(node.value, shifted, node.ctx)
    elif isinstance(node, ast.Call):
        name = ast.unparse(node.func)
        if name.endswith(("abs", "sqrt")):
            yield node.args[0]
        elif name.endswith(".copy") and isinstance(node.func, ast.Attribute):
            yield node.func.value
        elif name == "range":
            for step in (ast.Add(), ast.Sub()):
                end = ast.BinOp(node.args[-1], step, ast.Constant(1))
                yield ast.Call(node.func, [*node.args[:-1], end], [])


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Each mutant's changed line, and its whole source."""
    tree = ast.parse(source)
    original = ast.unparse(tree).splitlines()
    for parent in list(ast.walk(tree)):
        for field, value in ast.iter_fields(parent):
            children = value if isinstance(value, list) else [value]
            for index, child in enumerate(children):
                for mutant in replacements(child) if isinstance(child, ast.AST) else ():
                    changed = copy.copy(children)
                    changed[index] = mutant
                    setattr(parent, field, changed if isinstance(value, list) else mutant)
                    text = ast.unparse(tree)
                    setattr(parent, field, value)
                    for old, new in zip(original, text.splitlines()):
                        if old != new:
                            dropped = new.strip() == "pass"
                            yield f"drop {old.strip()}" if dropped else new.strip(), text
                            break


def survivors(exercise_id: str, course: Convention, launcher: Launcher) -> tuple[int, list[str]]:
    """How many mutants there are, and the changed lines of those that pass."""
    exercise = catalogue.load(exercise_id)
    convention = course.restricted(exercise.depends_on)
    task, model = OracleTask(exercise, convention), notation.solution(exercise, convention)
    whole = notation.solution_file([exercise], convention, catalogue.load)

    def passes(source: str) -> bool:
        cells = [Cell(None, f"{whole}\n{source}")]
        graph = Graph(Submission("mutant.py", cells, Folder(EQUIVALENT)))
        runner = Runner(graph, [exercise_id], launcher, Rules(Limits(cpu_seconds=0.5)))
        try:
            return Attempt(Caller(runner, task, exercise_id)).passed
        finally:
            runner.close()

    if not passes(model):
        raise click.ClickException(f"{exercise_id} fails unchanged, so its mutants prove nothing.")
    tried = {source: line for line, source in mutants(model)}
    return len(tried), [line for source, line in tried.items() if passes(source)]


def equivalent(exercise_id: str) -> dict[str, str]:
    tables = (tomllib.loads(path.read_text("utf-8")) for path in EQUIVALENT.glob("*.toml"))
    return {line: why for table in tables for line, why in table.get(exercise_id, {}).items()}


@click.command(help="List the mutants of the model solutions that still get full marks.")
@click.argument("ids", nargs=-1)
@click.option("--convention", default="ng", type=click.Choice(list(CONVENTIONS)))
def main(ids: tuple[str, ...], convention: str) -> None:
    total = excused = unexcused = 0
    with Launcher() as launcher:
        for id in ids or [i for i in catalogue.topics() if catalogue.load(i).kind == "code"]:
            count, passing = survivors(id, CONVENTIONS[convention], launcher)
            left = [line for line in passing if line not in equivalent(id)]
            print(
                f"{id}: {count} mutants, {len(passing) - len(left)} equivalent", *left, sep="\n  "
            )
            total, excused = total + count, excused + len(passing) - len(left)
            unexcused += len(left)
    print(f"{total} mutants: {excused} equivalent, {unexcused} other survivors")
    sys.exit(1 if unexcused else 0)


if __name__ == "__main__":
    main()
