"""The slips of a loop are named, and a harmless early stop costs nothing."""

from textwrap import dedent

import pytest
from course_functions import STALE, descent, sweeps

from ridgemark.course import grade


@pytest.mark.parametrize("change", ["abs(moves[0])", "abs(sum(moves))"])
def test_a_stop_test_that_seldom_matters_is_caught_with_any_seed(tmp_path, change):
    (work := tmp_path / "work.py").write_text("import numpy as np" + sweeps(change))
    for seed in range(5):
        (result,) = grade(work, assignment="uw", seed=seed).exercises
        assert [mistake.id for mistake in result.mistakes] == ["stops-early"]


def test_a_tight_stop_on_the_loss_without_its_penalty_never_fires(tmp_path):
    source = """
    import numpy as np
    def reg_logistic_regression(y, tx, lambda_, w, max_iters, gamma):
        losses = [np.mean(np.logaddexp(0, tx @ w) - y * (tx @ w))]
        for _ in range(max_iters):
            w = w - gamma * ((1 / (1 + np.exp(-tx @ w)) - y) @ tx / len(y) + 2 * lambda_ * w)
            losses.append(np.mean(np.logaddexp(0, tx @ w) - y * (tx @ w)))
            if abs(losses[-1] - losses[-2]) < 1e-8:
                break
        return w, losses[-1]
    """
    (work := tmp_path / "work.py").write_text(dedent(source))
    # This seed draws short steps that run along a contour of that loss.
    assert grade(work, assignment="epfl", seed=117).score == 5


def test_messages_use_the_students_own_names(graded):
    assert "max_iters = 0" in graded("epfl", descent(after=STALE, result="w, loss")).message
