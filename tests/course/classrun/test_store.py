"""Stored results are trusted only while they are as we wrote them, and no edit is lost."""

import json

import pytest

from ridgemark.course.classrun.store import LastRun, ResultsFolder

BOOK = "Student,ID,SIS User ID,Section,HW1 (1)\nA,1,a,x,\nB,2,b,x,\n"


def test_edited_outputs_are_kept_and_made_afresh(course):
    course.hand_in({"a/submit.py": course.HALF, "b/submit.py": course.HALF})
    options = "--gradebook", course.write("book.csv", BOOK)
    course.run(*options)
    names = ["grades.csv", "canvas-upload.csv", "report.html", "students/a/feedback.html"]
    edits = {course.out / name: b"Seen.\n" + (course.out / name).read_bytes() for name in names}
    result = course.result("a")
    result["exercises"][1]["score"] = 8
    edits[course.out / "students/a/result.json"] = json.dumps(result).encode()
    for path, content in edits.items():
        path.write_bytes(content)

    assert "(1 unchanged)" in course.run(*options)
    assert course.column() == {"a": "5", "b": "5"}
    for path, content in edits.items():
        assert path.with_stem(f"{path.stem}-edited-1").read_bytes() == content != path.read_bytes()

    # Files that nobody touched are replaced or removed in silence.
    course.hand_in({"a/submit.py": course.RIGHT})
    assert "been edited" not in course.run()
    assert len(list(course.out.rglob("*-edited-*"))) == len(edits)


def test_a_classmates_result_is_not_taken_for_ones_own(course):
    course.hand_in({"a/submit.py": course.RIGHT, "b/submit.py": course.HALF})
    course.run()
    course.write(course.out / "students/b/result.json", json.dumps(course.result("a")))
    course.run()
    assert course.column() == {"a": "10", "b": "5"}


@pytest.mark.parametrize(
    "text",
    [
        *("null", "[]", "7", "", "[" * 10**5, '{"seal": 1}', '{"assignment": 5, "scores": {}}'),
        '{"assignment": [[], []], "scores": {}, "grades": ""}',
        '{"assignment": ["a", "b"], "scores": {"a": "x"}, "grades": ""}',
    ],
    ids=lambda text: text[:30],
)
def test_damaged_state_counts_as_none(course, text):
    course.write(course.out / ".last-run.json", text)
    course.write(course.out / "students/a/result.json", text)
    store = ResultsFolder(course.out, b"secret")
    assert (store.last_run(), store.result("a")) == (LastRun(), None)
