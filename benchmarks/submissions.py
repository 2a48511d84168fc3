"""The files that are graded: right ones, and whole classes with mistakes drawn from the corpus."""

import json
import random
import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from core_exercises import EIGHT, right_source
from slips import slips
from support import ROOT

_PARTS = {part.partition("(")[0][4:]: part.strip() for part in right_source().split("\n\n\n")}
RIGHT = {id: _PARTS[id] for id in EIGHT}
# The imports, and the helpers that are not among the eight.
HEADER = "\n\n\n".join(part for name, part in _PARTS.items() if name not in RIGHT)
PLOTTING = "%matplotlib inline\nimport matplotlib.pyplot as plt\nimport pandas as pd"
_PLOT = """\
table = pd.DataFrame({"z": np.linspace(-5, 5, 50)})
plt.plot(table.z, sigmoid(table.z))
plt.show()"""
_ENDLESS = """\
def ridge_gd(w0, X, y, lam, lr, steps):
    w, step = w0, 0
    while step < steps:
        w = w - lr * ridge_cost(w, X, y, lam)[1]
    return w"""


class Work(NamedTuple):
    """One student's file, and whether it deserves full marks."""

    name: str
    text: str
    right: bool


def script(functions: Mapping[str, str]) -> str:
    """Return a Python file that holds those functions."""
    return "\n\n\n".join([HEADER, *functions.values()]) + "\n"


def cell(source: str, kind: str = "code") -> dict[str, Any]:
    """Return a notebook cell that has not been run."""
    unrun: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source, **unrun}


def notebook(cells: Iterable[dict[str, Any]]) -> str:
    """Return the text of a notebook that holds those cells."""
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    book = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}}
    return json.dumps({**book, "cells": list(cells)}, indent=1)


def wrong_solutions(id: str) -> list[str]:
    """Return the exercise's entries in the corpus of wrong solutions."""
    text = (ROOT / "tests/corpus/wrong" / f"{id}.txt").read_text(encoding="utf-8")
    entries = re.split(r"^#### .*\n", text, flags=re.MULTILINE)[1:]
    return [_with_private_helpers(source, id) for source in entries]


def right_class(size: int) -> list[Work]:
    """Return right scripts."""
    return [Work("submit.py", _distinct(script(RIGHT), n), True) for n in range(size)]


def mistaken_class(size: int) -> list[Work]:
    """Return scripts that have one wrong function each, taking the exercises in turn."""
    draw, works = random.Random(0), []
    for number in range(size):
        id = EIGHT[number % len(EIGHT)]
        text = script({**RIGHT, id: draw.choice(_mistakes(id))})
        works.append(Work("submit.py", _distinct(text, number), False))
    return works


def realistic_class(size: int) -> list[Work]:
    """Return notebooks that plot, with a third of the functions wrong and 3% of files looping."""
    draw, works = random.Random(0), []
    places = [(number, id) for number in range(size) for id in EIGHT]
    wrong = set(draw.sample(places, len(places) // 3))
    looping = draw.sample(range(size), round(0.03 * size))
    for number in range(size):
        functions = {
            id: draw.choice(_mistakes(id)) if (number, id) in wrong else RIGHT[id] for id in EIGHT
        }
        if number in looping:
            functions["ridge_gd"] = _ENDLESS
        sources = [PLOTTING, HEADER, *functions.values(), _PLOT]
        text = notebook(cell(_distinct(source, number)) for source in sources)
        works.append(Work("submit.ipynb", text, functions == RIGHT))
    return works


@cache
def _mistakes(id: str) -> list[str]:
    """Return the wrong solutions and slips, less any that would stop a peer importing the file."""
    slipped = [
        _with_private_helpers(slip.wrong, id)
        for batch in ("tuning", "practice", "held_out")
        for slip in slips(batch)
        if slip.exercise == id
    ]
    return [source for source in wrong_solutions(id) + slipped if _is_importable(source)]


def _is_importable(source: str) -> bool:
    try:
        compile(source, "submit.py", "exec")
    except SyntaxError:
        return False
    return not re.search(r"\b(scipy|sklearn)\b", source)


def _with_private_helpers(source: str, id: str) -> str:
    for helper in set(re.findall(r"^def (\w+)", source, re.MULTILINE)) - {id}:
        source = re.sub(rf"(?<!\.)\b{helper}\b", f"_{id}_{helper}", source)
    return source


def _distinct(source: str, number: int) -> str:
    """Rename variables, so that no student's function is answered from another's result."""
    return re.sub(r"\b(X|y|lam)\b", rf"\1_{number}", source)
