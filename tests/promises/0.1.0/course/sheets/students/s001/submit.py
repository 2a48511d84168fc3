# Check your work at any time with: grade submit.py
#
# For s001, Student One: Homework 2
#
# Keep these lines as they are. They tell `grade` which sheet is yours.
# ridgemark-variant: eNpVjlFuwyAMhq8y8TpPK1lbbTnB7oAQouCkVgmkQBR1Ve8+SFRlk+DB
# ridgemark-variant: 32f/tuDH4+Fzf+RfDbDvMOAc4uWlYXBnkWyPrBWigZ0EwYFLCcyFnlIm
# ridgemark-variant: UwVfRNVV6JTCSvnSvtAT6aRG9NrRD1rWdtolBBY8JtbWmczq6Aldrd/4
# ridgemark-variant: +ytnD8hxQhDiAHxXXrMveSwZGm9Mwv0BS4jcTvSTc7AWyoQS2Yq/FRzK
# ridgemark-variant: ULklXSedzlUm6odAlsFHCekmbzIFnxaz9sjaf+mCs4q8JYOL/A9gv8Ze
# ridgemark-variant: BtQ+qZRxfJ4yI/XnjFb5EIcnvKoxoqFUVm3IotE31WmTQ9xoR7n8foq4
# ridgemark-variant: sTB7ZXXWK3nIXyBak5Q=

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


# Problem 4. Folds for cross-validation (4 points)
def kfold_indices(n, k):
    """Return folds."""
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
