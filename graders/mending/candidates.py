"""Lists the edits to try on a draft, in rounds from the likeliest to the least likely."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain

from ..source.statement import FUNCTIONS, Statement
from . import arithmetic_edits as arithmetic
from . import call_edits as calls
from . import index_edits as indices
from . import name_edits as names
from . import statement_edits as statements
from .draft import Draft, Edit, Site
from .forms import dimensions

_NEAR_PARTS, _MOST_PARTS = 4, 12
_LONGEST_PART = 25


class Candidates:
    """The edits for one draft.

    forms: for each variable that a run has given a value, a word such as "whole" or "2-D".
    lines: the draft's lines that the run reached. An edit elsewhere could not mend that case.
    crash: the line on which the run raised an exception, or 0.
    defined: the names at the top level of the draft's module, with their last statements.
    """

    def __init__(
        self,
        draft: Draft,
        forms: Mapping[str, str],
        lines: Collection[int],
        crash: int,
        defined: Mapping[str, Statement],
    ) -> None:
        self._draft, self._forms, self._crash, self._defined = draft, forms, crash, defined
        self._all_sites = [s._replace(dimensions=dimensions(s.node, forms)) for s in draft.sites]
        self._sites = [site for site in self._all_sites if site.node.lineno in lines]
        self._statements = [
            statement
            for statement, _ in draft.statements
            if not isinstance(statement, ast.ClassDef)
            if any(statement.lineno <= line <= (statement.end_lineno or 0) for line in lines)
        ]
        self.rounds = (
            self._confusions,
            self._with_evidence,
            self._omissions,
            self._made_twice,
            self._rare_slips,
            self._rarest_slips,
        )

    def _confusions(self) -> Iterator[Edit]:
        """Yield the edits that put right one token, or the order or grouping of a few."""
        yield from self._confusions_at(self._sites)
        for statement in self._statements:
            yield from statements.kinds(self._draft, statement)

    def _confusions_at(self, sites: Iterable[Site]) -> Iterator[Edit]:
        for site in sites:
            yield from names.undefined(site, self._known_names)
            yield from names.misspelt_keywords(site)
            yield from arithmetic.operators(site)
            yield from arithmetic.brackets(site)
            yield from arithmetic.orders(site)
            yield from arithmetic.constants(site)
            yield from arithmetic.surplus_terms(site)
            yield from arithmetic.off_by_one(site)
            yield from calls.sibling_functions(site)
            yield from calls.scopes(site)
            yield from calls.arguments(site)
            yield from names.other_variables(site, self._alike_at(site))

    def _with_evidence(self) -> Iterator[Edit]:
        """Yield the edits to whole statements, and those that the code itself points to."""
        for statement in self._statements:
            yield from statements.moves(self._draft, statement)
            yield from statements.missing_starts(self._draft, statement)
            yield from statements.missing_updates(self._draft, statement, self._alike)
            yield from statements.removals(self._draft, statement)
        for site in self._sites:
            yield from self._uses_of_unused(site)
            yield from self._common_omissions(site)
            if site.node.lineno == self._crash:
                yield from chain(self._omissions_at(site), self._rare_slips_at(site))

    def _uses_of_unused(self, site: Site) -> Iterator[Edit]:
        """Try the variables that are never read, since their use may be what is missing."""
        for name in (name for name in site.variables if name in self._unused):
            uses = [name, f"{name} ** 2"]
            if "-D" in self._forms.get(name, ""):
                uses = [name, *(f"{name}[{index}]" for index in self._indices(site))]
            uses += [f"{array}[{name}]" for array in self._arrays(site) if array != name]
            yield from names.other_values(site, uses)
            yield from arithmetic.missing_factors(site, uses)
            yield from arithmetic.missing_terms(site, uses)

    def _common_omissions(self, site: Site) -> Iterator[Edit]:
        # A copy comes first, since any arithmetic would make one too, and be named in its place.
        yield from calls.missing_copies(site)
        yield from arithmetic.missing_constants(site)
        yield from indices.indices(site)
        yield from calls.surplus_calls(site)
        yield from calls.common_missing_steps(site)
        yield from calls.other_results(site)

    def _omissions(self) -> Iterator[Edit]:
        """Yield the edits that add a factor, an index or an argument, or change a call."""
        for site in self._sites:
            if site.node.lineno != self._crash:
                yield from self._omissions_at(site)

    def _omissions_at(self, site: Site) -> Iterator[Edit]:
        yield from arithmetic.unusual_operators(site)
        yield from calls.other_products(site)
        yield from arithmetic.missing_factors(site, self._numbers(site))
        yield from arithmetic.unusual_constants(site)
        yield from indices.usual_missing_indices(site)
        yield from indices.spared_entries(site)
        yield from indices.missing_rows(site, self._indices(site))
        yield from names.missing_functions(site, self._functions_of_one_value)
        yield from names.other_functions(site, self._functions)
        if "whole" in self._forms.get(getattr(site.node, "id", ""), "whole"):
            yield from indices.lookups(site, self._arrays(site))
        if names.calls_own_function(site.node):
            yield from calls.missing_arguments(site)

    def _made_twice(self) -> Iterator[Edit]:
        """Yield one of the likely edits at each of two places that read alike."""
        text, alike = self._draft.text, defaultdict(list)
        omissions = (edit for site in self._all_sites for edit in self._common_omissions(site))
        for edit in chain(self._confusions_at(self._all_sites), omissions):
            if "\n" not in edit.text:
                alike[text[slice(*edit.span)], edit.text].append(edit)
        for edits in alike.values():
            one, other = min(edits, key=_span), max(edits, key=_span)
            if len(edits) == 2 and one.span[1] <= other.span[0]:
                both = one.text + text[one.span[1] : other.span[0]] + other.text
                within = one.within if one.within == other.within else None
                span = one.span[0], other.span[1]
                yield Edit(self._draft, span, both, one.slip, one.node, within, other.node)

    def _rare_slips(self) -> Iterator[Edit]:
        """Yield the edits that replace a whole expression, or add a term or a rarer step."""
        for site in self._sites:
            if site.node.lineno != self._crash:
                yield from self._rare_slips_at(site)

    def _rare_slips_at(self, site: Site) -> Iterator[Edit]:
        fitting = [n for n in site.variables if self._fits(site, ast.Name(n))]
        parts = self._parts(site)[:_NEAR_PARTS]
        others = [name for name in site.variables if name not in self._alike_at(site)]
        yield from names.other_variables(site, others)
        if not isinstance(site.node, ast.Name):
            yield from names.other_values(site, fitting)
        yield from names.other_values(site, parts)
        if site.dimensions in (0, None):
            yield from names.other_values(site, self._lengths(site))
        yield from calls.rarer_missing_steps(site)
        yield from indices.other_missing_indices(site, self._indices(site))
        yield from arithmetic.missing_terms(site, fitting)
        yield from arithmetic.missing_factors(site, parts)

    def _rarest_slips(self) -> Iterator[Edit]:
        """Yield the edits that bring in an array, or an expression from further away."""
        for site in self._sites:
            parts = self._parts(site)
            yield from arithmetic.missing_terms(site, parts)
            yield from names.other_values(site, parts[_NEAR_PARTS:])
            if site.dimensions != 0:
                yield from arithmetic.missing_factors(site, self._arrays(site))
            yield from arithmetic.missing_factors(site, parts[_NEAR_PARTS:])

    def _alike_at(self, site: Site) -> list[str]:
        """Return the other variables that may have the same form as this one."""
        own = getattr(site.node, "id", "")
        return [name for name in site.variables if name != own and self._are_alike(name, own)]

    def _are_alike(self, one: str, other: str) -> bool:
        forms = self._forms
        return one not in forms or other not in forms or forms[one] == forms[other]

    def _fits(self, site: Site, other: ast.expr) -> bool:
        """Return whether another expression may have as many dimensions as this one."""
        theirs = dimensions(other, self._forms)
        return theirs is None or site.dimensions in (None, theirs)

    def _numbers(self, site: Site) -> list[str]:
        """Return the variables that are single numbers, less the counters, and a few lengths."""
        single = [n for n in site.variables if self._forms.get(n, "number") in ("whole", "number")]
        lengths = self._lengths(site)[:2]
        doubled = [f"(2 * {length})" for length in lengths[:1]]
        return [name for name in single if name not in self._counters] + lengths + doubled

    def _arrays(self, site: Site) -> list[str]:
        return [name for name in site.variables if "-D" in self._forms.get(name, "")]

    def _lengths(self, site: Site) -> list[str]:
        return [f"len({name})" for name in self._arrays(site)]

    def _indices(self, site: Site) -> list[str]:
        return [name for name in site.variables if "whole" in self._forms.get(name, "whole")]

    def _parts(self, site: Site) -> list[str]:
        """Return the fitting expressions that the function uses elsewhere, the nearest first."""
        by_distance = sorted(self._short_parts, key=lambda p: abs(p[0].lineno - site.node.lineno))
        texts = (text for _, text, size in by_distance if site.dimensions in (None, size))
        return [*dict.fromkeys(texts)][:_MOST_PARTS]

    @cached_property
    def _short_parts(self) -> list[tuple[ast.expr, str, int | None]]:
        parts = [
            (site.node, self._draft.atom(site.node), site.dimensions)
            for site in self._all_sites
            if isinstance(site.node, ast.Subscript | ast.BinOp)
        ]
        return [part for part in parts if len(part[1]) <= _LONGEST_PART]

    @cached_property
    def _variables(self) -> list[str]:
        return sorted({name for site in self._all_sites for name in site.variables})

    @cached_property
    def _alike(self) -> dict[str, list[str]]:
        known = sorted({name for _, listed in self._draft.statements for name in listed})
        return {a: [b for b in known if a != b and self._are_alike(a, b)] for a in known}

    @cached_property
    def _known_names(self) -> list[str]:
        inner = [s.name for s, _ in self._draft.statements if isinstance(s, FUNCTIONS)]
        return [*self._variables, *inner, *self._defined]

    @cached_property
    def _unused(self) -> set[str]:
        nodes = [node for node in ast.walk(self._draft.tree) if isinstance(node, ast.Name)]
        read = {node.id for node in nodes if isinstance(node.ctx, ast.Load)}
        return set(self._variables) - read - self._counters - {"_", "self"}

    @cached_property
    def _counters(self) -> set[str]:
        """The variables that count the rounds of a loop."""
        loops = [s for s, _ in self._draft.statements if isinstance(s, ast.For)]
        targets = {getattr(loop.target, "id", "") for loop in loops}
        return {name for name in targets if self._forms.get(name, "whole") == "whole"}

    @cached_property
    def _functions(self) -> list[str]:
        return [name for name, statement in self._defined.items() if statement.is_definition]

    @cached_property
    def _functions_of_one_value(self) -> list[str]:
        nodes = (self._defined[name].node for name in self._functions)
        return [n.name for n in nodes if isinstance(n, FUNCTIONS) and len(n.args.args) == 1]


def _span(edit: Edit) -> tuple[int, int]:
    return edit.span
