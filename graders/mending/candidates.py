"""Lists the edits to try on a draft, in rounds from the likeliest to the least likely."""

import ast
import builtins
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import chain

from ..errors import nearest
from . import arithmetic_edits as arithmetic
from . import call_edits as calls
from . import index_edits as indices
from . import statement_edits as statements
from .draft import Draft, Edit, Site

_NAME = "another variable belongs here"
_UNDEFINED = "this name is not defined, and another belongs here"
_MODULES = {"np": "numpy as np", "numpy": "numpy", "scipy": "scipy"}
_LIBRARIES = (
    "numpy",
    "numpy.linalg",
    "math",
    "scipy",
    "scipy.optimize",
    "collections",
    "itertools",
)
_MOST_PARTS = 12
_LONGEST_PART = 25


class Candidates:
    """The edits for one draft.

    forms: for each variable that a run has given a value, a word such as "whole" or "2-D".
    lines: the draft's lines that the run reached. An edit elsewhere could not mend that case.
    defined: the names at the top level of the draft's module.
    """

    def __init__(
        self,
        draft: Draft,
        forms: Mapping[str, str],
        lines: Collection[int],
        defined: Collection[str],
    ) -> None:
        self._draft, self._forms, self._defined = draft, forms, defined
        self._sites = [site for site in draft.sites if site.node.lineno in lines]
        self._reached = [
            (statement, variables)
            for statement, variables in draft.statements
            if not isinstance(statement, ast.ClassDef)
            if any(
                line in lines for line in range(statement.lineno, (statement.end_lineno or 0) + 1)
            )
        ]
        self._parts_near: dict[int, list[str]] = {}
        self.rounds = (
            self._first,
            self._second,
            self._third,
            self._twice,
            self._fourth,
            self._fifth,
        )

    def _first(self) -> Iterator[Edit]:
        for site in self._sites:
            yield from self._undefined_names(site)
            yield from arithmetic.operators(site)
            yield from arithmetic.brackets(site)
            yield from arithmetic.orders(site)
            yield from arithmetic.constants(site)
            yield from arithmetic.surplus_terms(site)
            yield from arithmetic.off_by_one(site)
            yield from calls.sibling_functions(site)
            yield from calls.scopes(site)
            yield from calls.arguments(site)
            yield from self._other_names(site, alike=True)
        for statement, _ in self._reached:
            yield from statements.kinds(self._draft, statement)

    def _second(self) -> Iterator[Edit]:
        for site in self._sites:
            yield from arithmetic.unusual_operators(site)
            yield from arithmetic.missing_constants(site)
            yield from indices.indices(site)
            yield from calls.surplus_calls(site)
            yield from calls.other_products(site)
            yield from calls.common_missing_steps(site)
        for statement, _ in self._reached:
            yield from statements.moves(self._draft, statement)
            yield from statements.missing_starts(self._draft, statement)
            yield from statements.removals(self._draft, statement)

    def _third(self) -> Iterator[Edit]:
        for site in self._sites:
            yield from self._other_names(site, alike=False)
            yield from arithmetic.missing_factors(site, self._numbers(site))
            yield from arithmetic.unusual_constants(site)
            yield from indices.usual_missing_indices(site)
            yield from indices.lookups(site, self._arrays(site))
            if _calls_own_function(site.node):
                yield from calls.missing_arguments(site)

    def _twice(self) -> Iterator[Edit]:
        """Make one of the likely edits at two places that read alike."""
        draft, alike = self._draft, defaultdict(list)
        everywhere = Candidates(draft, self._forms, range(len(draft.lines) + 1), self._defined)
        for edit in chain(everywhere._first(), everywhere._second()):
            if "\n" not in edit.text:
                alike[draft.text[slice(*edit.span)], edit.text].append(edit)
        for edits in alike.values():
            if len(edits) == 2:
                one, other = sorted(edits, key=lambda edit: edit.span)
                if one.span[1] <= other.span[0]:
                    text = one.text + draft.text[one.span[1] : other.span[0]] + other.text
                    within = one.within if one.within == other.within else None
                    span = one.span[0], other.span[1]
                    yield Edit(draft, span, text, one.slip, one.node, within, other.node)

    def _fourth(self) -> Iterator[Edit]:
        for site in self._sites:
            yield from self._names_for_expression(site)
            yield from calls.rarer_missing_steps(site)
            yield from indices.other_missing_indices(site, self._indices(site))
            yield from arithmetic.missing_terms(site, list(site.variables))
            yield from arithmetic.missing_factors(site, self._parts(site)[:4])
        for statement, _ in self._reached:
            yield from statements.missing_updates(self._draft, statement, self._alike)

    def _fifth(self) -> Iterator[Edit]:
        for site in self._sites:
            parts = self._parts(site)
            yield from arithmetic.missing_factors(site, self._arrays(site) + parts[4:])
            yield from arithmetic.missing_terms(site, parts)
            if arithmetic.is_value(site):
                yield from (site.becomes(part, "another value belongs here") for part in parts)

    def _undefined_names(self, site: Site) -> Iterator[Edit]:
        """Try a near name, NumPy's function or an import for a name that nothing binds."""
        node = site.node
        if not isinstance(node, ast.Name) or not self._is_undefined(node.id):
            return
        if near := nearest(node.id, [*self._defined, *site.variables], 0.5):
            yield site.becomes(near, _UNDEFINED)
        lines = [f"from {library} import {node.id}" for library in _LIBRARIES]
        if node.id in _MODULES or node.id in sys.stdlib_module_names:
            lines = [f"import {_MODULES.get(node.id, node.id)}"]
        for line in lines:
            yield Edit(self._draft, (0, 0), f"{line}\n", "this name is not imported", node)

    def _is_undefined(self, name: str) -> bool:
        return not (name in self._own_names or name in self._defined or hasattr(builtins, name))

    @cached_property
    def _own_names(self) -> set[str]:
        names = {name for site in self._draft.sites for name in site.variables}
        return names | {getattr(statement, "name", "") for statement, _ in self._draft.statements}

    def _other_names(self, site: Site, alike: bool) -> Iterator[Edit]:
        """Try another variable for this one: one of the same form, or one of another."""
        node = site.node
        if not isinstance(node, ast.Name):
            return
        if node.id in site.variables or arithmetic.is_value(site):
            for name in site.variables:
                if name != node.id and self._are_alike(name, node.id) == alike:
                    yield site.becomes(name, _NAME)
        elif not alike and _calls_own_function(site.parent):
            for name in self._defined:
                yield site.becomes(name, "another function belongs here")

    def _names_for_expression(self, site: Site) -> Iterator[Edit]:
        if arithmetic.is_value(site) and not isinstance(site.node, ast.Name | ast.Tuple):
            for name in dict.fromkeys([*site.variables, *self._numbers(site)]):
                yield site.becomes(name, "another value belongs here")
        elif arithmetic.is_value(site) and self._forms.get(getattr(site.node, "id", "")) == "whole":
            for other in (*self._lengths(site), *self._parts(site)[:4]):
                yield site.becomes(other, "another value belongs here")

    def _are_alike(self, one: str, other: str) -> bool:
        forms = self._forms
        return one not in forms or other not in forms or forms[one] == forms[other]

    @cached_property
    def _alike(self) -> dict[str, list[str]]:
        names = sorted({name for _, known in self._draft.statements for name in known})
        return {a: [b for b in names if a != b and self._are_alike(a, b)] for a in names}

    def _numbers(self, site: Site) -> list[str]:
        """Return the variables that are single numbers, and the lengths of the others."""
        single = [n for n in site.variables if self._forms.get(n, "number") in ("whole", "number")]
        return single + self._lengths(site)[:3]

    def _arrays(self, site: Site) -> list[str]:
        return [name for name in site.variables if "-D" in self._forms.get(name, "")]

    def _lengths(self, site: Site) -> list[str]:
        return [f"len({name})" for name in self._arrays(site)]

    def _indices(self, site: Site) -> list[str]:
        return [n for n in site.variables if self._forms.get(n, "whole") in ("whole", "1-D whole")]

    def _parts(self, site: Site) -> list[str]:
        """Return the short expressions that the function uses elsewhere, the nearest first."""
        line = site.node.lineno
        if line not in self._parts_near:
            by_distance = sorted(self._all_parts, key=lambda part: abs(part[0] - line))
            self._parts_near[line] = [*dict.fromkeys(text for _, text in by_distance)][:_MOST_PARTS]
        return self._parts_near[line]

    @cached_property
    def _all_parts(self) -> list[tuple[int, str]]:
        parts = [
            (site.node.lineno, self._draft.atom(site.node))
            for site in self._draft.sites
            if isinstance(site.node, ast.Subscript | ast.BinOp)
        ]
        return [(line, text) for line, text in parts if len(text) <= _LONGEST_PART]


def _calls_own_function(node: ast.AST) -> bool:
    function = node.func if isinstance(node, ast.Call) else None
    return isinstance(function, ast.Name) and not hasattr(builtins, function.id)
