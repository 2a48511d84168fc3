# Check your work at any time with: grade submit.py
#
# For s003, Student Three: Homework 2
#
# Keep these lines as they are. They tell `grade` which sheet is yours.
# ridgemark-variant: eNpVjv9qwyAQx19l+PfBkrRd1zzB3iGIWL2kR42mniF0pe8+k6xkAxXu
# ridgemark-variant: 8/3hNbtjcTh+nE7FJ4iv0OMU4vWtEvAQkWyHom6aEkoJ+S2kBOFCR5zI
# ridgemark-variant: rEKRhepX0MxhptVC51CmZ9KsBvTa0TdaUac4IojgkUUtWoqcxBw9o5tB
# ridgemark-variant: 8V6KJyyepjlAWeRT7XObYEPDXUh4PKHVjlFuC/rROVgHZUIurJu/Exxy
# ridgemark-variant: KG/Ct1HzZRaZuj6QFbDLJe3oTaLgeVFWj5z9l+BsGJPiwdHS+R/Afq29
# ridgemark-variant: 9qg9K044vFaZkLpLQqt8iP0L3tQQ0RDnrzZk0ei7arVJIW60pZRvN0bc
# ridgemark-variant: WJi8sjrplTzlD+HPk+I=

import numpy as np  # The course's own starter.


# Problem 1. Ridge regression in closed form (5 points)
def ridge(X, y, lam):
    """Return w."""
    raise NotImplementedError


# Problem 2. Ridge cost and gradient (5 points)
def ridge_cost(w, X, y, lam):
    """Return (cost, gradient)."""
    raise NotImplementedError


# Problem 3. The logistic function (3 points)
def squash(z):
    """Return result."""
    raise NotImplementedError


# Problem 4. A hold-out split (4 points)
def holdout_split(n, n_val, rng):
    """Return (train, val)."""
    raise NotImplementedError


# Problem 5. One step of k-means (5 points)
def kmeans_step(X, centres):
    """Return result."""
    raise NotImplementedError


# Problem 6. A weighted penalty (6 points)
def weighted_norm(w, gammas, lam):
    """Return (value, gradient)."""
    raise NotImplementedError


# Problem 7. Precision (2 points)
q_precision = None  # a number, to within 0.01


# Problem 8. The weight-decay factor (2 points)
q_decay_factor = None  # a number, to within 0.001


# Problem 9. Underfitting and overfitting in a picture (2 points)
q_fit_figure = None  # (underfits, overfits)


# Problem 10. Model selection on your own data (4 points)
q_own_data = None  # (lam, test_error)
