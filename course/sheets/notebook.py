"""Makes the notebook in which a student starts."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from .problems import Problem


def notebook(problems: Sequence[Problem], render: Callable[..., str]) -> str:
    """Return the notebook as JSON, with a statement and a starter for each problem."""
    cells = [("markdown", render("notebook_title.md")), ("code", "import numpy as np")]
    for number, problem in enumerate(problems, 1):
        statement = render("notebook_problem.md", number=number, problem=problem)
        cells += [("markdown", statement), ("code", problem.starter)]
    cells.append(("code", render("notebook_check.py")))
    book = {
        "cells": [_cell(number, kind, text) for number, (kind, text) in enumerate(cells, 1)],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(book, indent=1, ensure_ascii=False) + "\n"


def _cell(number: int, kind: str, text: str) -> dict[str, Any]:
    source = text.strip().splitlines(keepends=True)
    cell = {"cell_type": kind, "id": f"cell-{number}", "metadata": {}, "source": source}
    return {**cell, "execution_count": None, "outputs": []} if kind == "code" else cell
