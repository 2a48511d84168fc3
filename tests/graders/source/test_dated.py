"""Code for an older Python is told whether the rest of it is right."""

from course_functions import by_feature


def test_python_2_earns_nothing_but_is_told_that_the_rest_is_right(graded):
    printing = "print 'error', max(1,\n 2)\n        if count: print count\n        errors ="
    result = graded("uw", by_feature().replace("errors =", printing))
    assert result.score == 0
    assert result.message.endswith("brought up to date, it is right.")
