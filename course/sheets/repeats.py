"""States an objective once on a sheet, although each problem's own statement repeats it."""

import re
from collections.abc import Sequence

from .problems import Problem

_OBJECTIVE = re.compile(r"(?s)\s*\$\$\s*(J\(w\) = .*?)\s*\$\$\s*")


def stated_once(problems: Sequence[Problem], layout: str) -> list[Problem]:
    """Replace each repeat of an objective, or of the sentence `layout`, by where it first stands.

    Only exact repeats go, so a problem with an objective of its own keeps it.
    """
    first_in: dict[str, int] = {}
    shortened = []
    for number, problem in enumerate(problems, 1):
        text = problem.text
        for match in reversed(list(_OBJECTIVE.finditer(text))):
            first = first_in.setdefault(match[1], number)
            if first != number:
                text = _referring(text[: match.start()], text[match.end() :], first)
        if layout in text and (first := first_in.setdefault(layout, number)) != number:
            text = text.replace(layout, f"`X` is laid out as in Problem {first}.")
        shortened.append(problem._replace(text=text))
    return shortened


def _referring(before: str, after: str, number: int) -> str:
    """Join the text on both sides of a formula with a reference that fits into the sentence."""
    reference = f"the objective $J(w)$ of Problem {number}"
    if not before or before[-1] in ".?!":
        reference = f"Use {reference}"
    if re.match(r"(where|with|while|for)\b", after):
        return f"{before} {reference}, {after}"
    if after[:1].islower():
        return f"{before} {reference} {after}"
    return f"{before} {reference}.\n\n{after}"
