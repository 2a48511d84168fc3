"""Overrides are read whole, or refused by name."""

import click
import pytest
from openpyxl import Workbook

from ridgemark.course.classrun.overrides import Override
from ridgemark.graders.errors import UsageError


def read(course, *texts):
    course.enrol("a", "b")
    course.hand_in({"a/submit.py": ""})
    paths = [course.write(f"changes{n}.csv", text) for n, text in enumerate(texts)]
    return course.inputs(overrides=paths).overrides


@pytest.mark.parametrize(
    "text",
    [
        "id,score,comment\na,7.5,Good\n",
        "\ufeffHW1 changes\r\n\r\nComments;Score ;ID\r\n;;\r\nGood;7,5;A\r\n",
        "id\tscore\tcomment\na@example.edu\t7.50\tGood",
        'Student ID,Name,Grade,Feedback,unused\na,Student A,"7,5",Good,\n',
        "id,exercise,points,comment\na,,7.5,\na,,,Good\na,,7.5,Good\n",
    ],
)
def test_overrides_as_people_save_them(course, text):
    assert read(course, text) == {"a": Override(7.5, "Good")}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((f"id,score\na,{score}", "line 2: .* not a score") for score in ("+2", "-1", "7/10")),
        *((f"id,score\na,{score}", "line 2: .* not a score") for score in ("nan", "80%")),
        ("id,score\na,1\nA,2", "line 3: a has another score for the total in .*line 2"),
        ("id,score,comment\na,2,5", "line 2: '2,5' may be one score"),
        ("id,score,comment\na,2,5,Good", "line 2: there are more cells"),
        ("id,result,comment\na,2,Good", "column 'result' would not be used"),
        ("id,score,\na,2,Good", "column 3 would not be used"),
        ("id,score,grade\na,2,3", "'score' and 'grade' both give the score"),
        ("id,score\nc,2", "line 2: .*c: not on the roster"),
        ("id,score\n,2", "line 2: there is no id"),
        ("id,name,score\na,Student B,2", "the name is that of b"),
        ("id,exercise,score\na,rigde,2", "no exercise 'rigde'.*ridge"),
        ("a,2\nid,score\nb,3", "line 1: this row is above the header"),
        ("a,2\n", "no header row"),
    ],
)
def test_what_would_not_be_used_is_refused_by_name(course, text, cause):
    with pytest.raises(UsageError, match=f"changes0.csv.*{cause}"):
        read(course, text)


def test_every_file_counts_and_a_clash_is_refused(course):
    course.write(course.out / "overrides.csv", "id,comment\na,First.\n")
    workbook = Workbook()
    for row in (["id", "comment"], ["a", "Second."]):
        workbook.active.append(row)
    workbook.save(course.out / "overrides.xlsx")
    found = read(course, "id,score\na,1\n", "id,score\nb,2\n")
    assert found == {"a": Override(1, "First.\nSecond."), "b": Override(2)}
    with pytest.raises(UsageError, match="changes1.csv, line 2: .*changes0.csv, line 2"):
        read(course, "id,score\na,1\n", "id,score\na,2\n")


def test_an_exercises_override_sets_that_score_and_not_the_total(course):
    course.assign("late = { flat = 0.5 }")
    course.roster = course.write("roster.csv", "id,login\na,1\nb,2\nc,3\nd,4\ne,5\n")
    course.hand_in(
        {
            "a/submit.py": course.HALF,
            "b_LATE_2_9_submit.py": course.HALF,
            "d/submit.py": course.HALF,
            "d/other.py": course.RIGHT,
            "e/submit.py": course.HALF,
        }
    )
    rows = "".join(f"{id},ridge,4,Nearly.\n" for id in "abcde")
    first = course.write("first.csv", "id,exercise,score,comment\n" + rows)
    second = course.write("second.csv", "id,score\ne,1\n")
    said = course.run("--overrides", first, "--overrides", second)
    assert course.column() == {"a": "9", "b": "4.5", "c": "4", "d": "", "e": "1"}
    assert set(course.column("ridge").values()) == {"4"}
    assert "override of d gives no total" in said
    assert "4 / 5" in course.feedback("a") and "ridge: Nearly." in course.feedback("a")
    assert course.result("a")["score"] == 5


@pytest.mark.parametrize("more", [["--jobs", "2"], ["--scale", "--no-scale"], ["--out=other"]])
def test_any_other_option_may_be_given_only_once(course, more):
    with pytest.raises(click.UsageError, match=f"{more[0][:5]}.* more than once"):
        course.run(*more)
