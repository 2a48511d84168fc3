"""The names in a zip, read by each platform's own rule."""

import pytest

from ridgemark.course.returning.names import canvas_name, moodle_name


@pytest.mark.parametrize("student", ["Søren K", "a_7_b", "../x/y", "", ".~", "é" * 300])
def test_moodle_finds_the_participant_whatever_the_name(student):
    folder, file = moodle_name(student, "512", "feedback.html").split("/")
    assert folder.split("_")[1:] == ["512", "assignsubmission", "file", ""]
    assert file == "feedback.html" and folder[0].isalnum() and len(folder.encode()) < 255


def test_canvas_finds_its_ids_and_no_link():
    assert canvas_name("outer/a_LATE_7_81_hw_linkage.py") == "a_LATE_7_81_hw_linkage_feedback.py"
