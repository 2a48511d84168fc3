"""The PrairieLearn question's own entry point, run in a copy of /grade."""

import json
import os
import subprocess
import uuid

import pytest
from platform_layouts import PrairieLearn

pytestmark = pytest.mark.usefixtures("confined")
IMAGE = ("--image", "course/libraries")


@pytest.fixture(scope="module")
def layout(course, lay_out):
    return lay_out(PrairieLearn, course.bundle("prairielearn", *IMAGE))


def graded(layout, source, name="submit.py", env={}):  # noqa: B006 (never changed)
    layout.hand_in({name: source})
    assert layout.run(env).returncode == 0
    assert (layout.root / "results/results.json").stat().st_size <= 2**20
    return layout.results()


def test_the_question_names_an_external_grader(layout):
    info = json.loads((layout.question / "info.json").read_bytes())
    assert uuid.UUID(info["uuid"]) and (info["type"], info["gradingMethod"]) == ("v3", "External")
    assert info["externalGradingOptions"] == {
        "image": "course/libraries",
        "entrypoint": ["/bin/bash", "/grade/tests/run.sh"],
        "timeout": 300,
        "enableNetworking": False,
    }
    assert "<pl-external-grader-results>" in (layout.question / "question.html").read_text()


def test_the_score_is_a_fraction(course, layout):
    assert graded(layout, course.RIGHT)["score"] == 1
    results = graded(layout, course.HALF)
    assert (results["gradable"], results["score"]) == (True, 0.5)
    assert [(t["points"], t["max_points"]) for t in results["tests"]] == [(5, 5), (0, 5)]
    assert "bias" in results["tests"][1]["message"]


def test_output_holds_no_colour_codes(course, layout):
    message = graded(layout, course.NOISY)["tests"][0]["message"]
    assert "<script>" in message and message.replace("\n", "").isprintable()


def test_neither_an_unusable_file_nor_a_fault_uses_up_an_attempt(course, layout):
    unusable = graded(layout, "%PDF", "report.pdf")
    fault = graded(layout, course.RIGHT, env={"RIDGEMARK_WITHOUT": "seccomp"})
    for results, words in ((unusable, "cannot be graded"), (fault, "not a mistake in your work")):
        assert set(results) == {"gradable", "format_errors"} and results["gradable"] is False
        assert words in results["format_errors"][0]


def test_feedback_that_should_wait_is_left_out(new_course, lay_out):
    course = new_course('visibility = "after_due_date"')
    layout = lay_out(PrairieLearn, course.bundle("prairielearn", *IMAGE))
    assert graded(layout, course.HALF) == {"gradable": True, "score": 0.5, "message": ""}


def test_building_again_keeps_the_instructors_edits(new_course):
    course = new_course()
    info = course.bundle("prairielearn") / "info.json"
    first = json.loads(info.read_bytes())
    assert first["externalGradingOptions"]["enableNetworking"]
    info.write_text(json.dumps({**first, "topic": "Ridge"}), encoding="utf-8-sig")
    page = course.write("prairielearn/question.html", "Mine")
    old = course.write("prairielearn/tests/ridgemark-0.0.1-py3-none-any.whl", "")
    course.bundle("prairielearn", "--seconds", 60)
    second = json.loads(info.read_bytes())
    assert (second["uuid"], second["topic"], page.read_text()) == (first["uuid"], "Ridge", "Mine")
    assert second["externalGradingOptions"]["timeout"] == 60 and not old.exists()


def test_the_libraries_are_installed_outside_the_platforms_folder(new_course, lay_out, tmp_path):
    layout = lay_out(PrairieLearn, new_course().bundle("prairielearn"))
    # This Python installs nothing, and only notes where it was asked to.
    (python := tmp_path / "python3").write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\n')
    python.chmod(0o755)
    layout.hand_in({"submit.py": ""})
    layout.run({"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    calls = (tmp_path / "calls").read_text()
    assert "-m venv --without-pip /" in calls and str(layout.root) not in calls


def test_the_script_changes_nothing_outside_the_platform(layout):
    before = {path: path.stat().st_mode for path in layout.question.rglob("*")}
    assert subprocess.run(["bash", layout.question / "tests/run.sh"]).returncode == 2
    assert {path: path.stat().st_mode for path in layout.question.rglob("*")} == before
