"""Reads a number or a letter as a student types it. Nothing here knows which one is right."""

import re
from collections.abc import Sequence
from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from ..report import printable
from ..sandbox.channel import Opaque

LONGEST_TEXT = 200
# A whole number that was computed in floats may be this far off.
WHOLE_SLACK = 1e-6
_DECIMAL = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_NUMBER = re.compile(rf"({_DECIMAL})(?: */ *({_DECIMAL}))? *(%?)")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+")
_LETTER = re.compile(r"[(\[]? *([a-z]) *[)\]]?\.?")


class Malformed(Exception):
    """The value is no answer of the form asked for. The text is a sentence for the student."""


class Blank(NamedTuple):
    """The form of one part of an answer: one of `letters`, or else a number.

    within: how far off a number may be; 0 asks for a whole number.
    """

    name: str = ""
    letters: str = ""
    within: float = 0

    @property
    def wanted(self) -> str:
        """The form of the answer, in words."""
        if self.letters:
            return f'one letter in quotes, from "{self.letters[0]}" to "{self.letters[-1]}"'
        if not self.within:
            return "a whole number"
        return f"a number, to within {np.format_float_positional(self.within, trim='-')}"

    def read(self, value: Any) -> float | str:
        """Return the number or letter that a value stands for. Raise Malformed if there is none."""
        value = _unwrapped(value)
        answer = self._letter(value) if self.letters else self._number(value)
        if answer is None:
            raise Malformed(f"It is {_shown(value)}, but should be {self.wanted}.")
        return answer

    def _letter(self, value: Any) -> str | None:
        match = _LETTER.fullmatch(_text(value))
        return match[1] if match and match[1] in self.letters else None

    def _number(self, value: Any) -> float | None:
        if type(value) is list and [type(item) for item in value] == [int, int]:
            raise Malformed(
                "It holds two numbers, but one is asked for. In Python a comma separates values: "
                "write decimals with a point."
            )
        try:
            number = float(value) if type(value) in (int, float) else self._parsed(_text(value))
        except (OverflowError, ZeroDivisionError):
            return None
        if number is None or not isfinite(number):
            return None
        if self.within:
            return number
        return round(number) if abs(number - round(number)) < WHOLE_SLACK else None

    def _parsed(self, text: str) -> float | None:
        if _THOUSANDS.fullmatch(text):
            if self.within:
                raise Malformed(
                    f"The comma in {text} may mark decimals or thousands: write it with a point, "
                    "or with neither."
                )
            text = text.replace(",", "")
        match = _NUMBER.fullmatch(text.replace(",", "."))
        return float(match[1]) / float(match[2] or 1) / (100 if match[3] else 1) if match else None


def split(value: Any, blanks: Sequence[Blank]) -> list[Any]:
    """Split an answer into one value for each blank, without reading the values."""
    if len(blanks) == 1:
        return [value]
    value = _unwrapped(value)
    if type(value) is list and len(value) == len(blanks):
        return value
    # From the separator that is least likely to stand inside a number to the one that is most.
    for separator in (";", r",\s+", r"\s+", ","):
        pieces = re.split(separator, _text(value).strip("()[] "))
        if len(pieces) == len(blanks):
            return pieces
    names = ", ".join(blank.name for blank in blanks)
    raise Malformed(f"It is {_shown(value)}, but should be {len(blanks)} values: ({names}).")


def _unwrapped(value: Any) -> Any:
    """Arrays as flat lists, and a list of one value as that value."""
    while True:
        if isinstance(value, np.ndarray):
            value = value.ravel().tolist()
        if type(value) is not list or len(value) != 1:
            return value
        value = value[0]


def _text(value: Any) -> str:
    if type(value) is not str or len(value) > LONGEST_TEXT:
        return ""
    return value.strip().lower().replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")


def _shown(value: Any) -> str:
    if isinstance(value, Opaque):
        return f"of type {printable(value, 40)}"
    if isinstance(value, list | dict):
        return f"a {type(value).__name__} of {len(value)} values"
    return printable(repr(value), 40)
