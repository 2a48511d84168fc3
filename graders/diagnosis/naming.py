"""Puts the student's own names for the arguments into sentences that an exercise wrote."""

import re

from ..scoring.attempt import Attempt

_SHORTEST_WORD = 4
_WORDS = ("a", "A", "I")
# What shows that a word such as "steps" stands for the argument.
_AS_VARIABLE = r"(?= [+−=<>] | were )"


def in_own_names(attempt: Attempt, sentence: str) -> str:
    """Return the sentence with each argument called what the student's function calls it."""
    task = attempt.task
    patterns = []
    for name in task.spec.arguments:
        # A name that the student uses for another argument could be meant in either way.
        if name in attempt.replies.parameters or attempt.own_name(name) == name:
            continue
        is_short = len(name) == 1 or (len(name) < _SHORTEST_WORD and task.roles.of(name))
        is_symbol = name not in _WORDS and (is_short or not name.isalpha())
        patterns.append(re.escape(name) + (r"(?![\w'])" if is_symbol else _AS_VARIABLE))
    if not patterns:
        return sentence
    pattern = rf"(?<![\w.'])(?:{'|'.join(patterns)})"
    return re.sub(pattern, lambda match: attempt.own_name(match[0]), sentence)
