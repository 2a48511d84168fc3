"""Says what the student edition holds, and whether it is the edition that is installed."""

import os

from ridgemark.graders.errors import UsageError

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
IS_STUDENT = not os.path.isfile(os.path.join(PACKAGE, "reference", "__init__.py"))

# A folder stands for the files that lie directly in it. So a subfolder that is added later, and
# might hold solutions, stays out until someone lists it.
STUDENT_FOLDERS = (
    "cli",
    "course/ci",
    "course/handout",
    "course/output",
    "course/student",
    "graders",
    "graders/adapting",
    "graders/calling",
    "graders/diagnosis",
    "graders/mending",
    "graders/questions",
    "graders/sandbox",
    "graders/sandbox/libraries",
    "graders/scoring",
    "graders/source",
    "graders/tasks",
)
STUDENT_FILES = ("course/__init__.py", "course/edition.py", "course/files.py", "course/py.typed")

# Those of the full package's dependencies that these modules import.
STUDENT_DEPENDENCIES = ("click", "landlockpy", "numpy", "psutil", "seccompy")
# Sheets allow these by default, so a student's own code may import them.
SHEET_LIBRARIES = ("scipy",)


def needs_full_package(what: str) -> UsageError:
    """Return the error for a command or an option that the student edition lacks."""
    return UsageError(
        f"{what} needs the full package; this is the student edition. "
        "To check your work, run `grade submit.py` in your handout's folder."
    )
