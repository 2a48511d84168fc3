"""Holds what a course needs: assignments, variants, sheets, class runs and platforms.

`grade(path)` gives the report on a file, `check()` grades the running notebook, and
`experiment(id)` runs one of a sheet's experiments.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .student.api import check, experiment, grade

__all__ = ["check", "experiment", "grade"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .student import api

    return getattr(api, name)
