"""Writes CSV in which a spreadsheet finds no formula, and reads and writes scores."""

import csv
import io
import re
from collections.abc import Iterable

from ridgemark.graders.report import printable

# Moodle writes a lone minus for "no date", and reads it back.
_HARMLESS = re.compile(r"-|-?\d+([.,]\d+)?")
_NUMBER = re.compile(r"[+-]?(\d{1,9}(\.\d*)?|\.\d+)([eE][+-]?0?\d)?")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


class Verbatim(str):
    """A cell that staff wrote, and that has to go back to their platform exactly as it came."""


def csv_text(rows: Iterable[Iterable[str]], delimiter: str = ",") -> str:
    """Return the rows as CSV, with a quote mark before any cell that looks like a formula."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def _as_text(cell: str) -> str:
    if isinstance(cell, Verbatim):
        return cell
    cell = _CONTROL.sub(lambda match: printable(match[0]), cell)
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not _HARMLESS.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def number(value: float | None, decimals: int = 6) -> str:
    """Return a number as a cell, without trailing zeros. None gives an empty cell."""
    return "" if value is None else f"{value:.{decimals}f}".rstrip("0").rstrip(".")


def parse_number(cell: str) -> float | None:
    """Return the number in a cell, or None. A comma is a decimal mark, as scores are small."""
    text = cell.strip().replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) else None
