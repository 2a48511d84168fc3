"""The pool lends the core of a job that sleeps to other students' files."""

import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's process states")


def test_others_are_graded_on_the_core_of_a_file_that_sleeps(course):
    course.assign("limits = { idle_seconds = 600 }")
    sleeper = "import time\ndef sigmoid(z):\n    time.sleep(600)\n"
    course.hand_in({"a/submit.py": sleeper, "b/submit.py": sleeper, "c/submit.py": course.RIGHT})
    students = course.out / "students"
    with subprocess.Popen(course.command(jobs=1), stdout=subprocess.DEVNULL) as run:
        try:
            for _ in range(1200):
                if (students / "c/feedback.html").exists():
                    break
                time.sleep(0.05)
            assert [folder.name for folder in students.iterdir()] == ["c"]
        finally:
            run.send_signal(2)
    assert course.result("c")["score"] == 10
