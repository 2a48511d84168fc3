"""A class run carries on in a folder of results that the release wrote, and loses nothing."""

import json

from support import RELEASED, grade_class, read_grades, run_grade

OLD = RELEASED / "course/results"
OPTIONS = ("--roster", "roster.csv", "--gradebook", "export.csv")


def run_on(course):
    return grade_class(course, "hw.toml", "submissions", *OPTIONS)


def lost_keys(old, new, place="report"):
    """The keys of an old JSON value, at any depth, that the new one lacks."""
    if isinstance(old, dict):
        for key, value in old.items():
            if key in (new or {}):
                yield from lost_keys(value, new[key], f"{place}.{key}")
            else:
                yield f"{place}.{key}"
    elif isinstance(old, list):
        for before, now in zip(old, new):
            yield from lost_keys(before, now, f"{place}[]")


def test_grades_and_overrides_come_out_the_same(course):
    rows, results = run_on(course), course / "results"
    for id, before in read_grades(OLD).items():
        assert before.keys() <= rows[id].keys()
        for column in ("name", "score", "max_score", "status", "raw_score", "comment"):
            assert rows[id][column] == before[column], (id, column)
        assert before["comment"] in (results / "students" / id / "feedback.html").read_text("utf-8")
    for name in ("overrides.csv", "grades-edited-1.csv", "canvas-upload.csv"):
        assert (results / name).read_bytes() == (OLD / name).read_bytes(), name
    assert not (results / "grades-edited-2.csv").exists()


def test_a_regrade_keeps_hand_edits_and_lists_the_score_that_moved(course):
    edited = (OLD / "grades.csv").read_bytes().replace(b"Student Two", b"Student Two (seen)")
    (course / "results/grades.csv").write_bytes(edited)
    right = (course / "sheets/keys/s002/solution.py").read_bytes()
    (course / "submissions/s002/submit.py").write_bytes(right)
    done = run_grade("class", "hw.toml", "submissions", *OPTIONS, "--out", "results", cwd=course)
    assert done.returncode == 0, done.stderr
    # Only the old run's state knows that the score was 35.
    assert [line for line in done.stdout.splitlines() if "s002" in line and "35" in line]
    scores = {id: row["score"] for id, row in read_grades(course / "results").items()}
    assert scores == {"s001": "38", "s002": "38", "s003": "7.5", "s004": "12"}
    kept = {path.read_bytes() for path in course.glob("results/grades-edited-*.csv")}
    assert kept == {edited, (OLD / "grades-edited-1.csv").read_bytes()}


def test_another_assignment_may_not_overwrite_the_results(course):
    (course / "other.toml").write_text('title = "Other"\nexercises = ["sigmoid"]\n')
    arguments = ("other.toml", "submissions", "--roster", "roster.csv", "--out", "results")
    done = run_grade("class", *arguments, cwd=course)
    assert done.returncode == 2 and "Homework 2" in done.stderr
    assert read_grades(course / "results") == read_grades(OLD)


def test_the_json_report_keeps_its_keys_and_values(course):
    old = json.loads((course / "report.json").read_bytes())
    arguments = ("--assignment", "hw.toml", "--student", "s002", "--json", "-")
    new = json.loads(run_grade("submissions/s002/submit.py", *arguments, cwd=course).stdout)
    assert list(lost_keys(old, new)) == []
    for key in ("format", "score", "max_score", "title", "practice"):
        assert new[key] == old[key], key
    for key in ("id", "status", "score", "max_score"):
        assert [e[key] for e in new["exercises"]] == [e[key] for e in old["exercises"]], key
