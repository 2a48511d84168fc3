"""Edge cases that several exercises share. Being wrong on these alone costs a fifth."""

from collections.abc import Callable, Mapping

from ridgemark.graders.exercise import Case

ZERO_STEPS: Mapping[str, Callable[[Case], bool]] = {"zero steps": lambda case: case.steps == 0}
