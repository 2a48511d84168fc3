"""Lets a long MathML formula wrap on a narrow screen, which browsers do not do by themselves."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

STYLE = """
math.wraps { display: inline-flex; flex-wrap: wrap; align-items: baseline; row-gap: 0.3em; }
math.wraps[display="block"] { display: flex; justify-content: center; }
"""
# About as many symbols as surely fit on a phone's line.
_SHORT = 20
_BREAK_BEFORE = frozenset("+−=≤≥<>←≈")
_OPENERS = frozenset("([{")


@lru_cache(maxsize=1024)
def breakable(mathml: str) -> str:
    """Return the formula with its terms in rows of their own, between which `STYLE` may break."""
    formula = fromstring(mathml)
    if _length(formula) <= _SHORT:
        return mathml
    grouped = Element("math", {**formula.attrib, "class": "wraps"})
    term = SubElement(grouped, "mrow")
    for element in _flattened(formula):
        if len(term) and _may_break(term[-1], element):
            term = SubElement(grouped, "mrow")
            if element.text in _BREAK_BEFORE and element.get("form") is None:
                element.set("form", "infix")  # Else it would be spaced as a sign.
        term.append(element)
    return tostring(grouped, encoding="unicode", short_empty_elements=False)


def _may_break(previous: Element, element: Element) -> bool:
    if previous.text == "," or previous.tag == "mspace":
        return element.tag != "mspace"
    follows_operator = previous.text in _BREAK_BEFORE | _OPENERS
    return element.tag == "mo" and element.text in _BREAK_BEFORE and not follows_operator


def _flattened(row: Iterable[Element]) -> Iterator[Element]:
    """Yield the elements of a row, and in place of a long group those within it."""
    for element in row:
        if element.tag == "mrow" and _length(element) > _SHORT and not _has_table(element):
            for bracket in element.findall("mo"):
                bracket.set("stretchy", "false")  # Apart, each would stretch to its own term.
            yield from _flattened(element)
        else:
            yield element


def _has_table(element: Element) -> bool:
    return element.find(".//mtable") is not None


def _length(element: Element) -> int:
    return sum(map(len, element.itertext()))
