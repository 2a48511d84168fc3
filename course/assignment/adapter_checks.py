"""Checks an entry's adapter against its exercise, so that no student meets a fault in it."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ridgemark.graders.adapting import terms
from ridgemark.graders.errors import UsageError
from ridgemark.graders.exercise import Exercise
from ridgemark.graders.oracles.interface import Interface
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.report import printable
from ridgemark.graders.sandbox.invocation import RESULT, SELF
from ridgemark.reference import Convention

from .known_names import require_known
from .toml_table import TomlTable


def check_adapter(
    item: TomlTable, exercise: Exercise, interface: Interface, inputs: Collection[str]
) -> None:
    """Raise UsageError if a value cannot be read, names nothing, or does not fit what it names."""
    for key in ("construct", "arguments"):
        texts = getattr(interface, key)
        for count, text in enumerate(texts, 1):
            with _reading(item, key, text):
                step = terms.read_call("", texts[:count], 0)
            require_known(item, key, _names(step.values), inputs)
    for text in interface.before:
        with _reading(item, "before", text):
            require_known(item, "before", _names(terms.read_step(text, 0).values), inputs)
    _check_results(item, exercise, interface)
    convention = (interface.convention or Convention()).restricted(exercise.depends_on)
    task = OracleTask(exercise, convention, interface=interface)
    assert task.spec.adapter
    case = task.simplest()
    for leaf in terms.leaves(list(task.spec.adapter.pattern.values)):
        _try(item, leaf.name, lambda leaf=leaf: leaf.of(case.inputs[leaf.name]))
    for result, term in task.spec.adapter.results.items():
        _try(item, term.name, lambda result=result: task.answer(case, result))


def _check_results(item: TomlTable, exercise: Exercise, interface: Interface) -> None:
    results = []
    for text in interface.returns:
        with _reading(item, "returns", text):
            results.append(terms.read_result(text, 0))
    judged = [result for result in results if result.term != terms.Named(terms.IGNORED)]
    outputs = [*exercise.outputs, *exercise.extras]
    require_known(item, "returns", [result.term.name for result in judged], outputs)
    if results and not judged:
        raise item.error("returns", "has no value to judge.")
    if len({result.label for result in judged}) < len(judged):
        raise item.wrong("returns", "a list of different names")
    roots = {result.place and result.place.root for result in results}
    if SELF in roots and "." not in "".join(interface.functions):
        raise item.error("returns", 'reads `self`, so write function = "Class.method".')
    if {RESULT, None} <= roots:
        raise item.error("returns", "mixes parts of `result` with values that come in order.")


def _names(values: Any) -> list[str]:
    return [leaf.name for leaf in terms.leaves(values)]


@contextmanager
def _reading(item: TomlTable, key: str, text: str) -> Iterator[None]:
    try:
        yield
    except terms.BadTerm as problem:
        message = f'has "{printable(text, 60)}", which {printable(str(problem), 300)}'
        raise item.error(key, message if message.endswith("?") else f"{message}.") from None


def _try(item: TomlTable, name: str, lay_out: Callable[..., object]) -> None:
    try:
        with np.errstate(all="ignore"):
            lay_out()
    except UsageError:
        raise
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        cause = printable(str(error), 200)
        raise item.error(name, f"cannot be laid out as this entry asks: {cause}.") from None
