"""`grade class` on right, mistaken and realistic classes beside gradescope-utils, and `verify`."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from harness import Bench, Timing, assignment_toml
from peers import POINTS
from submissions import Work, mistaken_class, realistic_class, right_class

from ridgemark.course.pool import cores

PEER = "gradescope-utils"
CLASS_SIZE = 300
# gradescope-utils has no limit of its own, so its whole process is stopped after these seconds.
PEER_TIMEOUT = 4


class PeerRun(NamedTuple):
    """The peer's files a second, and how many files ran out of time."""

    rate: float
    stopped: int


def measure(bench: Bench) -> None:
    """Add the rows for whole classes and for `grade verify`."""
    toml = bench.write("class/assignment.toml", assignment_toml())
    size = CLASS_SIZE
    # The peer starts afresh for each file, so a part of the class gives its rate.
    peer = _peer_run(bench, "right", right_class(min(size, 30 * cores())))
    right, _ = _graded(bench, "right", right_class(size))
    _throughput(bench, f"Right class of {size}, on {cores()} cores", size, right, peer, least=6)
    again = bench.once(_command(bench, "right"))
    bench.row("The same class again, unchanged", f"{again.wall:.1f} s")

    count = size // 3 if bench.quick else size
    mistaken, results = _graded(bench, "mistaken", mistaken_class(count))
    label = f"Class of {count} with a mistake in every file, against the peer on right files"
    _throughput(bench, label, count, mistaken, peer, least=3)
    lines, causes = (
        sum(any(exercise[field] for exercise in result["exercises"]) for result in results)
        for field in ("fault_lines", "mistakes")
    )
    told = f"{lines} get a line, {causes} a named mistake, and {_stopped(results)} run out of time"
    bench.row("Of those files", told)

    _realistic(bench, realistic_class(size // 9 if bench.quick else size // 3))
    verify = bench.once([bench.grade, "verify", toml]).wall
    bench.row("`grade verify` on the eight", f"{verify:.1f} s", "≤ 5 s", verify <= 5)
    if not bench.quick:
        large, _ = _graded(bench, "large", right_class(10 * size))
        bench.ratio(f"Class of {10 * size}", large.wall, right.wall, f"that of {size}", most=11)
        memory = f"{right.peak_mb:.0f} MB, then {large.peak_mb:.0f} MB"
        flat = large.peak_mb <= 1.25 * right.peak_mb
        bench.row(f"Largest process, at {size} and {10 * size}", memory, "≤ 1.25×", flat)


def _realistic(bench: Bench, works: list[Work]) -> None:
    ours, results = _graded(bench, "realistic", works)
    peer = _peer_run(bench, "realistic", works)
    label = f"Realistic class of {len(works)} notebooks, against the peer on the same files"
    _throughput(bench, label, len(works), ours, peer)
    if peer:
        stopped = f"{_stopped(results)}, and {peer.stopped} under the peer's {PEER_TIMEOUT} s"
        bench.row("Of those, files that run out of time", stopped)


def _stopped(results: list[Any]) -> int:
    """Count the files that ran out of time, as a descent that diverges also may."""
    return sum(
        any(exercise["status"] == "timeout" for exercise in result["exercises"])
        for result in results
    )


def _throughput(
    bench: Bench, label: str, size: int, ours: Timing, peer: PeerRun | None, least: int = 0
) -> None:
    rate = size / ours.wall
    value = f"{ours.wall:.1f} s, {rate:.3g} a second"
    if peer is None:
        bench.row(label, f"{value}; {PEER} is not installed")
        return
    target, met = (f"≥ {least}×", rate >= least * peer.rate) if least else ("", None)
    bench.row(label, f"{value}, {rate / peer.rate:.3g}× {PEER} at {peer.rate:.3g}", target, met)


def _hand_in(bench: Bench, folder: str, works: list[Work]) -> list[Path]:
    return [
        bench.write(f"class/{folder}/s{number:04}/{work.name}", work.text).parent
        for number, work in enumerate(works)
    ]


def _command(bench: Bench, name: str) -> list[Any]:
    folder = bench.root / "class"
    out = folder / f"{name}-out"
    return [bench.grade, "class", folder / "assignment.toml", folder / name, "--out", out]


def _graded(bench: Bench, name: str, works: list[Work]) -> tuple[Timing, list[Any]]:
    """Time a class, check that just the right files get full marks, and return the results."""
    folders, command = _hand_in(bench, name, works), _command(bench, name)
    timing = bench.once(command)
    results = [
        json.loads((command[-1] / "students" / folder.name / "result.json").read_bytes())
        for folder in folders
    ]
    misjudged = [
        folder.name
        for folder, work, result in zip(folders, works, results)
        if (result["score"] == result["max_score"]) != work.right
    ]
    if misjudged:
        bench.row(f"Misjudged in the {name} class", ", ".join(misjudged), "none", False)
    return timing, results


def _peer_run(bench: Bench, name: str, works: list[Work]) -> PeerRun | None:
    """Run gradescope-utils once for each file, on all cores."""
    if (peer := bench.peer(PEER)) is None:
        return None

    def points(folder: Path) -> float | None:
        try:
            peer.run(peer.command, folder, PEER_TIMEOUT)
        except subprocess.TimeoutExpired:
            return None
        return float(peer.points(folder))

    folders = _hand_in(bench, f"{name}-peer", works)
    points(_hand_in(bench, f"{name}-warm-up", works[:1])[0])
    start = time.perf_counter()
    with ThreadPoolExecutor(cores()) as threads:
        earned = list(threads.map(points, folders))
    seconds = time.perf_counter() - start
    # With no points at all, the peer has failed to import the files, which takes it no time.
    if not any(earned) or any(work.right and got != POINTS for work, got in zip(works, earned)):
        raise RuntimeError(f"{PEER} gave {earned}. Has its environment pandas and matplotlib?")
    return PeerRun(len(works) / seconds, earned.count(None))
