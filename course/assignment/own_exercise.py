"""Loads an instructor's own exercise, so that no fault in it can become a student's failure."""

import pickle
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

from ridgemark.exercises.usual_roles import with_usual_roles
from ridgemark.graders.draw import Draw
from ridgemark.graders.errors import did_you_mean
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.questions.question import Question
from ridgemark.graders.structure_expectations import equal_to
from ridgemark.reference import Convention
from ridgemark.reference.options import OPTIONS

from .exercise_list import OBJECTIVES
from .own_file import OwnFile
from .own_solution import oracle_as_solution


def load_own(path: Path, known: Collection[str], users: Collection[str]) -> Exercise | Question:
    """Run an instructor's file, check the exercise that it defines, and return that.

    The exercise's `uses` may name any of the `known` ids, except those of its own `users`.
    """
    file = OwnFile(path)
    exercise = file.run().get("exercise")
    if not isinstance(exercise, Exercise | Question):
        raise file.error("it must set `exercise = Exercise(...)`", "exercise")
    with file.blamed():
        _check_form(file, exercise, known)
    if circular := [used for used in exercise.uses if used in users]:
        raise file.error(f"it uses {circular[0]}, which uses it in turn", "uses")
    if isinstance(exercise, Question):
        question = _guarded_question(file, exercise)
        question.draw(0, Convention())
        return question
    guarded = _guarded(file, exercise)
    _check_cases(file, guarded)
    solution = guarded.solution or oracle_as_solution(file, exercise)
    return with_usual_roles(guarded._replace(solution=solution))


def _check_form(file: OwnFile, exercise: Exercise | Question, known: Collection[str]) -> None:
    def require(holds: Any, field: str, wanted: str) -> None:
        if not holds:
            raise file.error(f"`{field}` must be {wanted}", field)

    def is_share(value: Any) -> bool:
        return isinstance(value, int | float) and 0 < value <= 1000

    if isinstance(exercise, Exercise):
        oracle, outputs = exercise.oracle, exercise.outputs
        require(isinstance(oracle, FunctionType), "oracle", "a function made with def")
        shares = isinstance(outputs, Mapping) and outputs and all(map(is_share, outputs.values()))
        require(shares, "outputs", 'names with their shares, such as {"w": 1}')
        require(set(exercise.expect) <= {*outputs, *exercise.extras}, "expect", "keyed by outputs")
        require(isinstance(exercise.cases, int) and exercise.cases >= 5, "cases", "5 or more")
        require(all(isinstance(m, Mistake) for m in exercise.mistakes), "mistakes", "Mistakes")
        require(
            {m.on for m in exercise.mistakes} <= {"", *outputs, *exercise.extras}, "on", "an output"
        )
        laws = exercise.properties
        require(all(isinstance(law, Property) for law in laws), "properties", "Property values")
        require(set(exercise.keeps) <= set(exercise.arguments), "keeps", "a tuple of arguments")
        options = f"a tuple of names among {', '.join(OPTIONS)}"
        require(set(exercise.options) <= set(OPTIONS), "options", options)
        require(isinstance(exercise.solution, str), "solution", "source code in a string")
    if exercise.id != file.path.stem:
        problem = f"its id is {exercise.id}, so the file must be named {exercise.id}.py"
        raise file.error(problem, exercise.id)
    require(callable(exercise.generate), "generate", "a function of `draw`")
    text = exercise.statement
    require(isinstance(text, str) and text.strip(), "statement", "text")
    require(not set(text) & set("\a\b\f\r\v"), "statement", 'a raw string, r"...", to keep its \\')
    require(is_share(exercise.points), "points", "a number above 0")
    among = f"a tuple of names among {', '.join(OBJECTIVES)}"
    require(set(exercise.objectives) <= set(OBJECTIVES), "objectives", among)
    require(not isinstance(exercise.uses, str), "uses", "a tuple of ids")
    for used in exercise.uses:
        others = set(known) - {exercise.id}
        require(used in others, "uses", f"other exercises, not {used}.{did_you_mean(used, others)}")


def _guarded(file: OwnFile, exercise: Exercise) -> Exercise:
    """Return the exercise with each of its functions reporting errors as the instructor's."""

    class Guarded(Exercise):
        solve = file.guarded(Exercise.solve, exercise.id)

        def case(self, draw: Draw) -> Case:
            # Solved at once: later, an error could be taken for that of a known mistake.
            with file.blamed("generate"):
                case = super().case(draw)
                _check_case(file, self, case)
            return case

    @cache
    def wrong(function: Any) -> Any:
        # Cached, because mistakes stack only if they share one implementation.
        if function is None:
            return None
        return file.guarded(function, "mistakes", AttributeError)

    return Guarded(*exercise)._replace(
        title=exercise.title or exercise.id.replace("_", " ").capitalize(),
        expect={name: file.guarded(f, "expect") for name, f in exercise.expect.items()},
        extras={name: file.guarded(f, "extras") for name, f in exercise.extras.items()},
        mistakes=[
            m._replace(given=wrong(m.given), returns=wrong(m.returns), then=wrong(m.then))
            for m in exercise.mistakes
        ],
        properties=[
            law._replace(holds=file.guarded(law.holds, "properties")) for law in exercise.properties
        ],
    )


def _check_case(file: OwnFile, exercise: Exercise, case: Case) -> None:
    """Check that the oracle's own answer passes, since otherwise no student's could."""
    if absent := [name for name in exercise.arguments if name not in case.inputs]:
        problem = f"the generator returns no {absent[0]}, which {exercise.id} takes"
        raise file.error(problem, "generate")
    count, returned = len(exercise.outputs), case.result
    if count > 1 and not (hasattr(returned, "__len__") and len(returned) == count):
        raise file.error(f"{exercise.id} does not return the {count} `outputs`", exercise.id)
    for name in (*exercise.outputs, *exercise.extras):
        value = exercise.output(name, case, returned)
        expectation = exercise.expect[name](case) if name in exercise.expect else equal_to(value)
        if not expectation.distance(value) <= 1 or (value is None and name not in exercise.expect):
            problem = f"its own {name} fails on one of the generator's cases"
            if name not in exercise.expect:
                problem += ": it must be finite numbers, text, or lists or tables of those"
            raise file.error(problem, exercise.id)


def _check_cases(file: OwnFile, exercise: Exercise) -> None:
    task = OracleTask(exercise, Convention())
    with file.blamed("generate"):
        first, again = (
            [pickle.dumps(case.inputs[name]) for name in exercise.arguments]
            for case in (task.simplest(), task.simplest())
        )
    if first != again:
        problem = "the generator must take its random numbers from `draw`, so that cases repeat"
        raise file.error(problem, "generate")


def _guarded_question(file: OwnFile, question: Question) -> Question:
    class Guarded(Question):
        draw = file.blamed("generate")(Question.draw)
        pose = file.blamed("statement")(Question.pose)

    return Guarded(*question)._replace(objectives=tuple(question.objectives))
