"""Writes the key's functions and classes that give the model solutions a course's interface."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from textwrap import indent
from typing import Any

from ridgemark.graders.adapting.terms import IGNORED, Named
from ridgemark.graders.adapting.views import can_undo, source, undoing_source
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.sandbox.invocation import CONSTRUCTOR, SELF, Built, Place, Step

from .adapted_problems import literal, signature
from .examples import filled
from .signatures import Methods, adapter_of, owner_of, parameters

_WIDTH = 76
# For each task, the name under which the key defines its model solution.
Models = Mapping[OracleTask, str]


def function_source(task: OracleTask, model: str) -> str:
    """Return the function, or the variable, that solves a task by calling its model."""
    adapter = adapter_of(task)
    if adapter.is_variable:
        body = _block(_body(task, model, []))
        return f"def _work_out():\n{body}\n\n{adapter.function} = _work_out()\n"
    step = adapter.pattern.steps[-1]
    given = list(zip(step.values, parameters(step)))
    return f"def {signature(task)}:\n{_block(_body(task, model, given))}"


def class_source(tasks: Sequence[OracleTask], models: Models) -> str:
    """Return the class whose methods solve these tasks."""
    methods = Methods(tasks)
    graded = {adapter_of(task).pattern.steps[-1].name: task for task in tasks}
    earlier = {step.name for task in tasks for step in adapter_of(task).pattern.steps[:-1]}
    parts = []
    for name in methods.names:
        lines = []
        if name in earlier:
            lines += [f"{_kept(name, p)} = {p}" for p in methods.all_parameters(name)]
        if task := graded.get(name):
            steps = adapter_of(task).pattern.steps
            given = [pair for step in steps for pair in _held(step, methods, step is steps[-1])]
            lines += _body(task, models[task], given)
        parts.append(f"{methods.heading(name)}\n{_block(lines or ['pass'])}")
    return f"class {owner_of(tasks[0])}:\n" + indent("\n".join(parts), "    ")


def gaps(task: OracleTask) -> list[str]:
    """Return the arguments and results that the sheet asks for and the model solution lacks."""
    exercise = task.exercise
    names = map(task.output_of, task.spec.returns)
    lacking = [name for name in names if name not in exercise.outputs]
    if task.spec.is_variable:
        return lacking
    # An input that the model does not take is harmless, unless it stands for one that it does.
    if any(_absent(task, name) is None for name in _not_given(task)):
        lacking[:0] = [name for name in task.spec.arguments if name not in exercise.arguments]
    return lacking


def _not_given(task: OracleTask) -> list[str]:
    return [name for name in task.exercise.arguments if name not in task.spec.arguments]


def _absent(task: OracleTask, name: str) -> str | None:
    """Return the source of an input that the function is not given, if its value is known."""
    if name in task.fixed:
        return literal(task.fixed[name])
    if task.spec.is_variable:
        return literal(task.cases[0].inputs[name])
    rows = task.roles.name("design_matrix")
    if task.roles.of(name) == "weights" and rows in task.spec.arguments:
        is_zeros = not any(case.inputs[name].any() for case in task.cases)
        return f"np.zeros({rows}.shape[1])" if is_zeros else None
    return None


def _kept(method: str, parameter: str) -> str:
    return f"self.{parameter}" if method == CONSTRUCTOR else f"self.{method}_{parameter}"


def _held(step: Step, methods: Methods, is_last: bool) -> list[tuple[Any, str]]:
    """Return each term of a step, with the source that gives its value in the last step."""
    if step.is_state:
        return [(step.values[0], f"self.{step.name}")]
    names = methods.receiving(step)
    return list(zip(step.values, names if is_last else (_kept(step.name, n) for n in names)))


def _body(task: OracleTask, model: str, given: Sequence[tuple[Any, str]]) -> list[str]:
    exercise, inputs = task.exercise, _inputs(given)
    changed = {n: text for n, text in inputs.items() if text != n and n in exercise.arguments}
    lines = []
    pairs = combinations(changed.items(), 2)
    if any(re.search(rf"(?<![\w.]){name}\b", later) for (name, _), (_, later) in pairs):
        # One parameter may bear the name of another's input, so all are assigned at once.
        lines += [f"{', '.join(changed)} = (", *(f"    {text}," for text in changed.values()), ")"]
    else:
        lines += [f"{name} = {text}" for name, text in changed.items()]
    known = {name: text for name in _not_given(task) if (text := _absent(task, name))}
    lines += [f"{name} = {text}" for name, text in known.items()]
    passed = [f"{name}={name}" for name in exercise.arguments if name in (*inputs, *known)]
    outputs = ", ".join(map(_local, exercise.outputs))
    call = f"{outputs} = {model}({', '.join(passed)})"
    if len(call) <= _WIDTH:
        lines.append(call)
    else:
        lines += [
            f"{outputs} = {model}(",
            *filled([", ".join(passed)], "    ", "    ", _WIDTH),
            ")",
        ]
    extras = dict.fromkeys(map(task.output_of, task.spec.returns))
    lines += [f"{n} = None  # not in the model" for n in extras if n not in exercise.outputs]
    return lines + _results(task)


def _local(output: str) -> str:
    return "".join(letter if letter.isalnum() else "_" for letter in output)


def _inputs(given: Sequence[tuple[Any, str]]) -> dict[str, str]:
    """Return the source of each of the exercise's inputs, from that of the course's values."""
    found = [pair for term, text in given for pair in _matched(term, text)]
    biases = {
        leaf.name: undoing_source(text, leaf.views)
        for leaf, text in found
        if "bias" in dict(leaf.views)
    }
    inputs: dict[str, str] = {}
    for leaf, text in found:
        if can_undo(leaf.views) and "bias" not in dict(leaf.views):
            inputs.setdefault(leaf.name, undoing_source(text, leaf.views, biases.get(leaf.name)))
    return inputs


def _matched(term: Any, text: str) -> Iterator[tuple[Named, str]]:
    if isinstance(term, Named):
        yield term, text
    elif isinstance(term, Built) and term.arguments:
        numbers = f"{text}.tolist()" if term.path.startswith("torch.") else text
        yield from _matched(term.arguments[0], f"np.asarray({numbers})")
    elif isinstance(term, Built):
        for key, part in term.keywords.items():
            yield from _matched(part, f"{text}.{key}")
    elif isinstance(term, dict | list | tuple):
        for index, part in term.items() if isinstance(term, dict) else enumerate(term):
            yield from _matched(part, f"{text}[{index!r}]")


def _results(task: OracleTask) -> list[str]:
    """Return the statements that leave the state and return the results."""
    lines, in_turn, placed = [], [], []
    for label, term, place in adapter_of(task).all_results:
        text = "None" if term.name == IGNORED else source(_local(term.name), term.views)
        if place is None:
            in_turn.append(text)
        elif place.root == SELF:
            lines.append(f"{label} = {text}")
        else:
            placed.append((place, text))
    if any(is_attribute for place, _ in placed for is_attribute, _ in place.path):
        lines.append("from types import SimpleNamespace")
    returned = _holding(placed) if placed else ", ".join(in_turn)
    return [*lines, f"return {returned}"] if returned else lines


def _holding(placed: Sequence[tuple[Place, str]]) -> str:
    """Return the source of an object that has each value at its place."""
    if not placed[0][0].path:
        return placed[0][1]
    parts: dict[tuple[bool, Any], list[tuple[Place, str]]] = {}
    for place, text in placed:
        parts.setdefault(place.path[0], []).append((place._replace(path=place.path[1:]), text))
    if placed[0][0].path[0][0]:
        listed = (f"{key}={_holding(inner)}" for (_, key), inner in parts.items())
        return f"SimpleNamespace({', '.join(listed)})"
    return f"{{{', '.join(f'{key!r}: {_holding(inner)}' for (_, key), inner in parts.items())}}}"


def _block(lines: Sequence[str]) -> str:
    return "".join(f"    {line}\n" for line in lines)
