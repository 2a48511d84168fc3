"""Names a mistake only when it reproduces the student's output on every case."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice

from ..exercise import Mistake
from ..expectations import numeric
from ..report import Finding
from ..scoring.attempt import Attempt
from ..tasks.stacks import singles_and_pairs, stacks_upon
from ..tasks.task import CRASH, Suspect
from .loops import early_stop, faulty_sweeps
from .matching import LEAST_EVIDENCE, first_match, wrong_value_cases
from .omissions import degenerate, ignored_input
from .peeling import peeled
from .relations import malformed, randomness, relation

_MOST_BASES = 4
_MOST_QUICK_STACKS = 250
_INFERENCES = (relation, early_stop, faulty_sweeps, randomness)


def find_mistakes(
    attempt: Attempt, output: str, earlier: Sequence[Finding] = (), quick: bool = False
) -> tuple[Finding, ...]:
    """Return the simplest set of mistakes that explains one returned value, or none.

    `earlier` holds the mistakes that were found in the values before it. A `quick` search
    leaves out the deep stacks.
    """
    if not wrong_value_cases(attempt, output):
        return ()
    if found := degenerate(attempt, output):
        return found
    task = attempt.task
    if sources := task.sources(output):
        known = {(mistake.id, mistake.message) for mistake in task.known_mistakes}
        # A value that is computed from an unexplained one can be reproduced only from that one.
        if any(wrong_value_cases(attempt, n) for n in sources) and not (
            earlier and known >= {*earlier}
        ):
            found = first_match(
                attempt, output, _suspects_from_own_result(attempt, sources, output)
            )
            return found or (_inferred(attempt, output) if earlier else ())
        stacked = stacks_upon(task.known_mistakes, earlier, output)
        tried = islice(stacked, _MOST_QUICK_STACKS if quick else None)
        found = first_match(attempt, output, (task.suspect(stack, output) for stack in tried))
        return found or _inferred(attempt, output)
    suspects = attempt.task.suspects(output)
    singles, stacks = [], suspects
    for suspect in suspects:
        if len(suspect.findings) > 1:
            stacks = chain([suspect], suspects)
            break
        singles.append(suspect._replace(on=cache(suspect.on)))
    if found := first_match(attempt, output, singles) or _inferred(attempt, output):
        return found

    def stacked_mistakes() -> tuple[Finding, ...]:
        if task.has_oracle and not quick:
            return first_match(attempt, output, stacks)
        return peeled(attempt, output, singles, earlier, quick)

    def other_convention() -> tuple[Finding, ...]:
        return first_match(attempt, output, task.rivals(output))

    # On a dealt variant, a stock answer differs in several ways that are best told as one.
    if task.dealt:
        found = other_convention() or stacked_mistakes()
    else:
        found = stacked_mistakes() or other_convention()
    if not quick:
        found = found or _search_from_zero_strength(attempt, output)
    return found or malformed(attempt, output) or ignored_input(attempt, output, rows=not quick)


def right_for_own(attempt: Attempt, output: str) -> str:
    """Return the wrong value that this one is rightly computed from, or an empty string."""
    sources = attempt.task.sources(output)
    if not any(wrong_value_cases(attempt, source) for source in sources):
        return ""
    mark = (Finding("", ""),)
    faultless = islice(_suspects_from_own_result(attempt, sources, output), 1)
    matches = first_match(attempt, output, (s._replace(findings=mark) for s in faultless))
    return sources[0] if matches else ""


def _search_from_zero_strength(attempt: Attempt, output: str) -> tuple[Finding, ...]:
    """Search in two stages for a stack that is too deep to search whole.

    The cases without a penalty show all the mistakes but the penalty's, which are then added.
    """
    task = attempt.task
    strength = task.roles.name("strength")
    penalized = {i for i, case in enumerate(task.cases) if case.inputs.get(strength) != 0}
    plain = attempt.without(penalized)
    evidence = wrong_value_cases(plain, output)
    if not task.has_oracle or not penalized or len(evidence) < LEAST_EVIDENCE:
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
        if first_match(plain, output, [task.suspect(s, output)])
    )
    for base in islice(bases, _MOST_BASES):
        deeper = (task.suspect((*base, *more), output) for more in singles_and_pairs(hidden))
        if found := first_match(attempt, output, deeper):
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
