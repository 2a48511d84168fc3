"""Proposes edits to indices and slices."""

import ast
from collections.abc import Iterator

from .arithmetic_edits import is_value
from .draft import Edit, Site

_INDEX = "check this index or slice"
_MISSING = "only a part of this value is meant, or it needs another shape"
_USUAL_PARTS = ("1:", "0", ":, None", ":-1")
_OTHER_PARTS = ("-1", "1", ":, 1:", "None, :", "::-1", ":, 0", ":, :-1")


def indices(site: Site) -> Iterator[Edit]:
    """Try a subscript along the other axis, with an index less, or with its slice turned."""
    node, draft = site.node, site.draft
    if isinstance(node, ast.List) and not node.elts and is_value(site):
        for text in ("[0]", "0"):
            yield site.becomes(text, "check what this starts as")
    if not isinstance(node, ast.Subscript):
        return
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    texts, base = [draft.source(part) for part in parts], draft.atom(node.value)
    options = []
    if site.dimensions != 0:
        options += [[":", *texts], [*texts, "0"], [*texts, "1:"], [*texts, "None"], texts * 2]
    for at, part in enumerate(parts):
        for others in ([], *([other] for other in _other_indices(site, part))):
            options.append([*texts[:at], *others, *texts[at + 1 :]])
    for option in options:
        yield site.becomes(f"{base}[{', '.join(option)}]" if option else base, _INDEX)
    if len(parts) == 2 and not any(isinstance(part, ast.Slice) for part in parts):
        yield site.becomes(f"{base}[_np.ix_({', '.join(texts)})]", _INDEX)
        for same in ("0", "-1"):
            yield site.becomes(f"{base}[{same}, {same}]", _INDEX)
    if len(parts) == 2:
        yield site.becomes(f"{base}[{texts[0]}][{texts[1]}]", _INDEX)
    if isinstance(node.value, ast.Subscript) and len(parts) == 1:
        root, first = draft.atom(node.value.value), draft.source(node.value.slice)
        yield site.becomes(f"{root}[{texts[0]}][{first}]", _INDEX)
        yield site.becomes(f"{root}[{first}, {texts[0]}]", _INDEX)
    if isinstance(node.ctx, ast.Load) and not any(isinstance(p, ast.Slice) for p in parts):
        yield site.becomes(f"{base}({', '.join(texts)})", "check the kind of brackets")


def _other_indices(site: Site, index: ast.expr) -> Iterator[str]:
    atom = site.draft.atom
    yield ":"
    if not isinstance(index, ast.Slice):
        yield from (f"{atom(index)}:", f":{atom(index)}", f"~{atom(index)}")
        return
    lower, upper = (atom(bound) if bound else "" for bound in (index.lower, index.upper))
    yield from dict.fromkeys((f"{upper}:{lower}", f"{lower}:", f":{upper}", f"1:{upper}", "0"))
    yield from (f"{lower}:-1", lower or upper or "-1")
    if upper:
        yield f"{lower}::{upper}"
        yield from (f":{upper} - 1", f"1:{upper} + 1", f"-{upper}:", f"{lower}:{upper} + 1")


def usual_missing_indices(site: Site) -> Iterator[Edit]:
    """Try the value without its first or last entry, as its first entry, or as a column."""
    yield from _indexed(site, _USUAL_PARTS)


def spared_entries(site: Site) -> Iterator[Edit]:
    """Try a vector, or a matrix that a call makes, with zeros for its first or its last entry."""
    is_made = isinstance(site.node, ast.Call) and site.dimensions is None
    if is_value(site) and (site.dimensions == 1 or is_made) and not site.is_index:
        value, slip = site.draft.atom(site.node), "one entry of this must not count here"
        for test in ("> 0", f"< len({value}) - 1"):
            yield site.becomes(f"{value} * (_np.arange(len({value})) {test})", slip)


def missing_rows(site: Site, indices: list[str]) -> Iterator[Edit]:
    """Try an array at each of the function's indices, and each index for a bare colon."""
    yield from _indexed(site, tuple(indices))
    if isinstance(site.node, ast.Slice) and not (site.node.lower or site.node.upper):
        for index in indices:
            yield site.becomes(index, _INDEX)


def other_missing_indices(site: Site, counters: list[str]) -> Iterator[Edit]:
    """Try the value indexed in rarer ways, and by each of the function's indices."""
    by_counters = [form.format(name) for name in counters for form in (":{}", ":, {}")]
    yield from _indexed(site, (*_OTHER_PARTS, *by_counters))


def lookups(site: Site, arrays: list[str]) -> Iterator[Edit]:
    """Try the value as an index into each array, where a position was taken for what is there."""
    is_base = isinstance(site.parent, ast.Attribute) or (site.dimensions or 0) > 2
    if (
        is_value(site)
        and not is_base
        and isinstance(site.node, ast.Name | ast.Call | ast.Subscript)
    ):
        for array in arrays:
            slip = "this is a position, and not the value at that position"
            yield site.becomes(f"{array}[{site.draft.source(site.node)}]", slip)


def _indexed(site: Site, parts: tuple[str, ...]) -> Iterator[Edit]:
    node = site.node
    is_target = isinstance(node, ast.Name) and isinstance(site.parent, ast.AugAssign | ast.Assign)
    can_be_indexed = isinstance(node, ast.Name | ast.Call | ast.Subscript | ast.Attribute)
    is_indexed = isinstance(site.parent, ast.Subscript) and site.parent.value is node
    if can_be_indexed and site.dimensions != 0 and not is_indexed and (is_value(site) or is_target):
        for part in parts:
            yield site.becomes(f"{site.draft.atom(node)}[{part}]", _MISSING)
