# An answer key. Do not hand it out.
#
# For v001: The whole catalogue
#
# ridgemark-variant: eNp1V9tu3CAQ/ZXKz5aajdKqzXf0bRUhFo9tFAwOYG+3Vf69gzFXu1Ia
# ridgemark-variant: ec6cIcwwt16/f3++vPz88eOpbX6N8OU+KgFfGLVUqGGBpv3baN4N0Lxe
# ridgemark-variant: r5f26a29PuPvt7ZBNTeWs6OCGqMSemkvDr1xasgMkgr+B7rm1eoF2kZJ
# ridgemark-variant: MM1r03NtbONMbyAc8PT10ny2G+d6fWkvT/jz/IKnNYbx+dG8tX8/254K
# ridgemark-variant: A/jVCBhAdhpID9Qu2h15PQHbb2iFV5mUVBOnoqAfwUCflXgU1BIINGOp
# ridgemark-variant: 7Kju0D1yexCrKZdcDs7gf6pgOqKOKN2BJj23zqJCAlEANZaYj4XiXyYd
# ridgemark-variant: GAbSemfPFNFhLolUegqnF3IghVfePwqYMGVs1HmpJAxdUuN3DIrqbelZ
# ridgemark-variant: hQSi5e8jvsAaaIUcSHfgw2jRPUYfxFiYHfMIlnTodt1+8gkaDIBq4c5Q
# ridgemark-variant: 84zPk8f3P5p4eypHIsHelX6PsTqClR8gOL4EtVzJzJEcje++11o8uwQO
# ridgemark-variant: NP8auXighFK7HqADdaJzwXPyCek3Efwdbz8q1VX8QnUwVbPl0zIVNgEL
# ridgemark-variant: ZGwUZDWECuFomXQkhIeukFjOGjrOMAeLE0/QmMN8mBTfXAqfMWGw17nb
# ridgemark-variant: 4itvWZKJ0UvXDQnzEQnfpRI9pkm9SSVB0OnWURfHRMuwkjxTOybaJpUE
# ridgemark-variant: gxksIFF2uSLt1ZVJZROizij9sRorGoAdsSvhXOliA0hIIA50MYZTbEy3
# ridgemark-variant: 8IA1dEadMf9Bc6Vrg6QIZu9SEub84f3DsQs5J2kY8HYmcIIYKJLyFfs4
# ridgemark-variant: fWCn3Uujhk6pPuY1dEYtnDpXBDO2EtDaM+N3miuWCKXY6kdKEKIa468W
# ridgemark-variant: HBuz2KdOAcSQ9AgTLrE+/PwrgSwttJtqhC16hT0pciTVvcpvnYsxGGBc
# ridgemark-variant: h/YXT0JMKkbFhqRTaihSQQCWNU7d3bmNfAArui+ujLoDFW0bYxnLy5G0
# ridgemark-variant: TeMuu2MBpL1BY7PvOSpcXI1fGCoskFdcn7ptNqQwH7BA/gNabQ0t3qBC
# ridgemark-variant: AnHbzVaqsXQYEMywabvFGRxMPshtwVmfQiUXIRzMlLQ0jbUcVoub+QNu
# ridgemark-variant: TTmOQXNs2FtOUizSurI3CdsnNmXWuZPQbRhX9j3v7Uj0IiDH7OECuCSC
# ridgemark-variant: C/aaYaOCvu+25S1CCy42ta9lgh+OxmGG/4zJEeUi4fZBW6KCy8wyq/kM
# ridgemark-variant: VNwc75CPsYi54ennqHvDTHGXBFMlM9dwd4sp+uDXj4zslzlXJLi9Jrju
# ridgemark-variant: 6AkXKy51bFTYFhJcZ+chShkh5FqmZP7/DPbhsc+3f+Lrkrs=

import numpy as np


def legendre_features(x, order):
    L = np.ones((len(x), order + 1))
    L[:, 1] = x
    for k in range(2, order + 1):
        L[:, k] = (2 * k - 1) / k * x * L[:, k - 1] - (k - 1) / k * L[:, k - 2]
    return L


def monomial_features(x1, x2, degree):
    columns = []
    for total in range(degree + 1):
        for j in range(total + 1):
            columns.append(x1 ** (total - j) * x2**j)
    return np.column_stack(columns)


def poly_features(x, p):
    return np.column_stack([x**power for power in range(1, p + 1)])


def standardize_by_training(X_train, X_test):
    mean = np.mean(X_train, axis=0)
    deviation = np.sqrt(np.mean((X_train - mean) ** 2, axis=0))
    return (X_train - mean) / deviation, (X_test - mean) / deviation


def hard_order_fit(X, y, q):
    allowed = np.arange(X.shape[1]) <= q
    return np.linalg.pinv(X * allowed) @ y


def least_squares_descent(w0, X, y, lr, steps):
    a = 1  # the factor in E
    w = w0
    for _ in range(steps):
        w = w - lr * 2 * a * X.T @ (X @ w - y)
    return w


def min_norm_fit(X, y):
    return np.linalg.pinv(X.T @ X, 1e-10) @ X.T @ y


def ridge(X, y, lam):
    n, d = X.shape
    a, b = 1, 1 / 2  # the factors on the two terms of J
    D = np.diag(np.full(d, True))  # 1 for each penalized weight
    return np.linalg.solve(a * X.T @ X + b * lam * D, a * X.T @ y)


def ridge_cost(w, X, y, lam):
    n, d = X.shape
    a, b = 1, 1 / 2  # the factors on the two terms of J
    v = np.where(np.full(d, True), w, 0)  # the penalized weights
    error = X @ w - y
    cost = a * np.sum(error**2) + b * lam * np.sum(v**2)
    gradient = 2 * a * X.T @ error + 2 * b * lam * v
    return cost, gradient


def ridge_gd(w0, X, y, lam, lr, steps):
    w = w0
    for _ in range(steps):
        w = w - lr * ridge_cost(w, X, y, lam)[1]
    return w


def soft_order_fit(X, y, C):
    d = X.shape[1]

    def fits(lam):
        return np.sum(ridge(X, y, lam)[np.full(d, True)] ** 2) <= C

    low, high = 0, 1
    while not fits(high):
        high = 2 * high
    for _ in range(20):  # bisection; low stays at 0 if least squares fits
        middle = (low + high) / 2
        low, high = (low, middle) if fits(middle) else (middle, high)
    return ridge(X, y, low), low


def tikhonov_fit(X, y, lam, Gamma):
    a, b = 1, 1 / 2  # the factors on the two terms of J
    return np.linalg.solve(a * X.T @ X + b * lam * Gamma.T @ Gamma, a * X.T @ y)


def weight_decay_step(w, X, y, lam, lr):
    n, d = X.shape
    a, b = 1, 1 / 2  # the factors on the two terms of J
    decay = 1 - 2 * lr * b * lam
    decayed = np.where(np.full(d, True), decay * w, w)
    return decay, decayed - lr * 2 * a * X.T @ (X @ w - y)


def weighted_decay_fit(X, y, lam, base):
    n, d = X.shape
    a, b = 1, 1 / 2  # the factors on the two terms of J
    orders = np.arange(d)
    gammas = np.where(np.full(d, True), base**orders, 0)
    return np.linalg.solve(a * X.T @ X + b * lam * np.diag(gammas), a * X.T @ y)


def early_stopping_descent(w0, X, y, X_val, y_val, lr, steps):
    w, least = w0, np.inf
    for t in range(steps + 1):
        error = np.mean((X_val @ w - y_val) ** 2)
        if error < least:
            best, least = (w, t), error
        w = least_squares_descent(w, X, y, lr, 1)
    return best


def tanh_network_cost(V, w, X, y, lam, gammas):
    n = len(y)
    a, b = 1, 1 / 2  # the factors on the two terms of J
    T = np.tanh(X @ V)
    H = np.column_stack([np.ones(n), T])
    error = H @ w - y
    cost = a * np.sum(error**2)
    gradient_w = 2 * a * H.T @ error
    gradient_V = 2 * a * X.T @ (error[:, None] * w[1:] * (1 - T**2))
    for weights, gradient, gamma in zip((V, w), (gradient_V, gradient_w), gammas):
        cost += b * lam * gamma * np.sum(weights[:] ** 2)
        gradient[:] += 2 * b * lam * gamma * weights[:]
    return cost, gradient_V, gradient_w


def weight_elimination(w, beta):
    rest = 1 / (1 + (w / beta) ** 2)  # what each term lacks of 1
    return np.sum(1 - rest), 2 * w * (rest / beta) ** 2


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def logistic_cost(w, X, y, lam):
    n, d = X.shape
    a, b = 1, 1 / 2  # the factors on the two terms of J
    v = np.where(np.full(d, True), w, 0)  # the penalized weights
    z, positive = X @ w, y == 1
    log_loss = np.sum(np.logaddexp(0, z) - positive * z)  # never takes log(0)
    cost = a * log_loss + b * lam * np.sum(v**2)
    gradient = a * X.T @ (sigmoid(z) - positive) + 2 * b * lam * v
    return cost, gradient


def logistic_gd(w0, X, y, lam, lr, steps):
    w = w0
    for _ in range(steps):
        w = w - lr * logistic_cost(w, X, y, lam)[1]
    return w


def logistic_labels(w, X):
    return np.where(sigmoid(X @ w) > 0.5, 1, 0)


def logistic_optimum(X, y, lam):
    n, d = X.shape
    a, b = 1, 1 / 2  # the factors on the two terms of J
    D = np.diag(np.full(d, True))  # 1 for each penalized weight
    w = np.zeros(d)
    for _ in range(8):  # Newton's method
        p = sigmoid(X @ w)
        gradient = a * X.T @ (p - (y == 1)) + 2 * b * lam * D @ w
        hessian = a * X.T @ np.diag(p * (1 - p)) @ X + 2 * b * lam * D
        w = w - np.linalg.solve(hessian, gradient)
    return w


def logistic_map(X, y, tau):
    a, b = 1, 1 / 2  # the factors on the two terms of J
    lam = a / (2 * b * tau**2)  # J / a is then minus the log posterior
    return logistic_optimum(X, y, lam), lam


def logistic_max_likelihood(X, y):
    return logistic_optimum(X, y, 0)


def one_vs_all(X, y, n_classes, lam, lr, steps):
    W = np.zeros((n_classes, X.shape[1]))
    for k in range(n_classes):
        labels = np.where(y == k, 1, 0)
        W[k] = logistic_gd(W[k], X, labels, lam, lr, steps)
    return W


def one_vs_all_fit(X, y, n_classes, lam):
    rows = []
    for k in range(n_classes):
        rows.append(logistic_optimum(X, np.where(y == k, 1, 0), lam))
    return np.array(rows)


def predict_one_vs_all(W, X):
    return np.array([np.argmax(W @ x) for x in X])


def soft_threshold(z, t):
    return z - np.clip(z, -t, t)


def elastic_net(X, y, lam, alpha, tol):
    n, d = X.shape
    a, b = 1, 1 / n  # the factors on the two terms of J
    strengths = np.where(np.full(d, True), b * lam / a, 0)
    w = np.zeros(d)
    while True:
        before = w.copy()
        for j, x in enumerate(X.T):
            partial_residual = y - X @ w + x * w[j]
            shrunk = soft_threshold(x @ partial_residual, alpha * strengths[j] / 2)
            w[j] = shrunk / (x @ x + (1 - alpha) * strengths[j])
        if np.max(np.abs(w - before)) < tol:
            return w


def lasso_cd(X, y, lam, tol):
    n, d = X.shape
    a, b = 1, 1 / n  # the factors on the two terms of J
    thresholds = np.where(np.full(d, True), b * lam / (2 * a), 0)
    w = np.zeros(d)
    while True:
        before = w.copy()
        for j, x in enumerate(X.T):
            partial_residual = y - X @ w + x * w[j]
            w[j] = soft_threshold(x @ partial_residual, thresholds[j]) / (x @ x)
        if np.max(np.abs(w - before)) < tol:
            return w


def lasso_ista(w0, X, y, lam, lr, steps):
    n, d = X.shape
    a, b = 1, 1 / n  # the factors on the two terms of J
    w = w0
    for _ in range(steps):
        z = w - lr * 2 * a * X.T @ (X @ w - y)
        w = np.where(np.full(d, True), soft_threshold(z, lr * b * lam), z)
    return w


def lasso_lambda_max(X, y):
    n = len(y)
    a, b = 1, 1 / n  # the factors on the two terms of J
    slopes = 2 * a * X.T @ y
    return np.max(np.abs(slopes)) / b


def lasso_step(j, w, X, y, lam):
    n, d = X.shape
    a, b = 1, 1 / n  # the factors on the two terms of J
    thresholds = np.where(np.full(d, True), b * lam / (2 * a), 0)
    x = X[:, j]
    partial_residual = y - X @ w + x * w[j]
    return soft_threshold(x @ partial_residual, thresholds[j]) / (x @ x)


def lasso_path(X, y, lams, tol):
    w, path = np.zeros(X.shape[1]), []
    for lam in lams:
        while True:
            before = w.copy()
            for j in range(len(w)):
                w[j] = lasso_step(j, w, X, y, lam)
            if np.max(np.abs(w - before)) < tol:
                break
        path.append(w.copy())
    return np.array(path)


def lasso_single(x, y, lam):
    n = len(x)
    a, b = 1, 1 / n  # the factors on the two terms of J
    least_squares = (x @ y) / (x @ x)
    return soft_threshold(least_squares, b * lam / (2 * a * (x @ x)))


def least_angle_path(X, y):
    d = X.shape[1]
    waiting, order, W = list(range(d)), [], [np.zeros(d)]
    while waiting:
        c = X.T @ (y - X @ W[-1])
        order.append(waiting.pop(np.argmax(np.abs(c[waiting]))))
        goal = np.zeros(d)
        goal[order] = np.linalg.pinv(X[:, order]) @ y
        # After a share t of the way, c is c - t * fall, and the active ones are at
        # (1 - t) * top. Another column may catch up with either sign.
        top, fall = np.max(np.abs(c)), X.T @ X @ (goal - W[-1])
        shares = [(top - s * c[j]) / (top - s * fall[j]) for j in waiting for s in (1, -1)]
        share = min((t for t in shares if t > 0), default=1)
        W.append(W[-1] + share * (goal - W[-1]))
    return order, np.array(W)


def gaussian_nb_fit(X, y, n_classes):
    members = y == np.arange(n_classes)[:, None]
    sizes = np.sum(members, axis=1)
    means = members @ X / sizes[:, None]
    variances = members @ (X - means[y]) ** 2 / sizes[:, None]
    return sizes / len(y), means, variances


def gaussian_nb_posterior(prior, means, variances, X):
    posterior = []
    for x in X:
        # The densities' factors of 2π are the same for every class, and cancel.
        terms = (x - means) ** 2 / variances + np.log(variances)
        log_joint = np.log(prior) - np.sum(terms, axis=1) / 2
        posterior.append(np.exp(log_joint - np.logaddexp.reduce(log_joint)))
    return np.array(posterior)


def knn_classify(X, y, X_new, k):
    predictions = []
    for x in X_new:
        votes = list(y[np.argsort(np.linalg.norm(X - x, axis=1))[:k]])
        predictions.append(max(votes, key=votes.count))
    return np.array(predictions)


def knn_regress(X, y, X_new, k):
    neighbours = [np.argsort(np.linalg.norm(X - x, axis=1))[:k] for x in X_new]
    return np.array([np.mean(y[rows]) for rows in neighbours])


def naive_bayes_map(X, y, n_classes, n_values, alpha):
    sizes = np.bincount(y) + alpha
    counts = np.zeros((n_classes, X.shape[1], n_values)) + alpha
    for x, k in zip(X, y):
        counts[k, np.arange(len(x)), x] += 1
    return sizes / np.sum(sizes), counts / np.sum(counts, axis=2, keepdims=True)


def naive_bayes_mle(X, y, n_classes, n_values):
    prior = np.bincount(y) / len(y)
    theta = np.zeros((n_classes, X.shape[1], n_values))
    for k in range(n_classes):
        for v in range(n_values):
            theta[k, :, v] = np.mean(X[y == k] == v, axis=0)
    return prior, theta


def naive_bayes_posterior(prior, theta, X):
    joint = np.tile(prior, (len(X), 1))
    for j, values in enumerate(X.T):
        joint *= theta[:, j, values].T
    return joint / np.sum(joint, axis=1, keepdims=True)


def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        w = ridge(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w - y[fold]) ** 2))
    return np.mean(errors)


def hat_loocv(X, y, lam):
    # Column i of H is the prediction when y is 1 in row i and 0 elsewhere.
    hat = X @ ridge(X, np.eye(len(y)), lam)
    leverages = np.diag(hat)
    return leverages, np.mean(((y - hat @ y) / (1 - leverages)) ** 2)


def holdout_split(n, n_val, rng):
    val = rng.choice(n, size=n_val, replace=False)
    return np.setdiff1d(np.arange(n), val), val


def kfold_indices(n, k):
    return [np.arange(start, n, k) for start in range(k)]


def learning_curve(X, y, X_val, y_val, lam):
    train, val = [], []
    for m in range(1, len(y) + 1):
        w = ridge(X[:m], y[:m], lam)
        train.append(np.mean((X[:m] @ w - y[:m]) ** 2) / 2)
        val.append(np.mean((X_val @ w - y_val) ** 2) / 2)
    return np.array(train), np.array(val)


def loocv_error(X, y, lam):
    return cv_error(X, y, lam, [np.array([i]) for i in range(len(y))])


def nested_cv(X, y, lams, folds):
    def error(lam, scored, unseen):
        w = ridge(np.delete(X, unseen, axis=0), np.delete(y, unseen), lam)
        return np.mean((X[scored] @ w - y[scored]) ** 2)

    inner, outer = [], []
    for f, test in enumerate(folds):
        others = folds[:f] + folds[f + 1 :]
        table = [[error(lam, g, np.append(test, g)) for lam in lams] for g in others]
        inner.append(np.mean(table, axis=0))
        outer.append(error(lams[np.argmin(inner[-1])], test, test))
    return np.array(inner), np.mean(outer)


def scaled_cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        outside = np.delete(X, fold, axis=0)
        Z = (X - np.mean(outside, axis=0)) / np.std(outside, axis=0)
        Z = np.column_stack([np.ones(len(Z)), Z])
        w = ridge(np.delete(Z, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((Z[fold] @ w - y[fold]) ** 2))
    return np.mean(errors)


def select_by_holdout(X, y, models, train, val):
    errors = []
    for columns in models:
        Z = X[:, columns]
        w = np.linalg.pinv(Z[train]) @ y[train]
        errors.append(np.mean((Z[val] @ w - y[val]) ** 2))
    best = np.argmin(errors)
    return np.array(errors), best, np.linalg.pinv(X[:, models[best]]) @ y


def select_lambda(X, y, lams, folds):
    errors = [cv_error(X, y, lam, folds) for lam in lams]
    best = lams[np.argmin(errors)]
    return best, ridge(X, y, best)


def select_order(x, y, max_order):
    errors = []
    for order in range(max_order + 1):
        Z = np.vander(x, order + 1)
        # One fit gives all N: leaving a point out divides its residual by 1 - leverage.
        hat = Z @ np.linalg.pinv(Z)
        errors.append(np.mean(((y - hat @ y) / (1 - np.diag(hat))) ** 2))
    return np.array(errors), np.argmin(errors)


def squared_error(w, X, y):
    return np.mean((X @ w - y) ** 2)


def stratified_folds(y, k):
    # Deal the rows like cards, class after class, without starting over between classes.
    folds = [[] for _ in range(k)]
    for turn, row in enumerate(np.argsort(y)):
        folds[turn % k].append(row)
    return [np.array(fold) for fold in folds]


def validation_curve(X, y, X_val, y_val, lams):
    W = np.array([ridge(X, y, lam) for lam in lams])
    train = np.mean((W @ X.T - y) ** 2, axis=1) / 2
    val = np.mean((W @ X_val.T - y_val) ** 2, axis=1) / 2
    return train, val


def zero_one_error(w, X, y):
    predictions = np.where(X @ w > 0, 1, 0)
    return np.count_nonzero(predictions != y) / len(y)


def bias_variance_terms(predictions, truth, sigma):
    bias_squared = np.mean((np.mean(predictions, axis=0) - truth) ** 2)
    variance = np.mean(np.var(predictions, axis=0))
    return bias_squared, variance, bias_squared + variance + sigma**2


q_budget_lambda = "b"
q_contamination = "c"
q_contour_figure = ("b", "b")
q_coordinate_step = -1.333
q_count_fits = (232, 6931)
q_decay_factor = 0.6
q_descent_step = (-0.2, -0.3)
q_fifth_rule = (260, 1040, 1300)
q_fit_figure = ("c", "b")
q_generative = ("d", "a")
q_hoeffding = (0.1242, 0.609)
q_huge_lambda = ("c", "c")
q_learning_curve_figure = ("c", "a")
q_log_loss = (0.622, 0.474)
q_loo_constant = 6.5
q_loo_line = 4.083
q_naive_bayes = 0.598
q_noise_lambda = "e"
q_one_vs_all = ("c", 0.731)
q_optimistic_bias = (0.4375, 0.1125)
q_own_data = (9, 13.2162)
q_rewarding_weights = ("a", "a")
q_ridge_by_hand = (0.141, -0.451)
q_soft_threshold = 1.6
q_solver_choice = ("a", "d")
q_validation_curve_figure = 1
q_validation_variance = (0.01, 157)
q_vc_penalty = ("b", "c")
