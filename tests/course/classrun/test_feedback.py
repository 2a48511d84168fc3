"""What a student is told of the marks and comments that staff gave."""

import pytest

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.classrun.feedback import items_of, placed_notes
from ridgemark.course.classrun.jobs import HandinResult
from ridgemark.course.classrun.pages import feedback_page
from ridgemark.course.classrun.rows import Comment, GradeRow, HandScore, Mark
from ridgemark.course.similarity.fingerprint import fingerprint, script_statements
from ridgemark.course.tables.roster import Student
from ridgemark.graders.report import FaultLine, Report, Result

CODE = "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(z))\n"
FAULT = FaultLine("hw.py", None, 3, "return z", "A `sign`.", (7, 8), edit="return SECRET")
TOML = """\
format = 1
title = "HW"
convention = "ng"
hints = "{}"
exercises = [{{ id = "why", kind = "written", points = 4, text = "Why?" }}, "sigmoid"]
"""


@pytest.fixture
def told(course):
    def tell(hints="line", score=3):
        assignment = load_assignment(course.write(course.toml, TOML.format(hints)))
        result = Result("sigmoid", "failed", 0, 5, "Wrong.", fault_lines=(FAULT,))
        code = fingerprint(script_statements(CODE, "hw.py"), ["sigmoid"])
        marked = HandinResult("", Report("hw.py", (result,)), ids=["sigmoid"], code=code)
        marks = [Mark("sigmoid", 2, False, ()), *([Mark("why", score, False, ())] if score else [])]
        row = GradeRow(
            Student("a", "A", "", ()),
            "graded",
            9,
            marks=tuple(marks),
            by_hand=(HandScore("why", "written", 4, score, True),),
            reasons={"sigmoid": "Staff marked this by hand."},
            comments=(
                Comment("why", "Say <more>."),
                Comment("sigmoid", "At the def.", "hw.py", None, 2),
                Comment("sigmoid", "At the import.", "hw.py", None, 1),
            ),
        )
        notes = placed_notes(items_of(assignment, row, marked))
        return feedback_page(assignment, row, marked), [(f, n.line, n.text) for f, n in notes]

    return tell


def test_marks_and_comments_stand_at_their_problems_and_lines(told):
    page, notes = told()
    assert page.index("Problem 1. A written answer") < page.index("Problem 2. ")
    assert "<blockquote>Say &lt;more&gt;.</blockquote>" in page
    assert "def sigmoid(z):</span><q>At the def.</q>" in page
    assert "hw.py, line 1: At the import." in page and "A <code>sign</code>." in page
    assert "Staff marked this by hand. The grader gave 0." in page
    assert notes[0] == ("", 0, "Problem 1. A written answer: 3/4\nMarker: Say <more>.")
    assert notes[1][:2] == ("hw.py", 3) and ": 2/5" in notes[1][2]
    assert notes[2] == ("hw.py", 2, "Marker: At the def.")
    assert "Waits for its mark" in told(score=None)[0]


@pytest.mark.parametrize("hints", ["none", "line", "edit"])
def test_the_edit_is_shown_only_where_the_assignment_allows_it(told, hints):
    for output in map(str, told(hints)):
        assert ("SECRET" in output) == (hints == "edit")
        assert ("sign" in output) == (hints != "none")
