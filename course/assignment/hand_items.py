"""Reads the entries of an assignment's `exercises` list that staff mark by hand."""

import re
from keyword import iskeyword
from typing import Any, NamedTuple

from ridgemark.graders.report import HandItem

from .story import read_markdown
from .toml_table import TomlTable

_MOST_POINTS = 1000
_MOST_RUBRIC_LINES = 30


class RubricLine(NamedTuple):
    """One line of a rubric. A line without points only guides the markers."""

    text: str
    points: float | None = None


class ListedHandItem(NamedTuple):
    """A written or plot item as the assignment sets it. `text` is its statement, in Markdown."""

    item: HandItem
    text: str
    title: str
    rubric: tuple[RubricLine, ...]


def is_hand_item(entry: TomlTable) -> bool:
    """Return whether an entry of the list is an item that is marked by hand."""
    return "kind" in entry.values


def read_hand_item(entry: TomlTable) -> ListedHandItem:
    """Read one such entry."""
    id = entry.only(("id", "kind", "points", "text", "title", "rubric")).text("id")
    # The id names a variable in a script, and a cell in a notebook.
    if not re.fullmatch(r"[A-Za-z]\w{0,49}", id, re.ASCII) or iskeyword(id):
        raise entry.wrong("id", "a Python name of up to 50 letters, digits and _")
    is_plot = entry.choice("kind", ("written", "plot"), "written") == "plot"
    item = HandItem(id, "plot" if is_plot else "written", entry.number("points", 0, _MOST_POINTS))
    title = entry.text("title", "A plot" if is_plot else "A written answer")
    return ListedHandItem(item, read_markdown(entry, "text"), title, _rubric(entry, item.points))


def _rubric(entry: TomlTable, most: float) -> tuple[RubricLine, ...]:
    given: Any = entry.values.get("rubric", [])
    if isinstance(given, dict) and "text" not in given:
        given = [{"text": text, "points": points} for text, points in given.items()]
    lines = given if isinstance(given, list) else [given]
    if len(lines) > _MOST_RUBRIC_LINES or not all(isinstance(x, str | dict) for x in lines):
        wanted = f"a text, or a list of up to {_MOST_RUBRIC_LINES} texts or tables"
        raise entry.wrong("rubric", f'{wanted} such as {{ text = "…", points = 2 }}')
    rubric = []
    for number, values in enumerate(lines, 1):
        table = values if isinstance(values, dict) else {"text": values}
        line = entry.inner(table, f"rubric, line {number}: ").only(("text", "points"))
        points = line.number("points", -most, most) if "points" in table else None
        rubric.append(RubricLine(line.text("text"), points))
    if len({line.text for line in rubric}) < len(rubric):
        raise entry.error("rubric", "has the same text twice.")
    return tuple(rubric)
