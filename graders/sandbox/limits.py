"""States what a student's code may use."""

from typing import NamedTuple

MB = 2**20
LARGEST_REPLY = MB
MOST_PRINTED = 64 * MB
LARGEST_SCRATCH_FILE = 128 * MB
MOST_WRITTEN = 512 * MB


class Limits(NamedTuple):
    """The limits of one exercise. They count CPU time, so that a busy host fails nobody.

    idle_seconds: time spent asleep or blocked, which a wait for a free core does not count towards.
    """

    cpu_seconds: float = 4
    idle_seconds: float = 10
    memory_mb: int = 1024
