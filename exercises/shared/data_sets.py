"""Reads the real data sets that come with scikit-learn.

The files are read directly, since importing the library takes longer than grading a student.
"""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from ridgemark.graders.draw import Array
from ridgemark.graders.errors import UsageError

PACKAGES = ("scikit-learn",)
DIABETES_CREDIT = (
    "The data is from Efron, Hastie, Johnstone and Tibshirani, *Least Angle Regression* (2004), "
    "as it comes with scikit-learn."
)
DIGITS_CREDIT = (
    "The images are from Alpaydin and Kaynak, *Optical Recognition of Handwritten Digits* (UCI "
    "Machine Learning Repository, 1998), as they come with scikit-learn."
)


@cache
def diabetes() -> Array:
    """Return 442 rows: age, sex, BMI, blood pressure, six blood tests, and then the target."""
    features = _table("diabetes_data_raw.csv.gz", None, (442, 10))
    return np.column_stack([features, _table("diabetes_target.csv.gz", None, (442,))])


@cache
def digits() -> Array:
    """Return 1,797 rows: 64 pixels from 0 to 16, and then the digit."""
    return _table("digits.csv.gz", ",", (1797, 65)).astype(int)


def _table(name: str, delimiter: str | None, shape: tuple[int, ...]) -> Array:
    found = find_spec("sklearn")
    path = (
        Path(found.origin).parent / "datasets" / "data" / name if found and found.origin else None
    )
    table = np.loadtxt(path, delimiter=delimiter) if path and path.is_file() else None
    if table is None or table.shape != shape:
        raise UsageError(
            f"An experiment of this assignment draws its data from scikit-learn's {name}, so "
            "making its sheets and grading them need it: pip install 'scikit-learn>=1.1'"
        )
    return table
