"""Reads a solution's functions and methods, and works out how each of them can be called."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ridgemark.graders.source.module import Module

_PLOTTING = {"plt", "pyplot", "sns", "px", "ax", "axes"}
_READING = re.compile(r"open|load|loadtxt|loadmat|genfromtxt|read_\w+|(load|fetch)_\w+")
_SUPPORT_NAME = re.compile(r"main|demo|tests?|_?test_\w+|\w+_test|(plot|show|print|load)(_\w+)?")
_DATA_MAKER = re.compile(r"(make|generate|gen|create|simulate|synthetic|toy)_\w+")


class Slot(NamedTuple):
    """One value that a call needs: an argument of `step`, or state that is set beforehand.

    step: the function or method that takes it, or an empty string for state.
    default: the source of its default value, if it has one.
    """

    step: str
    name: str
    default: str = ""
    is_used: bool = True
    keyword_only: bool = False


class Way(NamedTuple):
    """One way to call a part: its slots in order, and the state that is read afterwards.

    first: the method that is called before it, such as `fit`.
    """

    part: str
    slots: tuple[Slot, ...]
    first: str = ""
    leaves: tuple[str, ...] = ()

    def keys(self, terms: Mapping[Slot, str]) -> dict[str, list[str]]:
        """Return the keys of an entry that pass these terms. Other slots keep their defaults."""
        state = [f"self.{slot.name} = {terms[slot]}" for slot in terms if not slot.step]
        if self.first:
            state.append(f"self.{self.first}({', '.join(self._passed(self.first, terms))})")
        keys = {"construct": self._passed("__init__", terms), "before": state}
        keys["arguments"] = self._passed(self.part.rpartition(".")[2], terms)
        return {key: values for key, values in keys.items() if values}

    def _passed(self, step: str, terms: Mapping[Slot, str]) -> list[str]:
        passed, by_keyword = [], False
        for slot in (slot for slot in self.slots if slot.step == step):
            by_keyword = by_keyword or slot.keyword_only or slot not in terms
            if slot in terms:
                passed.append(f"{slot.name}={terms[slot]}" if by_keyword else terms[slot])
        return passed


class Part(NamedTuple):
    """A function or method of the solution.

    kind: "graded" is for students to write, and "helper" is a private aid to such a part.
        "given" stays in the starter, as a constructor, a plot or a loader does.
    calls: the other parts that it mentions.
    """

    name: str
    node: ast.FunctionDef
    kind: Literal["graded", "helper", "given"]
    calls: tuple[str, ...]
    ways: tuple[Way, ...]

    @property
    def docstring(self) -> str:
        """Its docstring, or an empty string."""
        return ast.get_docstring(self.node) or ""

    @property
    def returned(self) -> list[ast.expr]:
        """What its own `return` statements give, apart from None and `self`."""
        values = (node.value for node in _own_nodes(self.node) if isinstance(node, ast.Return))
        return [value for value in values if value and ast.unparse(value) not in ("self", "None")]

    @property
    def returned_names(self) -> list[str]:
        """The variables that it returns, if some `return` lists only distinct ones."""
        for value in reversed(self.returned):
            names = list(map(ast.unparse, value.elts if isinstance(value, ast.Tuple) else [value]))
            if len(set(names)) == len(names) and all(map(str.isidentifier, names)):
                return names
        return []


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Yield what a function holds, without the functions inside it."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield child
            yield from _own_nodes(child)


def find_parts(module: Module) -> list[Part]:
    """Return the module's functions and methods, each after those that it calls."""
    nodes = [statement.node for statement in module.statements]
    functions = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}
    classes = {node.name: node for node in nodes if isinstance(node, ast.ClassDef)}
    parts: dict[str, Part] = {}
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and functions[node.name] is node:
            slots = _slots(node, is_method=False)
            kind = _kind(node) if slots else "given"
            calls = tuple(sorted(names_in(node) & set(functions)))
            parts[node.name] = Part(node.name, node, kind, calls, (Way(node.name, slots),))
        elif isinstance(node, ast.ClassDef) and classes[node.name] is node:
            parts.update((part.name, part) for part in _Class(node, classes).parts(set(functions)))
    ordered: dict[str, Part] = {}

    def place(name: str, callers: tuple[str, ...]) -> None:
        if name in parts and name not in ordered and name not in callers:
            for called in parts[name].calls:
                place(called, (*callers, name))
            ordered[name] = parts[name]

    for name in parts:
        place(name, ())
    return list(ordered.values())


def names_in(node: ast.AST) -> set[str]:
    """Return the names that some code reads."""
    names = (inner for inner in ast.walk(node) if isinstance(inner, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def attributes_in(node: ast.AST) -> set[str]:
    """Return every attribute that some code mentions, on any object."""
    return {inner.attr for inner in ast.walk(node) if isinstance(inner, ast.Attribute)}


def _slots(node: ast.FunctionDef, is_method: bool) -> tuple[Slot, ...]:
    given = node.args
    positional = [*given.posonlyargs, *given.args]
    defaults = [*[None] * (len(positional) - len(given.defaults)), *given.defaults]
    pairs = list(zip([*positional, *given.kwonlyargs], [*defaults, *given.kw_defaults]))
    if is_method and not _is_decorated(node, "staticmethod"):
        pairs = pairs[1:]
    used = names_in(node)
    return tuple(
        Slot(node.name, p.arg, ast.unparse(d) if d else "", p.arg in used, p in given.kwonlyargs)
        for p, d in pairs
    )


def _is_decorated(node: ast.FunctionDef, *names: str) -> bool:
    return any(ast.unparse(mark).split(".")[-1] in names for mark in node.decorator_list)


def _kind(
    node: ast.FunctionDef, leaves_state: bool = False
) -> Literal["graded", "helper", "given"]:
    if node.name.startswith("__") and node.name != "__call__":
        return "given"
    if node.name.startswith("_") and node.name != "__call__":
        return "helper"
    words = names_in(node) | attributes_in(node)
    returns = any(isinstance(n, ast.Return | ast.Yield) and n.value for n in ast.walk(node))
    only_shows = not (returns or leaves_state) and words & {*_PLOTTING, "print"}
    makes_data = _DATA_MAKER.fullmatch(node.name) and words & {"random", "rng", "default_rng"}
    reads_files = any(map(_READING.fullmatch, words))
    is_named_so = _SUPPORT_NAME.fullmatch(node.name) and (not returns or words & _PLOTTING)
    is_empty = all(isinstance(s, ast.Pass | ast.Raise) for s in _body(node))
    is_given = only_shows or makes_data or reads_files or is_named_so or is_empty
    return "given" if is_given or _is_decorated(node, "property", "setter") else "graded"


def _body(node: ast.FunctionDef) -> list[ast.stmt]:
    return node.body[1:] if ast.get_docstring(node) is not None else node.body


class _Class:
    """One class of the solution, with the methods that it inherits from others there."""

    def __init__(self, node: ast.ClassDef, classes: Mapping[str, ast.ClassDef]) -> None:
        self._node = node
        lineage = [node]
        for ancestor in lineage:
            bases = (classes.get(ast.unparse(base)) for base in ancestor.bases)
            lineage += [base for base in bases if base and base not in lineage]
        body = [statement for ancestor in reversed(lineage) for statement in ancestor.body]
        self._methods = {m.name: m for m in body if isinstance(m, ast.FunctionDef)}
        self._fields = [field for field in body if isinstance(field, ast.AnnAssign)]
        nodes: list[ast.ClassDef | ast.FunctionDef] = [*lineage, *self._methods.values()]
        documented = (ast.get_docstring(each) or "" for each in nodes)
        self._documentation = " ".join(documented)

    def parts(self, functions: set[str]) -> Iterator[Part]:
        """Yield a part for each method that the class itself defines."""
        owner = self._node.name
        for method in self._methods.values():
            if method in self._node.body:
                kind = _kind(method, bool(self._state(method.name, ast.Store)))
                siblings = [f"{owner}.{name}" for name in self._reached(method.name)[1:]]
                calls = (*sorted(names_in(method) & functions), *siblings)
                kind = "given" if _only_stores(method) else kind
                ways = tuple(self._ways(method))
                yield Part(f"{owner}.{method.name}", method, kind, calls, ways)

    def _ways(self, method: ast.FunctionDef) -> Iterator[Way]:
        """Yield the fair ways to prepare an object: by its known state, or by an earlier call."""
        part, own = f"{self._node.name}.{method.name}", _slots(method, is_method=True)
        reads, writes = self._state(method.name, ast.Load), self._state(method.name, ast.Store)
        others = [name for name in self._methods if name not in ("__init__", method.name)]
        changing = {a for name in (*others, method.name) for a in self._state(name, ast.Store)}
        needed = [name for name in reads if name in changing and self._is_input(method, name)]
        leaves = tuple(filter(self._is_public, writes))
        fillers = [
            name
            for name in others
            if not name.startswith("_") and method.name not in self._reached(name)
            if set(needed) & set(self._state(name, ast.Store))
        ]
        # A method that makes the state anew is preferred to one that only updates it.
        fillers.sort(key=lambda name: sum(self._is_input(self._methods[name], a) for a in needed))
        is_stored = bool(fillers) and _only_stores(self._methods[fillers[0]])
        if all(map(self._is_public, needed)) and not is_stored:
            state = (Slot("", name) for name in needed)
            yield Way(part, (*self._constructor(reads), *state, *own), "", leaves)
        for first in fillers[:1]:
            constructor = self._constructor([*reads, *self._state(first, ast.Load)])
            earlier = _slots(self._methods[first], is_method=True)
            yield Way(part, (*constructor, *earlier, *own), first, leaves)
        if needed and not fillers:
            yield Way(part, (*self._constructor(reads), *own), "", leaves)

    def _constructor(self, reads: Sequence[str]) -> list[Slot]:
        """Return the constructor's slots, each marked as used if these attributes rest on it."""
        if "__init__" not in self._methods:
            fields = [(ast.unparse(field.target), field.value) for field in self._fields]
            return [Slot("__init__", n, ast.unparse(v) if v else "", n in reads) for n, v in fields]
        constructor = self._methods["__init__"]
        used: set[str] = set()
        for statement in constructor.body:
            stored = _on_self(statement, ast.Store)
            if not stored or set(stored) & set(reads):
                used |= names_in(statement)
        slots = _slots(constructor, is_method=True)
        return [slot._replace(is_used=slot.name in used) for slot in slots]

    def _reached(self, name: str) -> list[str]:
        reached = [name]
        for caller in reached:
            mentioned = _on_self(self._methods[caller], ast.Load)
            reached += [m for m in mentioned if m in self._methods and m not in reached]
        return reached

    def _state(self, name: str, context: type[ast.expr_context]) -> list[str]:
        """Return the attributes that a method reads or writes, with those of its callees."""
        found = (a for m in self._reached(name) for a in _on_self(self._methods[m], context))
        return [attribute for attribute in dict.fromkeys(found) if attribute not in self._methods]

    def _is_input(self, method: ast.FunctionDef, attribute: str) -> bool:
        """Return whether a method may read an attribute before it has set it."""
        for statement in method.body:
            read = _on_self(statement, ast.Load)
            callees = [name for name in read if name in self._methods]
            if attribute in read or any(attribute in self._state(c, ast.Load) for c in callees):
                return True
            if attribute in _on_self(statement, ast.Store):
                return False
        return False

    def _is_public(self, attribute: str) -> bool:
        """Return whether students can know an attribute, from the constructor or a docstring."""
        if "__init__" in self._methods and attribute in self._state("__init__", ast.Store):
            return not attribute.startswith("_")
        spelled = rf"self\.{attribute}\b|`{attribute}`" + (
            rf"|\b{attribute}\b" if "_" in attribute else ""
        )
        return bool(re.search(spelled, self._documentation))


def _on_self(code: ast.AST, context: type[ast.expr_context]) -> list[str]:
    """Return the attributes of `self` that code reads or writes. `+=` and `[i] =` do both."""
    found = []
    for node in ast.walk(code):
        match node:
            case ast.Attribute(ast.Name("self"), name, used_as) if isinstance(used_as, context):
                found.append(name)
            case ast.AugAssign(ast.Attribute(ast.Name("self"), name)):
                found.append(name)
            case ast.Subscript(ast.Attribute(ast.Name("self"), name), _, ast.Store()):
                found.append(name)
    return list(dict.fromkeys(found))


def _only_stores(method: ast.FunctionDef) -> bool:
    """Return whether a method does no more than keep its arguments."""
    work = [s for s in _body(method) if ast.unparse(s) != "return self"]
    return bool(work) and all(
        isinstance(s, ast.Assign)
        and _on_self(s, ast.Store)
        and all(isinstance(n, ast.Name | ast.Tuple | ast.Load) for n in ast.walk(s.value))
        for s in work
    )
