"""A fault of ours or of the host is never a student's 0, and loses nothing."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import psutil
import pytest
from support import run_grade

from ridgemark.course.classrun import store
from ridgemark.graders.errors import UsageError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and limits")

SLEEPER = "import time\ndef sigmoid(z):\n    time.sleep(3)\n"


@pytest.fixture
def stalled(course):
    """A run that has graded a, and is waiting for b's code."""
    course.hand_in(
        {"a/submit.py": course.RIGHT, "b/submit.py": SLEEPER, "c/submit.py": course.HALF}
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with psutil.Popen(course.command(), **pipes) as run:
        while not (course.out / "students/a/feedback.html").exists():
            assert run.poll() is None
            time.sleep(0.01)
        yield run
        if run.poll() is None:
            run.kill()


def test_ctrl_c_keeps_results_and_leaves_no_process(course, stalled):
    family = stalled.children(recursive=True)
    stalled.send_signal(signal.SIGINT)
    said = stalled.communicate()[0]
    assert stalled.returncode == 130 and said.count("\n") == 1 and "run it again" in said
    left = psutil.wait_procs(family, timeout=2)[1]
    assert all(process.status() == "zombie" for process in left)
    course.hand_in({"b/submit.py": course.RIGHT})
    assert "(1 unchanged)" in course.run()


def test_a_second_run_into_one_folder_is_refused(course, stalled):
    with pytest.raises(UsageError, match="Another run"):
        course.run()
    assert stalled.poll() is None


def test_the_death_of_a_grading_process_costs_nobody_a_score(course, stalled):
    (grader,) = stalled.children()
    grader.kill()
    stalled.communicate()
    assert stalled.returncode == 3
    assert course.column() == {"a": "10", "b": "", "c": "5"}
    assert course.column("status")["b"] == "not graded"
    assert "not a score of 0" in course.feedback("b")


def test_a_library_that_the_host_lacks(course):
    course.assign('libraries = ["absent_library"]')
    needy = course.RIGHT.replace("return 1 /", "import absent_library\n    return 1 /")
    course.hand_in({"a/submit.py": needy, "b/submit.py": course.RIGHT})
    assert "absent_library" in course.run("--zero-missing", status=3)
    assert course.column() == {"a": "", "b": "10"}


def test_a_download_damaged_in_transit(course):
    content = course.zip({"a/s.py": course.HALF, "b/s.py": course.RIGHT}, zipfile.ZIP_STORED)
    course.submissions = course.write("all.zip", content.replace(b"sigmoid", b"sigmoud", 1))
    assert "damaged" in course.run(status=3)
    assert course.column() == {"a": "", "b": "10"}


def test_a_full_disk_stops_the_run_and_keeps_the_last_grades(course, monkeypatch):
    def full(path, content):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    course.hand_in({"a/submit.py": course.RIGHT, "b/submit.py": course.HALF})
    course.run()
    course.hand_in({"b/submit.py": course.RIGHT})
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(store, "write_atomically", full)
        course.run()
    assert course.column() == {"a": "10", "b": "5"}
    assert "b: 5 -> 10" in course.run()


def without_privileges(command):
    """Root reads and writes anything, unless it gives that up."""
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("root needs setpriv to obey permissions")
        command = ["setpriv", "--bounding-set=-all", "--inh-caps=-all", *command]
    return subprocess.run(command, capture_output=True, text=True)


def test_files_that_cannot_be_read_or_written(course):
    course.hand_in({f"{id}/submit.py": course.RIGHT for id in "abc"})
    course.out.mkdir(mode=0o500)
    ran = without_privileges(course.command())
    assert ran.returncode == 3 and ran.stderr.count("\n") == 1
    assert f"Permission denied: {course.out}" in ran.stderr

    course.out.chmod(0o700)
    for name, mode in (("a", 0), ("b/submit.py", 0), ("c", 0o500), (".", 0o500)):
        (course.submissions / name).chmod(mode)
    assert without_privileges(course.command("--zero-missing")).returncode == 3
    assert course.column() == {"a": "", "b": "", "c": "10"}


@pytest.mark.parametrize("zipped", [False, True])
def test_spaces_and_accents_under_the_c_locale(course_in, tmp_path, zipped):
    course = course_in(tmp_path / "mon cours d'été [1]")
    course.enrol("é1", "b")
    course.hand_in(
        {"é1/à rendre.py": course.RIGHT + "# λ", "b/数据/submit.py": course.HALF}, zipped
    )
    ran = run_grade("class", *course.arguments(), env={"LC_ALL": "C", "PYTHONIOENCODING": "ascii"})
    assert ran.returncode == 0, ran.stderr
    assert course.column() == {"é1": "10", "b": "5"}
    assert course.column("name")["é1"] == "Student É1"


def test_a_locale_that_cannot_spell_an_id(course):
    course.enrol("é1")
    course.hand_in({"é1/submit.py": course.RIGHT}, zipped=True)
    ran = run_grade("class", *course.arguments(), env={"LC_ALL": "C", "PYTHONUTF8": "0"})
    assert ran.returncode == 2 and "PYTHONUTF8=1" in ran.stderr
