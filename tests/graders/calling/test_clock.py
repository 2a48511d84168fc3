"""The limits cover all that is done for an exercise, and a whole file's sleep."""

import numpy as np
import pytest

from ridgemark.graders.calling.clock import Alarm, Clock, OutOfTime
from ridgemark.graders.exercise import Exercise
from ridgemark.graders.grading import grade
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.sandbox.limits import Limits
from ridgemark.graders.source.submission import open_submission
from ridgemark.reference import PRESETS


def test_eight_sleeping_functions_are_allowed_under_twenty_seconds():
    clock, allowed = Clock(Limits()), []
    for name in "abcdefgh":
        allowed.append(clock.allowance(name).idle_seconds)
        clock.charge(name, 0, allowed[-1], timed_out=True)
    assert allowed == [10, 5, *[0.5] * 6]


def test_an_exercises_runs_share_their_time():
    clock = Clock(Limits())
    clock.charge("slow", 3.5, 9)
    assert clock.allowance("slow")[:2] == (4, 1)
    clock.charge("slow", 4, 0)
    assert (clock.allowance("slow").cpu_seconds, clock.allowance("other").cpu_seconds) == (1, 4)


def test_shrinking_gets_no_new_allowance_for_each_try(mark, monkeypatch):
    slept, charge = [], Clock.charge

    def recorded(self, account, cpu, sleep, timed_out=False):
        slept.append(sleep)
        charge(self, account, cpu, sleep, timed_out)

    monkeypatch.setattr(Clock, "charge", recorded)
    source = """
        import sys, time
        def kfold_indices(n, k):
            if not hasattr(sys.stdout, "has_slept"):
                sys.stdout.has_slept = True
                time.sleep(0.9)
            return np.array_split(np.arange(n), min(k, 3))
    """
    result = mark(source, "kfold_indices", limits=Limits(idle_seconds=1))["kfold_indices"]
    assert result.status == "failed" and result.example
    assert sum(slept) < 2.5


def test_the_alarm_interrupts_a_loop_but_not_a_shielded_block():
    alarm, finished = Alarm(), []
    with pytest.raises(OutOfTime), alarm.when(lambda elapsed: elapsed > 0.05):
        with alarm.when(None):
            while alarm.elapsed < 0.3:
                pass
            finished.append("shielded")
        while True:
            pass
    alarm.stop()
    assert finished == ["shielded"]


def halvings(x, rate):
    count = 0
    while abs(x) > 1e-3:
        x, count = x * (1 - rate), count + 1
    return float(count)


def test_an_oracle_that_never_ends_on_a_guess_does_not_hold_up_the_result(tmp_path, launcher):
    exercise = Exercise(halvings, lambda draw: {"x": draw.number(1, 9), "rate": 0.3}, "Count.")
    (tmp_path / "submit.py").write_text("def halvings(x, rate):\n    return x % rate")
    with np.errstate(all="ignore"):
        task = OracleTask(exercise, PRESETS["ng"])
        (result,) = grade(open_submission(tmp_path / "submit.py"), [task], launcher).exercises
    assert result.score == 0 and "wrong on 30 of 30" in result.message and result.example
