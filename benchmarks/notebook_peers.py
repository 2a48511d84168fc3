"""The peers that start a Jupyter kernel for each file, and so take seconds to set up and to run."""

from harness import Bench, assignment_toml
from submissions import RIGHT, script


def measure(bench: Bench) -> None:
    """Add the rows for one right file beside otter-grader and nbgrader, and nbgrader's batch."""
    path = bench.write("kernels/submit.py", script(RIGHT))
    toml = bench.write("kernels/eight.toml", assignment_toml())
    ours = bench.time([bench.grade, path, "--assignment", toml]).wall
    for name in ("otter-grader", "nbgrader"):
        bench.ratio("Eight right exercises", ours, bench.peer_time(name), name, most=0.1)
    if nbgrader := bench.peer("nbgrader"):
        size = 4 if bench.quick else 10
        rate = size / nbgrader.time_batch(size)
        bench.row(f"nbgrader's own batch, on {size} right files", f"{rate:.2g} a second")
