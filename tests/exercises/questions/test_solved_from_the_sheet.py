"""Each question is solved from its printed text or figure, by other means than its own."""

import re
from ast import literal_eval
from functools import cache
from itertools import count, product
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.polynomial.legendre import legvander
from scipy import integrate, optimize, special, stats
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneOut, cross_val_score
from sklearn.naive_bayes import BernoulliNB

from ridgemark.course.authoring.soundness import CONVENTIONS
from ridgemark.exercises import catalogue
from ridgemark.reference import ridge_cost, ridge_gd, select_lambda, squared_error
from ridgemark.reference.regularizers import soft_order_fit

NUMBER = r"-?\d+(?:\.\d+)?"
SOLVERS = {}


class Sheet:
    def __init__(self, question, seed, course):
        self.posed, self.course = question.pose(seed, course), course
        self.values = question.draw(seed, course).values
        self.text = " ".join(self.posed.statement.split())

    def all(self, before, after=""):
        """The numbers or vectors that stand between these words."""
        pattern = re.escape(before) + rf"\$?({NUMBER}|\([-\d., ]+\))\$?" + re.escape(after)
        return [np.array(literal_eval(found))[()] for found in re.findall(pattern, self.text)]

    def __call__(self, before, after=""):
        return self.all(before, after)[0]

    def data(self, rows):
        return np.array([self(f"x_{i + 1} = ") for i in range(rows)]), self("$y = ")

    def options(self, part):
        lists = re.findall(r"(?:^- \(\w\) .*\n)+", self.posed.statement, re.M)
        return dict(re.findall(r"- \((\w)\) (.*)", lists[part]))

    def pick(self, wanted, part=0):
        """The letter of the only option that holds these words, or passes this test."""
        test = wanted if callable(wanted) else lambda text: wanted in text
        (letter,) = [letter for letter, text in self.options(part).items() if test(text)]
        return letter

    def drawn(self, tag):
        return [e for e in ElementTree.fromstring(self.posed.figure) if e.tag.endswith("}" + tag)]

    def curves(self):
        """The heavy lines, as pixels with y downwards."""
        heavy = [e.get("d") for e in self.drawn("path") if e.get("stroke") == "#000"]
        return [np.array(re.findall(NUMBER, d), float).reshape(-1, 2) for d in heavy]

    def dots(self, fill):
        dots = [e for e in self.drawn("circle") if e.get("fill") == fill]
        return np.array([(e.get("cx"), e.get("cy")) for e in dots], float)


def solver(function):
    SOLVERS[function.__name__] = function
    return function


def least(function, low=-50, high=50):
    options = {"xatol": 1e-10}
    return optimize.minimize_scalar(function, bounds=(low, high), options=options).x


def objective(sheet, name, X, y):
    """J, written out from the convention's two scales."""
    (loss, penalty), lam = sheet.course.objective(name), sheet("\\lambda = ")
    counted, power = sheet.course.penalized(X.shape[1]), 2 if name == "ridge" else 1
    a, b = loss.at(len(y)), penalty.at(len(y))
    return lambda w: a * np.sum((X @ w - y) ** 2) + b * lam * counted @ np.abs(w) ** power


@solver
def q_ridge_by_hand(sheet):
    cost = objective(sheet, "ridge", *sheet.data(3))
    return list(optimize.minimize(cost, [0.0, 0.0], tol=1e-9).x)


@solver
def q_descent_step(sheet):
    cost, w = objective(sheet, "ridge", *sheet.data(4)), sheet("from $w = ")
    gradient = np.array([(cost(w + step) - cost(w - step)) / 2 for step in np.eye(2)])
    return list(w - sheet("\\eta = ") * gradient)


@solver
def q_decay_factor(sheet):
    rows, lam, lr = sheet("N = "), sheet("\\lambda = "), sheet("\\eta = ")
    X, y = np.zeros((rows, 3)), np.zeros(rows)
    return [ridge_gd(np.ones(3), X, y, lam, lr, 1, convention=sheet.course)[1]]


@solver
def q_soft_threshold(sheet):
    t = sheet("t = ")
    w = [least(lambda w, z=z: (w - z) ** 2 / 2 + t * abs(w)) for z in sheet("z = ")]
    return [sheet("x = ") @ w]


@solver
def q_coordinate_step(sheet):
    cost, w = objective(sheet, "lasso", *sheet.data(3)), sheet("at $w = ")
    return [least(lambda middle: cost(np.array([w[0], middle, w[2]])))]


@solver
def q_log_loss(sheet):
    p = special.expit(sheet("w = ") @ sheet("x = "))
    return [p, log_loss([int("**positive**" in sheet.text)], [p], labels=[0, 1])]


@solver
def q_one_vs_all(sheet):
    chances = {k: special.expit(sheet(f"({k}) | ") @ sheet("x = ")) for k in "abcd"}
    assert sorted(chances.values())[-2] < max(chances.values()) - 0.005
    return [max(chances, key=chances.get), max(chances.values())]


@solver
def q_naive_bayes(sheet):
    table = np.array(re.findall(r"\| (\d+)", sheet.text), int).reshape(2, 4)
    X = np.vstack([np.arange(size)[:, None] < counts for size, *counts in table])
    model = BernoulliNB(alpha=1 if "k + 1" in sheet.text else 1e-10)
    model.fit(X, np.repeat([1, 0], table[:, 0]))
    return [model.predict_proba([[f"{word} is present" in sheet.text for word in "ABC"]])[0, 1]]


def left_out(model, x, y):
    scoring = "neg_mean_squared_error"
    return [-cross_val_score(model, x[:, None], y, cv=LeaveOneOut(), scoring=scoring).mean()]


@solver
def q_loo_constant(sheet):
    return left_out(DummyRegressor(), sheet("y = "), sheet("y = "))


@solver
def q_loo_line(sheet):
    return left_out(LinearRegression(), *np.array(sheet.all("", "")[:3]).T)


@solver
def q_validation_variance(sheet):
    sigma, K, target = sheet("\\sigma = "), sheet("K = "), sheet("at most ")
    mean = np.full(K, 1 / K)
    variance = mean @ (sigma**2 * np.eye(K)) @ mean
    return [variance, next(size for size in count(1) if sigma / size**0.5 <= target)]


@solver
def q_fifth_rule(sheet):
    rows = np.arange(sheet("Of "))[sheet("rows, ") :]
    train, validation = next(KFold(5).split(rows))
    return [len(validation), len(train), len(rows)]


@solver
def q_count_fits(sheet):
    grid = list(product(range(sheet("pairing of ")), range(sheet("orders with "))))
    rows, splitters = np.arange(sheet("On ")), (KFold(sheet("in all with ")), LeaveOneOut())
    return [len([*product(grid, splitter.split(rows)), "refit"]) for splitter in splitters]


@solver
def q_optimistic_bias(sheet):
    M, low, high = sheet("Each of "), sheet("between "), sheet("$ and ")
    assert sheet("true error ") == pytest.approx((low + high) / 2)
    expected = low + integrate.quad(lambda e: ((high - e) / (high - low)) ** M, low, high)[0]
    return [expected, sheet("true error ") - expected]


@solver
def q_hoeffding(sheet):
    def root(M, K):
        return optimize.brentq(lambda e: 2 * M * np.exp(-2 * e * e * K) - sheet("bound "), 0, 1)

    old, new = map(root, sheet.all("M = "), sheet.all("K = "))
    return [old, new / old]


@solver
def q_huge_lambda(sheet):
    x, y = np.array([[1.0], [2], [4]]), sheet("mean is ") + np.array([-2.0, -1, 3])
    free = "not penalized" in sheet.text
    X = x if free else np.hstack([x, np.ones((3, 1))])
    predictions = Ridge(1e12, fit_intercept=free).fit(X, y).predict(X)
    limit = "about 0" if np.allclose(predictions, 0, atol=1e-6) else "about the mean"
    lam, lr, w = sheet("\\lambda = "), sheet("\\eta = "), [1.0]
    for _ in range(6):
        w.append(w[-1] - lr * (2 * (w[-1] - 1) + 2 * lam * w[-1]))
    gaps = np.array(w) - 1 / (1 + lam)
    fate = "converges" if abs(gaps[-1]) < abs(gaps[0]) else "diverges"
    manner = "staying" if (gaps > 0).all() else "crossing"
    return [sheet.pick(limit), sheet.pick(f"{fate}, {manner}", 1)]


@solver
def q_budget_lambda(sheet):
    X = np.array([[1.0, 2, 0], [1, -1, 1], [1, 0, 3], [1, 1, 1]])
    old, new = (
        soft_order_fit(X, X @ sheet("w = "), C, convention="caltech")[1]
        for C in (sheet("goes from "), sheet(" to ", "?"))
    )
    if old and new:
        return [sheet.pick("but stays above" if new < old else "already, and rises")]
    return [sheet.pick("value to 0" if old else "from 0" if new else "before and after")]


@solver
def q_rewarding_weights(sheet):
    def rewards(text):
        term = text.strip("$").partition("= ")[2].replace("\\sum_j ", "").replace("^", "**")
        code = term.replace("|w_j|", "abs(w_j)").replace("\\exp", "np.exp")
        return eval(code, {"np": np, "w_j": 2}) < eval(code, {"np": np, "w_j": 1})

    return [sheet.pick(rewards), sheet.pick("fit the noise", 1)]


@cache
def best_lambda(order, target_order, variance):
    """Of least mean true error, over random targets of unit size and their data sets."""
    rng, lams, top = np.random.default_rng(0), np.geomspace(1e-3, 1e3, 61), max(order, target_order)
    errors = np.zeros(len(lams))
    for _ in range(150):
        Z = legvander(rng.uniform(-1, 1, 25), top) * np.sqrt(2 * np.arange(top + 1) + 1)
        target = rng.normal(size=top + 1) * (np.arange(top + 1) <= target_order)
        target /= np.linalg.norm(target)
        y, Z = Z @ target + variance**0.5 * rng.normal(size=25), Z[:, : order + 1]
        values, vectors = np.linalg.eigh(Z.T @ Z)
        fits = (y @ Z @ vectors / (values + lams[:, None])) @ vectors.T
        errors += ((fits - target[: order + 1]) ** 2).sum(axis=1)
    return lams[errors.argmin()]


@solver
def q_noise_lambda(sheet):
    order, (variances, targets) = sheet("of order "), zip(sheet.all("from "), sheet.all(" to "))
    first = np.diff([best_lambda(order, order, variance) for variance in variances])[0]
    second = np.diff([best_lambda(order, int(target), 0) for target in targets])[0]
    one, two = ({1: "rises", -1: "falls"}[np.sign(move)] for move in (first, second))
    return [sheet.pick(f"{one} in both" if one == two else f"{one} in the first and {two}")]


@solver
def q_contamination(sheet):
    spent = set(re.findall(r"judged by the error on the (\w+) set", sheet.text))
    clean = [rows for rows in ("validation", "test") if rows not in spent]
    return [sheet.pick(["None", f"Only the {''.join(clean)}", "and the test"][len(clean)])]


@solver
def q_vc_penalty(sheet):
    def larger(g, h):
        return "the same" if g == h else "for $g$" if g > h else "for $h$"

    g, h = sheet("came out as "), sheet("for $g$ and ")
    orders = sheet.all("at most ")
    return [sheet.pick(larger(orders[0], orders[-1])), sheet.pick(larger(g @ g, h @ h), 1)]


@solver
def q_generative(sheet):
    kinds = re.findall(r"\*\*(\w+)\*\*", sheet.text)
    signs = ("Bayes|each class", "It can|joint")
    return [
        sheet.pick(lambda t, k=kind, s=sign: bool(re.search(s, t)) == (k == "generative"), part)
        for part, (kind, sign) in enumerate(zip(kinds, signs))
    ]


@solver
def q_solver_choice(sheet):
    def works(plan):
        if "soft threshold" in plan:
            return "lasso" in plan
        if "coordinate descent" in plan or "Newton" in plan:
            return True
        return plan.startswith("Ridge")

    assert not set(sheet.options(0).values()) & set(sheet.options(1).values())
    return [sheet.pick(works), sheet.pick(lambda plan: not works(plan), 1)]


@solver
def q_fit_figure(sheet):
    panels = zip(sheet.curves(), sheet.dots("#fff").reshape(3, -1, 2))
    misses = [np.abs(np.interp(dots[:, 0], *curve.T) - dots[:, 1]).max() for curve, dots in panels]
    assert min(misses) < 2 and max(misses) > 15
    return ["abc"[np.argmax(misses)], "abc"[np.argmin(misses)]]


@solver
def q_learning_curve_figure(sheet):
    validation, training = np.array([curve[-1, 1] for curve in sheet.curves()]).reshape(3, 2).T
    return ["abc"[np.argmin(training)], "abc"[np.argmax(training - validation)]]


@solver
def q_validation_curve_figure(sheet):
    dots = sheet.dots("#000")
    *_, second, lowest = dots[np.argsort(dots[:, 1])]
    assert len(dots) == len(sheet.curves()[1]) == 8 and lowest[1] - second[1] > 8
    (tick,) = [e.text for e in sheet.drawn("text") if float(e.get("x")) == lowest[0]]
    return [int(tick.replace("\N{MINUS SIGN}", "-"))]


@solver
def q_contour_figure(sheet):
    centre, letters = sheet.values["centre"], []
    inverse = np.linalg.inv(sheet.values["axes"])
    sides = np.array(list(product((1, -1), repeat=2)))
    for name, room in (("l1", lambda w: 1 - sides @ w), ("l2", lambda w: 1 - w @ w)):
        best = optimize.minimize(
            lambda w: np.sum(((w - centre) @ inverse) ** 2),
            [0.0, 0.0],
            constraints={"type": "ineq", "fun": room},
        ).x
        distances = np.linalg.norm(sheet.values["marks"][name] - best, axis=1)
        assert distances.min() < 0.03
        letters.append("abcde"[distances.argmin()])
    assert len(sheet.dots("#000")) == 10
    return letters


@solver
def q_corner_figure(sheet):
    letters = q_contour_figure(sheet)
    touching = sheet.values["marks"]["l1"]["abcde".index(letters[0])]
    assert sorted(abs(touching)) == pytest.approx([0, 1])
    return letters


@solver
def q_own_data(sheet):
    name, text = sheet.posed.data_file
    table, course = np.loadtxt(text.splitlines(), delimiter=",", skiprows=1), sheet.course
    assert f"`{name}`" in sheet.text and table.shape == (sheet("line and "), sheet("each of ") + 1)
    X, y, n = course.with_ones(table[:, :-1]), table[:, -1], sheet("The first ")
    lams, folds = sheet("$ from "), [fold for _, fold in KFold(4).split(y[:n])]
    lam, w = select_lambda(X[:n], y[:n], lams, folds, convention=course)
    assert ridge_cost(w, X[:n], y[:n], lam, convention=course)[1] == pytest.approx(0, abs=1e-8)
    if course == CONVENTIONS["sklearn"]:
        search = GridSearchCV(Ridge(), {"alpha": lams}, cv=4, scoring="neg_mean_squared_error")
        search.fit(table[:n, :-1], y[:n])
        return [search.best_params_["alpha"], -search.score(table[n:, :-1], y[n:])]
    return [lam, squared_error(w, X[n:], y[n:])]


@pytest.mark.parametrize("draws", [12, pytest.param(300, marks=pytest.mark.slow)])
@pytest.mark.parametrize("id", [id for id in catalogue.topics() if id.startswith("q_")])
def test_the_key_is_what_the_sheet_asks_for(id, draws):
    question, courses = catalogue.load(id), list(CONVENTIONS.values())
    for seed in range(draws):
        course = courses[seed % len(courses)]
        solved = SOLVERS[id](Sheet(question, seed, course))
        assert solved == pytest.approx(
            [k.value for k in question.draw(seed, course).keys], abs=1e-5
        )


def test_the_best_of_two_uniform_estimates_is_a_third():
    question, course = catalogue.load("q_optimistic_bias"), CONVENTIONS["ng"]
    drawn = next(d for d in (question.draw(s, course) for s in count()) if d.values["M"] == 2)
    low, high = drawn.values["low"], drawn.values["high"]
    simulated = stats.uniform(low, high - low).rvs((10**5, 2), random_state=0).min(axis=1).mean()
    assert drawn.keys[0].value == pytest.approx(low + (high - low) / 3)
    assert drawn.keys[0].value == pytest.approx(simulated, abs=0.002)
