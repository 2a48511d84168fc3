"""Mistakes in how a function takes its values, rather than in its formula."""

import re
from itertools import combinations
from typing import Any

import numpy as np

from ..calling.caller import is_vector
from ..exercise import Case
from ..expectations import numeric
from ..report import Finding
from ..scoring.attempt import Attempt
from ..scoring.rereading import Recalled, fits, reread
from .loops import idle_cases

_LIKE_AN_ARGUMENT = re.compile(
    r"(?i)(t?x|y|w|theta|lam(bda|bd)?s?|alpha|lr|[mndk]|num|folds)(_\w*)?"
)
_LIKE_A_SETTING = re.compile(r"(?i)eps\w*|tiny|verbose|debug")
# What courses and students call the arguments that most exercises share.
_SYNONYMS = {
    "X": r"t?x|features?(_matrix)?",
    "y": r"y|output|labels",
    "w": r"(init(ial)?_?)?(w|theta|weights)(_?(0|init(ial)?))?|all_theta",
    "lam": r"_?(l|lam|lamb|lambd|lambda|lamda|lmbda?|lmd|reg)_?|l[12]_penalty",
    "lr": r"lr|gamma|alpha|eta|step_size|learning_rate",
    "steps": r"steps|(max|n|num)_?iter(ation)?s?",
}
_ALSO = {"features": "X", "w0": "w", "W": "w"}


def recalled(attempt: Attempt) -> Recalled:
    """The attempt that shows the formula best, with what had to change in the call to get it."""
    attempt, found = _reordered(attempt)
    attempt, ones = _with_other_ones(attempt)
    found += ones
    layouts = [reread(attempt)]
    caller = attempt.caller
    if (found or layouts[0][1]) and not attempt.cut_short:
        layouts += [reread(Attempt(other)) for other in caller.layouts() if other != caller]
    attempt, misread = max(layouts, key=lambda layout: layout[0].clarity)
    found += misread
    if not found and {"empty", "empty_like"} & caller.runner.graph.reach(caller.function).words:
        zeroed = Attempt(caller._replace(blank=0.0))
        if zeroed.passed or _is_finite(zeroed) > _is_finite(attempt):
            message = "It reads an array from np.empty, which holds leftovers; start from np.zeros."
            return zeroed, (Finding("uninitialized-array", message),)
    return attempt, found


def _meanings(attempt: Attempt) -> tuple[str, ...]:
    """For each parameter, the argument that its name stands for, or else the name itself."""
    arguments = attempt.task.spec.arguments
    patterns = {name: _SYNONYMS.get(_ALSO.get(name, name), name) for name in arguments}
    return tuple(
        own
        if own in arguments
        else next((n for n in arguments if re.fullmatch(patterns[n], own, re.IGNORECASE)), own)
        for own in attempt.replies.parameters
    )


def _reordered(attempt: Attempt) -> Recalled:
    arguments = attempt.task.spec.arguments
    order = _meanings(attempt)[: len(arguments)]
    if order == arguments or sorted(order) != sorted(arguments):
        return attempt, ()
    by_name = Attempt(attempt.caller._replace(order=order))
    wanted = ", ".join(map(by_name.own_name, arguments))
    message = f"The arguments are in another order: they come as ({wanted})."
    return by_name, (Finding("arguments-reordered", message),)


def _with_other_ones(attempt: Attempt) -> Recalled:
    """Code that disagrees with the task about who adds the column of ones."""
    inputs, arguments = attempt.task.cases[0].inputs, attempt.task.spec.arguments
    busy = len(attempt.values) - len(idle_cases(attempt))
    if "features" in arguments and "X" in inputs and not fits(attempt, attempt.caller):
        source, id = _with_ones, "ones-not-added"
        message = f"{attempt.own_name('features')} comes without the column of ones: add it."
    elif "X" in arguments and sum(f.kind == "ValueError" for f in attempt.crashes.values()) >= busy:
        source, id = _without_ones, "ones-added-again"
        message = f"It adds a bias of its own, but {attempt.own_name('X')} already holds the ones."
    else:
        return attempt, ()
    other = attempt if attempt.cut_short else Attempt(attempt.caller._replace(source=source))
    return (other, (Finding(id, message),)) if fits(other, other.caller) else (attempt, ())


def _with_ones(case: Case, name: str) -> Any:
    return case.inputs["X" if name == "features" else name]


def _without_ones(case: Case, name: str) -> Any:
    value = case.inputs[name]
    if not name.startswith("X") or getattr(value, "ndim", 0) != 2:
        return value
    return np.delete(value, np.flatnonzero((value == 1).all(axis=0))[:1], axis=1)


def other_signature(attempt: Attempt) -> tuple[Finding, ...]:
    """Parameters that cannot be the task's: too few, too many, or one in another's place."""
    arguments, meanings = attempt.task.spec.arguments, _meanings(attempt)
    failure = attempt.failure
    refusal = rf"{attempt.caller.function}\(\) (takes|missing) .*positional"
    refused = failure and re.match(refusal, failure.text)
    shifted = any(own in arguments and own != name for own, name in zip(meanings, arguments))
    # Two names with one meaning show that the student means something else by one of them.
    shifted &= len(set(meanings)) == len(meanings)
    if attempt.caller.order or not meanings or not (refused or shifted):
        return ()
    message = (
        f"It takes ({', '.join(attempt.replies.parameters)}), but is called with "
        f"({', '.join(arguments)}), in that order."
    )
    return (Finding("wrong-signature", message),)


def _is_finite(attempt: Attempt) -> bool:
    arrays = [numeric(value) for values in attempt.values for value in values.values()]
    return not attempt.crashes and all(a is None or np.isfinite(a).all() for a in arrays)


def needs_columns(attempt: Attempt) -> tuple[Finding, ...]:
    """It is right once some of the vectors, or all, stand upright."""
    caller, inputs = attempt.caller, attempt.task.cases[0].inputs
    vectors = [name for name in attempt.task.spec.arguments if is_vector(inputs[name])]
    kept_flat = [flat for size in (0, 1) for flat in combinations(vectors, size)]
    # Code that is mostly right has no quarrel with the layout, and may loop for ever in another.
    for flat in kept_flat if 2 * len(attempt.failing) > len(attempt.values) else ():
        upright = " and ".join(attempt.own_name(name) for name in vectors if name not in flat)
        if attempt.cut_short:
            break
        if upright and (attempt := Attempt(caller._replace(columns=True, flat=flat))).passed:
            message = (
                f"It works only with {upright} of shape (n, 1) and {attempt.own_name(flat[0])} "
                "flat, which is not how they come."
                if flat
                else "It works only on column vectors of shape (n, 1); the vectors here are flat, "
                "(n,)."
            )
            return (Finding("needs-columns", message),)
    return ()


def global_in_place_of_argument(attempt: Attempt) -> tuple[Finding, ...]:
    """A parameter that goes unused, while a top-level variable, or an undefined one, is read."""
    submission = attempt.caller.runner.graph.submission
    definition = submission.definition(attempt.caller.function)
    if not definition or not definition.is_definition:
        return ()
    reach = attempt.caller.runner.graph.reach(attempt.caller.function)
    module = reach.statements.get(definition, submission.main)
    parameters = attempt.replies.parameters[: len(attempt.task.spec.arguments)]
    unused = [name for name in parameters if name not in definition.mentions.names]
    failure = attempt.failure
    undefined = failure.missing_name if failure else ""
    assigned = {name for s in module.statements if s.is_assignment for name in s.binds}
    outside = [name for name in definition.reads if name == undefined or name in assigned]
    if undefined and unused == list(parameters) and undefined not in assigned:
        return (Finding("not-written", "It uses none of its arguments: the body is missing."),)
    variables = sorted(
        name
        for name in set(outside) - definition.mentions.called
        if _LIKE_AN_ARGUMENT.fullmatch(name) or (unused and not _LIKE_A_SETTING.fullmatch(name))
        if unused or name in assigned or "_" in name
    )
    if not variables:
        return ()
    message = f"It reads {', '.join(variables)} from outside the function"
    if unused:
        message += f", and never uses its own {', '.join(unused)}"
    return (Finding("notebook-global", f"{message}. Work from the arguments alone."),)
