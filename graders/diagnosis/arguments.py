"""Finds mistakes in how a function takes its arguments, rather than in its formula."""

import re
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from ..calling.caller import is_vector
from ..errors import listed, nearest
from ..exercise import Case
from ..expectations import numeric
from ..report import Finding
from ..scoring.attempt import Attempt
from ..scoring.returned_values import Corrected, fits, with_values_in_place

_LIKE_AN_ARGUMENT = re.compile(
    r"(?i)(t?x|y|w|theta|lam(bda|bd)?s?|alpha|lr|[mndk]|num|folds)(_\w*)?"
)
_LIKE_A_SETTING = re.compile(r"(?i)eps\w*|tiny|verbose|debug")
_ROWS = r"t?x|features?(_matrix)?"
_WEIGHTS = r"(init(ial)?_?)?(w|theta|weights)(_?(0|init(ial)?))?|all_theta"
# What students call an argument with each role, whatever the exercise calls it.
_STUDENTS_NAMES = {
    "design_matrix": _ROWS,
    "features": _ROWS,
    "targets": r"y|output|labels",
    "weights": _WEIGHTS,
    "weight_matrix": _WEIGHTS,
    "strength": r"_?(l|lam|lamb|lambd|lambda|lamda|lmbda?|lmd|reg)_?|l[12]_penalty",
    "step_size": r"lr|gamma|alpha|eta|step_size|learning_rate",
    "step_count": r"steps|(max|n|num)_?iter(ation)?s?",
}


def with_call_corrected(attempt: Attempt) -> Corrected:
    """Call the function in the way that it was written for, so that its formula shows.

    Return that attempt, and a finding for each thing that had to change in the call.
    """
    attempt, found = _reordered(attempt)
    attempt, ones = _with_other_ones(attempt)
    found += ones
    layouts = [with_values_in_place(attempt)]
    caller = attempt.caller
    if (found or layouts[0][1]) and not attempt.cut_short:
        layouts += [
            with_values_in_place(Attempt(other)) for other in caller.layouts() if other != caller
        ]
    attempt, misread = max(layouts, key=lambda layout: layout[0].fit_of_call)
    found += misread
    if not found and {"empty", "empty_like"} & caller.runner.graph.reach(caller.function).words:
        zeroed = Attempt(caller._replace(blank=0.0))
        if zeroed.passed or (_is_finite(zeroed) and not _is_finite(attempt)):
            message = "It reads an array from np.empty, which holds leftovers; start from np.zeros."
            return zeroed, (Finding("uninitialized-array", message),)
    return attempt, found


def _meanings(attempt: Attempt) -> tuple[str, ...]:
    """Return, for each parameter, the argument that it stands for, or else its own name."""
    arguments, roles = attempt.task.spec.arguments, attempt.task.roles

    def meaning(parameter: str) -> str:
        if parameter in arguments:
            return parameter
        for name in arguments:
            patterns = (name, _STUDENTS_NAMES.get(roles.of(name), name))
            if any(re.fullmatch(pattern, parameter, re.IGNORECASE) for pattern in patterns):
                return name
        return parameter

    return tuple(map(meaning, attempt.replies.parameters))


def _reordered(attempt: Attempt) -> Corrected:
    arguments = attempt.task.spec.arguments
    order = _meanings(attempt)[: len(arguments)]
    if order == arguments or sorted(order) != sorted(arguments):
        return attempt, ()
    by_name = Attempt(attempt.caller._replace(order=order))
    wanted = ", ".join(map(by_name.own_name, arguments))
    message = f"The arguments are in another order: they come as ({wanted})."
    return by_name, (Finding("arguments-reordered", message),)


def _with_other_ones(attempt: Attempt) -> Corrected:
    """Correct for code that disagrees with the task on who adds the column of ones."""
    inputs, arguments = attempt.task.cases[0].inputs, attempt.task.spec.arguments
    roles = attempt.task.roles
    features, design = roles.name("features"), roles.name("design_matrix")
    value_errors = sum(failure.kind == "ValueError" for failure in attempt.crashes.values())
    busy = len(attempt.values) - len(attempt.idle_cases)
    source: _WithOnes | _WithoutOnes
    if features in arguments and design in inputs and not fits(attempt, attempt.caller):
        source, id = _WithOnes(features, design), "ones-not-added"
        message = f"{attempt.own_name(features)} comes without the column of ones: add it."
    elif design in arguments and value_errors >= busy:
        matrices = (*roles.arguments_with("design_matrix"), *roles.arguments_with("other_rows"))
        source, id = _WithoutOnes(matrices), "ones-added-again"
        message = (
            f"It adds a bias of its own, but {attempt.own_name(design)} already holds the ones."
        )
    else:
        return attempt, ()
    corrected = attempt.caller._replace(source=source)
    # Code that crashes on the matrix has not yet shown which layout of vectors it needs.
    for caller in (corrected, *(other for other in corrected.layouts() if other != corrected)):
        other = Attempt(caller) if not attempt.cut_short else attempt
        if other.cut_short:
            break
        if fits(other, caller):
            return other, (Finding(id, message),)
    return attempt, ()


# These two are values, not closures, because a case keeps its pickled arguments by their source.
@dataclass(frozen=True)
class _WithOnes:
    """Supplies the design matrix in place of the features."""

    features: str
    design: str

    def __call__(self, case: Case, name: str) -> Any:
        return case.inputs[self.design if name == self.features else name]


@dataclass(frozen=True)
class _WithoutOnes:
    """Supplies the named matrices without their column of ones."""

    matrices: tuple[str, ...]

    def __call__(self, case: Case, name: str) -> Any:
        value = case.inputs[name]
        if name not in self.matrices or getattr(value, "ndim", 0) != 2:
            return value
        return np.delete(value, np.flatnonzero((value == 1).all(axis=0))[:1], axis=1)


def other_signature(attempt: Attempt) -> tuple[Finding, ...]:
    """Name the mistake of too few or too many parameters, or of one out of place."""
    arguments, meanings = attempt.task.spec.arguments, _meanings(attempt)
    failure = attempt.failure
    refusal = rf"{attempt.caller.function}\(\) (takes|missing) .*positional"
    refused = failure and re.match(refusal, failure.text)
    shifted = any(own in arguments and own != name for own, name in zip(meanings, arguments))
    # Two names with one meaning show that the student means something else by one of them.
    shifted &= len(set(meanings)) == len(meanings)
    if attempt.caller.order or not meanings or not (refused or shifted):
        return ()
    parameters = attempt.replies.parameters
    own = dict(zip(meanings, parameters))
    names = [own.get(name, name) for name in arguments]
    message = (
        f"It takes ({', '.join(parameters)}), but is called with ({', '.join(names)}), in that "
        "order."
    )
    if set(meanings) < set(arguments):
        absent = [name for name, argument in zip(names, arguments) if argument not in own]
        message += f" It lacks {listed(absent)}."
    return (Finding("wrong-signature", message),)


def _is_finite(attempt: Attempt) -> bool:
    arrays = [numeric(value) for values in attempt.values for value in values.values()]
    return not attempt.crashes and all(a is None or np.isfinite(a).all() for a in arrays)


def needs_columns(attempt: Attempt) -> tuple[Finding, ...]:
    """Name the mistake of code that is right only when it is given column vectors."""
    caller, inputs = attempt.caller, attempt.task.cases[0].inputs
    vectors = [name for name in attempt.task.spec.arguments if is_vector(inputs[name])]
    kept_flat = [flat for size in (0, 1) for flat in combinations(vectors, size)]
    # Code that is mostly right has no quarrel with the layout, and may loop for ever in another.
    if 2 * len(attempt.failing) <= len(attempt.values):
        return ()
    for flat in kept_flat:
        upright = listed(attempt.own_name(name) for name in vectors if name not in flat)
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
    """Name the mistake of reading a top-level variable in place of an argument."""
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
    if undefined not in assigned and nearest(undefined, unused, 0.85):
        return ()  # It is a misspelling of that argument.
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
