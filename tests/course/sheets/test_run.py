"""`grade sheets` run twice, interrupted, or where it cannot write."""

import os
import pty
import shutil
import signal
import subprocess
import time

import psutil
import pytest
from pypdf import PdfReader
from support import GRADE


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def command(course, count):
    return [GRADE, "sheets", course.toml, "--count", str(count), "--out", course.out]


def started(course, count):
    return subprocess.Popen(
        command(course, count),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_late_student_changes_no_byte_of_the_others(course):
    course = course(["ridge", "q_fit_figure"]).printed("--count", 2)
    before = contents(course.out)
    after = contents(course.printed("--count", 3).out)
    changed = {name.name for name in before if before[name] != after[name]}
    assert changed == {"print.pdf", "handout.zip"}


def test_two_runs_at_once_give_what_one_gives(course):
    course = course(["ridge"])
    for run in [started(course, 8), started(course, 8)]:
        assert (run.communicate()[1], run.returncode) == ("Writing sheets\n", 0)
    together = contents(course.out)
    shutil.rmtree(course.out)
    assert contents(course.printed("--count", 8).out) == together


@pytest.mark.parametrize("moment", ["starting", "writing"])
def test_ctrl_c_leaves_whole_files_and_no_process(course, moment):
    course = course()
    run = started(course, 2000)
    children = psutil.Process(run.pid).children
    if moment == "starting" and len(os.sched_getaffinity(0)) > 1:
        wait_for(lambda: len(children()) > 1)
        time.sleep(0.1)
    else:
        wait_for(course.key("solution.py", "v003").exists)
    os.killpg(run.pid, signal.SIGINT)
    # Every process holds the pipe, so it ends only when they all have.
    assert run.communicate(timeout=60)[1].split() == ["Writing", "sheets", "grade:", "Interrupted."]
    assert run.returncode == 130
    assert not [*course.out.glob(".scratch*"), *course.out.rglob("*.tmp")]
    assert all(PdfReader(path).pages for path in course.out.rglob("*.pdf"))


def test_no_process_outlives_a_killed_run(course):
    course = course()
    run = started(course, 2000)
    wait_for(course.key("solution.py").exists)
    run.kill()
    run.communicate(timeout=60)
    assert not (course.out / "print.pdf").exists()


def test_a_read_only_folder_is_named(course):
    course = course()
    course.out.mkdir(0o500)
    prefix = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (os.geteuid() == 0)
    if prefix and not shutil.which("setpriv"):
        pytest.skip("root needs setpriv to obey permissions")
    done = subprocess.run([*prefix, *command(course, 1)], capture_output=True, text=True)
    assert done.returncode and done.stderr.startswith(f"grade: Permission denied: {course.out}")


@pytest.mark.parametrize(
    "options", [["--count", 0], ["--count", 10**9], ["--roster", "x", "--count", 1]]
)
def test_a_wrong_call_writes_nothing(course, options):
    course = course()
    assert course.run(*options).returncode == 2 and not course.out.exists()


def test_a_terminal_shows_progress(course):
    screen, terminal = pty.openpty()
    subprocess.run(command(course(), 2), stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    shown = os.read(screen, 10_000)
    os.close(screen)
    os.close(terminal)
    assert b"1/2" in shown and b"2/2" in shown
