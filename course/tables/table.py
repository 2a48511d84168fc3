"""Reads a table from a CSV file or an Excel workbook, as people really save them.

Any common separator, a title above the header and empty rows are all accepted.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import printable

_LARGEST = 20 * 2**20
_MOST_TITLE_ROWS = 20


class NoHeader(UsageError):
    """The file has no header row of the kind that was asked for."""


class TableRow(NamedTuple):
    """One row, with as many cells as the header has. `line` counts the file's lines from 1."""

    line: int
    cells: list[str]


class Table(NamedTuple):
    """A header and the rows below it. `name` is the file's name, for messages."""

    header: list[str]
    rows: list[TableRow]
    delimiter: str
    name: str

    def filled_columns(self) -> list[int]:
        """Return the positions of the columns in which some row has a value."""
        positions = range(len(self.header))
        return [n for n in positions if any(row.cells[n].strip() for row in self.rows)]


def read_text(path: Path, largest: int) -> str:
    """Read a file that an instructor wrote, in UTF-8."""
    try:
        return read_bytes(path, largest).decode("utf-8-sig")
    except UnicodeError:
        how = "" if path.suffix.lower() in (".toml", ".md") else ' (in Excel, "CSV UTF-8")'
        name = printable(str(path))
        raise UsageError(f"{name} is not UTF-8 text: save it as UTF-8{how}.") from None


def read_bytes(path: Path, largest: int) -> bytes:
    """Read a file that an instructor brought, and refuse one of more than `largest` bytes."""
    name = printable(str(path))
    try:
        with path.open("rb") as file:
            content = file.read(largest + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {name}: {error.strerror}.") from None
    if len(content) > largest:
        raise UsageError(f"{name} is larger than {largest // 2**20} MB.")
    return content


def read_table(
    path: Path,
    is_header: Callable[[list[str]], bool],
    wanted: str = "the columns that are needed",
) -> Table:
    """Read the rows below the first one that `is_header`. `wanted` describes it in messages."""
    name, suffix = printable(str(path)), path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise UsageError(f"{name} cannot be read: save it as .xlsx or as CSV.")
    if suffix == ".xlsx":
        from .workbook import sheet_rows

        numbered = enumerate(sheet_rows(name, read_bytes(path, _LARGEST)), 1)
        rows = [TableRow(line, cells) for line, cells in numbered if _filled(cells)]
        delimiter = ","
    else:
        text = read_text(path, _LARGEST)
        delimiter = _delimiter(name, text, is_header)
        rows = list(_csv_rows(name, text, delimiter)) if delimiter else []
    header = _header(rows, is_header)
    if header is None:
        raise NoHeader(f"{name} has no header row with {wanted}.")
    width, body = len(header.cells), []
    for line, cells in rows:
        if line <= header.line or [cell.strip() for cell in cells] == header.cells:
            continue
        if _filled(cells[width:]):
            advice = "" if suffix == ".xlsx" else f" Put quotes round a cell with {delimiter!r}."
            raise UsageError(
                f"{name}, line {line}: there are more cells than the header has.{advice}"
            )
        body.append(TableRow(line, (cells + [""] * width)[:width]))
    for row in rows:
        if row.line < header.line and _resembles(row, body):
            raise UsageError(
                f"{name}, line {row.line}: this row is above the header, which is on line "
                f"{header.line}. Move the header to the top."
            )
    return Table(header.cells, body, delimiter, name)


def _filled(cells: list[str]) -> int:
    """Count the cells that are not empty."""
    return sum(bool(cell.strip()) for cell in cells)


def _resembles(row: TableRow, body: list[TableRow]) -> bool:
    """Return whether a row above the header is a record, as after a sort, and not a title.

    It is one if it is as full as some record, with an id or an address of the same form.
    """

    def form(cell: str) -> str:
        return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", cell.strip()))

    ids = {n: form(cell) for n, cell in enumerate(row.cells) if re.search(r"[\d@]", cell)}
    return any(
        _filled(row.cells) >= _filled(record.cells)
        and any(ids.get(n) == form(cell) for n, cell in enumerate(record.cells))
        for record in body
    )


def _delimiter(name: str, text: str, is_header: Callable[[list[str]], bool]) -> str:
    """Return the separator that gives the widest header, or "" if none gives a header."""
    widths = {}
    for delimiter in ",;\t|":
        # Quotes are out of place under a separator that is not the file's.
        with suppress(UsageError):
            if header := _header(_csv_rows(name, text, delimiter), is_header):
                widths[delimiter] = len(header.cells)
    return max(widths, key=widths.__getitem__, default="")


def _header(rows: Iterable[TableRow], is_header: Callable[[list[str]], bool]) -> TableRow | None:
    for line, cells in islice(rows, _MOST_TITLE_ROWS):
        if is_header(stripped := [cell.strip() for cell in cells]):
            return TableRow(line, stripped)
    return None


def _csv_rows(name: str, text: str, delimiter: str) -> Iterator[TableRow]:
    # A Moodle worksheet holds each student's whole online text in one cell.
    csv.field_size_limit(max(csv.field_size_limit(), _LARGEST))
    lines = io.StringIO(text, newline="")
    # Strict, because a quote left open would swallow the rows below it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if _filled(cells):
                yield TableRow(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        problem = printable(str(error))
        raise UsageError(f"{name}, line {line}: {problem}. Check its quotes.") from None
