"""Words the places where a student answers an item that is marked by hand.

Sheets write these words, and `hand_answers` finds an answer by them. Students keep old starters,
so the finder must still know any wording that has been released.
"""

import re
from typing import Any

from ridgemark.graders.report import HandItem

PLACEHOLDER = "Write your answer here."
# A text cell that holds this is the sheet's own, and so ends the answer above it.
SHEET_TEXT = "<!-- This cell is part of the sheet. -->"
# These match the last paragraph of a statement, and the first line of an answer cell.
DIRECTIONS = re.compile(r"Staff mark `(\w+)` by hand\.(?:[^\n]*?below this one\.)?")
LABEL = re.compile(r"(?m)^(?:\*\*|# )Your answer to `?(\w+)`?:(?:\*\*)?")
PLOT_PLACEHOLDER = "# Draw the plot here. Run this cell, and save the notebook with its output."


def directions(item: HandItem) -> str:
    """Return the paragraph that ends an item's statement, in Markdown."""
    if item.kind == "plot":
        how = f"With a script, hand in the plot as `{item.id}.png`. In a notebook, draw it"
    else:
        how = f"In a script, give your answer as the string `{item.id}`. In a notebook, write it"
    return f"Staff mark `{item.id}` by hand. {how} in the cell below this one."


def script_starter(item: HandItem) -> str:
    """Return the item's lines in a starter script."""
    if item.kind == "plot":
        return f"# Save the plot beside this file as {item.id}.png, and hand it in too.\n"
    return f'{item.id} = r"""\n{PLACEHOLDER}\n"""\n'


def cell_name(id: str) -> str:
    """Return the tag of an item's answer cell, which is also that cell's id."""
    return f"answer-{id}"


def answer_cell(item: HandItem) -> dict[str, Any]:
    """Return the notebook cell in which a student answers the item."""
    cell = {"id": cell_name(item.id), "metadata": {"tags": [cell_name(item.id)]}}
    if item.kind == "plot":
        source = [f"# Your answer to {item.id}:\n", f"{PLOT_PLACEHOLDER}\n"]
        unrun: dict[str, Any] = {"execution_count": None, "outputs": []}
        return {"cell_type": "code", **cell, "source": source, **unrun}
    source = [f"**Your answer to `{item.id}`:**\n", "\n", PLACEHOLDER]
    return {"cell_type": "markdown", **cell, "source": source}
