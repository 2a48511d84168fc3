"""The numbers alone say something about a wrong value."""

from course_functions import descent


def test_a_value_that_is_only_just_off_is_told_so(graded):
    assert (
        "only just off"
        in graded("epfl", descent(result="w, error(w) + 3e-5 * error(w) ** 0.5")).message
    )
