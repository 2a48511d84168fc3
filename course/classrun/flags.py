"""Finds signs that a file was written for another sheet. They are for staff to judge."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from ..variants.header_tasks import header_of
from ..variants.plan import Planner
from ..variants.record import convention_to_json
from ..variants.variants import Variant, recorded
from .jobs import HandinResult

# Honest work lands on another convention once now and then, by a slip in a factor.
_SEVERAL = 2


class SheetCheck:
    """Compares results with the sheets that were dealt."""

    def __init__(self, planner: Planner) -> None:
        self._planner = planner

    def flags(self, marked: HandinResult, own: Sequence[Variant]) -> Iterator[str]:
        """Yield a sentence for each sign. `own` are the sheets of the student and their group."""
        for mark, convention in marked.headers:
            if sentence := self._header_flag(mark, convention, own):
                yield sentence
        fitting = [
            result.id
            for result in marked.report.exercises
            if any(mistake.id == "other-convention" for mistake in result.mistakes)
        ]
        if len(fitting) >= _SEVERAL:
            yield f"It is right for another sheet on {', '.join(fitting)}."

    def header_owners(self, marked: HandinResult) -> list[str]:
        """Return the other students whose sheet's header the work carries."""
        return [self._owners[mark] for mark, _ in marked.headers if mark in self._owners]

    def _header_flag(self, mark: int, convention: Any, own: Sequence[Variant]) -> str:
        if mark in self._owners:
            return f"It carries the header of the sheet dealt to {self._owners[mark]}."
        # Every mark changes when an exercise is added or removed, but the conventions stay.
        if all(convention != convention_to_json(variant.convention) for variant in own):
            return "It carries the header of another sheet."
        return ""

    @cached_property
    def _owners(self) -> dict[int, str]:
        """Return the student to whom each header's mark was dealt. Most runs never need it."""
        variants = recorded(self._planner.assignment)
        return {header_of(self._planner.plan(v), v).mark: id for id, v in variants.items()}
