"""Makes the notebook in which a student starts, and the key's, which runs through."""

import ast
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ridgemark.graders.report import HandItem

from ..handout.answer_places import SHEET_TEXT, answer_cell
from .problems import Problem

Cell = dict[str, Any]


def notebook(
    problems: Sequence[Problem],
    render: Callable[..., str],
    closing: str,
    by_hand: Sequence[HandItem] = (),
) -> str:
    """Return the notebook as JSON, with a statement and a starter for each problem.

    The items of `by_hand` get a cell for their answer in place of a starter.
    """
    hand_items = {item.id: item for item in by_hand}
    # The mark keeps the sheet's own words from being read as a written answer above them.
    mark = f"\n\n{SHEET_TEXT}" if by_hand else ""
    cells = [_text(render("notebook_title.md"), mark), _code("import numpy as np")]
    for number, problem in enumerate(problems, 1):
        if problem.lead:
            cells.append(_text(problem.lead, mark))
        statement = render("notebook_problem.md", number=number, problem=problem)
        if problem.id in hand_items:
            cells += [_text(statement), answer_cell(hand_items[problem.id])]
        else:
            cells += [_text(statement, mark), _code(problem.starter)]
    if closing:
        cells.append(_text(closing, mark))
    cells.append(_code(render("notebook_check.py")))
    book = {
        "cells": [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells, 1)],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(book, indent=1, ensure_ascii=False) + "\n"


def solved(
    problems: Sequence[Problem], functions: str, answers: Mapping[str, str]
) -> list[Problem]:
    """Return the problems with their solutions in place of their starters.

    `functions` is the key's code, in which each definition follows those that it needs. So a cell
    takes all of it up to the problem's own function. `answers` has the other problems' cells.
    """
    lines = functions.splitlines()
    definitions = ast.parse(functions).body
    ends = {getattr(node, "name", ""): node.end_lineno or 0 for node in definitions}
    done = 1 if lines[:1] == ["import numpy as np"] else 0  # The notebook has a cell for it.
    cells = []
    for problem in problems:
        code = answers.get(problem.id)
        if code is None:
            end = max(done, ends.get(problem.id.partition(".")[0], len(lines)))
            code = "\n".join(lines[done:end]).strip() or f"# {problem.id} is defined above."
            done = end
        cells.append(problem._replace(starter=code))
    return cells


def _text(markdown: str, mark: str = "") -> Cell:
    source = (markdown.strip() + mark).splitlines(keepends=True)
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _code(code: str) -> Cell:
    unrun: Cell = {"execution_count": None, "outputs": []}
    source = code.strip().splitlines(keepends=True)
    return {"cell_type": "code", "metadata": {}, "source": source, **unrun}
