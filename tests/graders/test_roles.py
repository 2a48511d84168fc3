"""An argument gets its help from its role, whatever it is called, live or from stored data."""

import pytest

from ridgemark.course import grade
from ridgemark.course.handout.first_roles import first_roles
from ridgemark.exercises import catalogue
from ridgemark.exercises.usual_roles import with_usual_roles
from ridgemark.graders import grading
from ridgemark.graders.calling.runner import Rules
from ridgemark.graders.errors import UsageError
from ridgemark.graders.oracles.freeze import freeze
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.source.files import Folder
from ridgemark.graders.source.notebook import Cell
from ridgemark.graders.source.submission import Submission
from ridgemark.graders.tasks.frozen_task import FrozenTask, deflate, inflate
from ridgemark.reference import PRESETS

EXERCISE = """
from ridgemark.graders.exercise import Exercise

def relax(start, goal, COUNT):
    for _ in range(COUNT):
        start = start + 0.3 * (goal - start)
    return start

def generate(draw):
    count = draw.choice(3, 0, 5, 7, 9)
    return {"start": draw.numbers(3), "goal": draw.numbers(3), "COUNT": count}

exercise = Exercise(relax, generate, "Move towards the goal.", DECLARED)
"""
STEP = "v = v + 0.3 * (goal - v)"
SLIPS = {
    "zero-steps": f"def relax(v, goal, n):\n for _ in range(n):\n  last = {STEP}\n return last",
    "stops-early": f"def relax(v, goal, n):\n for _ in range(min(n, 4)):\n  {STEP}\n return v",
    "argument-ignored": f"def relax(v, goal, n):\n for _ in range(20):\n  {STEP}\n return v",
    "history-returned": (
        f"def relax(v, goal, n):\n vs = [v]\n for _ in range(n):\n  {STEP}; vs += [v]\n return vs"
    ),
    "arguments-reordered": (
        f"def relax(max_iters, start, goal):\n v = start\n for _ in range(max_iters):\n  {STEP}\n"
        " return v"
    ),
}
ROLE = 'roles={"n_iter": "step_count"}'


def exercise_source(count, declared):
    return EXERCISE.replace("COUNT", count).replace("DECLARED", declared)


@pytest.fixture
def graded_by_own(tmp_path_factory):
    def run(source, count, declared=""):
        folder = tmp_path_factory.mktemp("course")
        (folder / "exercises").mkdir()
        (folder / "exercises/relax.py").write_text(exercise_source(count, declared))
        (folder / "hw.toml").write_text('exercises = ["relax"]\n')
        (folder / "work.py").write_text(source)
        return grade(folder / "work.py", assignment=folder / "hw.toml").exercises[0]

    return run


def ids(result):
    return [mistake.id for mistake in result.mistakes]


@pytest.mark.parametrize("slip", SLIPS)
def test_a_declared_step_count_gets_the_help_of_the_usual_name(graded_by_own, slip):
    usual = graded_by_own(SLIPS[slip], "steps")
    declared = graded_by_own(SLIPS[slip], "n_iter", ROLE)
    assert ids(usual) == ids(declared) == [slip]
    assert (declared.score, declared.message) == (usual.score, usual.message)
    assert slip not in ids(graded_by_own(SLIPS[slip], "n_iter"))


def test_an_empty_role_takes_the_usual_one_away(graded_by_own):
    assert "stops-early" not in ids(
        graded_by_own(SLIPS["stops-early"], "steps", "roles={'steps': ''}")
    )


@pytest.mark.parametrize(
    ("declared", "words"),
    [
        ("roles={'n_iter': 'step_cont'}", "Did you mean.*step_count"),
        ("roles={'n_itr': 'step_count'}", "Did you mean.*n_iter"),
        ("roles=['n_iter']", "`roles` must be a dict"),
        ("hints={'zero-steps': 3}", "`hints` must be a dict"),
    ],
)
def test_a_bad_declaration_is_refused(graded_by_own, declared, words):
    with pytest.raises(UsageError, match=words):
        graded_by_own(SLIPS["zero-steps"], "n_iter", declared)


def test_roles_and_hints_reach_a_frozen_task(tmp_path, launcher):
    module = {}
    exec(exercise_source("n_iter", ROLE + ", hints={'zero-steps': 'See lecture 4.'}"), module)
    live = OracleTask(with_usual_roles(module["exercise"]), PRESETS["ng"])
    frozen = FrozenTask(live.spec, freeze(live, lambda output: ()), "damaged")
    for task in (live, frozen):
        submission = Submission("work.py", [Cell(None, SLIPS["zero-steps"])], Folder(tmp_path))
        (result,) = grading.grade(submission, [task], launcher, Rules()).exercises
        assert ids(result) == ["zero-steps"]
        assert result.message.endswith("\nSee lecture 4.")


@pytest.mark.parametrize("id", ["ridge_gd", "lasso_cd", "learning_curve", "one_vs_all"])
def test_data_that_stores_no_roles_gets_those_of_the_catalogue(id):
    live = OracleTask(catalogue.load(id)._replace(cases=2, mistakes=()), PRESETS["ng"])
    stored = freeze(live, lambda output: ())
    records = {k: v for k, v in inflate(stored.cases).items() if k not in ("roles", "hints")}
    arguments = live.spec.arguments
    older = stored._replace(cases=deflate(records))
    frozen = FrozenTask(live.spec, older, "damaged", default_roles=first_roles(arguments))
    assert list(map(frozen.roles.of, arguments)) == list(map(live.roles.of, arguments))
    assert frozen.roles.arguments_with("targets") == ("y",)
    assert frozen.hints == {}
