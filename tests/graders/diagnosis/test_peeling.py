"""The student edition names stacked mistakes as the full package does."""

import pytest
from sampling import sampled
from slips import graded, task
from wrong_corpus import WRONG

from ridgemark.course.variants.practice_writer import frozen
from ridgemark.graders.tasks.frozen_task import deflate, inflate

# Stacks that only an oracle can take apart. The student edition names a part of each, or nothing.
NEEDS_ORACLE = {
    "cv_error-all-rows-and-rss",
    "lasso_cd-bias-half-no-abs",
    "ridge_gd-three-deep",
    "select_lambda-last-fold-no-refit",
    "select_lambda-last-fold-no-refit-again",
}
STACKED = [entry for entry in WRONG if len(entry.values[2]) > 1 and entry.id not in NEEDS_ORACLE]
SINGLE = [entry for entry in WRONG if len(entry.values[2]) <= 1]


@pytest.mark.parametrize(("id", "source", "named"), [*sampled(STACKED, 8), *sampled(SINGLE, 3)])
def test_the_student_edition_gives_the_same_help(id, source, named, launcher):
    result = graded(source, id, "student", launcher)
    found = {mistake.id for mistake in result.mistakes}
    # Another convention is itself a stack of mistakes in the objective.
    is_spelled_out = named == {"other-convention"} and len(found) > 1
    assert found == named or result.fault_lines or is_spelled_out


@pytest.mark.slow
@pytest.mark.parametrize(("id", "source", "named"), [e for e in WRONG if e.id in NEEDS_ORACLE])
def test_a_stack_that_cannot_be_taken_apart_gets_no_false_name(id, source, named, launcher):
    assert {mistake.id for mistake in graded(source, id, "student", launcher).mistakes} <= named


def test_the_optional_help_is_a_small_part_of_a_practice_file():
    stored = frozen(task("ridge_cost", "full"))
    assert len(deflate(inflate(stored.mistakes)["further"])) < len(stored.mistakes) / 10
