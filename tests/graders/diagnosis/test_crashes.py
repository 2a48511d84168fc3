"""A crash is explained briefly, with what to write instead."""

from course_functions import cost, descent, sweeps

from ridgemark.course import grade


def test_a_crash_is_not_buried_under_the_few_calls_that_got_through(graded):
    message = graded("ng", cost().replace("X @ theta", "X * theta")).message
    assert "broadcast" in message
    assert "It is wrong on" not in message


def test_statements_skipped_for_one_cause_share_a_note(tmp_path):
    (work := tmp_path / "work.py").write_text("import numpy as np" + sweeps() + "print 1\n" * 30)
    note, _ = grade(work, assignment="uw").notes
    assert "and 29 more like it" in note


def test_a_forgotten_import_is_spelled_out(graded):
    assert "Add `import copy`" in graded("epfl", descent("w = copy.copy(w)")).message
