import doctest
import re

import numpy as np
import pytest

from ridgemark.course.sheets.examples import example_case, worked_example
from ridgemark.course.sheets.problems import coding_problem
from ridgemark.course.sheets.starters import starter
from ridgemark.exercises import catalogue, notation
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.reference import PRESETS
from ridgemark.reference.options import OPTIONS

COURSE = PRESETS["uw"]
CODE = [id for id, topic in catalogue.topics().items() if topic != "questions"]


def failures(id, source, course=COURSE):
    """How many lines of the starter's example fail with this source."""
    task, blank, names = OracleTask(catalogue.load(id), course), {}, {}
    exec(starter(task, example_case(task)), blank)
    exec(source, names)
    example = doctest.DocTestParser().get_doctest(blank[id].__doc__, names, id, None, 0)
    return doctest.DocTestRunner(verbose=False).run(example, out=print).failed


@pytest.mark.parametrize("id", CODE)
def test_the_example_passes_with_the_key(id):
    assert not failures(id, notation.solution_file([catalogue.load(id)], COURSE, catalogue.load))


def test_the_example_fails_with_a_wrong_function():
    assert failures("ridge", "import numpy as np\nridge = lambda X, y, lam: X.T @ y") == 1


def test_the_hold_out_example_looks_shuffled():
    for part in example_case(OracleTask(catalogue.load("holdout_split"), COURSE)).result:
        assert sorted(part) != list(range(min(part), max(part) + 1))


@pytest.mark.parametrize("layout", OPTIONS["fold_layout"].choices)
def test_the_example_checks_a_split(layout):
    course = COURSE.with_options(fold_layout=layout)
    key = notation.solution_file([catalogue.load("kfold_indices")], course, catalogue.load)
    assert not failures("kfold_indices", key, course)
    wrong = "import numpy as np\nkfold_indices = lambda n, k: [np.array([i]) for i in range(k)]"
    assert failures("kfold_indices", wrong, course)


@pytest.mark.parametrize("id", ["sigmoid", "soft_threshold"])
def test_an_argument_that_may_be_a_matrix_is_described_so(id):
    task = OracleTask(catalogue.load(id), COURSE)
    assert starter(task, example_case(task)).count("a 1-D or 2-D NumPy array") == 2


def test_an_example_shows_no_solver_noise():
    task = OracleTask(catalogue.load("lasso_path"), COURSE)
    assert not re.search(r"\.\d{4}", worked_example(task, example_case(task)).partition("# W")[2])


@pytest.mark.parametrize("id", ["squared_error", "zero_one_error", "predict_one_vs_all"])
def test_an_example_has_its_ones_where_the_sheet_has_them(id):
    ridge = OracleTask(catalogue.load("ridge"), COURSE._replace(ones="last"))
    task = OracleTask(
        catalogue.load(id), ridge.convention.restricted(catalogue.load(id).depends_on)
    )
    blank = coding_problem(task, "", lambda *_, **__: "", [task, ridge]).starter
    lines = [example.source for example in doctest.DocTestParser().get_examples(blank)]
    X = eval(next(line for line in lines if line.startswith("X = "))[4:], {"np": np})
    assert (X[:, -1] == 1).all()


def test_importing_a_starter_runs_no_experiment(capsys):
    exec(catalogue.load("exp_tamed_fit").pose(0, COURSE).starter, {"__name__": "submit"})
    assert capsys.readouterr().out == ""
