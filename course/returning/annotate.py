"""Writes notes into a copy of a student's script or notebook, which then still runs as before."""

import json
import re
import tokenize
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from textwrap import wrap
from typing import Any, NamedTuple

from ridgemark.graders.report import printable

# No line of a note can pass for a starter's header, an encoding or an editor's cell marker.
_PREFIX = "#> "
_WIDTH = 88
# Plots make a class's zip too large to upload, and the student still has the original.
_LARGEST_WITH_OUTPUTS = 300_000
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_CODING = re.compile(r"[ \t\f]*#.*?coding[:=]")
_OPENING = [
    "Feedback on your work. Each note stands above the line that it is about.",
    "Numbers of cells and lines are those of the file that you handed in.",
]


class Note(NamedTuple):
    """Text about a line, which counts from 1. A script's `cell` is None."""

    cell: int | None
    line: int
    text: str


def annotated(name: str, content: bytes, summary: str, notes: Sequence[Note]) -> bytes:
    """Return the file with the summary at its top, and each note at its line.

    A file that cannot be read gives one of the same kind that holds only the feedback.
    """
    is_notebook = name.lower().endswith(".ipynb") or (
        content.lstrip()[:1] == b"{" and b'"cells"' in content
    )
    annotate, blank = (_notebook, _BLANK_NOTEBOOK) if is_notebook else (_script, b"")
    try:
        return annotate(content, summary, notes)
    except (AttributeError, LookupError, RecursionError, SyntaxError, TypeError, ValueError):
        return annotate(blank, "\n\n".join([summary, *(note.text for note in notes)]), ())


def _script(content: bytes, summary: str, notes: Sequence[Note]) -> bytes:
    if b"\0" in content:
        raise ValueError("it is not text")
    encoding, _ = tokenize.detect_encoding(iter(content.splitlines(keepends=True)).__next__)
    opening = Note(None, 1, "\n".join([*_OPENING, "", summary, ""]))
    text = _commented(content.decode(encoding), [opening, *notes])
    return text.encode(encoding, "backslashreplace")


def _commented(text: str, notes: Sequence[Note]) -> str:
    """Return code with each note as a comment, as near above its line as a comment can stand."""
    lines = _LINE.findall(text)
    newline = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
    gaps = _gaps(lines[: max([2, *(note.line for note in notes)])])
    inserted: dict[int, list[str]] = defaultdict(list)
    for note in notes:
        gap = gaps[max(0, bisect_right(gaps, note.line - 1) - 1)]
        following = "".join(lines[gap : gap + 1])
        indent = following[: len(following) - len(following.lstrip(" \t"))]
        inserted[gap] += [f"{indent}{_PREFIX}{line}".rstrip() for line in _plain_lines(note.text)]
    for gap in sorted(inserted, reverse=True):
        if gap and not lines[gap - 1].endswith(("\r", "\n")):
            lines[gap - 1] += newline
        lines[gap:gap] = [line + newline for line in inserted[gap]]
    return "".join(lines)


def _gaps(lines: Sequence[str]) -> list[int]:
    """Return each number of lines after which a comment changes nothing.

    That is not so in a string, after a backslash, or above a line that must come first.
    """
    first = 1 if lines and lines[0].startswith(("#!", "%%")) else 0
    first = max([first, *(n for n, line in enumerate(lines[:2], 1) if _CODING.match(line))])
    gaps = {first}
    # Indentation is removed, so that an error in it does not end the search.
    plain = (line.strip(" \t\r\n") + "\n" for line in lines)
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(lambda: next(plain, "")):
            if token.type in (tokenize.NEWLINE, tokenize.NL):
                gaps.add(token.end[0])
    return sorted(gap for gap in gaps if first <= gap <= len(lines))


def _plain_lines(text: str) -> Iterator[str]:
    """Yield the lines of a note, with control characters spelt out and long prose wrapped."""
    for line in printable(text, len(text)).split("\n"):
        if len(line) <= _WIDTH:
            yield line
        else:
            indent = line[: len(line) - len(line.lstrip())][:8]
            yield from wrap(line, _WIDTH, subsequent_indent=indent, break_on_hyphens=False)


_BLANK_NOTEBOOK = b'{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}'


def _notebook(content: bytes, summary: str, notes: Sequence[Note]) -> bytes:
    book = json.loads(content)
    by_cell = defaultdict(list)
    for note in notes:
        by_cell[note.cell].append(note)
    cells, added = [], []

    def add_text(text: str) -> None:
        added.append(_text_cell(text))
        cells.append(added[-1])

    for number, cell in enumerate(book["cells"], 1):
        own = by_cell.pop(number, [])
        if cell.get("cell_type") != "code":
            for note in own:
                add_text(note.text)
        elif own:
            cell["source"] = _commented("".join(cell.get("source") or ""), own)
        if len(content) > _LARGEST_WITH_OUTPUTS and cell.get("outputs"):
            cell["outputs"] = []
        cells.append(cell)
    unplaced = [note.text for own in by_cell.values() for note in own]
    add_text("\n\n".join(["\n".join(_OPENING), summary, *unplaced]))
    # From format 4.5 on each cell must have an id, and before that none may.
    if book.get("nbformat_minor", 0) >= 5:
        taken = {cell.get("id") for cell in cells}
        free = (id for n in range(2 * len(cells)) if (id := f"feedback-{n}") not in taken)
        for cell, id in zip(added, free):
            cell["id"] = id
    return json.dumps({**book, "cells": [cells[-1], *cells[:-1]]}).encode()


def _text_cell(text: str) -> dict[str, Any]:
    """Return a Markdown cell that shows the text as it is, with no HTML, link or maths."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    source = "\n".join(["**Feedback**", "", fence, *_plain_lines(text), fence])
    return {"cell_type": "markdown", "metadata": {}, "source": source}
