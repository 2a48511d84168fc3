"""Names a mistake only when it reproduces the student's output on every case."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from ..exercise import Mistake
from ..expectations import Close, numeric
from ..report import Finding
from ..scoring.attempt import Attempt
from ..scoring.tolerance import is_within, wrong_cases
from ..tasks.stacks import singles_and_pairs, stacks_upon
from ..tasks.task import CRASH, Suspect
from .loops import early_stop, faulty_sweeps
from .omissions import ignored_argument
from .relations import malformed, randomness, relation

# A suspect must account for this many wrong values: one could be chance.
_LEAST_EVIDENCE = 2
_MOST_BASES = 4
_INFERENCES = (relation, early_stop, faulty_sweeps, randomness)


def find_mistakes(
    attempt: Attempt, output: str, earlier: Sequence[Finding] = ()
) -> tuple[Finding, ...]:
    """Return the simplest set of mistakes that explains one returned value, or none.

    `earlier` holds the mistakes that were found in the values before it.
    """
    if not _wrong_value_cases(attempt, output):
        return ()
    task = attempt.task
    if sources := task.sources(output):
        known = {(mistake.id, mistake.message) for mistake in task.known_mistakes}
        # A value that is computed from an unexplained one can be reproduced only from that one.
        if any(_wrong_value_cases(attempt, n) for n in sources) and not (
            earlier and known >= {*earlier}
        ):
            found = _first_match(
                attempt, output, _suspects_from_own_result(attempt, sources, output)
            )
            return found or (_inferred(attempt, output) if earlier else ())
        stacked = stacks_upon(task.known_mistakes, earlier, output)
        found = _first_match(attempt, output, (task.suspect(stack, output) for stack in stacked))
        return found or _inferred(attempt, output)
    suspects = attempt.task.suspects(output)
    singles, stacks = [], suspects
    for suspect in suspects:
        if len(suspect.findings) > 1:
            stacks = chain([suspect], suspects)
            break
        singles.append(suspect)
    found = _first_match(attempt, output, singles) or _inferred(attempt, output)
    # On a dealt variant, a stock answer differs in several ways that are best told as one.
    rest = (
        [attempt.task.rivals(output), stacks]
        if attempt.task.dealt
        else [stacks, attempt.task.rivals(output)]
    )
    found = (
        found
        or _first_match(attempt, output, chain(*rest))
        or _search_from_zero_strength(attempt, output)
    )
    return found or malformed(attempt, output) or ignored_argument(attempt, output)


def _search_from_zero_strength(attempt: Attempt, output: str) -> tuple[Finding, ...]:
    """Search in two stages for a stack that is too deep to search whole.

    The cases without a penalty show all the mistakes but the penalty's, which are then added.
    """
    task = attempt.task
    strength = task.roles.name("strength")
    penalized = {i for i, case in enumerate(task.cases) if case.inputs.get(strength) != 0}
    plain = attempt.without(penalized)
    evidence = _wrong_value_cases(plain, output)
    if not task.has_oracle or not penalized or len(evidence) < _LEAST_EVIDENCE:
        return ()
    known = [m for m in task.known_mistakes if m.on in ("", output)]

    def shows(mistake: Mistake, index: int) -> bool:
        wrong = task.suspect([mistake], output).on(index)
        right = task.answer(task.cases[index], output)
        return wrong is CRASH or (wrong is not None and wrong.distance(right) > 1)

    visible = [m for m in known if any(shows(m, index) for index in evidence)]
    hidden = [m for m in known if m not in visible]
    bases = (
        s
        for s in singles_and_pairs(visible)
        if _first_match(plain, output, [task.suspect(s, output)])
    )
    for base in islice(bases, _MOST_BASES):
        deeper = (task.suspect((*base, *more), output) for more in singles_and_pairs(hidden))
        if found := _first_match(attempt, output, deeper):
            return found
    return ()


def _suspects_from_own_result(
    attempt: Attempt, sources: list[str], output: str
) -> Iterator[Suspect]:
    """Yield one value's own mistakes, applied to the student's result, not the oracle's."""
    task = attempt.task
    if len(task.oracle_outputs) != 1:
        return
    results = {c: numeric(v.get(sources[0])) for c, v in zip(task.cases, attempt.values)}
    base = Mistake("", "", lambda case: {"returned": results[case]}, lambda case: case.returned)
    # One that alters the inputs would run the oracle again, on what is known to be wrong.
    own = [m for m in task.known_mistakes if m.on == output and not m.given]
    # The empty stack comes first: if the value is right for that result, there is nothing to name.
    stacks = chain([()], stacks_upon(own, (), output))
    for stack in stacks:
        suspect = task.suspect((base, *stack), output)
        yield suspect._replace(findings=suspect.findings[1:])


def _inferred(attempt: Attempt, output: str) -> tuple[Finding, ...]:
    return next(filter(None, (tell(attempt, output) for tell in _INFERENCES)), ())


def _wrong_value_cases(attempt: Attempt, output: str) -> list[int]:
    """Return the cases with a wrong value rather than a crash, small ones first for speed."""
    cases = [i for i in attempt.wrong[output] if attempt.values[i].get(output) is not None]
    return sorted(cases, key=lambda index: attempt.task.cases[index].size)


def _first_match(attempt: Attempt, output: str, suspects: Iterable[Suspect]) -> tuple[Finding, ...]:
    """Return the findings of the first suspect that reproduces the student's values."""
    evidence = _wrong_value_cases(attempt, output)
    if not evidence:
        return ()
    others = [i for i, values in enumerate(attempt.values) if values and i not in evidence]
    order = [*evidence, *others]
    for suspect in suspects:
        matched = 0
        for index in order:
            verdict = _reproduces(attempt, output, suspect, index)
            if verdict is False:
                # A case that told one suspect apart is the likeliest to tell the next.
                order.insert(0, order.pop(order.index(index)))
                break
            if verdict and index in evidence:
                matched += 1
        else:
            enough = max(min(_LEAST_EVIDENCE, len(evidence)), len(evidence) / 3)
            if matched >= enough and _is_close_overall(attempt, output, suspect, order):
                return suspect.findings
    return ()


def _is_close_overall(attempt: Attempt, output: str, suspect: Suspect, indices: list[int]) -> bool:
    """Return whether a suspect that is within each case's slack is also close on the whole."""
    distances, cases = [], []
    for index in indices:
        expectation, case = suspect.on(index), attempt.task.cases[index]
        if expectation is not None:
            distance = expectation.distance(attempt.values[index][output])
            if is_within(distance, case):
                distances.append(distance)
                cases.append(case)
    return not wrong_cases(distances, cases)


def _reproduces(attempt: Attempt, output: str, suspect: Suspect, index: int) -> bool | None:
    """Return whether a suspect gives the student's value, or None if the case cannot tell."""
    expectation, value = suspect.on(index), attempt.values[index][output]
    if expectation is None or expectation is CRASH:
        return None if expectation is None else False
    if is_within(expectation.distance(value), attempt.task.cases[index]):
        # A suspect that gives the right value cannot account for a wrong one, however near.
        right = attempt.task.expected[index][output]
        harmless = isinstance(expectation, Close) and right.distance(expectation.value) <= 1
        return None if harmless else True
    both = yours, predicted = numeric(value), numeric(getattr(expectation, "value", None))
    if isinstance(expectation, Close) and yours is not None and predicted is not None:
        # NaN stands for the entries of a curve at which the mistake may give anything.
        told = ~np.isnan(predicted)
        if yours.shape == told.shape and told.ndim == 1 and not told.all():
            rest, case = expectation.like(predicted[told]), attempt.task.cases[index]
            return is_within(rest.distance(yours[told]), case) if told.any() else None
    return None if all(v is not None and not np.isfinite(v).all() for v in both) else False
