"""Copy detection: what it finds among disguised copies, and its time beside compare50's.

Set COMPARE50_PYTHON to the Python of an environment that has compare50.
"""

import ast
import os
import random
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from disguises import disguised  # noqa: E402
from harness import ROOT, Bench  # noqa: E402

from ridgemark.course.similarity.fingerprint import fingerprint, script_statements  # noqa: E402
from ridgemark.course.similarity.pairs import Comparison, Work  # noqa: E402

# Each program reads the files, scores them on every core, and finds its 50 best pairs.
OURS = """
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from ridgemark.course.similarity.fingerprint import fingerprint, script_statements
from ridgemark.course.similarity.pairs import Comparison, Work

def work(path):
    statements = script_statements(path.read_text(encoding="utf-8"), path.name)
    return Work(path.stem, fingerprint(statements, sys.argv[2].split(",")))

if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        comparison = Comparison(list(pool.map(work, Path(sys.argv[1]).iterdir(), chunksize=20)))
    assert [comparison.matches(pair) for pair in comparison.pairs[:50]]
"""
# Its library is called, because its command looks online for a new version.
COMPARE50 = """
import sys
from pathlib import Path
from compare50 import _api, _data, passes

if __name__ == "__main__":
    first = _data.Preprocessor(passes.structure.preprocessors)
    paths = Path(sys.argv[1]).iterdir()
    works = [_data.Submission(path.parent, [path.name], preprocessor=first) for path in paths]
    with _api.progress_bar("", disable=True):
        assert _api.rank(works, [], set(), passes.structure, n=50)
"""


def measure(bench: Bench, folder: Path | None = None, answers: Sequence[str] = ()) -> None:
    """`folder` holds independent solutions, which are parsed and never run."""
    solutions = _solutions(folder or ROOT / "tests/corpus/right")
    if not answers:
        trees = map(ast.parse, solutions.values())
        names = [n.name for tree in trees for n in tree.body if isinstance(n, ast.FunctionDef)]
        answers = sorted({name for name in names if 3 * names.count(name) > len(solutions)})
    solutions = {id: text for id, text in solutions.items() if _work(id, text, answers).code.digest}
    for seed in range(5):
        _accuracy(bench, solutions, answers, seed)
    if bench.quick:
        return
    ours, theirs = bench.write("ours.py", OURS), bench.write("theirs.py", COMPARE50)
    small, large = (_class_folder(bench, solutions, answers, size) for size in (400, 1600))
    timing = bench.time([sys.executable, ours, small, ",".join(answers)], runs=3)
    python = os.environ.get("COMPARE50_PYTHON")
    peer = bench.time([python, theirs, small], runs=3) if python else None
    bench.ratio("Comparing 400 files", timing.wall, peer and peer.wall, "compare50", most=0.5)
    bench.ratio("The same, in CPU time", timing.cpu, peer and peer.cpu, "compare50", most=0.5)
    larger = bench.time([sys.executable, ours, large, ",".join(answers)], runs=1)
    bench.ratio("Comparing 1,600 files, in CPU time", larger.cpu, timing.cpu, "400", most=5)
    bench.row("Peak memory, 400 and 1,600", f"{timing.peak_mb:.0f} and {larger.peak_mb:.0f} MB")


def _solutions(folder: Path) -> dict[str, str]:
    texts = {p.stem: p.read_text("utf-8", "replace") for p in sorted(folder.glob("*.py"))}
    return {id: text for id, text in texts.items() if _parses(text)}


def _parses(text: str) -> bool:
    try:
        ast.parse(text)
    except SyntaxError:
        return False
    return True


def _work(id: str, text: str, answers: Sequence[str]) -> Work:
    return Work(id, fingerprint(script_statements(text), answers))


def _accuracy(
    bench: Bench, solutions: Mapping[str, str], answers: Sequence[str], seed: int
) -> None:
    """Add 24 copies, six at each level, and count the copies and other pairs that are listed."""
    sources = (random.Random(seed).sample(list(solutions), len(solutions)) * 24)[:24]
    texts, origins = dict(solutions), {id: id for id in solutions}
    for number, source in enumerate(sources):
        texts[f"~{number}"] = disguised(solutions[source], 1 + number % 4, answers, seed)
        origins[f"~{number}"] = source
    pairs = Comparison([_work(id, text, answers) for id, text in texts.items()]).pairs
    independent = [pair for pair in pairs if origins[pair.a] != origins[pair.b]]
    above = pairs[: pairs.index(independent[0])] if independent else pairs
    found = sum(pair.a == origins[pair.b] for pair in above)
    wrongly = sorted({"/".join(sorted((origins[p.a], origins[p.b]))) for p in independent})
    bench.row(
        f"{len(solutions)} solutions and 24 copies, class {seed + 1}",
        f"{found} found, {len(wrongly)} independent pairs listed {' '.join(wrongly)}".strip(),
        "24 and 0",
        found == 24 and not wrongly,
    )


def _class_folder(
    bench: Bench, solutions: Mapping[str, str], answers: Sequence[str], size: int
) -> Path:
    texts = list(solutions.values())
    for number in range(size):
        turn, index = divmod(number, len(texts))
        text = disguised(texts[index], 1 + turn % 4, answers, number)
        path = bench.write(f"similarity/{size}/{number}.py", text)
    return path.parent


@click.command(help=__doc__)
@click.option("--solutions", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--answers", default="", help="The graded functions. By default, the common ones.")
@click.option("--quick", is_flag=True, help="Leave out the times.")
def main(solutions: Path | None, answers: str, quick: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), None, 3, quick)
        measure(bench, solutions, answers.split(",") if answers else ())


if __name__ == "__main__":
    main()
