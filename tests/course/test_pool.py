"""The process pool, with Python source as its jobs."""

import time
from contextlib import nullcontext
from functools import partial

import pytest

from ridgemark.course.pool import Fault, ProcessPool
from ridgemark.graders.errors import GraderFault

# The pool's processes cannot import a test, so they run eval(TOOL, {"source": ...}).
TOOL = "eval(source)"
PREPARE = partial(nullcontext, TOOL)
SLEEP = "__import__('time').sleep({})"
DIE = "__import__('os')._exit(7)"


def as_jobs(sources):
    return [{"source": source} for source in sources]


def in_order(jobs, prepare=PREPARE):
    with ProcessPool(prepare, 2, "testing") as pool:
        return list(pool.in_order(eval, as_jobs(jobs), "It died."))


def test_answers_come_in_order_though_the_first_is_slow():
    assert in_order([SLEEP.format(0.3), *map(str, range(50))]) == [None, *range(50)]


def test_printing_does_not_disturb_the_answers(capfd):
    assert in_order(["print('noise')", "1"]) == [None, 1]
    assert capfd.readouterr() == ("", "noise\n")


def test_an_error_is_raised_in_the_parent_and_stops_the_other_jobs(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        in_order([f"open({str(tmp_path / 'absent')!r})", SLEEP.format(3600)])
    assert caught.value.filename == str(tmp_path / "absent")


def test_an_error_that_cannot_be_pickled_is_still_named():
    with pytest.raises(GraderFault, match="Own"):
        in_order(["exec('class Own(Exception): pass\\nraise Own')"])


def test_a_death_is_reported():
    with pytest.raises(GraderFault, match="It died"):
        in_order([DIE])


def test_a_failure_to_prepare_is_reported():
    with pytest.raises(ValueError, match="seven"):
        in_order([" " * 2**20], partial(int, "seven"))


def test_a_dead_or_stuck_job_harms_no_other():
    with ProcessPool(PREPARE, 1, "testing") as pool:
        assert pool.call(str) == TOOL
        outcomes = dict(pool.as_completed(eval, as_jobs([DIE, "1", SLEEP.format(3600), "3"]), 3))
    assert outcomes == {
        0: Fault("The testing process died (status 7)."),
        1: 1,
        2: Fault("Testing took over 3 s."),
        3: 3,
    }


def test_answers_do_not_pile_up_while_nobody_takes_them(tmp_path):
    jobs = [f"open({str(tmp_path / str(n))!r}, 'w').close()" for n in range(200)]
    with ProcessPool(PREPARE, 1, "testing") as pool:
        next(pool.in_order(eval, as_jobs(jobs), "It died."))
        time.sleep(0.3)
    assert len(list(tmp_path.iterdir())) <= 8
