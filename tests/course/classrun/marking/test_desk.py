"""Marks, from the desk at which they are made to the grades."""

import pytest

from ridgemark.course.marking.answers import ANSWERS_FILE, Answer, Item
from ridgemark.course.marking.desk import Refused
from ridgemark.course.marking.marks import Decision, Mark, Remark, RubricItem
from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import Location

RIGHT, PARTLY, SLIP = 0, 1, 1


def test_a_score_waits_for_its_mark_and_follows_the_rubric(marking):
    course, desk = marking.course, marking.desk
    assert "without a score (2). Run: grade mark" in marking.printed
    assert list(course.column().values()) == ["", "", "0", "0", ""]
    assert set(course.column("max_score").values()) == {"9"}
    marking.mark("why", "a", PARTLY)
    marking.mark("why", "b", remarks=(Remark("Say more."),))
    assert marking.scores()[:2] == ["7", ""]

    place = marking.place("why", "a")
    key, line = list(desk.log.rubric(place.item).items())[PARTLY]
    desk.set_rubric_item("two", place.item, key, RubricItem("Nearly.", 3), line)
    assert marking.scores()[0] == "8"
    with pytest.raises(Refused, match="Another marker"):
        desk.set_rubric_item("one", place.item, key, RubricItem("Half.", 1), line)
    with pytest.raises(Refused, match="in use"):
        desk.set_rubric_item("one", place.item, key, RubricItem("", 0), RubricItem("Nearly.", 3))

    course.write(course.out / "overrides.csv", "id,exercise,score\na,why,1\nb,why,2\n")
    assert marking.scores()[:2] == ["6", "2"]
    assert desk.to_mark(marking.place("why", "b").item) == set()


def test_a_mistake_is_marked_once_with_exceptions_and_undone_whole(marking):
    desk = marking.desk
    assert sorted(desk.group(marking.place("sigmoid", "d"))) == ["b", "c", "d"]
    marking.mark("sigmoid", "b", score=1, alone=True)
    line = Location("submit.py", 4, None, "return 1 / (1 + np.exp(z))")
    marking.mark("sigmoid", "d", SLIP, remarks=(Remark("The sign.", line),))
    marking.mark("why", "b", score=0, marker="two")
    assert marking.scores() == ["", "1", "2.5", "2.5", ""]
    # c has another name for the variable, and one more line above it.
    assert desk.log.marks("sigmoid")["c"].decision.remarks[0].place.line == 5
    assert desk.file.shown("c", "sigmoid").faults[0].edit
    assert not any(f["edit"] for f in marking.course.result("c")["exercises"][0]["fault_lines"])

    marking.mark("sigmoid", "c", score=4, alone=True, marker="two")
    assert "except for 1" in desk.undo("one", marking.place("why", "a"))[1]
    desk.undo("one", marking.place("why", "a"))
    assert marking.scores() == ["", "0", "4", "0", ""]
    with pytest.raises(Refused, match="nothing to undo"):
        desk.undo("one", marking.place("why", "a"))

    first, second = (desk.move(who, marking.place("why", ""), "open") for who in ("one", "two"))
    assert (first.student, second.student) == ("a", "")
    seen = desk.stamp(first)
    marking.mark("why", "a", RIGHT, marker="two")
    with pytest.raises(Refused, match="Not saved"):
        desk.mark("one", first, Decision(score=0), False, seen)


def test_marks_survive_a_regrade_and_wait_if_the_answer_changes(marking):
    course = marking.course
    marking.mark("why", "a", RIGHT)
    marking.mark("why", "b", PARTLY)
    marking.mark("sigmoid", "d", score=1)
    course.hand_in(
        {
            "a/submit.py": marking.script("Something else."),
            "b/submit.py": "# Tidied.\n" + marking.script("No idea.", sign=""),
            "d/submit.py": marking.script(),
        }
    )
    printed = course.run()
    assert "a: why: the answer has changed since it was marked" in printed
    assert "b: why: the submission has changed, but not this answer" in printed
    assert list(course.column().values()) == ["", "3", "1", "5", ""]
    marking.mark("why", "a", RIGHT)

    marking.desk.close()
    (course.out / ANSWERS_FILE).write_bytes(b"damaged" * 1000)
    course.run()
    assert list(course.column().values()) == ["9", "3", "1", "5", ""]
    (course.out / "marks.sqlite").write_bytes(b"damaged" * 1000)
    with pytest.raises(UsageError, match="restore it from a copy"):
        course.run()


def test_publishing_marks_never_regrades(marking):
    course = marking.course
    course.write(course.toml, course.toml.read_text().replace("points = 4", "points = 3"))
    with pytest.raises(UsageError, match="Run `grade class` again"):
        marking.scores()


@pytest.mark.parametrize(
    ("chosen", "typed", "before", "automatic", "score"),
    [
        ("a", None, None, None, 3),
        ("ab", None, None, None, 4),
        ("d", None, None, None, 3),
        ("ad", None, None, None, 2),
        ("zd", None, None, None, 0),
        ("", None, None, None, None),
        ("a", 0.5, None, None, 0.5),
        ("b", None, 1, 1, 3),
        ("", 1, 4, 4, 1),
        ("", 1, 0, 4, 4),
    ],
)
def test_the_points_of_a_mark(chosen, typed, before, automatic, score):
    rubric = {key: RubricItem(key, worth) for key, worth in zip("abdz", (3, 2, -1, 0))}
    mark = Mark(Decision(tuple(chosen), typed), Answer("failed", "", "", "", before), "one", "")
    assert mark.score(Item("x", "written", 4), rubric, automatic) == score
