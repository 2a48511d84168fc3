"""Right solutions on whole arrays. Batches are drawn without replacement, or taken in turn."""
import numpy as np

RNG = np.random.default_rng()


def free_bias(w):
    v = np.array(w)
    v[..., 0] = 0
    return v


def lasso_cost(w, X, y, lam):
    return np.linalg.norm(y - X @ w) ** 2 / (2 * len(y)) + lam * np.linalg.norm(w[1:], 1)


def weights_converged(w, w_old, tol):
    return np.linalg.norm(w - w_old, np.inf) <= tol


def lasso_ista_fit(w0, X, y, lam, lr, tol):
    w = w0
    for _ in range(1000):
        z = w + lr * (y - X @ w) @ X / len(y)
        z -= free_bias(np.clip(z, -lr * lam, lr * lam))
        if weights_converged(z, w, tol):
            break
        w = z
    return w


def ridge_gd_history(w0, X, y, lam, lr, steps):
    path = [w0]
    for _ in range(steps):
        path.append(path[-1] + lr / len(y) * (X.T @ (y - X @ path[-1]) - lam * free_bias(path[-1])))
    return path[-1], np.sqrt(((path[1:] @ X.T - y) ** 2).mean(axis=1))


def ridge_sgd_in_order(w0, X, y, lam, lr, epochs):
    w, errors = w0.copy(), np.empty(epochs * len(y))
    for t in range(errors.size):
        i = t % len(y)
        w -= lr * (X[i] * (X[i] @ w - y[i]) + lam / len(y) * free_bias(w))
        errors[t] = np.linalg.norm(X @ w - y) / len(y) ** 0.5
    return w, errors


def ridge_sgd(w0, X, y, lam, lr, steps):
    w = w0.astype(np.float32)
    for i in np.resize(RNG.permutation(len(y)), steps):
        w -= lr * (X[i] * (X[i] @ w - y[i]) + lam / len(y) * free_bias(w))
    return w, np.mean((y - X @ w) ** 2) / 2


def softmax_cost(W, X, y, lam):
    scores = W @ X.T
    scores -= scores.max(axis=0)
    totals, own = np.exp(scores).sum(axis=0), np.arange(len(W))[:, None] == y
    cost = np.log(totals).sum() - scores[own].sum() + lam / 2 * (W[:, 1:] ** 2).sum()
    return cost / len(y), ((np.exp(scores) / totals - own) @ X + lam * free_bias(W)) / len(y)


def softmax_sgd(W0, X, y, lam, lr, steps, batch_size):
    losses = np.zeros(steps)
    for t in range(steps):
        rows = RNG.choice(len(y), batch_size, replace=False)
        losses[t], gradient = softmax_cost(W0, X[rows], y[rows], lam * batch_size / len(y))
        W0 -= lr * gradient
    return W0, losses


def logistic_step(w, X, y, lam, lr):
    return w - lr * ((1 / (1 + np.exp(-X @ w)) - y) @ X + lam * free_bias(w)) / len(y)


def logistic_minibatch(w0, X, y, X_val, y_val, lam, lr, epochs, batch_size):
    def measured(X, y):
        z = X @ w
        return (np.log1p(np.exp(z)).sum() - y @ z + lam / 2 * w[1:] @ w[1:]) / len(y), np.mean((z > 0) != y)

    w, history = w0, []
    for _ in range(epochs):
        order = RNG.permutation(len(y))[: len(y) - len(y) % batch_size]
        for rows in order.reshape(-1, batch_size):
            w = logistic_step(w, X[rows], y[rows], lam * batch_size / len(y), lr)
        history.append([*measured(X, y), *measured(X_val, y_val)])
    return (w, *np.transpose(history))
