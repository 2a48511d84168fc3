"""`grade class`: throughput beside the peers, where its CPU goes, and how it scales."""

import csv
import re
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from core_exercises import right_source
from harness import Bench, Timing, assignment_toml, median_seconds

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.pool import cores
from ridgemark.course.variants.plan import Planner
from ridgemark.course.variants.variants import variant_of
from ridgemark.graders.tasks.task import Task

CLASS_SIZE = 300


def measure(bench: Bench) -> None:
    toml = bench.write("class/course/assignment.toml", assignment_toml())
    size = 60 if bench.quick else CLASS_SIZE
    run = _graded(bench, toml, size)
    rate = size / run.wall
    bench.row(f"Class of {size}, on {cores()} cores", f"{run.wall:.1f} s, {rate:.1f} a second")
    again = bench.once(_command(bench, toml, size))
    bench.row("The same class again, unchanged", f"{again.wall:.1f} s")
    for name, theirs, least in (
        ("gradescope-utils on all cores", _gradescope_rate(bench), 3),
        ("nbgrader's batch", _nbgrader_rate(bench), 20),
    ):
        label = f"Class throughput against {name}"
        if theirs is None:
            bench.row(label, "not installed")
        else:
            value = f"{rate / theirs:.3g}× its {theirs:.2g} a second"
            bench.row(label, value, f"≥ {least}×", rate >= least * theirs)
    share = _useful_seconds(bench, toml, size) / run.cpu
    bench.row("Class CPU in students' code and oracles", f"{share:.0%}", "≥ 75%", share >= 0.75)
    if not bench.quick:
        large = _graded(bench, toml, 10 * size)
        bench.ratio(f"Class of {10 * size}", large.wall, run.wall, f"that of {size}", most=11)
        memory = f"{run.peak_mb:.0f} MB, then {large.peak_mb:.0f} MB"
        flat = large.peak_mb <= 1.25 * run.peak_mb
        bench.row(f"Largest process, at {size} and {10 * size}", memory, "≤ 1.25×", flat)


def _distinct(source: str, number: int) -> str:
    """Other names throughout, so that no two students' functions compile alike."""
    return re.sub(r"\b(X|lam)\b", rf"\1_{number}", source)


def _command(bench: Bench, toml: Path, size: int) -> list[Any]:
    folder = bench.root / "class" / str(size)
    return [bench.grade, "class", toml, folder / "submissions", "--out", folder / "out"]


def _graded(bench: Bench, toml: Path, size: int) -> Timing:
    source = right_source()
    for number in range(size):
        bench.write(f"class/{size}/submissions/s{number:04}/submit.py", _distinct(source, number))
    command = _command(bench, toml, size)
    timing = bench.once(command)
    with open(command[-1] / "grades.csv", encoding="utf-8") as file:
        if sum(row["score"] == row["max_score"] for row in csv.DictReader(file)) != size:
            raise RuntimeError("A right submission did not get full marks.")
    return timing


def _useful_seconds(bench: Bench, toml: Path, size: int) -> float:
    """The same calls with no grader round them: every student's, and the oracles' once."""
    assignment = load_assignment(toml)
    plan = Planner(assignment, official=True).plan(variant_of(assignment, None))
    tasks = [task for task in plan.tasks if isinstance(task, Task)]
    calls = [
        (task.spec.id, [case.inputs[name] for name in task.spec.arguments])
        for task in tasks
        for case in task.cases
    ]
    start = time.process_time()
    if not all(task.expected for task in tasks):
        raise RuntimeError("An exercise has no cases.")
    oracles = time.process_time() - start
    names: dict[str, Any] = {}
    exec(right_source(), names)
    each = median_seconds(lambda: [names[name](*values) for name, values in calls], bench.runs)
    return size * each + oracles


def _gradescope_rate(bench: Bench) -> float | None:
    if (peer := bench.peer("gradescope-utils")) is None:
        return None
    source = "\n".join(bench.time_peers.correct_cells().values())
    folders = [bench.root / "class" / "gradescope" / str(n) for n in range(20 * cores())]
    for number, folder in enumerate(folders):
        shutil.copytree(peer.root, folder)
        (folder / "submit.py").write_text(_distinct(source, number))

    def run(folder: Path) -> None:
        subprocess.run(peer.command(), cwd=folder, env=peer.env, check=True)

    run(folders[0])
    start = time.perf_counter()
    with ThreadPoolExecutor(cores()) as threads:
        list(threads.map(run, folders))
    seconds = time.perf_counter() - start
    shutil.copy(folders[-1] / "results.json", peer.root)
    if peer.score() != 1:
        raise RuntimeError("gradescope-utils did not give full marks.")
    return len(folders) / seconds


def _nbgrader_rate(bench: Bench) -> float | None:
    if (peer := bench.peer("nbgrader")) is None:
        return None
    count = 3 if bench.quick else 10
    for number in range(count):
        peer.submit(bench.time_peers.correct_cells(), f"s{number}")
    seconds = peer.run(peer.command())["wall_s"]
    if peer.score() != 1:
        raise RuntimeError("nbgrader did not give full marks.")
    for number in range(1, count):  # Other benchmarks time it on one submission.
        shutil.rmtree(peer.root / "submitted" / f"s{number}")
    return float(count / seconds)
