import doctest

import pytest

from ridgemark.course.sheets.examples import example_case
from ridgemark.course.sheets.starters import starter
from ridgemark.exercises import catalogue, notation
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.reference import PRESETS

COURSE = PRESETS["uw"]
CODE = [id for id, topic in catalogue.topics().items() if topic != "questions"]


def failures(id, source):
    """How many lines of the starter's example fail with this source."""
    task, blank, names = OracleTask(catalogue.load(id), COURSE), {}, {}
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
