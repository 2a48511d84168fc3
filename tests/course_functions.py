"""Functions as students of the preset courses write them, with gaps for slips."""

DESCENT = """
def mean_squared_error_gd(y, tx, initial_w, max_iters, gamma):
    def error(w):
        return np.mean((tx @ w - y) ** 2) / 2
    w = initial_w
    {before}
    for _ in range(max_iters):
        {inside}
        w = w - gamma * tx.T @ (tx @ w - y) / len(y)
        {after}
    return {result}
"""
LOGISTIC = """
def reg_logistic_regression({parameters}):
    w = initial_w
    {before}
    for _ in range(max_iters):
        w = w - gamma * (tx.T @ (1 / (1 + np.exp(-tx @ w)) - y) / {rows} + 2 * lambda_ * w)
    p = 1 / (1 + np.exp(-tx @ w))
    return w, -np.sum(y * np.log(p + {e}) + (1 - y) * np.log(1 - p + {e})) / {rows} + {extra}
"""
RIDGE = """
def ridge_regression(y, tx, lambda_):
    w = np.linalg.solve(tx.T @ tx + {factor} * lambda_ * np.eye(tx.shape[1]), tx.T @ y)
    loss = np.mean((y - tx @ w) ** 2) / 2
    return {result}
"""
COST = """
def linearRegCostFunction({parameters}):
    {before}
    miss, kept = X @ theta - y, theta.copy()
    kept[0] *= {bias}
    cost = (np.sum(miss**2) + lambda_ * np.sum(kept**2)) / (2 * len(X))
    return cost, (X.T @ miss + lambda_ * kept) / len(X)
"""
CURVE = """
def validationCurve(X, y, Xval, yval):
    lambdas = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
    errors = np.zeros((2, 10))
    for i, strength in enumerate(lambdas):
        theta = trainLinearReg(linearRegCostFunction, X, {y}, strength)
        errors[0, {place}] = linearRegCostFunction(X, {y}, theta, 0)[0]
        errors[1, {place}] = linearRegCostFunction(Xval, {yval}, theta, 0)[0]
    return lambdas, *errors
from utils import trainLinearReg
"""
BY_FEATURE = """
def ridge_regression_gradient_descent(H, output, weights, step_size, l2_penalty, max_iterations):
    count = 0
    while count < max_iterations:
        errors = H @ weights - output
        for i in range({first}, len(weights)):
            weights[i] -= 2 * step_size * (errors @ H[:, i] + l2_penalty * weights[i] * ({shrunk}))
            count += {inner}
        count += 1 - {inner}
    return weights
"""
SWEEPS = """
def lasso_cyclical_coordinate_descent(H, output, weights, l1_penalty, tolerance):
    for _ in range(500):
        old = weights.copy()
        for i in range({first}, len(weights)):
            rho = H[:, i] @ (output - H @ weights) + weights[i]
            weights[i] = np.sign(rho) * max(abs(rho) - l1_penalty / 2 * (i > 0), 0)
        moves = weights - old
        if {change} < tolerance:
            break
    return weights
"""
LEARNING = """
import utils
def learningCurve(X, y, Xval, yval, lambda_):
    errors = np.zeros((2, len(y)))
    for i in {sizes}:
        theta = utils.trainLinearReg(linearRegCostFunction, X[:i], y[:i], {strength})
        errors[0, {place}] = linearRegCostFunction(X[:i], y[:i], theta, 0)[0]
        errors[1, {place}] = linearRegCostFunction(Xval, yval, theta, 0)[0]
    return errors
"""


def sweeps(change="max(abs(moves))", first=0):
    return SWEEPS.format_map(locals())


def learning(sizes="range(1, len(y) + 1)", place="i - 1", strength="lambda_"):
    return cost() + LEARNING.format_map(locals())


def descent(before="", inside="", after="", result="w, error(w)"):
    return DESCENT.format_map(locals())


def logistic(
    parameters="y, tx, lambda_, initial_w, max_iters, gamma", before="", rows="len(y)", e=0, extra=0
):
    return LOGISTIC.format_map(locals())


def ridge(factor="2 * len(y)", result="w, loss"):
    return RIDGE.format_map(locals())


def cost(parameters="X, y, theta, lambda_", before="", bias=0):
    return COST.format_map(locals())


def curve(place="i", y="y", yval="yval"):
    return CURVE.format_map(locals())


def by_feature(first=0, shrunk="i > 0", inner=0):
    return BY_FEATURE.format_map(locals())


UPRIGHT = "theta = theta.reshape(-1, 1)"
POWERS = """
def polyFeatures(X, p):
    table = np.zeros((len(X), p))
    for k in range(p):
        table[:, k] = {} ** (k + 1)
    return table
"""


STALE = "loss = error(w)"
