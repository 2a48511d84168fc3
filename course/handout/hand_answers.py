"""Finds the answers to written and plot items in a student's files, without running any code.

An item that is found blank scores 0 with nobody looking at it. So whatever might be an answer goes
to a marker, as "unclear".
"""

import ast
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from inspect import cleandoc
from typing import Literal, NamedTuple

from ridgemark.graders.errors import UnusableSubmission
from ridgemark.graders.report import HandItem
from ridgemark.graders.source.files import CODE_SUFFIXES, Files
from ridgemark.graders.source.notebook import Cell
from ridgemark.graders.source.statement import Statement
from ridgemark.graders.source.submission import Submission

from .answer_places import DIRECTIONS, LABEL, PLACEHOLDER, PLOT_PLACEHOLDER, SHEET_TEXT, cell_name
from .header import MARKER
from .work_cells import IMAGE_TYPES, Part, WorkCell, attached_file, read_cells

_TEXT_SUFFIXES = (".md", ".txt")
_DOCUMENT_SUFFIXES = (".pdf", ".doc", ".docx", ".odt")
_ATTACHED_SUFFIXES = (*IMAGE_TYPES, *_DOCUMENT_SUFFIXES)
ANSWER_SUFFIXES = (*CODE_SUFFIXES, *_TEXT_SUFFIXES, *_ATTACHED_SUFFIXES)
_HANDOUT = re.compile(r"(sheet|key|readme|requirements|license)\b", re.IGNORECASE)
_SHEET_CELL = re.compile(r"#+ Problem \d+\. .*\([\d.]+ points?\)|# .*\n\n.* · [\d.]+ points?\n")
# In a string that is not raw, Python turns the start of \theta or \beta into a control character.
_EATEN_BACKSLASH = re.compile(r"[\a\b\f\v\r\t](?=[a-z])|\n(?=abla|eq\b)")
_ESCAPES = dict(zip("\a\b\f\v\r\t\n", "abfvrtn"))

State = Literal["answered", "unclear", "blank"]


class Answer(NamedTuple):
    """What a student gave for one item. The parts of an unclear one may or may not answer it."""

    state: State
    parts: tuple[Part, ...] = ()


class Work(NamedTuple):
    """A student's scripts and notebooks by name, and their other files that may hold an answer."""

    books: Mapping[str, Sequence[WorkCell]]
    loose: Sequence[Part]


def read_work(files: Mapping[str, bytes]) -> Work:
    """Read whichever of these files may hold an answer."""
    books, loose = {}, []
    for name, content in sorted(files.items()):
        lower = posixpath.basename(name).lower()
        if lower.endswith(CODE_SUFFIXES):
            books[name] = read_cells(name, content)
        elif _HANDOUT.match(lower) or not content:
            continue
        elif lower.endswith(_TEXT_SUFFIXES):
            loose.append(Part("text", content.decode("utf-8-sig", "replace"), name))
        elif lower.endswith(_ATTACHED_SUFFIXES):
            loose.append(attached_file(name, content))
    return Work(books, loose)


def find_answers(items: Sequence[HandItem], work: Work) -> dict[str, Answer]:
    """Return the answer to each item, by id."""
    ids = [item.id for item in items]
    found: dict[str, list[Part]] = {id: [] for id in ids}
    stray: list[Part] = []
    for file, cells in work.books.items():
        for owner, parts in _by_owner(cells, ids):
            found.get(owner, stray).extend(parts)
        for id, part in _strings(file, cells, ids):
            found[id].append(part)
        for id in ids:
            found[id] += _comments(cells, id)
    for part in work.loose:
        owners = [id for id in ids if _is_named_in(part, found[id])] or _named_by(part.file, ids)
        for id in owners:
            found[id].append(part)
        # A text file that is named after no item is most likely data.
        if not owners and not part.file.lower().endswith(".txt"):
            stray.append(part)
    return {item.id: _answer(item, found[item.id], stray) for item in items}


def _answer(item: HandItem, found: list[Part], stray: list[Part]) -> Answer:
    parts = [part for part in dict.fromkeys(found) if not _is_file_name(part)]
    wanted = ("image", "file") if item.kind == "plot" else ("text", "image", "file")
    # In a script, the string of its name answers any item.
    if any(part.kind in wanted or (part.kind == "text" and not part.cell) for part in parts):
        return Answer("answered", tuple(parts))
    elsewhere = ("image", "file") if item.kind == "plot" else ("text", "file")
    parts += [
        part for part in stray if part.kind in elsewhere or (part.kind == "image" and not part.cell)
    ]
    return Answer("unclear" if parts else "blank", tuple(parts))


def _by_owner(cells: Sequence[WorkCell], ids: Sequence[str]) -> Iterator[tuple[str, list[Part]]]:
    """Yield what the student put in each cell of a notebook, with the id of its item, or "".

    A cell is an item's if its tag, id or first line says so, or if it stands between that item's
    statement and the next problem.
    """
    section = ""
    for source, names, shown in cells:
        if source.cell is None:
            continue
        text = source.content.strip()
        if source.kind == "text" and (statement := DIRECTIONS.search(text)):
            section, text, shown = statement[1], text[statement.end() :], ()
        elif _SHEET_CELL.match(text) or SHEET_TEXT in text or MARKER in text:
            section = ""
            if source.kind == "text":
                continue
        elif source.kind == "text" and (heading := re.match(r"#+ (.*)", text)):
            section = next(iter(_named_by(heading[1], ids)), section)
        labelled = [id for id in LABEL.findall(text) if id in ids]
        tagged = [id for id in ids if cell_name(id) in names]
        owner = next(iter(labelled or tagged), section)
        if not _is_written(text) or (source.kind == "code" and _is_empty_string(text, owner)):
            yield owner, list(shown)
        elif source.kind == "code":
            yield owner, [source, *shown]
        else:
            yield owner, [source._replace(content=_own_words(text)), *shown]


def _own_words(text: str) -> str:
    for ours in (PLACEHOLDER, PLOT_PLACEHOLDER, SHEET_TEXT):
        text = text.replace(ours, "")
    return LABEL.sub("", text).strip()


def _is_written(text: str) -> bool:
    words = _own_words(text)
    return bool(words.strip(".…*_ \n")) and words.casefold() not in ("todo", "your answer here")


def _is_empty_string(code: str, id: str) -> bool:
    """Return whether a code cell is only a script's untouched starter for this item."""
    return bool(re.fullmatch(rf"{re.escape(id)} = r?[\"'\s]*", _own_words(code)))


class _NoFiles:
    def names(self) -> list[str]:
        return []

    def read(self, name: str) -> bytes | None:
        return None


def _strings(file: str, cells: Sequence[WorkCell], ids: Sequence[str]) -> list[tuple[str, Part]]:
    """Return what the code assigns to each item's name, with that name."""
    code = [Cell(c.source.cell, c.source.content) for c in cells if c.source.kind == "code"]
    code = [cell for cell in code if any(id in cell.text for id in ids)]
    no_files: Files = _NoFiles()
    try:
        statements = Submission(file, code, no_files).main.statements
    except UnusableSubmission:
        return []
    found = []
    for statement, following in zip(statements, [*statements[1:], None]):
        opening = re.match(r"(\w+) *(?::[\w ]+)?\+?=", statement.origin.at(statement.line).code)
        names = statement.binds if statement.is_assignment else {opening and opening[1]}
        for id in ids:
            if id in names and (part := _assigned(file, statement, following)):
                found.append((id, part))
    return found


def _assigned(file: str, statement: Statement, following: Statement | None) -> Part | None:
    """Return the string that a statement assigns, or its code if only a run could tell."""
    node, origin = statement.node, statement.origin
    value = getattr(node, "value", None)
    if isinstance(value, ast.Constant):
        text = "" if value.value in (None, ...) else str(value.value)
        text = _EATEN_BACKSLASH.sub(lambda match: "\\" + _ESCAPES[match[0]], text)
        if not _is_written(text):
            return None
        return Part("text", _own_words(cleandoc(text)), file, origin.cell, statement.line)
    if node:
        end = node.end_lineno
    else:
        end = following.line - 1 if following and following.origin is origin else None
    code = "\n".join(line.rstrip("\n") for line in origin.lines[statement.line - 1 : end])
    return Part("code", code, file, origin.cell, statement.line)


def _comments(cells: Sequence[WorkCell], id: str) -> Iterator[Part]:
    """Yield comments that may stand for the string: below an empty one, or opening with `id:`."""
    # A starter leaves two blank lines above its own next comment.
    empty = rf"^{id} *= *r?(?P<quote>\"\"\"|'''|\"|')\s*(?:{re.escape(PLACEHOLDER)}\s*)?"
    empty += r"(?P=quote) *\n\n?"
    pattern = rf"(?m)(?:{empty}|^(?=# *{id} *[:=]))(?P<text>(?:#.*\n?)+)"
    for cell in cells:
        code = cell.source
        for match in re.finditer(pattern, code.content if code.kind == "code" else ""):
            line = code.content.count("\n", 0, match.start("text")) + 1
            yield code._replace(content=match["text"].rstrip(), line=line)


def _is_file_name(part: Part) -> bool:
    text = part.content
    return part.kind == "text" and " " not in text and text.lower().endswith(_ATTACHED_SUFFIXES)


def _is_named_in(file: Part, parts: Sequence[Part]) -> bool:
    name = posixpath.basename(file.file)
    return file.kind != "text" and any(p.kind == "text" and name in p.content for p in parts)


def _named_by(name: str, ids: Sequence[str]) -> list[str]:
    """Return the longest id that stands in a heading or a file's name, in a list of at most one."""
    words = "_" + re.sub(r"[\W_]+", "_", posixpath.basename(name).casefold()) + "_"
    return sorted((id for id in ids if f"_{id.casefold()}_" in words), key=len)[-1:]
