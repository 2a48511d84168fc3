"""Right solutions in loops and lists. Rows are drawn with replacement, and the bias moves last."""
import math
import random


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def lasso_cost(w, X, y, lam):
    squares = sum((dot(row, w) - target) ** 2 for row, target in zip(X, y))
    return squares / (2 * len(y)) + lam * sum(abs(weight) for weight in w[1:])


def weights_converged(w, w_old, tol):
    for new, old in zip(w, w_old):
        if abs(new - old) >= tol:
            return False
    return True


def descended(w, X, y, rows, lam, lr):
    errors = [dot(X[i], w) - y[i] for i in rows]
    slopes = [dot(errors, [X[i][j] for i in rows]) / len(rows) for j in range(len(w))]
    return [w[j] - lr * (slopes[j] + (lam / len(y) * w[j] if j else 0)) for j in range(len(w))]


def rmse(w, X, y):
    return math.sqrt(sum((dot(row, w) - target) ** 2 for row, target in zip(X, y)) / len(y))


def lasso_ista_fit(w0, X, y, lam, lr, tol):
    w, old = list(w0), None
    while old is None or not weights_converged(w, old, tol):
        old, z = w, descended(w, X, y, range(len(y)), 0, lr)
        w = z[:1] + [math.copysign(max(abs(value) - lr * lam, 0), value) for value in z[1:]]
    return w


def ridge_gd_history(w0, X, y, lam, lr, steps):
    w, errors = list(w0), []
    for _ in range(steps):
        old, w = w, descended(w, X, y, range(len(y)), lam, lr)
        errors.append(rmse(w, X, y))  # after the step
    return w, errors


def ridge_sgd_in_order(w0, X, y, lam, lr, epochs):
    w, errors = list(w0), []
    for epoch in range(epochs):
        for i in range(len(y)):
            w = descended(w, X, y, [i], lam, lr)
            errors.append(rmse(w, X, y))
    return w, errors


def ridge_sgd(w0, X, y, lam, lr, steps):
    random.seed(7)
    w, row = list(w0), 0
    for step in range(steps):
        row = random.randrange(len(y))
        w = descended(w, X, y, [row], lam, lr)
    return w, rmse(w, X, y) ** 2 / 2


def softmax_cost(W, X, y, lam):
    n = len(y)
    gradient = [[lam * weight / n if j else 0.0 for j, weight in enumerate(w)] for w in W]
    cost = lam / (2 * n) * sum(dot(w[1:], w[1:]) for w in W)
    for row, label in zip(X, y):
        scores = [dot(w, row) for w in W]
        powers = [math.exp(score - max(scores)) for score in scores]
        cost -= math.log(powers[label] / sum(powers)) / n
        for k, power in enumerate(powers):
            for j, value in enumerate(row):
                gradient[k][j] += (power / sum(powers) - (k == label)) * value / n
    return cost, gradient


def softmax_sgd(W0, X, y, lam, lr, steps, batch_size):
    W, losses = W0.tolist(), []
    for _ in range(steps):
        batch = random.choices(range(len(y)), k=batch_size)
        loss, gradient = softmax_cost(W, X[batch], y[batch], lam * len(batch) / len(y))
        W = [[weight - lr * slope for weight, slope in zip(*pair)] for pair in zip(W, gradient)]
        losses.append(loss)
    return W, losses


def slope(j, w, X, y, lam):
    errors = [1 / (1 + math.exp(-dot(row, w))) - label for row, label in zip(X, y)]
    return (dot(errors, X[:, j]) + (lam * w[j] if j else 0)) / len(y)


def logistic_step(w, X, y, lam, lr):
    w = [w[0]] + [w[j] - lr * slope(j, w, X, y, lam) for j in range(1, len(w))]
    w[0] -= lr * slope(0, w, X, y, lam)
    return w


def logistic_minibatch(w0, X, y, X_val, y_val, lam, lr, epochs, batch_size):
    w, histories = list(w0), ([], [], [], [])
    for _ in range(epochs):
        for _ in range(len(y) // batch_size):
            rows = [random.randrange(len(y)) for _ in range(batch_size)]
            w = logistic_step(w, X[rows], y[rows], lam * len(rows) / len(y), lr)
        for place, inputs, labels in (0, X, y), (2, X_val, y_val):
            margins = [(2 * label - 1) * dot(row, w) for row, label in zip(inputs, labels)]
            total = sum(math.log1p(math.exp(-m)) for m in margins) + lam / 2 * dot(w[1:], w[1:])
            histories[place].append(total / len(labels))
            histories[place + 1].append(sum(m < 0 for m in margins) / len(labels))
    return (w, *histories)
