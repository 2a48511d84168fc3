"""A model solution is right for its own options, and wrong for any other value of one."""

from itertools import product

import pytest

from ridgemark.course.sheets import typeset
from ridgemark.course.sheets.markup import to_html, to_typst
from ridgemark.exercises import catalogue, notation
from ridgemark.exercises.shared.options import alternatives
from ridgemark.graders.draw import realize
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.reference import Convention
from ridgemark.reference.options import OPTIONS

EXERCISES = [e for e in map(catalogue.load, catalogue.topics()) if e.kind == "code" and e.options]


def sheets(exercise):
    for values in product(*(OPTIONS[name].dealt for name in exercise.options)):
        yield Convention().with_options(**dict(zip(exercise.options, values)))


def is_right(task, author):
    exercise = task.exercise
    exec(notation.solution_file([exercise], author, catalogue.load), names := {})
    for case, expected in zip(task.cases, task.expected):
        returned = names[exercise.id](*(realize(case.inputs[name]) for name in exercise.arguments))
        for name, expectation in expected.items():
            if not expectation.distance(exercise.output(name, case, returned)) <= 1:
                return False
    return True


def check(exercise, sheet, seed):
    task = OracleTask(exercise, sheet, seed)
    assert is_right(task, sheet), sheet.options
    for name in exercise.options:
        for author in alternatives(sheet, name):
            if author.option(name) in ("any", "none"):
                continue  # A solution that is free to choose may happen to choose this.
            both = {author.option(name), sheet.option(name)}
            if exercise.id == "loocv_error" and both == {"mean", "by_size"}:
                continue  # Folds of one row weigh the same.
            assert not is_right(task, author), (sheet.options, author.options)
            assert notation.statement(exercise, author) != notation.statement(exercise, sheet)


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)
def test_one_setting(exercise):
    check(exercise, list(sheets(exercise))[-1], 0)


@pytest.mark.slow
@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)
def test_every_setting(exercise):
    for sheet, seed in product(sheets(exercise), range(3)):
        check(exercise, sheet, seed)


def test_the_wording_of_every_setting_can_be_set():
    texts = {notation.statement(e, sheet) for e in EXERCISES for sheet in sheets(e)}
    text = "\n\n".join(sorted({paragraph for text in texts for paragraph in text.split("\n\n")}))
    assert not set("$\\") & set(to_html(text))
    assert typeset.pdf(to_typst(text), None).startswith(b"%PDF")


def test_another_sheets_option_is_named(mark):
    author, sheet = (Convention().with_options(schedule=s) for s in ("exponential", "inverse_root"))
    source = notation.solution_file([catalogue.load("ridge_gd")], author, catalogue.load)
    (mistake,) = mark(source, "ridge_gd", convention=sheet, dealt=True)["ridge_gd"].mistakes
    assert mistake.id == "other-convention"
    assert "lr · 0.99^t; your sheet" in mistake.message and "lr / √(t + 1)" in mistake.message


def test_an_overlooked_option_is_not_taken_for_another_sheets(mark):
    source = notation.solution_file([catalogue.load("ridge_gd")], Convention(), catalogue.load)
    sheet = Convention().with_options(schedule="inverse_time")
    result = mark(source, "ridge_gd", convention=sheet, dealt=True)["ridge_gd"]
    assert [mistake.id for mistake in result.mistakes] == ["schedule-overlooked"]


def test_the_order_within_a_given_fold_is_free(mark):
    source = "def kfold_indices(n, k):\n    return [[*range(f, n, k)][::-1] for f in range(k)]"
    sheet = Convention().with_options(fold_layout="in_turn")
    assert mark(source, "kfold_indices", convention=sheet)["kfold_indices"].score == 5
