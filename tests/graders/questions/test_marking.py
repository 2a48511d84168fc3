"""How answers are read and marked, through the real worker."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ridgemark.exercises import catalogue
from ridgemark.graders.calling.runner import Rules
from ridgemark.graders.grading import grade
from ridgemark.graders.questions.marking import WELL_FORMED, judged
from ridgemark.graders.questions.question import (
    Choice,
    Number,
    Option,
    Question,
    QuestionTask,
    Wrong,
)
from ridgemark.graders.report import Result
from ridgemark.graders.source.submission import open_submission
from ridgemark.reference import PRESETS

NG = PRESETS["ng"]
THIRD = Number(1 / 3, [Wrong("half", "That is the mean.", 0.5)], name="least")
LETTER = Choice("b", [Option(k, "", f"Not {k}.") for k in "abc"], "letter", marked=True)
WEIGHTS = [
    Number(1, [Wrong("doubled", "Doubled.", 2), Wrong("shifted", "Shifted.", 2)], name="w0"),
    Number(3, [Wrong("doubled", "Doubled.", 6), Wrong("shifted", "Shifted.", 4)], name="w1"),
]


def asking(answer):
    return Question("q", lambda draw: {"answer": answer}, "What is it?")


@pytest.fixture
def marked(tmp_path, launcher):
    """Grades source text on a question, or on one with the given answer."""

    def run(question, source, reveal=True):
        question = question if isinstance(question, Question) else asking(question)
        live = QuestionTask(question, 0, NG, reveal=reveal)
        stored = QuestionTask.from_json(json.loads(json.dumps(live.to_json())))
        (tmp_path / "submit.py").write_text(f"import numpy as np\n{source}\n", encoding="utf-8")
        submission = open_submission(tmp_path / "submit.py")
        one, other = (
            grade(submission, [t], launcher, Rules()).exercises[0] for t in (live, stored)
        )
        assert (one.score, one.message) == (other.score, other.message)
        return one

    return run


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        *((THIRD, text) for text in ("0.33", "0.34", "1/3", ".333", "3.3e-1", "[1/3]", "1/3,")),
        *((THIRD, repr(text)) for text in ("0.33", " 1 / 3 ", "0,33", "33%", "3.3E-1")),
        (THIRD, "np.float32(1) / 3"),
        (THIRD, "np.array([[0.33]])"),
        (THIRD, "__import__('fractions').Fraction(1, 3)"),
        (THIRD, "__import__('decimal').Decimal('0.33')"),
        (Number(-0.5), "'\N{MINUS SIGN}1/2'"),
        *((LETTER, repr(text)) for text in ("b", "B", "(b)", " B. ", "b)")),
        *(
            (Number(1200, within=0), text)
            for text in ("1200", "1.2e3", "'1,200'", "np.int64(1200)")
        ),
        (Number(0.1 * 3 * 10, within=0), "3"),
        *(([THIRD, LETTER], t) for t in ("1/3, 'B'", "['0.33', 'b']", "'(1/3, b)'", "'0,33; b'")),
        (WEIGHTS, "np.array([[1.0], [3.0]])"),
    ],
)
def test_a_right_answer_is_understood_however_it_is_typed(marked, answer, typed):
    result = marked(answer, f"q = {typed}")
    assert (result.status, result.score) == ("passed", 2)


@pytest.mark.parametrize(
    ("answer", "source", "words"),
    [
        (THIRD, "q = 0.32", "0.32 is not right."),
        (THIRD, "q = 0.5", "That is the mean."),
        (THIRD._replace(within=0.001), "q = 0.33", "too few digits"),
        (THIRD, "q = 0,33", "write decimals with a point"),
        (THIRD, "q = '1,333'", "may mark decimals or thousands"),
        (THIRD, "q = [0.1, 0.2, 0.33]", "a list of 3 values"),
        (THIRD, "q = np.nan", "should be a number"),
        (THIRD, "q = 10**400", "should be a number"),
        (THIRD, "q = '1/0'", "should be a number"),
        (THIRD, "q = lambda: 1/3", "of type function"),
        (THIRD, "q = None", "Not answered"),
        (THIRD, "p = 1/3", "does not set q"),
        (THIRD, "q = 1/3\nq = 1/0", "ZeroDivisionError"),
        (THIRD, "third = 1/3\nq = thrid", "Did you mean"),
        (Number(1), "q = True", "should be a number"),
        (Number(12, within=0), "q = 12.4", "a whole number"),
        (LETTER, "q = 'C'", "Not c."),
        (LETTER, "q = 'z'", 'from "a" to "c"'),
        (LETTER, "q = 'abc'", "one letter"),
        (LETTER, "q = b", "in quotes"),
        (LETTER, "q = '\\x1b[2Jb'", "\\x1b[2J"),
        (WEIGHTS, "q = 1", "2 values: (w0, w1)"),
    ],
)
def test_anything_else_earns_nothing_and_says_why(marked, answer, source, words):
    result = marked(answer, source)
    assert result.score == 0 and result.status != "passed" and words in result.message


@pytest.mark.parametrize(
    ("typed", "score", "named"),
    [("2, 6", 0, ["doubled"]), ("2, 4", 0, ["shifted"]), ("2, 9", 0, []), ("1, 6", 1, [])],
)
def test_a_mistake_is_named_only_if_it_explains_every_part(marked, typed, score, named):
    result = marked(WEIGHTS, f"q = {typed}")
    assert (result.score, [mistake.id for mistake in result.mistakes]) == (score, named)


def test_no_mistake_is_named_where_two_give_the_same_answer(marked):
    assert marked(WEIGHTS[0], "q = 2").mistakes == ()


def test_a_local_check_treats_right_and_wrong_alike(marked):
    right, wrong = (marked(THIRD, f"q = {x}", reveal=False) for x in (0.33, 0.5))
    assert right._replace(location=None, answers=()) == wrong._replace(location=None, answers=())
    assert (right.message, right.max_score) == (WELL_FORMED, 0)
    assert marked(THIRD, "q = 'b'", reveal=False).status == "failed"
    assert QuestionTask(asking(THIRD), 0, NG, reveal=False).to_json()["keys"] == []


def test_an_answer_computed_from_the_data_file_counts_without_that_file(marked):
    question = catalogue.load("q_own_data")
    source = f"""
table = np.loadtxt("q_own_data.csv", delimiter=",", skiprows=1)
X, y = np.c_[np.ones(52), table[:, :-1]], table[:, -1]
lam = {question.draw(0, NG).values["lam"]}
w = np.linalg.solve(X[:32].T @ X[:32] + lam * np.diag([0] + [1] * 8), y[:32] @ X[:32])
q_own_data = lam, np.mean((X[32:] @ w - y[32:]) ** 2)
"""
    assert marked(question, source).score == question.points


@given(st.floats(-1e4, 1e4), st.integers(1, 4), st.sampled_from([-1, 1]))
def test_the_stated_precision_is_enough_and_is_needed(value, places, side):
    (key,) = asking(Number(value, within=10.0**-places)).draw(0, NG).keys

    def passes(answer):
        return judged(Result("q", "missing", 0, 1), answer, [key.blank], [key]).score == 1

    assert passes(round(value, places)) and passes(f"{value:.{places}f}")
    assert passes(value + side * 10.0**-places)
    assert not passes(value + side * 1.01 * 10.0**-places)
