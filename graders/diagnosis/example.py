"""Shows a small failing input as a call that can be pasted, with the values side by side."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from ..calling.runner import Reply
from ..draw import Rng
from ..exercise import Case
from ..expectations import Expectation, Partition
from ..report import Difference, Example, printable
from ..sandbox.channel import Opaque
from ..sandbox.labels import is_pandas, labels_of
from ..scoring.attempt import Attempt
from ..scoring.tolerance import wrong_outputs

EFFORT, DEEP_EFFORT = 25, 400
_MOST_ENTRIES = 40


class _Passed(Exception):
    """The code is right on the simplest case."""


def smallest_example(attempt: Attempt, effort: int, shrinks: bool = True) -> Example | None:
    """Return the smallest failing input that about `effort` tries find.

    If they find none, the smallest scored case that failed is used. Unless it `shrinks`, only
    the simplest case is tried, since the search takes longer to load than all the rest to run.
    """
    caller, task = attempt.caller, attempt.task
    seen: dict[Case, tuple[Reply, Mapping[str, Expectation]]] = {}
    for index in attempt.crashes or attempt.failing:
        seen[task.cases[index]] = attempt.replies.replies[index], task.expected[index]

    def is_plainly_wrong(case: Case) -> bool:
        # A value can also fail by being a little off on most cases, and within the slack on each.
        reply, expected = seen[case]
        return bool(wrong_outputs(caller.values(reply), case, expected))

    with np.errstate(all="ignore"):
        scored = min(seen, key=lambda case: (not is_plainly_wrong(case), case.size), default=None)
    is_cut_short = attempt.cut_short
    if is_cut_short:
        scored = task.cases[max(attempt.crashes)]

    def fails(case: Case, expected: Mapping[str, Expectation]) -> bool:
        nonlocal is_cut_short
        if is_cut_short:
            return False  # Each further try could cost a whole time limit.
        reply = next(iter(caller.run([case]).replies), Reply())
        is_cut_short = bool(reply.failure and reply.failure.is_fatal)
        seen[case] = reply, expected
        if attempt.failure:
            return bool(reply.failure and reply.failure.kind == attempt.failure.kind)
        faults = wrong_outputs(caller.values(reply), case, expected)
        return any(attempt.passed or attempt.wrong[name] for name in faults)

    def fails_at_once(case: Case, expected: Mapping[str, Expectation]) -> bool:
        if not fails(case, expected):
            raise _Passed
        return True

    with np.errstate(all="ignore"):
        case = None
        if effort and not is_cut_short:
            with suppress(_Passed):
                case = task.smallest(
                    fails if shrinks or not task.has_oracle else fails_at_once, effort
                )
        case = case or scored
        return None if case is None else _example(attempt, case, *seen[case])


def _example(
    attempt: Attempt, case: Case, reply: Reply, expected: Mapping[str, Expectation]
) -> Example:
    caller, differences = attempt.caller, []
    values = caller.values(reply)
    faults = []
    if values:
        faults = wrong_outputs(values, case, expected) or [n for n in expected if attempt.wrong[n]]
    for name in faults:
        yours, right = values.get(name), attempt.task.answer(case, name)
        digits = next((d for d in (4, 6, 9) if shown(yours, d) != shown(right, d)), 12)
        is_open = isinstance(expected[name], Partition) or hasattr(expected[name], "options")
        one_of_many = "for example, " if is_open else ""
        differences.append(
            Difference(
                name,
                shown(yours, digits) if name in values else "not returned",
                one_of_many + shown(right, digits),
            )
        )
    if not values and not reply.failure:
        right = [attempt.task.answer(case, name) for name in expected]
        differences.append(Difference("returned", shown(reply.value), f"({shown(right)[1:-1]})"))
    if caller.setup.helpers:
        # What it returns may be what the oracle told it, about any inputs that it chose.
        differences = [d._replace(yours="not shown") for d in differences]
    if invocation := caller.invocation(case):
        from ..adapting.texts import statements

        steps = statements(invocation, caller.function, _source, attempt.replies.signature)
        return Example("; ".join(steps), tuple(differences))
    arguments = caller.arguments(case)
    names = attempt.replies.parameters[: len(arguments)]
    return Example(call_text(caller.function, names, arguments), tuple(differences))


def call_text(function: str, names: tuple[str, ...], arguments: list[Any]) -> str:
    """Return the call as Python source, with keywords if each argument has a name."""
    keywords = (
        [f"{name}=" for name in names] if len(names) == len(arguments) else [""] * len(arguments)
    )
    return f"{function}({', '.join(k + _source(a) for k, a in zip(keywords, arguments))})"


def _source(value: Any) -> str:
    if is_pandas(value):
        data = value.to_dict("list") if value.ndim == 2 else value.tolist()
        return f"pd.{type(value).__name__}({data}, index={value.index.tolist()})"
    if isinstance(value, Rng):
        return f"np.random.default_rng({int(value)})"
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})".replace(".0,", ".,").replace(".0]", ".]")
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_source, value))}]"
    return repr(value.item() if isinstance(value, np.generic) else value)


def shown(value: Any, digits: int = 4, depth: int = 4) -> str:
    """Return a value as short text that is safe to print, for reading rather than pasting."""
    if labels := labels_of(value):
        named = " by ".join(shown(axis) for axis in labels if axis)
        text = shown(np.asarray(value), digits, depth)
        return f"{text} labelled {named}" if named else text
    if isinstance(value, np.ndarray | np.generic):
        value = f"an array of shape {value.shape}" if _is_long(value) else value.tolist()
        if isinstance(value, str):
            return printable(value, 60)
    if isinstance(value, Opaque):
        return f"a {printable(value, 40)} object"
    if isinstance(value, float):
        return f"{value + 0.0:.{digits}g}"
    if isinstance(value, list | tuple) and depth:
        items = [shown(item, digits, depth - 1) for item in value[:_MOST_ENTRIES]]
        if len(value) > _MOST_ENTRIES:
            items.append("…")
        return printable(f"[{', '.join(items)}]", 600)
    if isinstance(value, list):
        return "[…]"
    if isinstance(value, dict) and depth:
        pairs = islice(value.items(), _MOST_ENTRIES)
        items = [f"{shown(key, digits, 0)}: {shown(v, digits, depth - 1)}" for key, v in pairs]
        return printable(f"{{{', '.join(items)}}}", 600)
    if isinstance(value, dict):
        return "a dict"
    return printable(repr(value), 60)


def _is_long(array: Any) -> bool:
    return bool(max(array.size, *array.shape, 0) > _MOST_ENTRIES)
