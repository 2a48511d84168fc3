"""The formula is read back from the page's MathML, and evaluated with no code of the oracle's."""

import re
import unicodedata
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest

from ridgemark import reference
from ridgemark.course.sheets.markup import to_html
from ridgemark.exercises import catalogue, notation
from ridgemark.reference.convention import SCALES, Convention, Objective

FUNCTIONS = {"ln": np.log, "exp": np.exp, "σ": lambda z: 1 / (1 + np.exp(-z))}


def tokens(node):
    """The formula as it is read aloud: symbols, with each script and fraction in braces."""
    parts = [tokens(child) for child in node]
    braced = [["{", *part, "}"] for part in parts]
    if node.tag == "mfrac":
        return ["frac", *braced[0], *braced[1]]
    if node.tag in ("msub", "msup"):
        return [*parts[0], "_" if node.tag == "msub" else "^", *braced[1]]
    if node.tag in ("msubsup", "munderover"):
        return [*parts[0], "_", *braced[1], "^", *braced[2]]
    text = unicodedata.normalize("NFKC", node.text or "").strip()
    return [text] * bool(text) + [token for part in parts for token in part]


class Reader:
    """Turns tokens into Python. Neighbours multiply, and a sum reaches to the next + or −."""

    def __init__(self, symbols):
        self.rest, self.in_bars = [*symbols, "end"], False

    def take(self, *expected):
        for symbol in expected:
            assert self.rest.pop(0) == symbol

    def expression(self):
        code = "0" if self.rest[0] == "−" else self.term()
        while self.rest[0] in ("+", "−"):
            code += {"+": " + ", "−": " - "}[self.rest.pop(0)] + self.term()
        return f"({code})"

    def term(self):
        code = self.factor()
        while self.rest[0] not in ("+", "−", ")", "]", "}", "end", "|" * self.in_bars):
            code = f"dot({code}, {self.factor()})"
        return code

    def group(self, opening="{", closing="}"):
        self.take(opening)
        code = self.expression()
        self.take(closing)
        return code

    def factor(self):
        if self.rest[0] == "∑":
            index = self.rest[3]
            self.take("∑", "_", "{", index, "=")
            low = self.expression()
            self.take("}", "^")
            high = self.group()
            return f"sum({self.term()} for {index} in range({low}, {high} + 1))"
        if self.rest[0] in FUNCTIONS:
            return f"{self.rest.pop(0)}({self.factor()})"
        code = self.atom()
        while self.rest[0] in ("_", "^"):
            if self.rest[:3] == ["^", "{", "⊤"]:
                self.take("^", "{", "⊤", "}")
            elif self.rest.pop(0) == "_":
                code = f"{code}[{self.group()}]"
            else:
                code = f"{code} ** {self.group()}"
        return code

    def atom(self):
        if self.rest[0] in ("(", "["):
            return self.group(*{"(": "()", "[": "[]"}[self.rest[0]])
        if self.rest[0] == "|":
            self.in_bars = True
            code, self.in_bars = f"abs{self.group('|', '|')}", False
            return code
        symbol = self.rest.pop(0)
        return f"({self.group()} / {self.group()})" if symbol == "frac" else symbol


def printed_problem(id, convention):
    """J as a function of w, with data laid out as the page says."""
    page = str(to_html(notation.statement(catalogue.load(id), convention)))
    formulas = [tokens(ElementTree.fromstring(m)) for m in re.findall(r"(?s)<math.*?</math>", page)]
    symbols = next(f for f in formulas if f[:5] == ["J", "(", "w", ")", "="])
    reader = Reader([symbol for symbol in symbols[5:] if symbol not in (",", ".")])
    code = compile(reader.expression(), id, "eval")
    assert reader.rest == ["end"]
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(7, 3)), 3 * rng.normal(size=7) + 4
    X[:, {"first": 0, "last": -1}[re.search(r"(first|last) column is all ones", page)[1]]] = 1
    if "logistic" in id:
        y = np.where(y > 4, 1.0, -1.0 if ["+", "1"] in formulas else 0.0)
    names = {"x": dict(enumerate(X, 1)), "y": dict(enumerate(y, 1)), "N": 7, "d": 3, "λ": 0.3}
    return (lambda w: eval(code, {**FUNCTIONS, **names, "dot": np.dot, "w": w})), X, y, 0.3


def conventions(objective):
    """Every value that a convention can take, and so every one that can be dealt."""
    codings = ["0/1", "-1/+1"] if objective == "logistic" else ["0/1"]
    choices = product(SCALES, SCALES, (False, True), ("first", "last"), codings)
    for loss, penalty, bias, ones, labels in choices:
        layout = Convention(bias_penalized=bias, ones=ones, labels=labels)
        yield layout.with_objective(objective, Objective(loss, penalty))


@pytest.mark.parametrize("objective", ["ridge", "logistic"])
def test_the_printed_cost_is_the_oracles(objective):
    w, oracle = np.array([0.4, -0.7, 1.1]), getattr(reference, f"{objective}_cost")
    for convention in conventions(objective):
        J, X, y, lam = printed_problem(f"{objective}_cost", convention)
        cost, gradient = oracle(w, X, y, lam, convention=convention)
        assert cost == pytest.approx(J(w), rel=1e-10), convention
        slopes = [(J(w + step) - J(w - step)) / 2e-6 for step in 1e-6 * np.eye(3)]
        assert gradient == pytest.approx(slopes, rel=1e-5, abs=1e-7), convention


@pytest.mark.parametrize(
    "id, objective, more", [("ridge", "ridge", ()), ("lasso_cd", "lasso", (1e-12,))]
)
def test_the_oracle_minimizes_the_printed_objective(id, objective, more):
    for convention in conventions(objective):
        J, X, y, lam = printed_problem(id, convention)
        w = getattr(reference, id)(X, y, lam, *more, convention=convention)
        assert all(J(w + s) > J(w) < J(w - s) for s in 1e-4 * np.eye(3)), convention
