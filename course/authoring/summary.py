"""Says what `grade new --solution` matched and drafted, and what it leaves to a person."""

import re
from collections.abc import Sequence
from pathlib import Path
from textwrap import wrap

from ..assignment.assignment import OWN_FOLDER
from .entry import Entry
from .from_solution import STARTER_FOLDER, Outcome

_WIDTH, _WIDEST_NAME, _MOST_SKIPPED = 80, 40, 3


def summary(outcome: Outcome, folder: Path) -> list[str]:
    """Return the lines to print, none of them wider than 80 columns."""
    entries = outcome.entries
    matched = [(entry.part, _match(entry)) for entry in entries if not entry.source]
    drafted = [(entry.part, f"{OWN_FOLDER}/{entry.id}.py") for entry in entries if entry.source]
    covered = [(name, f"through {caller}") for name, caller in outcome.covered.items()]
    sentences = [f"{name} is not graded: {why.rstrip('.')}." for name, why in outcome.left.items()]
    sentences += [f"{entry.part}: {doubt}." for entry in entries for doubt in entry.doubts]
    # An undefined name mostly follows from an earlier failure.
    causes = [place for place in outcome.skipped if "(NameError" not in place] or outcome.skipped
    if skipped := causes[:_MOST_SKIPPED]:
        rest = len(outcome.skipped) - len(skipped)
        more = f", and {rest} more" if rest else ""
        sentences.append(f"The run skipped {'; '.join(skipped)}{more}.")
    kept = ", ".join([*outcome.given, "the code outside functions"])
    sentences += [*outcome.notes, f"Read the starter before you hand it out. It keeps {kept}."]
    lines = [
        *_table("Matched to the catalogue, with its named mistakes:", matched),
        *_table("Drafted, with your solution as the oracle. Read each one:", drafted),
        *_table("Graded with another method:", covered),
        "For a person:",
        *(line for sentence in sentences for line in _wrapped(sentence, "  - ", "    ")),
        "",
    ]
    places = [name for name in outcome.written if "/" not in name]
    places += [f"{OWN_FOLDER}/"] * bool(drafted) + [f"{STARTER_FOLDER}/"]
    checked = (
        f"On {len(entries)} of {len(entries) + len(outcome.left)} parts the solution gets full "
        "marks, the starter gets none, and `grade verify --quick` passes."
    )
    return [*lines, *_wrapped(checked), *_wrapped(f"Wrote {', '.join(places)} in {folder}.")]


def _match(entry: Entry) -> str:
    fixed = entry.keys.get("fixed", {})
    details = [name if value is True else f"{name} = {value:g}" for name, value in fixed.items()]
    if described := entry.convention.describe(entry.depends_on):
        details.insert(0, re.sub(r"(λ\S+)/0\.5", r"2\1", described))
    return entry.id + (f": {', '.join(details)}" if details else "")


def _table(heading: str, rows: Sequence[tuple[str, str]]) -> list[str]:
    if not rows:
        return []
    width = min(max(len(name) for name, _ in rows), _WIDEST_NAME) + 4
    lines = [heading]
    for name, text in rows:
        is_long = len(name) > _WIDEST_NAME
        lines += _wrapped(name, "  ", "  ") if is_long else []
        lines += _wrapped(text, ("" if is_long else f"  {name}").ljust(width), " " * width)
    return [*lines, ""]


def _wrapped(text: str, first: str = "", later: str = "") -> list[str]:
    return wrap(text, _WIDTH, initial_indent=first, subsequent_indent=later)
