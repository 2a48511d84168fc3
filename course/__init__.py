"""Holds what a course needs: assignments, variants, sheets, class runs and platforms.

`grade(path)` gives the report on a file, and `check()` grades the running notebook.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .student.api import check, grade

__all__ = ["check", "grade"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .student import api

    return getattr(api, name)
