"""Writes a question's words: its templates filled in, its options, and how to answer it."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from textwrap import dedent
from typing import Any

import numpy as np

from .answer_key import Key
from .answers import Blank


def render(source: str, names: Mapping[str, Any]) -> str:
    """Fill in a Jinja2 source with the question's values."""
    return str(_template(source).render(names)).strip()


@cache
def _template(source: str) -> Any:
    # The student edition marks questions but words none, and comes without Jinja2.
    from jinja2 import Environment, StrictUndefined

    return Environment(undefined=StrictUndefined, finalize=_printed).from_string(dedent(source))


def _printed(value: Any) -> Any:
    """Floats to four decimals or digits, whichever keeps more, and vectors in round brackets."""
    if isinstance(value, np.ndarray | list | tuple):
        return f"({', '.join(str(_printed(item)) for item in value)})"
    if not isinstance(value, float | np.floating):
        return value
    number = round(float(value), 12) + 0.0
    return np.format_float_positional(number, 4, fractional=abs(number) >= 1, trim="-")


def statement(id: str, text: str, keys: Sequence[Key]) -> str:
    """Return the question's text, followed by its options and the form of its answer."""
    paragraphs = [text]
    for key in keys:
        if key.options:
            if len(keys) > 1:
                paragraphs.append(f"For `{key.blank.name}`:")
            lines = [f"- ({k}) {option}" for k, option in zip(key.blank.letters, key.options)]
            paragraphs.append("\n".join(lines))
    blanks = [key.blank for key in keys]
    if len(blanks) == 1:
        return "\n\n".join([*paragraphs, f"Set `{id}` to {_wanted(blanks[0])}."])
    if len({blank.wanted for blank in blanks}) == 1:
        forms = f"each is {_wanted(blanks[0])}"
    else:
        forms = "; ".join(f"`{blank.name}` is {_wanted(blank)}" for blank in blanks)
    names = ", ".join(blank.name for blank in blanks)
    return "\n\n".join([*paragraphs, f"Set `{id}` to `({names})`: {forms}."])


def _wanted(blank: Blank) -> str:
    """Set the letters as code, so that no typesetter curls their quotes."""
    return re.sub(r'"\w"', r"`\g<0>`", blank.wanted)


def assignment(id: str, sources: Sequence[str]) -> str:
    """Return the line of Python that sets the answer to these values."""
    return f"{id} = {sources[0] if len(sources) == 1 else '(' + ', '.join(sources) + ')'}"


def starter(id: str, blanks: Sequence[Blank]) -> str:
    """Return the line that a student fills in."""
    names = ", ".join(blank.name for blank in blanks)
    return f"{id} = None  # {blanks[0].wanted if len(blanks) == 1 else f'({names})'}"


def run_experiment(id: str) -> str:
    """Return the code that runs an experiment, but not when the file is imported, as by doctest."""
    call = f'if __name__ == "__main__":\n    experiment("{id}")'
    return f"from ridgemark.course import experiment\n\n{call}"
