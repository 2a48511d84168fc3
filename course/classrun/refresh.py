"""Writes a folder of results again with the latest marks, as its last class run was called.

It grades nothing. `grade mark` runs it, as `python -m ridgemark.course.classrun.refresh OUT`.
"""

import os
import sys
from contextlib import closing
from pathlib import Path

from ridgemark.graders.errors import RidgemarkError

from ..marking.answers import AnswerFile
from .inputs import Options
from .run import refresh_class


def main(out: Path) -> None:
    """Refresh the results, or exit with the reason why that cannot be done."""
    if sys.platform != "win32":
        os.nice(10)  # The markers' pages come first.
    try:
        with closing(AnswerFile.of_a_run(out)) as answers:
            call = answers.record().call
        refresh_class(Options.recalled(call, out))
    except (RidgemarkError, OSError) as error:
        sys.exit(" ".join(str(error).split()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
