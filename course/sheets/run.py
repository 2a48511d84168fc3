"""Writes a whole class's sheets, on all cores: what `grade sheets` does."""

import gc
import os
import signal
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from multiprocessing import get_context, parent_process
from pathlib import Path

from ridgemark.graders.errors import GraderFault

from ..assignment.assignment import load_assignment
from ..classrun.pool import cores
from ..files import write_atomically
from ..variants.variants import Variant
from .combined_pdf import Stack
from .student_files import Press

MERGED = "print.pdf"
# A process takes about as long to start as this many students take.
_WORTH_A_PROCESS = 4


def write_sheets(
    source: str,
    variants: Sequence[Variant],
    out: Path,
    advance: Callable[[], object] = lambda: None,
) -> list[str]:
    """`source` names the assignment, which each process loads for itself. Returns warnings."""
    keys = out / "keys"
    out.mkdir(parents=True, exist_ok=True)
    keys.mkdir(0o700, exist_ok=True)
    keys.chmod(0o700)
    warnings: dict[str, None] = {}
    with tempfile.TemporaryDirectory(prefix=".scratch-", dir=out) as folder:
        scratch = Path(folder)
        with open(scratch / MERGED, "wb") as merged:
            stack = Stack(merged)
            for variant, said in zip(
                variants, _written(source, variants, out, scratch), strict=True
            ):
                stack.add((out / "students" / variant.student.id / "sheet.pdf").read_bytes())
                warnings |= dict.fromkeys(said)
                advance()
            stack.finish()
        (scratch / MERGED).replace(out / MERGED)
    return list(warnings)


def _written(
    source: str, variants: Sequence[Variant], out: Path, scratch: Path
) -> Iterator[list[str]]:
    """Each student's warnings, in order."""
    processes = min(cores(), len(variants) // _WORTH_A_PROCESS, 16)
    if processes < 2:
        yield from (_write(source, scratch, out, variant) for variant in variants)
        return
    # Typst runs threads, which a forked copy would lack.
    pool = ProcessPoolExecutor(processes, get_context("spawn"), _start_process)
    running: deque[Future[list[str]]] = deque()
    try:
        for variant in variants:
            with _interrupts_held():
                running.append(pool.submit(_write, source, scratch, out, variant))
            if len(running) > 8 * processes:
                yield running.popleft().result()
        yield from (future.result() for future in running)
    except BrokenExecutor:
        raise GraderFault("A process that was writing sheets died; is memory short?") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process that starts meanwhile inherits this, so Ctrl-C cannot break into its imports."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_process() -> None:
    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=end_with_parent, daemon=True).start()
    os.environ["RAYON_NUM_THREADS"] = "1"  # Typst's threads: every core is in use already.
    gc.set_threshold(100_000)


@cache
def _press(source: str, scratch: Path) -> Press:
    return Press(load_assignment(source), scratch)


def _write(source: str, scratch: Path, out: Path, variant: Variant) -> list[str]:
    handout, key, warnings = _press(source, scratch).print(variant)
    for tree, files, mode in (("students", handout, 0o666), ("keys", key, 0o600)):
        for name, content in files.items():
            write_atomically(out / tree / variant.student.id / name, content, mode)
    return warnings
