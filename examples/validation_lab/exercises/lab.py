"""Works through the lab on its data, which is made up. Each graded variable is one output."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import cross_val_score, train_test_split

from ridgemark.graders.exercise import Exercise


def lab(houses):
    def rmse(model, X, y):
        return np.sqrt(np.mean((model.predict(X) - y) ** 2))

    X, X_val, y, y_val = train_test_split(
        houses.drop(columns="price"), houses["price"], test_size=0.1, random_state=45
    )
    line = LinearRegression().fit(X, y)
    models = [Ridge(alpha=lam).fit(X, y) for lam in np.logspace(-1, 4, 6)]
    scores = [cross_val_score(m, X, y, cv=4, scoring="neg_root_mean_squared_error") for m in models]
    return (
        *(X, y_val, np.r_[line.intercept_, line.coef_], rmse(line, X_val, y_val)),
        [rmse(model, X, y) for model in models],
        [rmse(model, X_val, y_val) for model in models],
        -np.mean(scores, axis=1),
    )


exercise = Exercise(
    lab,
    lambda draw: {"houses": pd.read_csv(Path(__file__).parents[1] / "houses.csv")},
    statement="Follow the lab's notebook.",
    outputs=dict.fromkeys(["X", "y_val", "w", "error", "train_curve", "val_curve", "cv_curve"], 1),
)
