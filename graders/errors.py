"""Defines the errors that end a run. Each message is one line for the user."""

from collections.abc import Iterable


class RidgemarkError(Exception):
    """Base of every error that Ridgemark raises on purpose."""

    exit_code = 2


class UsageError(RidgemarkError):
    """A wrong call, or a mistake in an instructor's assignment, roster or exercise."""


class UnusableSubmission(RidgemarkError):
    """The student's file cannot be graded at all."""


class GraderFault(RidgemarkError):
    """A fault of the grader or of its host. It must never become a student's score."""

    exit_code = 3


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest known word, after a space, or nothing."""
    near = nearest(word, known)
    return f" Did you mean {near}?" if near else ""


def listed(names: Iterable[str]) -> str:
    """Join names as a sentence does: "a", "a and b", or "a, b and c"."""
    *others, last = [*names] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def nearest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    """Return the known word that is most like this one, whatever its case, or None."""
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in known}
    close = get_close_matches(word.lower(), by_lower, n=1, cutoff=cutoff)
    return by_lower[close[0]] if close else None
