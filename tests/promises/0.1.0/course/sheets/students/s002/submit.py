# Check your work at any time with: grade submit.py
#
# For s002, Student Two: Homework 2
#
# Keep these lines as they are. They tell `grade` which sheet is yours.
# ridgemark-variant: eNpVjmGKwyAQha+y+Hug1bYLzQn2DiJidZJIjaaOoXRL774moaQLMz/m
# ridgemark-variant: ezNvnuRncT4dxPdBAPtJA95Tvn4JBk+WveuQNVIK2CuQHLhSwELqPBVv
# ridgemark-variant: V4F/CIYozZQvVKz04g3pEaMJ/hcda1oTCIGliMQa1vpMhc23Fwwz2O84
# ridgemark-variant: e0HJE4KUJ+D7WuJY7RhZPz6YgucLFg+1JYxTCLAO2qZq2MjPCU71qEah
# ridgemark-variant: 22Son0Xy3ZC8Y3CoJu0UbfEp0qKsO2rZT23Rpc9IfQpuUf8TOK7G1wFN
# ridgemark-variant: JE0Fx3eYO/quL+h0THl4w5seM1pP9dmGHFrz0K2xJeWNtr7U7qaMG0v3
# ridgemark-variant: qJ0pZiUv9Qd/q5Th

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


# Problem 4. Soft thresholding (4 points)
def soft_threshold(z, t):
    """Return result."""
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
