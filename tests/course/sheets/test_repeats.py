import pytest

from ridgemark.course.sheets.problems import Problem
from ridgemark.course.sheets.repeats import stated_once

J, LAYOUT = "\n\n$$ J(w) = w^2 $$\n\n", "`X` has ones."
THAT = "the objective $J(w)$ of Problem 2"


@pytest.mark.parametrize(
    "text, shortened",
    [
        (f"Minimize{J}Return it.", f"Minimize {THAT}.\n\nReturn it."),
        (f"Minimize{J}where $N = 2$.", f"Minimize {THAT}, where $N = 2$."),
        (f"Minimize{J}by descent.", f"Minimize {THAT} by descent."),
        (f"Here $N = 2$.{J}Go.", f"Here $N = 2$. Use {THAT}.\n\nGo."),
        (f"{LAYOUT} Go.", "`X` is laid out as in Problem 2. Go."),
        ("Minimize $$ J(w) = w^2 + 1 $$ now.", "Minimize $$ J(w) = w^2 + 1 $$ now."),
    ],
)
def test_only_an_exact_repeat_becomes_a_reference(text, shortened):
    texts = ["Nothing.", f"The cost is{J}{LAYOUT}", text]
    problems = stated_once([Problem("", "", 1, text, "", "") for text in texts], LAYOUT)
    assert [problem.text for problem in problems] == [*texts[:2], shortened]
