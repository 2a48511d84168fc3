"""Checks the statements and solutions of an instructor's own exercises."""

import ast

from ridgemark.exercises import notation
from ridgemark.graders.exercise import Exercise
from ridgemark.reference import PRESETS

from .assignment import Assignment
from .own_file import OwnFile


def check_texts(assignment: Assignment) -> None:
    """Render what sheets and keys will show, and raise UsageError where that fails."""
    convention = PRESETS.get(assignment.convention, PRESETS["ng"])
    for id, exercise in assignment.own.items():
        if not isinstance(exercise, Exercise):
            exercise.pose(0, convention)
            continue
        file = OwnFile(assignment.own_path(id))
        if not exercise.solution:
            problem = "the oracle cannot stand alone in an answer key, so give it a `solution`"
            raise file.error(problem, "exercise")
        with file.blamed("statement"):
            notation.statement(exercise, convention)
        with file.blamed("solution"):
            ast.parse(notation.solution(exercise, convention), "solution")
