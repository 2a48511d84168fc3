"""Has a worker try edited code on single cases, and keeps count of the work that this takes."""

from collections.abc import Sequence
from math import inf
from typing import Any

from ..calling.caller import Caller
from ..calling.runner import Reply
from ..expectations import expectation_for
from ..sandbox.session import Failure
from ..sandbox.trials import STOPPED, Batch, Patch
from ..scoring.tolerance import is_within

_CRASH = Reply(failure=Failure("Exception"))
# In lines of code run, for one call. An edit may do this many times the work of the original.
_MORE_WORK = 4
_LEAST_WORK = 600
_WORK_OF_SURVEY = 20_000
_GENEROUS_WORK = 30_000
_WORK_FOR_CONFIRMING = 300_000
_MOST_DEATHS = 2


class OutOfWork(Exception):
    """The search has done all the work that it may."""


class Trier:
    """Runs batches of edits through one way of calling the function, for a given total of work."""

    def __init__(self, caller: Caller, work: float) -> None:
        self._caller, self._task, self._left = caller, caller.task, work
        self._reserve = self._deaths = 0
        self._work_each = _LEAST_WORK
        self._merits: dict[int, tuple[Reply, float]] = {}

    def survey(self, patches: Sequence[Patch], index: int) -> list[tuple[set[int], dict[str, str]]]:
        """Return, for each definition, the lines that a case reaches and its variables' forms."""
        summary = self._caller.ask(
            "survey", self._task.cases[index], patches, _WORK_OF_SURVEY
        ).summary
        try:
            if not summary["stopped"]:
                self._work_each = max(_LEAST_WORK, _MORE_WORK * int(summary["work"]))
            lines, forms = summary["lines"], summary["forms"]
            return [
                (set(lines[p.label]), {str(k): str(v) for k, v in forms[p.label].items()})
                for p in patches
            ]
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
            raise OutOfWork from None  # The worker has died, or has made its answer up.

    def allow_for_confirming(self) -> None:
        """Keep work in hand for edits that have passed a case, even if the rest is used up."""
        self._reserve = self._reserve or _WORK_FOR_CONFIRMING

    def outcomes(
        self, batches: Sequence[Batch], index: int, generous: bool = False
    ) -> list[Reply | None]:
        """Return what each alternative gives on a case, or None where it had to be stopped.

        The list ends early where the work runs out.
        """
        if not batches:
            return []
        most = self._left + (self._reserve if generous else 0)
        if most <= 0:
            raise OutOfWork
        each = max(self._work_each, _GENEROUS_WORK) if generous else self._work_each
        count = sum(batch.alternatives for batch in batches)
        case = self._task.cases[index]
        answered = self._caller.ask("try_edits", case, batches, each, most, most=count)
        replies, summary = answered.replies, answered.summary
        try:
            self._left -= max(0, float(summary["work"]))
            return [_outcome(number, replies) for number in summary["outcomes"][:count]] or [_CRASH]
        except (LookupError, TypeError, ValueError):
            self._deaths += 1
            if self._deaths >= _MOST_DEATHS:
                raise OutOfWork from None
            return [_CRASH] * count

    def merit(self, reply: Reply | None, index: int) -> float:
        """Return infinity for a right reply, and otherwise more the more of it is right."""
        if reply is None or reply.failure:
            return 0
        if id(reply) not in self._merits:
            expected = self._task.expected[index]
            self._merits[id(reply)] = reply, self._judged(reply, self._task.cases[index], expected)
        return self._merits[id(reply)][1]

    def passes_further_cases(self, patches: tuple[Patch, ...]) -> bool:
        """Return whether edited code is also right on cases that the search has not used."""
        further = self._task.further_cases
        replies = self._caller._replace(patches=patches).run([case for case, _ in further]).replies
        return all(self._judged(r, *pair) == inf for r, pair in zip(replies, further))

    def _judged(self, reply: Reply, case: Any, expected: Any) -> float:
        values, spec = self._caller.values(reply), self._task.spec
        distances = [expectation_for(n, expected, values).distance(v) for n, v in values.items()]
        right = sum(is_within(distance, case) for distance in distances)
        order = self._caller.order or spec.arguments
        spoils = any(name in spec.keeps for i, name in enumerate(order) if i in reply.changed)
        if right == len(spec.returns) and not spoils:
            return inf
        return 1 + sum(distance < inf for distance in distances) + 5 * right - spoils


def _outcome(number: int, replies: Sequence[Reply]) -> Reply | None:
    if number == STOPPED:
        return None
    return replies[number] if number >= 0 else _CRASH
