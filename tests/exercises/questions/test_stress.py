"""Each check of `verify_question` fails on a question that is made to deserve it."""

import random

import pytest

from ridgemark.course.authoring.soundness import CONVENTIONS
from ridgemark.graders.oracles.verify_question import verify_question
from ridgemark.graders.questions.question import Choice, Number, Option, Question, Wrong

OPTIONS = [Option(k, f"Option {k}", "No.") for k in "abc"]


def problems(answer, statement="What is {{ n }}?", objectives=(), **values):
    """`answer` is a function of a drawn number from 1 to 100, and of the convention if need be."""

    def generate(draw):
        n = draw.integer(1, 100)
        parts = answer(n, draw.convention) if objectives else answer(n)
        return None if parts is None else {"n": n, "answer": parts, **values}

    question = Question("q", generate, statement, objectives=objectives)
    return verify_question(question, list(CONVENTIONS.values()), 500)


def test_sound_questions_pass():
    assert problems(lambda n: Number(n, [Wrong("squared", "", n * n)])) == []
    assert problems(lambda n: Choice("a", OPTIONS)) == []


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda n: Number(1 / (n - 37)), "cannot be drawn: ZeroDivisionError"),
        (lambda n: None, "no usable numbers"),
        (lambda n: Number(n) if n < 3 else None, "too rare, mostly because its generator"),
        (lambda n: Number(n, [Wrong("slip", "", n + 0.015)]), "slip ties with the right answer"),
        (lambda n: Number(n, [Wrong("slip", "", max(n, 3))]), "too rare, mostly because slip"),
        (lambda n: Number(n, [Wrong("x", "", -n), Wrong("y", "", -n)]), "x is never named"),
        (lambda n: Choice("a", [*OPTIONS, Option("d", "Option a", "")]), "same text"),
        (lambda n: Choice("a", [*OPTIONS, Option("a", "Again", "")]), "2 options have the id"),
        (lambda n: Choice("a", OPTIONS[:1]), "only one option"),
        (lambda n: Number(float("nan") if n == 37 else n), "the answer is nan"),
        (lambda n: Number(1e12 if n == 37 else n), "extreme"),
        (lambda n: Number(n, within=-1), "has the precision -1"),
        (lambda n: Number(n, [Wrong("slip", "", float("inf"))]), "slip gives inf"),
        (lambda n: Number(n / 2, within=0), "not a whole number"),
        (lambda n: Number(max(n - 40, 0)), "can be guessed"),
        (lambda n: Number(n / 10**4), "can be guessed"),
        (lambda n: [Number(n, name="x"), Number(7, within=0, name="y")], "to y can be guessed (7"),
        (lambda n: Choice("b" if n < 70 else "a", OPTIONS, marked=True), "guessed ((b) is right"),
        (lambda n: Number(random.random()), "one seed gives different answers"),
        (lambda n: [Number(n), Number(-n)], "a name of its own"),
        (lambda n: [], "no parts"),
    ],
)
def test_a_fault_is_found(answer, words):
    assert words in " ".join(problems(answer))


def test_the_text_and_the_figure_are_made_too():
    assert "'m' is undefined" in problems(Number, "{{ m if n == 37 else n }}")[0]
    assert "not SVG" in problems(Number, figure=lambda: "<svg>")[0]


def test_a_fault_under_one_convention_is_found_and_placed():
    (problem,) = problems(lambda n, c: Number(n * (c.ones == "first")), objectives=("ridge",))
    assert "can be guessed" in problem and "w[-1] free" in problem
