"""Beginners' slips: how many get their true line, and how long a file with one takes."""

import statistics

from harness import Bench
from slips import graded, slips

from ridgemark.graders.sandbox.launcher import Launcher

BATCH = "held_out"


def measure(bench: Bench) -> None:
    corpus = list(slips(BATCH))
    ratios, seconds = [], []
    for slip in corpus[:: 4 if bench.quick else 1]:
        right = bench.once([bench.grade, bench.write("slip/submit.py", slip.right)]).wall
        wrong = bench.once([bench.grade, bench.write("slip/submit.py", slip.wrong)], status=1).wall
        ratios.append(wrong / right)
        seconds.append(wrong)
    median, slow = statistics.median(ratios), statistics.quantiles(seconds, n=20)[-1]
    label = f"One slip, in {len(seconds)} files"
    bench.row(f"{label}: median", f"{median:.2f}× the right file", "≤ 2×", median <= 2)
    bench.row(f"{label}: 95th percentile", f"{slow:.2f} s", "≤ 1 s", slow <= 1)
    if not bench.quick:
        for edition in ("full", "student"):
            count_lines(bench, corpus, edition)


def count_lines(bench: Bench, corpus: list, edition: str) -> None:
    """Add the shares of the slips that get their true line, any help, and only another line."""
    true = helped = astray = 0
    with Launcher() as launcher:
        for slip in corpus:
            result = graded(slip.wrong, slip.exercise, edition, launcher)
            lines = {fault.line for fault in result.fault_lines}
            true += bool(lines & slip.lines)
            helped += bool(lines or result.mistakes)
            astray += bool(lines) and not lines & slip.lines
    total, label = len(corpus), f"Slips, {edition} edition"
    bench.row(f"{label}: true line", f"{true} of {total}", "≥ 85%", true >= 0.85 * total)
    bench.row(f"{label}: line or cause", f"{helped} of {total}", "≥ 95%", helped >= 0.95 * total)
    bench.row(f"{label}: another line", f"{astray} of {total}", "≤ 3%", astray <= 0.03 * total)
