"""One submission through `grade FILE`, beside the fastest peers."""

import subprocess
import time
from functools import partial

import psutil
from core_exercises import CORE, EIGHT, right_source
from harness import Bench, assignment_toml, median_seconds
from submissions import PLOTTING, cell, notebook, wrong_solutions

from ridgemark.course.student.grade_file import grade_file
from ridgemark.exercises import catalogue
from ridgemark.graders.sandbox.launcher import Launcher


def all_wrong(place: int) -> str:
    """For each core exercise, the corpus entry at that place, with its helpers kept private."""
    return "\n".join(wrong_solutions(id)[place] for id in CORE)


def heavy_notebook() -> str:
    picture = {
        "output_type": "display_data",
        "metadata": {},
        "data": {"image/png": "iVBO" * 125_000},
    }
    plot = "data = pd.read_csv('data.csv')\nplt.plot(ridge(data.values, data.y, 1))"
    cells = [cell(source) for source in (PLOTTING, *right_source().split("\n\n\n"))]
    return notebook(cells + [{**cell(plot), "outputs": [picture]}] * 40)


def tree_memory(bench: Bench) -> float:
    """The peak, in MB, of resident memory summed over the processes; shared pages count again."""
    process = psutil.Popen([bench.grade, "submit.py"], cwd=bench.root, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        except psutil.Error:
            time.sleep(0.001)
    return peak / 2**20


def slowest_exercise(bench: Bench) -> None:
    """Cases, oracle, a fresh worker and the model solution, without the start of the process."""
    added = {}
    with Launcher() as launcher:
        for id in catalogue.topics():
            if catalogue.load(id).kind == "code":
                path = bench.write("single/submit.py", right_source([id]))
                added[id] = median_seconds(partial(grade_file, path, launcher, only=[id]), 3)
    slowest = max(added, key=added.__getitem__)
    label = f"Slowest of {len(added)} exercises, {slowest}"
    bench.row(label, f"{added[slowest] * 1000:.0f} ms", "≤ 100 ms", added[slowest] <= 0.1)


def measure(bench: Bench) -> None:
    bench.write("submit.py", right_source())
    bench.write("eight.toml", assignment_toml())
    command = [bench.grade, "submit.py", "--only", ",".join(EIGHT)]
    assigned = [bench.grade, "submit.py", "--assignment", "eight.toml"]
    fastest = [name for name in ("gradescope-utils",) if bench.peer(name)]
    eight, stated, *rival = bench.by_turns(command, assigned, *fastest)
    peer = rival[0] if rival else None
    bench.ratio("Eight right exercises", eight, peer, "gradescope-utils", most=1)
    bench.ratio("Eight right exercises", eight, bench.peer_time("check50"), "check50", most=1)
    bench.ratio("The same with `--assignment`", stated, peer, "gradescope-utils", most=1)
    memory = max(tree_memory(bench) for _ in range(3))
    bench.row("Its whole process tree", f"{memory:.0f} MB", "< 150 MB", memory < 150)

    heavy = bench.time([bench.grade, bench.write("heavy.ipynb", heavy_notebook())]).wall
    bench.ratio("Notebook with plots and 20 MB of outputs", heavy, eight, "the script", most=2)
    right = bench.time([bench.grade, bench.write("core.py", right_source(CORE))]).wall
    bench.ratio("Fifteen right exercises", right, eight, "eight")
    timed = bench.once if bench.quick else partial(bench.time, runs=3)
    wrong = [
        timed([bench.grade, bench.write("wrong.py", all_wrong(place))], status=1).wall
        for place in range(5)
    ]
    for label, seconds in (("median", sorted(wrong)[2]), ("slowest", max(wrong))):
        bench.ratio(f"Fifteen wrong, {label} of 5 files", seconds, right, "fifteen right", most=4)
    if not bench.quick:
        slowest_exercise(bench)
