"""Writes what a sheet and a starter say about a task that is called through an adapter."""

from collections.abc import Sequence
from textwrap import indent
from typing import Any

from ridgemark.graders.adapting import texts
from ridgemark.graders.adapting.terms import Named, replaced
from ridgemark.graders.adapting.views import in_words
from ridgemark.graders.diagnosis.example import call_text
from ridgemark.graders.exercise import Case
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.sandbox.invocation import CONSTRUCTOR, SELF, Built, Step

from .examples import example_value, filled
from .markup import one_line
from .signatures import Methods, adapter_of, owner_of, parameters

_WIDTH = 76


def signature(task: OracleTask) -> str:
    """Return the function with its parameters, or the name of the variable."""
    adapter = adapter_of(task)
    if adapter.is_variable:
        return adapter.function
    return f"{adapter.function}({', '.join(parameters(adapter.pattern.steps[-1]))})"


def layout(task: OracleTask) -> list[str]:
    """Return sentences, in Markdown, on how the call's values relate to the statement's."""
    adapter, sentences = adapter_of(task), []
    steps = adapter.pattern.steps
    for step in steps:
        meanings = _meanings(step)
        if step.is_state:
            sentences.append(f"`self.{step.name}` starts as {_in_words(step.values[0])}.")
        elif step is steps[-1]:
            sentences += [f"{meaning}." for meaning in meanings]
        elif step.values or step.name != CONSTRUCTOR:
            name = owner_of(task) if step.name == CONSTRUCTOR else step.name
            where = f", where {' and '.join(meanings)}" if meanings else ""
            sentences.append(f"`{name}({', '.join(parameters(step))})` is called first{where}.")
    in_turn = [_in_words(term) for _, term, place in adapter.all_results if place is None]
    if in_turn:
        verb = "is" if adapter.is_variable else "returns"
        sentences.append(f"It {verb} {', and then '.join(in_turn)}.")
    for label, term, place in adapter.all_results:
        if place and place.root == SELF:
            sentences.append(f"Afterwards `{label}` is {_in_words(term)}.")
        elif place:
            root = adapter.function if adapter.is_variable else "result"
            sentences.append(f"`{texts.place_text(place, root)}` is {_in_words(term)}.")
    return sentences


def _meanings(step: Step) -> list[str]:
    pairs = zip(parameters(step), step.values)
    return [
        f"`{name}` is {_in_words(term, name)}"
        for name, term in pairs
        if not (isinstance(term, Named) and term == Named(name))
    ]


def _in_words(term: Any, parameter: str = "") -> str:
    if isinstance(term, Named) and term.name == parameter:
        return in_words(f"the statement's `{term.name}`", term.views)
    if isinstance(term, Named):
        return "any value" if term.name == "_" else in_words(f"`{term.name}`", term.views)
    symbolic = replaced(term, lambda leaf: Built(in_words(leaf.name, leaf.views), None, {}))
    return f"`{texts.value_text(symbolic, repr)}`"


def worked_example(task: OracleTask, case: Case) -> str:
    """Return the case as statements to paste, with the answers in comments. A variable has none."""
    adapter = adapter_of(task)
    if adapter.is_variable:
        return ""
    invocation, names = adapter.invocation(case.inputs), parameters(adapter.pattern.steps[-1])
    statements = texts.statements(invocation, adapter.function, literal, names)
    lines = [line for statement in statements for line in filled([statement], "", "    ")]
    for name, expectation in task.expect(case).items():
        value = example_value(task, case, name, expectation)
        lines += filled([f"{name} = {value}"], "# ", "#     ")
    return "\n".join(lines)


def literal(value: Any) -> str:
    """Return the source of an array or a plain value."""
    return call_text("", (), [value])[1:-1]


def starter(task: OracleTask, sheet: Sequence[OracleTask]) -> str:
    """Return the code to fill in. A class stands whole at the first of its problems on a sheet."""
    adapter, owner = adapter_of(task), owner_of(task)
    if adapter.is_variable:
        return f"{adapter.function} = None\n"
    if not owner:
        return _stub(f"def {signature(task)}:", task)
    members = [other for other in sheet if owner_of(other) == owner]
    if task is not members[0]:
        return f"# Write {adapter.function.partition('.')[2]} in the class {owner}, above.\n"
    methods = Methods(members)
    graded = {adapter_of(member).pattern.steps[-1].name: member for member in members}
    parts = []
    for name in methods.names:
        if name == CONSTRUCTOR:
            kept = "".join(f"    self.{p} = {p}\n" for p in methods.all_parameters(name))
            parts.append(f"{methods.heading(name)}\n{kept}")
        else:
            parts.append(_stub(methods.heading(name), graded.get(name)))
    return f"class {owner}:\n" + indent("\n".join(parts), "    ")


def _stub(heading: str, task: OracleTask | None) -> str:
    lines = ["Keep on `self` what the later calls need."]
    if task:
        title = one_line(task.exercise.title or task.spec.id).rstrip(".")
        lines = [f"{title}. Your sheet has the definition.", ""]
        lines += [line for text in layout(task) for line in filled(text.split(), "", "  ", _WIDTH)]
    text = "\n".join(lines).replace("\\", "\\\\").replace('"""', "'''")
    body = f'"""{text}\n"""\nraise NotImplementedError\n'
    return f"{heading}\n{indent(body, '    ')}"
