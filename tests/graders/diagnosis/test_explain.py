"""What a failure shows."""

import numpy as np
import pytest

from ridgemark import reference
from ridgemark.exercises import catalogue, notation
from ridgemark.graders.diagnosis.example import shown
from ridgemark.reference import PRESETS

CHAIN = ("sigmoid", "logistic_cost", "logistic_gd", "one_vs_all")


def solution(*ids, convention=PRESETS["ng"]):
    return notation.solution_file(map(catalogue.load, ids), convention, catalogue.load)


PENALIZED = solution(*CHAIN).replace("np.arange(d) != 0", "True")


def test_the_example_can_be_pasted_and_shows_the_difference(mark):
    example = mark(PENALIZED, "logistic_cost")["logistic_cost"].example
    names = {}
    exec(PENALIZED, names)
    yours = eval(example.call, names)
    right = eval(example.call, {"np": np, "logistic_cost": reference.logistic_cost})
    for difference, mine, expected in zip(example.differences, yours, right, strict=True):
        assert eval(difference.yours) == pytest.approx(mine, rel=1e-3)
        assert eval(difference.expected) == pytest.approx(expected, rel=1e-3)
        assert difference.yours != difference.expected


def test_hypothesis_shrinks_a_failure_that_the_simplest_case_misses(mark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "def kfold_indices(n, k):\n    return np.array_split(np.arange(n), min(k, 3))"
    result = mark(source, "kfold_indices", hints="none")["kfold_indices"]
    assert result.example.call == "kfold_indices(n=6, k=4)"
    assert [path.name for path in tmp_path.iterdir()] == ["submit.py"]


def test_a_deep_search_advises_and_leaves_the_score(mark):
    source = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z)) * (z.size < 5 or z.dtype == int or (z % 1).any())"
    assert not mark(source, "sigmoid")["sigmoid"].example
    deep = mark(source, "sigmoid", deep=True)["sigmoid"]
    assert deep.score == 5 and deep.example


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("3.7 * w", "3.7 times the right value"),
        ("w + 0.25", "plus 0.25"),
        ("np.round(w, 2)", "rounded to 2 decimals"),
        ("w * len(y)", "N times the right value"),
        ("w * len(y) ** 2", "N² times the right value"),
        ("w // 1", "rounded down"),
        ("w[::-1]", "reverse order"),
        ("np.r_[w[0] + y[0], w[1:]]", "Only entry 0 differs"),
        ("w + (lam == 0) * y[0]", "only when lam = 0"),
        ("None", "returns None"),
    ],
)
def test_relations_are_inferred_from_the_numbers(mark, change, words):
    source = (
        solution("ridge")
        + f"right = ridge\ndef ridge(X, y, lam):\n    w = right(X, y, lam)\n    return {change}"
    )
    result = mark(source, "ridge", hints="none")["ridge"]
    assert result.score == 0 and words in result.message


def test_a_mistake_that_fits_only_some_cases_is_not_named(mark):
    source = solution("ridge").replace("b * lam * D", "b * lam * (D if d > 2 else np.eye(d))")
    result = mark(source, "ridge")["ridge"]
    assert (result.score, result.mistakes) == (0, ())


def test_random_code_gets_the_same_score_every_time(mark):
    source = (
        "def sigmoid(z):\n    return (np.random.default_rng().random() > 0.023) / (1 + np.exp(-z))"
    )
    assert len({mark(source, "sigmoid")["sigmoid"].score for _ in range(8)}) == 1


def test_a_fault_in_the_diagnosis_does_not_withhold_the_score(mark, monkeypatch):
    monkeypatch.delenv("RIDGEMARK_DEBUG", raising=False)
    monkeypatch.setattr("ridgemark.graders.diagnosis.explain.find_mistakes", None)
    result = mark("def sigmoid(z): return z", "sigmoid")["sigmoid"]
    assert (result.status, result.score) == ("failed", 0) and "fault of ours" in result.notes[0]


@pytest.mark.parametrize("method", ["CG", "BFGS", "L-BFGS-B"])
@pytest.mark.parametrize(("bias", "status"), [(0, "passed"), (1, "failed")])
def test_an_optimizer_capped_at_ten_iterations_is_judged_by_its_objective(
    mark, method, bias, status
):
    source = f"""
        from scipy.optimize import minimize
        def cost(w, X, y, lam):
            r, v = X @ w - y, w * np.r_[{bias}, np.ones(len(w) - 1)]
            return (r @ r + lam * v @ v) / 2 / len(y), (X.T @ r + lam * v) / len(y)
        def ridge(X, y, lam):
            start = np.zeros(X.shape[1])
            return minimize(cost, start, (X, y, lam), "{method}", True, options={{"maxiter": 10}}).x
    """
    assert mark(source, "ridge", seed=1)["ridge"].status == status


def test_what_the_statement_leaves_open_earns_only_a_note(mark):
    source = """
        def sigmoid(z):
            out = np.empty_like(z)
            out[...] = 1 / (1 + np.exp(-z))
            return out
    """
    result = mark(source, "sigmoid")["sigmoid"]
    assert result.status == "passed" and "integers" in result.notes[0]


def test_beside_a_proven_line_there_is_no_filler(mark):
    source = """
        def ridge_cost(w, X, y, lam):
            err = X @ w - y
            cost = (err @ err + lam * w[:1] @ w[:1]) / (2 * len(y))
            return cost, (X.T @ err + lam * np.r_[0, w[1:]]) / len(y)
    """.replace("w[:1] @ w[:1]", "np.sum(w[:1] ** 2)")
    result = mark(source, "ridge_cost")["ridge_cost"]
    assert result.fault_lines and result.example
    assert result.message == "gradient: right.\ncost: wrong."


def test_a_loss_that_is_right_for_wrong_weights_is_not_blamed(graded):
    source = """
        def least_squares(y, tx):
            w = np.cos(tx.T @ y) ** 3
            return w, np.mean((y - tx @ w) ** 2) / 2
    """
    assert "loss: It is right for the w that is returned" in graded("epfl", source).message


def test_a_dict_is_shown_with_its_items():
    assert shown({"w": np.array([0.5, 1 / 3]), "b": 2.0}) == "{'w': [0.5, 0.3333], 'b': 2}"


@pytest.mark.parametrize(
    ("id", "source", "false"),
    [
        ("sigmoid", "def sigmoid(scores):\n    return 1 / (1 + np.exp(-score))", "outside"),
        (
            "lasso_ista",
            """
            def lasso_ista(w0, X, y, lam, lr, steps):
                w = w0.copy()
                for _ in range(steps):
                    z = w - lr * X.T @ (X @ w - y) / len(y)
                    w = np.sign(z) * np.maximum(np.abs(z) - lr * lam, 0)
                    w[0] = w0[0]
                return w
            """,
            "no effect",
        ),
    ],
)
def test_a_cause_that_only_seems_to_fit_is_not_given(mark, id, source, false):
    result = mark(source, id)[id]
    assert result.fault_lines and false not in result.message
