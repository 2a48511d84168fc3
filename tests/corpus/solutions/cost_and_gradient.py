import numpy as np
from scipy.special import expit as sigmoid


def costFunctionReg(theta, X, y, Lambda):
    """Return the regularized cost of logistic regression."""
    h = sigmoid(X @ theta)
    J = -(y @ np.log(h) + (1 - y) @ np.log(1 - h)) / len(y)
    return J + Lambda / (2 * len(y)) * np.sum(theta[1:] ** 2)


def gradientFunctionReg(theta, X, y, Lambda):
    """Return the gradient of that cost."""
    grad = X.T @ (sigmoid(X @ theta) - y) / len(y)
    grad[1:] += Lambda / len(y) * theta[1:]
    return grad
