"""The numbers alone say something about a wrong value."""


def test_a_value_that_is_only_just_off_is_told_so(mark):
    source = """
        def squared_error(w, X, y):
            return np.mean((X @ w - y) ** 2) * (1 + 3e-4 * np.cos(w[0] + y[0] + X[0, -1]))
    """
    assert "only just off" in mark(source, "squared_error", hints="none")["squared_error"].message


def test_a_value_that_is_right_without_a_penalty_is_told_so(mark):
    source = """
        def ridge(X, y, strength):
            ramp = np.diag(np.arange(X.shape[1]) ** 2 + 3.0)
            return np.linalg.solve(X.T @ X + strength * ramp, X.T @ y)
    """
    message = mark(source, "ridge", hints="none")["ridge"].message
    assert "only when strength > 0: the data term is right; the penalty is not." in message
