"""A notebook's variables are graded on the course's data, each at its own cell."""

import json

import pytest
from support import ROOT

from ridgemark.course import grade

EXERCISE = """
import numpy as np
from ridgemark.graders.exercise import Exercise

def spread(heights):
    return heights.std()

exercise = Exercise(spread, lambda draw: {"heights": np.array([1.5, 1.7, 2.2])}, statement="σ")
"""
LOADING = "import numpy as np\nheights = np.loadtxt('heights.txt')"


def notebook(folder, *cells):
    folder.mkdir(exist_ok=True)
    listed = [{"cell_type": "code", "source": cell} for cell in cells]
    (folder / "lab.ipynb").write_text(json.dumps({"nbformat": 4, "cells": listed}))
    return folder / "lab.ipynb"


@pytest.mark.parametrize(
    ("cells", "status", "words"),
    [
        (["sd = heights.std()", "sd = 0"], "passed", ""),
        (["sd = 2 * heights.std()"], "failed", "twice"),
        (["sd = heights.var()"], "failed", "not the right value"),
        (["sd = ..."], "missing", "Not answered"),
        (["sd = height.std()"], "error", "NameError"),
    ],
)
def test_a_variable_is_read_at_its_cell_and_its_value_stays_secret(tmp_path, cells, status, words):
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "spread.py").write_text(EXERCISE, encoding="utf-8")
    (tmp_path / "heights.txt").write_text("1.5\n1.7\n2.2\n")
    (tmp_path / "assignment.toml").write_text(
        'format = 1\ndata = ["heights.txt"]\nexercises = [{ id = "spread", variable = "sd" }]'
    )
    report = grade(notebook(tmp_path / "in", LOADING, *cells), assignment=str(tmp_path))
    (result,) = report.exercises
    assert result.status == status and words in result.message
    assert "0.294" not in repr(result)


LAB = (
    """import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, train_test_split
houses = pd.read_csv("houses.csv")
np.random.seed(45)
X, Y = houses.iloc[:, :3], houses.price
X_train, X_validation, Y_train, Y_validation = train_test_split(X, Y, test_size=0.1)""",
    "linear_model = LinearRegression()\nlinear_model.fit(X_train, Y_train)",
    """def rmse(a, b):
    return np.sqrt(np.mean((a - b) ** 2))
validation_error = rmse(Y_validation, linear_model.predict(X_validation))""",
    "linear_model.fit(X_train[['age']], Y_train)",
    """error_vs_lambda = pd.DataFrame(columns=["lambda", "Training Error", "Validation Error"])
for lam in np.logspace(-1, 4, 6):
    model = Ridge(alpha=lam).fit(X_train, Y_train)
    pairs = (X_train, Y_train), (X_validation, Y_validation)
    error_vs_lambda.loc[len(error_vs_lambda)] = lam, *(rmse(y, model.predict(x)) for x, y in pairs)
""",
    """def compute_CV_error(model, X, Y):
    return np.mean([
        rmse(Y.iloc[out], model.fit(X.iloc[kept], Y.iloc[kept]).predict(X.iloc[out]))
        for kept, out in KFold(4).split(X)
    ])
cv_errors = [compute_CV_error(Ridge(lam), X_train, Y_train) for lam in np.logspace(-1, 4, 6)]""",
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "failed"),
    [("", "", []), ("np.sqrt(", "(", ["rmse"]), ("Y.iloc[kept]", "Y[kept]", ["compute_CV_error"])],
)
def test_the_example_lab_charges_each_slip_once(tmp_path, old, new, failed):
    work = notebook(tmp_path, *(cell.replace(old, new) for cell in LAB))
    report = grade(work, assignment=str(ROOT / "examples" / "validation_lab"))
    assert [r.id for r in report.exercises if r.status != "passed"] == failed, report
    assert len(report.exercises) == 8
