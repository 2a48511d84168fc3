"""Reads the one sheet of an Excel workbook as rows of text."""

import io
import re
import warnings
import zipfile
from datetime import date
from typing import Any

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import printable

_LARGEST_UNPACKED = 200 * 2**20
_MOST_CELLS = 5_000_000


def sheet_rows(name: str, content: bytes) -> list[list[str]]:
    """Return every row of the workbook, from row 1. `name` is the file's name in messages."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _LARGEST_UNPACKED:
                raise UsageError(f"{name} unpacks to more than {_LARGEST_UNPACKED // 2**20} MB.")
        values = _sheets(name, content, computed=True)
        formulas = _sheets(name, content, computed=False)
    except UsageError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise UsageError(f"{name} is not a readable .xlsx workbook: save it again.") from None
    used = [title for title, rows in formulas.items() if _has_content(rows)]
    if len(used) > 1:
        titles = printable(", ".join(used), 200)
        raise UsageError(f"{name} has several sheets ({titles}): save the one to use on its own.")
    if not used:
        return []
    for computed_row, written_row in zip(values[used[0]], formulas[used[0]]):
        for computed, written in zip(computed_row, written_row):
            # A formula that gives an empty text has no value either, but it has the type "str".
            if written.data_type == "f" and computed.value is None and computed.data_type != "str":
                raise UsageError(
                    f"{name}, cell {written.coordinate}: the formula has no value yet. "
                    "Open the file in a spreadsheet, and save it."
                )
    return [[_text(cell) for cell in row] for row in values[used[0]]]


def _sheets(name: str, content: bytes, computed: bool) -> dict[str, list[Any]]:
    """Return each sheet's rows of cells, which hold either formulas or their results."""
    from openpyxl import load_workbook

    sheets: dict[str, list[Any]] = {}
    cells = 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It warns of styles and extensions, which we do not read.
        workbook: Any = load_workbook(io.BytesIO(content), read_only=True, data_only=computed)
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # Some programs declare too small a range, which hides rows.
            sheets[sheet.title] = []
            for row in sheet.iter_rows():
                cells += len(row) + 1
                if cells > _MOST_CELLS:
                    raise UsageError(f"{name} has more than {_MOST_CELLS:,} cells.")
                sheets[sheet.title].append(row)
    return sheets


def _has_content(rows: list[Any]) -> bool:
    return any(cell.value is not None for row in rows for cell in row)


def _text(cell: Any) -> str:
    """Return the cell as it reads on the screen, but with all its decimals."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in cell.number_format:
        return f"{100 * value:g}%"
    if re.fullmatch("0+", cell.number_format) and value == int(value):
        return str(int(value)).zfill(len(cell.number_format))  # An id with leading zeros.
    return f"{value:.15G}"
