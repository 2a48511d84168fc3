"""Code that is right on any NumPy from 1.25 on passes, and older code is told about the rest."""

import numpy as np
import pytest

# Each is true on NumPy 1.25. They may use `a`, a vector of three numbers, and `one`, its first.
TRUE_ON_OLDEST = [
    "float(one) == 1 and int(one[:, None]) == 1 and complex(one) == 1",
    "math.exp(one) == math.e and '%.1f' % one == '1.0' and np.float64(one[0]) == 1",
    "float(np.matrix([[2.0]])) == 2",
    "a.__setitem__(2, one) or a[2] == 1",
    "(m := np.eye(2, dtype=int)).__setitem__((0, 1), one[None]) or m[0, 1] == 1",
    "np.Inf == np.infty == -np.NINF and np.isnan(np.NaN)",
    "np.product(a) == 8 and np.cumproduct(a)[1] == 2 and np.alltrue(a) and np.sometrue(a)",
    "(np.mat(a) * np.mat(a).T)[0, 0] == 21 and np.asfarray([1]).dtype == np.float_",
    "np.in1d([[1, 3]], a).tolist() == [True, False] and np.row_stack([a, a]).shape == (2, 3)",
    "np.trapz(a) == 4.5 and np.math.factorial(3) == 6 and np.round_(1.26, 1) == 1.3",
    "a.ptp() == 3 and np.eye(2).ptp(axis=0).tolist() == [1, 1] and a.tostring() == a.tobytes()",
    "a.itemset(1, 7) or a[1] == 7",
    "np.array([1, 2], copy=False).sum() == 3 and np.array(a, copy=False) is a",
    "np.reshape(a, newshape=(3, 1)).shape == np.reshape(a=a, newshape=(-1, 1)).shape == (3, 1)",
    "np.percentile(a, 40, interpolation='lower') == 1 and np.corrcoef(a, a, ddof=1)[0, 1] > 0.99",
    "np.sum(x * x for x in a) == 21",
    "np.where(a[0] == 1)[0].tolist() == [0] and not np.zeros(0)",
    "np.linalg.solve([np.eye(2)] * 3, np.ones((3, 2))).shape == (3, 2)",
    "np.linalg.eig(np.eye(2))[1].dtype == np.linalg.eigvals(np.eye(2)).dtype == float",
    "np.cross([1, 0], [0, 1]) == 1 and np.bincount([1.0, 1.0])[1] == 2",
    "np.linalg.linalg.LinAlgError is np.linalg.LinAlgError",
]


def checking(claim, header=""):
    return (
        f"import math\n{header}\ndef sigmoid(z):\n    a = np.array([1.0, 2.0, 4.0])\n"
        f"    one = a[:1]\n    assert {claim}\n    return 1 / (1 + np.exp(-z))\n"
    )


@pytest.mark.parametrize("claim", TRUE_ON_OLDEST)
def test_what_the_oldest_numpy_accepts_passes(mark, claim):
    result = mark(checking(claim), "sigmoid")["sigmoid"]
    assert result.status == "passed", result.message


@pytest.mark.parametrize(
    "header, claim",
    [
        ("from numpy.lib.function_base import average", "average(a[:2]) == 1.5"),
        ("from numpy.core.numeric import NaN, zeros", "zeros(1, 'float_') != NaN"),
        ("from numpy import Inf, mat", "Inf > 1 and mat(a).shape == (1, 3)"),
        ("from numpy import *", "max(-3.0, 0) == 0 and min(1, 2.5) == 1 and mat(a).ndim == 2"),
        ("from numpy import *", "np.__version__ < '2' or max(eye(2), axis=0).shape == (2,)"),
        (
            "from itertools import product\nfrom numpy import *",
            "np.__version__ < '2' or len([*product(a, a)]) == 9",
        ),
    ],
)
def test_imported_names_work_as_on_either_version(mark, header, claim):
    result = mark(checking(claim, header), "sigmoid")["sigmoid"]
    assert result.status == "passed", result.message


@pytest.mark.parametrize("claim", ["float(a)", "a.__setitem__(0, a) or 1", "np.Nan", "not a"])
def test_what_no_numpy_accepts_still_fails(mark, claim):
    assert mark(checking(claim), "sigmoid")["sigmoid"].status == "error"


@pytest.mark.parametrize(
    "header, claim",
    [
        ("", "np.float(1) and np.alen(a) == 3"),
        ("", "{1: 2}.has_key(1) and long(2.5) == 2"),
        ("", "reduce(max, {1: 2}.itervalues()) == 2"),
        ("", "(-(a > 1)).sum() == -2"),
        ("", "len(np.array([a, one])) == 2"),
        ("import time", "time.clock() > 0"),
    ],
)
def test_older_code_earns_nothing_but_hears_that_the_rest_is_right(mark, header, claim):
    result = mark(checking(claim, header), "sigmoid")["sigmoid"]
    assert result.score == 0
    assert result.message.endswith("brought up to date, it is right.")


def test_the_student_is_told_what_to_write_today(mark):
    if np.__version__.startswith("1."):
        pytest.skip("this NumPy still has the name")
    result = mark(checking("np.Inf"), "sigmoid")["sigmoid"]
    assert result.score == 5 and "write np.inf" in result.notes[0]
