"""One slip in a right solution of a training loop or a prediction loses points, and is named."""

import pytest
from sampling import sampled
from support import ROOT

CORPUS = ROOT / "tests" / "corpus" / "syllabus"
DRAWN = "row = random.randrange(len(y))"
BATCH = "random.choices(range(len(y)), k=batch_size)"
ROWS = "[random.randrange(len(y)) for _ in range(batch_size)]"
# By file: the exercise, the text that is replaced, what replaces it, and the mistake's id.
SLIPS = {
    "predictions": [
        ("prediction_half_mse", "total / (2 * m)", "total / 2 * m", "times-n"),
        ("prediction_rmse", "math.sqrt(", "(", "root-missing"),
        ("label_error", "misses += 1", "misses += abs(label - guess)", "counted-by-size"),
        ("one_hot_labels", "range(n_classes)", "sorted(set(y))", "absent-classes-dropped"),
        ("polynomial_basis", "range(degree + 1)]", "range(1, degree + 1)]", "constant-missing"),
        ("neighbour_distances", "(query, row)", "(query, row) ** 2", "root-missing"),
        ("knn_vote", "(-votes[label], label)", "-votes[label]", "tie-to-first-met"),
        ("label_probabilities", "-sign *", "sign *", "sigmoid-mirrored"),
        ("multi_target_ridge", "range(1, len(A))", "range(len(A))", "bias-penalized"),
        ("polynomial_regression", "pstdev", "stdev", "unbiased-deviation"),
        ("polynomial_regression", "(x_new, x, d", "(x_new, x_new, d", "scaled-with-new-statistics"),
        ("polynomial_learning_curve", "x[: i + 1], y[: i + 1]", "x, y", "fitted-on-all-points"),
        ("polynomial_fold_rmse", " if number != fold", " if number == fold", "train-val-swapped"),
        ("rmse_by_fold", " + (fold < len(y) % k)", "", "leftover-rows"),
        ("seeded_split", "math.floor", "round", "size-rounded"),
        (
            "seeded_holdout",
            "np.random.shuffle",
            "np.random.default_rng(seed).shuffle",
            "other-generator",
        ),
        ("seeded_folds", "np.random.seed(seed)", "np.random.seed(1)", "seed-hard-coded"),
    ],
    "training": [
        ("lasso_cost", "abs(weight) for", "weight for", "weights-not-absolute"),
        ("weights_converged", "abs(new - old)", "new - old", "no-absolute-value"),
        ("lasso_ista_fit", "or not weights", "or weights", "single-step"),
        ("lasso_ista_fit", "list(w0), None", "[0] * len(w0), None", "start-ignored"),
        ("ridge_gd_history", "w, X, y))  # after", "old, X, y))  #", "error-before-step"),
        ("ridge_sgd_in_order", "y, [i], lam", "y, [i], lam * len(y)", "lambda-times-n"),
        ("ridge_sgd", "[row]", "range(len(y))", "full-batch"),
        ("ridge_sgd", DRAWN, f"random.seed(5); {DRAWN}", "same-rows-every-step"),
        ("ridge_sgd", "[row], lam, lr", "[row], lam, lr / len(y)", "step-over-n"),
        ("ridge_sgd", "[row], lam, lr", "[row], lam, lr * 1.01", None),
        ("ridge_sgd", "step in range(steps)", "step in range(steps + 1)", "one-step-too-many"),
        ("ridge_sgd", "rmse(w, X, y) ** 2", "(dot(X[row], w) - y[row]) ** 2", "loss-of-last-row"),
        ("softmax_cost", " - (k == label)", "", "label-not-subtracted"),
        ("softmax_sgd", BATCH, "list(range(len(y)))", "full-batch"),
        ("softmax_sgd", "k=batch_size", "k=1", "batch-size-ignored"),
        ("softmax_sgd", BATCH, "list(range(batch_size))", "same-rows-every-step"),
        ("softmax_sgd", "weight - lr", "weight + lr", "ascent"),
        ("logistic_step", "w[0] -= lr * ", "w[0] -= ", "bias-step-without-lr"),
        ("logistic_minibatch", ROWS, "list(range(len(y)))", "full-batch"),
        ("logistic_minibatch", ROWS, "list(range(batch_size))", "same-rows-every-step"),
        ("logistic_minibatch", "range(len(y) // batch_size)", "[0]", "one-step-per-epoch"),
        ("logistic_minibatch", "(2, X_val, y_val)", "(2, X, y)", "training-rows-as-validation"),
    ],
}
EVERY_SLIP = [
    pytest.param(topic, *slip, id=f"{slip[0]}-{slip[3]}")
    for topic, slips in SLIPS.items()
    for slip in slips
]


@pytest.mark.parametrize(
    ("topic", "id", "old", "new", "named"),
    sampled(EVERY_SLIP, 10),
)
def test_a_slip_is_charged_and_named(topic, id, old, new, named, mark):
    right = (CORPUS / f"{topic}_by_hand.py").read_text(encoding="utf-8")
    assert old in right
    result = mark(right.replace(old, new), id)[id]
    assert result.score < result.max_score
    assert {mistake.id for mistake in result.mistakes} == {named} - {None}


@pytest.mark.slow
def test_a_softmax_that_overflows_loses_a_fifth(mark):
    right = (CORPUS / "training.py").read_text(encoding="utf-8")
    for shift in "0", "scores.max()":
        wrong = right.replace("scores.max(axis=0)", shift)
        assert mark(wrong, "softmax_cost")["softmax_cost"].score == 4
