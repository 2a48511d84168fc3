"""The other ways to grade one submission, each beside a cold run of gradescope-utils."""

import compileall
import shutil
import statistics
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

from core_exercises import CORE, EIGHT, right_source
from harness import Bench, assignment_toml
from submission import all_wrong
from submissions import cell, notebook

PEER = "gradescope-utils"
FOLDERS = ("reference", "graders", "exercises", "templates", "course", "cli")
MAIN = "import sys; sys.path.insert(0, {!r}); from ridgemark.cli.main import main; main()"
# Prints the seconds of the first call, and the median of the later ones.
REPEATED = """
import contextlib, io, statistics, time
{before}
samples = []
for _ in range(8):
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        {call}
    samples.append(time.perf_counter() - start)
print(samples[0], statistics.median(samples[1:]))
"""
IN_NOTEBOOK = """
from IPython import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell(open("submit.py").read(), store_history=True)
from ridgemark.course import check
"""


def in_process(bench: Bench, label: str, before: str, call: str) -> None:
    bench.once([sys.executable, "-c", REPEATED.format(before=before, call=call)])
    first, later = map(float, (bench.root / "log.txt").read_text().split()[-2:])
    bench.ratio(f"{label}, the first time", first, bench.peer_time(PEER), PEER)
    bench.ratio(f"{label}, after that", later, bench.peer_time(PEER), PEER, most=1)


def watch_seconds(bench: Bench) -> float:
    """From a save to the end of its report."""
    path = bench.write("watched/submit.py", right_source())
    command = [bench.grade, path, "--watch", "--only", ",".join(EIGHT)]
    samples, start = [], 0.0
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        for line in process.stdout or ():
            if line.startswith(b"Score: 40/40"):
                samples.append(time.perf_counter() - start)
                if len(samples) > bench.runs:
                    break
                time.sleep(0.2)
                start = time.perf_counter()
                path.write_text(f"{right_source()}# {len(samples)}\n", encoding="utf-8")
        process.terminate()
    return statistics.median(samples[1:])


def student_edition(bench: Bench) -> None:
    bench.write("course/assignment.toml", assignment_toml())
    bench.write("course/roster.csv", "id,name,email\n1,Student A,a@example.edu\n")
    course = bench.root / "course"
    bench.once(
        [bench.grade, "sheets", "assignment.toml", "--roster", "roster.csv", "--out", "out"], course
    )
    bench.once([bench.grade, "kit", "--out", "kit"], course)
    shutil.unpack_archive(next((course / "kit").glob("*.whl")), course / "site", "zip")
    compileall.compile_dir(course / "site", quiet=1)
    command = [sys.executable, "-c", MAIN.format(str(course / "site")), "submit.py"]
    handout = course / "out/students/1"
    starter = (handout / "submit.py").read_text(encoding="utf-8")
    for label, source, status in (("right", right_source(), 0), ("wrong", all_wrong(0), 1)):
        (handout / "submit.py").write_text(f"{starter}\n{source}", encoding="utf-8")
        seconds = bench.time(command, handout, status).wall
        most = None if status else 1
        bench.ratio(
            f"Student edition, eight {label}", seconds, bench.peer_time(PEER), PEER, most=most
        )


def catalogue_growth(bench: Bench) -> None:
    """Two copies of the package, one with only the core exercises, are run in turn."""
    commands = []
    for name in ("whole", "core"):
        package = bench.root / name / "ridgemark"
        for folder in FOLDERS:
            shutil.copytree(import_module(f"ridgemark.{folder}").__path__[0], package / folder)
        for path in package.glob("exercises/*/[!_]*.py") if name == "core" else ():
            if path.parent.name != "shared" and path.stem not in CORE:
                path.unlink()
        main = MAIN.format(str(package.parent))
        commands.append([sys.executable, "-c", main, "submit.py", "--only", ",".join(EIGHT)])
    whole, core = bench.by_turns(*commands)
    bench.ratio("Eight with the whole catalogue", whole, core, "with only the core", most=1.05)


def large_script() -> str:
    spare = (f"def helper_{n}(X, y):\n    return X.T @ y / {n + 1}\n\n" for n in range(2500))
    return "".join(spare) + right_source()


def measure(bench: Bench) -> None:
    peer, only = bench.peer_time(PEER), ["--only", ",".join(EIGHT)]
    bench.write("submit.py", right_source())
    files: dict[str, Path] = {
        "Notebook": bench.write("small.ipynb", notebook(map(cell, right_source().split("\n\n\n")))),
        "Script of 7,500 lines": bench.write("large.py", large_script()),
    }
    for label, path in files.items():
        bench.ratio(label, bench.time([bench.grade, path, *only]).wall, peer, PEER)
    bench.ratio("`--watch`, from save to report", watch_seconds(bench), peer, PEER, most=0.5)
    call = f"assert grade('submit.py', only={EIGHT}).score == 40"
    in_process(bench, "`grade(path)`", "from ridgemark.course import grade", call)
    in_process(bench, "`check()` in a notebook", IN_NOTEBOOK, f"check(*{EIGHT})")
    student_edition(bench)

    pytest = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    other = bench.write("other/test_other.py", "def test_sum():\n    assert 1 + 1 == 2\n").parent
    without = bench.time(pytest, other).wall
    bench.write("eight.toml", assignment_toml())
    graded = bench.time([*pytest, "--grade", "submit.py", "--grade-assignment", "eight.toml"]).wall
    bench.ratio("`pytest --grade`", graded, without, "a pytest run of one trivial test")

    numpy = bench.time([sys.executable, "-c", "import numpy"]).wall
    bench.ratio(
        "`grade --help`", bench.time([bench.grade, "--help"]).wall, numpy, "importing NumPy", most=1
    )
    catalogue_growth(bench)
