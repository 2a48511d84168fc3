"""Lets Hypothesis make a generator's picks, to find a failing case and make it small."""

import tempfile
from collections.abc import Callable
from contextlib import suppress

from hypothesis import HealthCheck, Phase, Verbosity, configuration, given, settings
from hypothesis import seed as seeded
from hypothesis import strategies as st
from hypothesis.errors import Flaky

from ..exercise import Case

Builder = Callable[[Callable[[int], int]], Case]


def case_strategy(build: Builder) -> st.SearchStrategy[Case]:
    """Return a Hypothesis strategy for the cases that `build` makes from picks."""

    @st.composite
    def cases(draw: st.DrawFn) -> Case:
        return build(lambda options: draw(st.integers(0, options - 1)))

    return cases()


class _Failing(Exception):
    pass


class _Spent(BaseException):
    """Stops the search. It is not an Exception, so Hypothesis does not try to shrink it."""


def shrink(build: Builder, fails: Callable[[Case], bool], effort: int, seed: int) -> Case | None:
    """Return the smallest failing case that `effort` tries find, or None."""
    failing: list[Case] = []
    tries = 0

    @seeded(seed)
    @settings(
        max_examples=effort,
        database=None,
        deadline=None,
        phases=(Phase.generate, Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(case_strategy(build))
    def search(case: Case) -> None:
        nonlocal tries
        if (tries := tries + 1) > effort:
            raise _Spent
        if fails(case):
            failing.append(case)
            raise _Failing

    # Hypothesis keeps caches even without a database; they must not land in the user's folder.
    with tempfile.TemporaryDirectory(prefix="ridgemark-") as home:
        configuration.set_hypothesis_home_dir(home)
        try:
            with suppress(_Spent, _Failing, Flaky):
                search()
        finally:
            configuration.set_hypothesis_home_dir(None)
    return min(reversed(failing), key=lambda case: case.size, default=None)
