import pytest

from ridgemark.course.classrun.marks_csv import export_marks, import_marks
from ridgemark.course.marking.marks import Remark
from ridgemark.graders.errors import UsageError


def test_marks_go_out_and_come_back_as_overrides(marking):
    course, desk = marking.course, marking.desk
    marking.mark("why", "a", 1)
    marking.mark("why", "b", score=1, remarks=(Remark('=1+1, "b"\nmore'),))
    marking.mark("sigmoid", "c", 1)
    scores, table = marking.scores(), export_marks(desk)
    assert "a,why,2,This is partly right." in table and "'=1+1" in table
    path = course.write("marks.csv", table)
    assert import_marks(desk, path, "import") == 0

    assert import_marks(desk, course.write("new.csv", table.replace("why,2,", "why,3,")), "i") == 1
    assert marking.scores() == ["8", *scores[1:]]
    for row, cause in [
        ("a,,3", "names no exercise"),
        ("e,why,3", "has no answer"),
        ("a,why,5", "at most 4"),
        ("a,why,1\na,why,2", "two scores"),
    ]:
        with pytest.raises(UsageError, match=cause):
            import_marks(desk, course.write("bad.csv", f"id,exercise,score\nb,why,4\n{row}\n"), "i")
    assert marking.scores() == ["8", *scores[1:]]

    desk.close()
    (course.out / "marks.sqlite").unlink()
    course.run("--overrides", path)
    assert list(course.column().values()) == scores
