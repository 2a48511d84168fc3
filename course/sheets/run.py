"""Writes a whole class's sheets on all cores, for `grade sheets`."""

import gc
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from ..assignment.assignment import load_assignment
from ..files import write_atomically
from ..pool import ProcessPool, cores
from ..variants.variants import Variant
from .combined_pdf import CombinedPdf
from .student_files import SheetMaker, StudentFiles

MERGED = "print.pdf"
# A process takes about as long to start as this many students take.
_WORTH_A_PROCESS = 4


def write_sheets(
    source: str,
    variants: Sequence[Variant],
    out: Path,
    advance: Callable[[], object] = lambda: None,
) -> list[str]:
    """Write each student's handout and key, and one PDF of all sheets. Return any warnings.

    `source` names the assignment, which each process loads for itself. `advance` is called after
    each student.
    """
    keys = out / "keys"
    out.mkdir(parents=True, exist_ok=True)
    keys.mkdir(0o700, exist_ok=True)
    keys.chmod(0o700)
    warnings: dict[str, None] = {}
    with tempfile.TemporaryDirectory(prefix=".scratch-", dir=out) as folder:
        scratch = Path(folder)
        with open(scratch / MERGED, "wb") as merged, _made(source, variants, scratch) as made:
            stack = CombinedPdf(merged)
            for variant, files in zip(variants, made, strict=True):
                _write(files, out, variant.student.id)
                stack.add((out / "students" / variant.student.id / "sheet.pdf").read_bytes())
                warnings |= dict.fromkeys(files.warnings)
                advance()
            stack.finish()
        (scratch / MERGED).replace(out / MERGED)
    return list(warnings)


@contextmanager
def _made(
    source: str, variants: Sequence[Variant], scratch: Path
) -> Iterator[Iterator[StudentFiles]]:
    """Give each student's files in order, made in other processes if the class is large enough."""
    processes = min(cores(), len(variants) // _WORTH_A_PROCESS, 16)
    if processes < 2:
        yield map(SheetMaker(load_assignment(source), scratch).files_for, variants)
        return
    if_killed = "A process that was writing sheets died; is memory short?"
    with ProcessPool(partial(_start_maker, source, scratch), processes, "sheet-making") as pool:
        yield pool.in_order(SheetMaker.files_for, variants, if_killed)


@contextmanager
def _start_maker(source: str, scratch: Path) -> Iterator[SheetMaker]:
    os.environ["RAYON_NUM_THREADS"] = "1"  # Typst's threads: every core is in use already.
    gc.set_threshold(100_000)
    yield SheetMaker(load_assignment(source), scratch)


def _write(made: StudentFiles, out: Path, student_id: str) -> None:
    """Write one student's files. The parent does it, since Ctrl-C kills the others at once."""
    for tree, files, mode in (("students", made.handout, 0o666), ("keys", made.key, 0o600)):
        for name, content in files.items():
            write_atomically(out / tree / student_id / name, content, mode)
