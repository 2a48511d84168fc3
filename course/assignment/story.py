"""Reads what an assignment says around its problems: an introduction, passages and hints.

Files are only named here. `grade sheets` alone opens them, so grading never needs them.
"""

import re
from collections.abc import Mapping
from textwrap import dedent
from typing import NamedTuple

from .toml_table import TomlTable

# What TOML makes of \beta, \frac, \rho, \theta and \nabla between double quotes.
_SWALLOWED_BACKSLASH = re.compile(r"[\b\f\r]|\$[^$\n]*\t[a-z]|\$[^$\n]*\n(?:abla|u\b|eq\b)")


class Passage(NamedTuple):
    """Text between problems.

    before: the names of the exercise or pool that follows it. None do if it closes the sheet.
    """

    text: str
    before: tuple[str, ...] = ()


class Story(NamedTuple):
    """What the sheets say besides the problems.

    Each text is Markdown, or the name of a `.md` file in the assignment's folder.

    order: the names of all problems, whether graded or marked by hand, as they are listed.
    hints: by the name of their exercise.
    """

    introduction: str = ""
    order: tuple[str, ...] = ()
    passages: tuple[Passage, ...] = ()
    hints: Mapping[str, tuple[str, ...]] = {}


def read_story(
    top: TomlTable, order: list[str], passages: list[Passage], hints: Mapping[str, tuple[str, ...]]
) -> Story:
    """Return the story of an assignment file, given the parts that its `exercises` list holds."""
    introduction = read_markdown(top, "introduction") if "introduction" in top.values else ""
    return Story(introduction, tuple(order), tuple(passages), hints)


def read_markdown(table: TomlTable, key: str) -> str:
    """Return the Markdown under this key, or the name of the file that holds it."""
    table.text(key)
    return _checked(table, key, table.values[key])


def read_hints(item: TomlTable) -> tuple[str, ...]:
    """Return the hints of one entry in the `exercises` list."""
    return tuple(_checked(item, "hint", text) for text in item.texts("hint"))


def _checked(table: TomlTable, key: str, text: str) -> str:
    if _SWALLOWED_BACKSLASH.search(text):
        raise table.error(key, "has lost a backslash: put LaTeX in single quotes, '…' or '''…'''.")
    # Indented under its key, a paragraph would be read as a block of code.
    return dedent(text).strip()
