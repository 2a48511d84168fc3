"""Writes a whole class's sheets on all cores, for `grade sheets`."""

import gc
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from ..assignment.assignment import load_assignment
from ..files import write_atomically
from ..handout.archive import HANDOUT
from ..pool import ProcessPool, cores
from ..tables.roster import Student
from ..variants.record import DealFiles
from ..variants.variants import Variant
from .combined_pdf import CombinedPdf
from .handout_writer import HandoutWriter
from .moodle_zip import MOODLE_ZIP, write_moodle_zip
from .student_files import SheetMaker, StudentFiles

MERGED = "print.pdf"
# A process takes about as long to start as this many students take.
_WORTH_A_PROCESS = 4


def write_sheets(
    source: str,
    variants: Sequence[Variant],
    out: Path,
    advance: Callable[[], object] = lambda: None,
    moodle_numbers: Mapping[str, str] | None = None,
) -> list[str]:
    """Write each student's files and key, the class's handout and one PDF of all sheets.

    `source` names the assignment, which each process loads for itself. `advance` is called after
    each student. With `moodle_numbers`, by student id, the zip for Moodle is written too. Return
    any warnings.
    """
    assignment, keys = load_assignment(source), out / "keys"
    out.mkdir(parents=True, exist_ok=True)
    keys.mkdir(0o700, exist_ok=True)
    keys.chmod(0o700)
    warnings: dict[str, None] = {}
    names: dict[Student, list[str]] = {}
    secret = DealFiles(assignment.path).secret() if assignment.path else os.urandom(32)
    with tempfile.TemporaryDirectory(prefix=".scratch-", dir=out) as folder:
        scratch = Path(folder)
        maker = SheetMaker(assignment, scratch)
        handout = HandoutWriter(scratch, secret, [v.student for v in variants], maker.story.data)
        with (
            open(scratch / MERGED, "wb") as merged,
            _made(source, maker, variants, scratch) as made,
        ):
            stack = CombinedPdf(merged)
            for variant, files in zip(variants, made, strict=True):
                _write(files, out, variant.student.id)
                stack.add((out / "students" / variant.student.id / "sheet.pdf").read_bytes())
                handout.add(variant.student, files.unnamed)
                names[variant.student] = list(files.handout)
                warnings |= dict.fromkeys(files.warnings)
                advance()
            stack.finish()
        handout.finish(assignment.title, scratch / HANDOUT)
        if moodle_numbers:
            write_moodle_zip(scratch / MOODLE_ZIP, out / "students", names, moodle_numbers)
            (scratch / MOODLE_ZIP).replace(out / MOODLE_ZIP)
        for name in (MERGED, HANDOUT):
            (scratch / name).replace(out / name)
    return list(warnings)


@contextmanager
def _made(
    source: str, maker: SheetMaker, variants: Sequence[Variant], scratch: Path
) -> Iterator[Iterator[StudentFiles]]:
    """Give each student's files in order, made in other processes if the class is large enough."""
    processes = min(cores(), len(variants) // _WORTH_A_PROCESS, 16)
    if processes < 2:
        yield map(maker.files_for, variants)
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
