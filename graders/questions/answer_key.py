"""Defines the parts of an answer, as a question declares them, and the key that marks each."""

from collections.abc import Sequence
from math import ceil, log10
from string import ascii_lowercase
from typing import Any, NamedTuple

from ..draw import Draw, tidy
from ..report import Finding
from .answers import WHOLE_SLACK, Blank


class Wrong(NamedTuple):
    """The answer that a known mistake leads to, with a sentence for the student."""

    id: str
    message: str
    value: Any


class Key(NamedTuple):
    """One part's right value and recognized wrong ones. `options` are the texts to list."""

    blank: Blank
    value: Any
    wrong: tuple[Wrong, ...] = ()
    options: tuple[str, ...] = ()

    def accepts(self, answer: Any) -> bool:
        """Return whether the answer is right, to the stated precision."""
        return self._near(answer, self.value)

    def mistake(self, answer: Any, whole: Sequence[tuple["Key", Any]]) -> Finding | None:
        """Return the one known mistake behind an answer. `whole` holds every part's answer."""
        suspects = {
            Finding(wrong.id, wrong.message)
            for wrong in self.wrong
            if self._near(answer, wrong.value)
            and not any(key._rules_out(wrong.id, given) for key, given in whole)
        }
        if self.blank.within and answer in (tidy(self.value, digits) for digits in range(2, 9)):
            suspects.add(Finding("too-few-digits", "It is rounded to too few digits."))
        return suspects.pop() if len(suspects) == 1 else None

    def confusable(self, one: Any, other: Any) -> bool:
        """Return whether an answer could be within the precision of both values."""
        # Not exactly 2: round numbers would lie on that edge, where machines may disagree.
        return self._near(one, other, 2.0137)

    def source(self, value: Any) -> str:
        """Write a value as Python, with a digit more than the precision needs."""
        if self.blank.letters:
            return f'"{value}"'
        places = max(ceil(-log10(self.blank.within)) + 1, 1) if self.blank.within else 0
        return f"{round(value, places) + 0.0:.15g}"

    def _rules_out(self, mistake: str, answer: Any) -> bool:
        """Whether that mistake would have led to another number than this one."""
        values = [wrong.value for wrong in self.wrong if wrong.id == mistake]
        if self.blank.letters or not values:
            return False
        return not any(self._near(answer, value) for value in values)

    def _near(self, one: Any, other: Any, tolerances: float = 1 + 1e-6) -> bool:
        if self.blank.letters:
            return bool(one == other)
        return bool(abs(one - other) <= tolerances * (self.blank.within or WHOLE_SLACK))


class Number(NamedTuple):
    """A numeric part. `within` is its stated precision; 0 asks for a whole number."""

    value: Any
    wrong: Sequence[Wrong] = ()
    within: float = 0.01
    name: str = ""

    def key(self, draw: Draw) -> Key:
        """Return the key that marks this part."""
        wrong = tuple(Wrong(id, message, float(value)) for id, message, value in self.wrong)
        return Key(Blank(self.name, within=self.within), float(self.value), wrong)


class Option(NamedTuple):
    """What may be chosen. `message` is for a student who chooses it where it is wrong."""

    id: str
    text: str
    message: str


class Choice(NamedTuple):
    """A part answered with a letter. `right` is an option's id.

    The options are shuffled and listed, unless `marked`: then the figure or the statement shows
    them as (a), (b) and so on, in this order.
    """

    right: str
    options: Sequence[Option]
    name: str = ""
    marked: bool = False

    def key(self, draw: Draw) -> Key:
        """Give the options their letters, and return the key that marks this part."""
        options = self.options if self.marked else draw.shuffled(self.options)
        lettered = dict(zip(ascii_lowercase, options))
        right = [letter for letter, option in lettered.items() if option.id == self.right]
        if len(right) != 1:
            raise ValueError(f"{len(right)} options have the id {self.right!r}; one should")
        wrong = [Wrong(o.id, o.message, k) for k, o in lettered.items() if o.id != self.right]
        texts = () if self.marked else tuple(option.text for option in options)
        return Key(Blank(self.name, "".join(lettered)), right[0], tuple(wrong), texts)
