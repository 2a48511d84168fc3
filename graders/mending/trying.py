"""Has a worker try edited code on single cases, and keeps count of the work that this takes."""

import re
from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from ..calling.caller import Caller
from ..calling.runner import Reply
from ..expectations import expectation_for
from ..sandbox.session import Failure
from ..sandbox.trials import STOPPED, Batch, Patch
from ..scoring.attempt import Attempt
from ..scoring.tolerance import is_within

_CRASH = Reply(failure=Failure("Exception"))
# These are counted in lines of code run.
_WORK_OF_SURVEY = 8000
_WORK_FOR_CONFIRMING = 300_000
_MOST_DEATHS = 2


class OutOfWork(Exception):
    """The search has done all the work that it may."""


class Survey(NamedTuple):
    """What one run did: its work, and whether it had to be stopped.

    lines, forms: for each definition, how often each line ran, and the form of each variable.
    crashes: for each definition, the line on which an exception passed through it, or 0.
    """

    work: int
    stopped: bool
    lines: list[dict[int, int]]
    forms: list[dict[str, str]]
    crashes: list[int]


class Trier:
    """Runs batches of edits through one way of calling the function, for a given total of work."""

    def __init__(self, caller: Caller, work: float) -> None:
        self._caller, self._task, self._left = caller, caller.task, work
        self._deaths = 0
        self._merits: dict[int, tuple[Reply, float]] = {}

    def survey(self, patches: Sequence[Patch], index: int) -> Survey:
        """Run the definitions as they are on one case, and return what they did."""
        case = self._task.cases[index]
        summary = self._caller.ask("survey", case, patches, _WORK_OF_SURVEY).summary
        try:
            lines, forms = summary["lines"], summary["forms"]
            survey = Survey(
                int(summary["work"]),
                bool(summary["stopped"]),
                [{int(line): int(n) for line, n in lines[p.label].items()} for p in patches],
                [{name: _checked(form) for name, form in forms[p.label].items()} for p in patches],
                [int(summary["crashes"][p.label]) for p in patches],
            )
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
            raise OutOfWork from None  # The worker has died, or has made its answer up.
        self._left -= survey.work
        return survey

    def limit(self, work: float) -> None:
        """Allow at most this much further work."""
        self._left = min(self._left, work)

    def outcomes(
        self, batches: Sequence[Batch], index: int, each: int, is_confirming: bool = False
    ) -> list[Reply | None]:
        """Return what each alternative gives on a case, or None where it had to be stopped.

        Each may do `each` lines of work. The list ends early where the total runs out, of which
        some is kept in hand for confirming the edits that have passed a case.
        """
        if not batches:
            return []
        most = self._left + (_WORK_FOR_CONFIRMING if is_confirming else 0)
        if most <= 0 and not is_confirming:
            raise OutOfWork
        if most <= 0:
            return []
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

    def on_all_cases(self, patches: tuple[Patch, ...]) -> Attempt | None:
        """Run edited code as if it were handed in. Return None if no work is left for that."""
        if self._left + _WORK_FOR_CONFIRMING <= 0:
            return None
        attempt = Attempt(self._caller._replace(patches=patches))
        work = attempt.replies.summary.get("work")
        self._left -= max(0, work) if isinstance(work, float) else inf
        return attempt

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


def _checked(form: object) -> str:
    """Return the form that a worker reports, if it is one of ours."""
    return str(form) if re.fullmatch(r"whole|number|\d-D( whole)?", str(form)) else "other"


def _outcome(number: int, replies: Sequence[Reply]) -> Reply | None:
    if number == STOPPED:
        return None
    return replies[number] if number >= 0 else _CRASH
