"""Everything that a plain function gets must also work through an adapter."""

import json
from textwrap import dedent

import numpy as np
import pytest

from ridgemark.course import grade
from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.handout.header import header_lines, read_header
from ridgemark.course.handout.practice import parse_practice
from ridgemark.course.sheets import adapted_problems, solutions
from ridgemark.course.variants.header_tasks import header_of, tasks_from_header
from ridgemark.course.variants.plan import Planner
from ridgemark.course.variants.practice_writer import practice_file
from ridgemark.course.variants.variants import variant_of
from ridgemark.graders import grading
from ridgemark.graders.source.submission import open_submission

STATE = 'before = ["self.w = no_bias(w)", "self.b = bias(w)"]'
COURSE = f"""
[convention]
logistic = {{ loss = "1/N", penalty = 1 }}
ones = "last"

[[exercises]]
id = "logistic_cost"
function = "Model.slopes"
construct = ["strength=lam"]
{STATE}
arguments = ["no_bias(X)", "y"]
returns = ["db = bias(gradient)", "dw = no_bias(gradient)"]

[[exercises]]
id = "logistic_step"
function = "Model.step"
construct = ["strength=lam"]
{STATE}
arguments = ["no_bias(X)", "y", "rate=lr"]
returns = ["self.w = no_bias(w)", "self.b = bias(w)"]
"""
MODEL = """\
import numpy as np

class Model:
    def __init__(self, strength=0.0):
        self.strength, self.w, self.b = strength, np.zeros(784), 0.0

    def slopes(self, X, y):
        gap = 1 / (1 + np.exp(-(X @ self.w + self.b))) - y
        return gap.mean(), X.T @ gap / len(y) + 2 * self.strength * self.w

    def step(self, X, y, rate=0.1):
        db, dw = self.slopes(X, y)
        self.w -= rate * dw
        self.b -= rate * db
"""
NO_TWO = MODEL.replace("2 * self.strength", "self.strength")


@pytest.fixture
def course(tmp_path):
    def write(text):
        (tmp_path / "assignment.toml").write_text(f"format = 1\n{dedent(text)}", encoding="utf-8")
        return str(tmp_path / "assignment.toml")

    return write


@pytest.fixture
def results(tmp_path, course):
    def run(text, source):
        (tmp_path / "work.py").write_text(dedent(source), encoding="utf-8")
        return {r.id: r for r in grade(tmp_path / "work.py", assignment=course(text)).exercises}

    return run


def plan_of(path):
    assignment = load_assignment(path)
    variant = variant_of(assignment, None)
    return Planner(assignment, official=False).plan(variant), variant, assignment


def scores(found):
    return [result.score for result in found.values()]


def test_right_methods_pass_under_their_ids(results):
    found = results(COURSE, MODEL)
    assert {id: r.status for id, r in found.items()} == {
        "Model.slopes": "passed",
        "Model.step": "passed",
    }


def test_a_slip_is_named_shown_and_charged_once(results):
    slopes, step = results(COURSE, NO_TWO).values()
    assert [(c.name, c.passed) for c in slopes.checks] == [("db", True), ("dw", False)]
    assert slopes.score == 2.5 and slopes.mistakes
    assert 9 in [fault.line for fault in slopes.fault_lines]
    assert step.status == "passed" and "Model.slopes" in step.message

    names = {}
    exec(NO_TWO, names)
    *setup, call = slopes.example.call.split("; ")
    exec("\n".join(setup), names)
    (difference,) = slopes.example.differences
    assert np.allclose(eval(call, names)[1], json.loads(difference.yours), rtol=1e-3)


def test_a_caller_with_its_own_slip_gets_its_own_line(results):
    step = results(COURSE, NO_TWO.replace("self.b -= rate", "self.b += rate"))["Model.step"]
    assert step.score == 2.5
    assert step.fault_lines[0].line == 14


def test_swapped_values_cost_a_tenth(results):
    source = MODEL.replace("return gap.mean(), X", "return X").replace(
        "* self.w\n", "* self.w, gap.mean()\n"
    )
    assert scores(results(COURSE, source)) == [4.5, 5]


def test_an_unwritten_or_absent_helper_costs_only_itself(results):
    start, end = MODEL.index("        gap ="), MODEL.index("    def step")
    stub = MODEL[:start] + "        raise NotImplementedError\n\n" + MODEL[end:]
    for source in (stub, MODEL[: MODEL.index("    def slopes")] + MODEL[end:]):
        assert [r.status for r in results(COURSE, source).values()] == ["missing", "passed"]


def test_a_method_that_does_not_parse_costs_only_itself(results):
    slopes, step = results(COURSE, MODEL.replace("gap.mean(),", "gap.mean(,")).values()
    assert (slopes.status, slopes.location.line, step.status) == ("error", 9, "passed")


FIT = """
convention = "sklearn"

[[exercises]]
id = "ridge_predictions"
function = "Line.predict"
construct = ["lam"]
before = ["self.fit(no_bias(X), column(y))"]
arguments = ["no_bias(X_new)"]
returns = ["predictions"]

[[exercises]]
id = "ridge"
function = "fitted"
arguments = ["{'rows': list(no_bias(X)), 'targets': tuple(y)}", "lam", "'exact'"]
returns = ["result['slopes'] = no_bias(w)", "result['level'] = bias(w)"]
"""
LINE = """
import numpy as np

def fitted(data, lam, method):
    assert method == "exact" and type(data["rows"]) is list and type(data["targets"]) is tuple
    X, y = np.array(data["rows"]), np.array(data["targets"])
    centred = X - X.mean(axis=0)
    w = np.linalg.solve(centred.T @ centred + lam * np.eye(X.shape[1]), centred.T @ y)
    return {"level": y.mean() - X.mean(axis=0) @ w, "slopes": w.tolist()}

class Line:
    def __init__(self, lam):
        self.lam = lam
    def fit(self, X, y):
        self.fit_ = fitted({"rows": X.tolist(), "targets": tuple(y[:, 0])}, self.lam, "exact")
    def predict(self, X):
        return X @ self.fit_["slopes"] + self.fit_["level"]
"""


def test_a_sequence_of_calls_and_plain_containers(results):
    assert scores(results(FIT, LINE)) == [5, 5]
    assert scores(results(FIT, LINE.replace('"level": y', '"bias": y')))[1] == 2.5


def test_a_function_answers_for_a_method_that_calls_it(results):
    predict, fitted = FIT.split("[[exercises]]")[1:]
    text = f'convention = "sklearn"\n[[exercises]]{fitted}[[exercises]]{predict}'
    assert scores(results(text, LINE.replace("+ lam *", "+ 2 * lam *"))) == [0, 5]


def test_a_derived_value_is_judged_and_shown_as_the_course_has_it(results):
    text = '[[exercises]]\nid = "prediction_mse"\nfunction = "rms"\nreturns = ["sqrt(error)"]'
    source = "import numpy as np\ndef rms(a, b):\n    return np.mean((a - b) ** 2) ** 0.5"
    assert results(text, source)["rms"].status == "passed"
    wrong = results(text, source + " / 2")["rms"]
    assert wrong.score == 0 and "half the right value" in wrong.message


@pytest.mark.slow
def test_tensors_go_in_and_come_out(results):
    pytest.importorskip("torch")
    w, X, y = (f"torch.tensor({name}, dtype=torch.float32)" for name in "wXy")
    text = f"""
        libraries = ["torch"]
        exercises = [
            {{ id = "linear_predictions", arguments = ["{w}", "{X}"] }},
            {{ id = "ridge_cost", arguments = ["{w}", "{X}", "{y}", "lam"] }},
        ]
    """
    source = """
        def linear_predictions(w, X):
            return X @ w
        def ridge_cost(w, X, y, lam):
            w, gap = w.clone().requires_grad_(), linear_predictions(w, X) - y
            penalty = lam * w[1:].square().sum() / (2 * len(y))
            penalty.backward()
            return gap.square().mean() / 2 + penalty, X.T @ gap / len(y) + w.grad
    """
    assert scores(results(text, source)) == [5, 5]
    assert scores(results(text, source.replace("X @ w", "X @ w + 0.01"))) == [0, 5]


@pytest.mark.parametrize("text", [COURSE, FIT], ids=["state", "sequence"])
def test_the_key_passes_and_the_starter_earns_nothing(results, course, text):
    plan, variant, assignment = plan_of(course(text))
    key = solutions.solution_file(plan.tasks, variant.convention, assignment.load)
    assert scores(results(text, key)) == [5, 5]
    starter = "\n".join(adapted_problems.starter(task, plan.tasks) for task in plan.tasks)
    assert {r.status for r in results(text, starter).values()} == {"missing"}


def test_a_header_and_a_practice_file_carry_the_adapter(course, tmp_path, launcher):
    plan, variant, _ = plan_of(course(COURSE))
    header = read_header(header_lines(header_of(plan, variant)), "submit.py")
    rebuilt = list(tasks_from_header(header, 0).values())
    assert [(t.spec, t.convention) for t in rebuilt] == [(t.spec, t.convention) for t in plan.tasks]

    stored = parse_practice(practice_file(plan, variant)).tasks
    (tmp_path / "right.py").write_text(MODEL, encoding="utf-8")
    assert grading.grade(open_submission(tmp_path / "right.py"), stored, launcher).score == 10
    (tmp_path / "wrong.py").write_text(NO_TWO, encoding="utf-8")
    slopes, step = grading.grade(open_submission(tmp_path / "wrong.py"), stored, launcher).exercises
    assert slopes.score == 2.5 and slopes.mistakes
    assert step.waits_for == ("Model.slopes",)


FILES = """
only_defined = true
exercises = [
    { id = "prediction_mse", function = "error", file = "squares.py", name = "square_error" },
    { id = "sigmoid", file = "squares.py" },
    { id = "label_error", function = "error", file = "labels.py", name = "label_error" },
]
"""
SQUARES = "def error(a, b):\n    return ((a - b) ** 2).mean()\n"
LABELS = "def error(a, b):\n    return (a != b).mean()\n"


@pytest.mark.parametrize(
    ("files", "passed"),
    [
        ({"squares.py": SQUARES, "hw/labels.py": LABELS}, ["square_error", "label_error"]),
        ({"Labels (1).py": LABELS}, ["error"]),
        ({"mine.py": SQUARES + "from scipy.special import expit as sigmoid"}, ["error", "sigmoid"]),
    ],
)
def test_two_files_may_define_one_name(course, tmp_path, files, passed):
    for name, source in files.items():
        (tmp_path / "in" / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / "in" / name).write_text(source, encoding="utf-8")
    report = grade(tmp_path / "in", assignment=course(FILES))
    assert [(r.id, r.status) for r in report.exercises] == [(id, "passed") for id in passed]


def test_an_edition_counts_only_beside_its_function(results):
    text = """
        [[exercises]]
        id = "ridge_cost"
        also = [{ returns = ["cost"], beside = "ridge_gradient" }]
    """
    source = (
        "def ridge_cost(w, X, y, lam):\n"
        "    return (((X @ w - y) ** 2).sum() + lam * w[1:] @ w[1:]) / (2 * len(y))\n"
    )
    assert scores(results(text, source)) == [2]
    source += "def ridge_gradient(): pass\n"
    assert scores(results(text, source)) == [5]
    assert results(text, source.replace("- y", "+ y"))["ridge_cost"].fault_lines
