"""Reads the cells of a Jupyter notebook from its JSON."""

import json
import re
from typing import Any, NamedTuple

from ..errors import UnusableSubmission


class Cell(NamedTuple):
    """The text of one cell. A script counts as one cell without a number."""

    number: int | None
    text: str


def code_cells(name: str, content: bytes) -> list[Cell]:
    """Return a notebook's code cells."""
    return read_notebook(name, content)[0]


def read_notebook(name: str, content: bytes) -> tuple[list[Cell], list[Cell]]:
    """Return a notebook's code cells, and its Markdown and raw cells.

    Only types and sources are read, so damaged ids and metadata do no harm.
    """
    try:
        book = json.loads(content)
        cells = book["cells"] if "cells" in book else _version_3_cells(book)
        code, prose = [], []
        for number, cell in enumerate(cells, 1):
            source = cell.get("source") or ""
            if cell.get("cell_type") == "code":
                code.append(Cell(number, "".join(source)))
            elif isinstance(source, str | list):
                prose.append(Cell(number, "".join(map(str, source))))
        return code, prose
    except json.JSONDecodeError as error:
        cause = f"its JSON breaks at line {error.lineno}"
    except UnicodeDecodeError:
        cause = "it is not UTF-8 text"
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        cause = "it holds no list of cells"
    raise UnusableSubmission(f"{name} is not a notebook: {cause}. Save it again from Jupyter.")


def _version_3_cells(book: Any) -> list[Any]:
    """Return the cells of an old notebook, which has worksheets and calls its code `input`."""
    cells = [cell for sheet in book["worksheets"] for cell in sheet["cells"]]
    for cell in cells:
        if cell.get("cell_type") == "code":
            cell["source"] = cell.get("input")
    return cells


def defines(cell: Cell, name: str) -> bool:
    """Return whether a text cell seems to hold a whole function of this name."""
    if name not in cell.text:
        return False
    heading = re.search(rf"^[ \t]*def[ \t]+{re.escape(name)}[ \t]*\(", cell.text, re.MULTILINE)
    # A heading alone may be part of the problem's statement.
    return heading is not None and "return" in cell.text[heading.end() :]
