"""Names the files in a zip so that Moodle or Canvas gives each to its student."""

import posixpath
import re


def moodle_name(student: str, participant: str, file: str) -> str:
    """Return the path of a file in a zip for "Upload multiple feedback files".

    `participant` is the number in the worksheet's "Participant 123", which holds for one assignment
    only. Moodle splits the folder's name at underscores, and ignores the student's name.
    """
    label = " ".join(re.findall(r"[^\W_]+", student))[:50].strip() or "Participant"
    return f"{label}_{participant}_assignsubmission_file_/{file}"


def canvas_name(downloaded: str) -> str:
    """Return the name under which "Re-Upload Submissions" answers a file of the download.

    Canvas reads its ids from the start of the name, and skips one whose last part starts "link".
    """
    stem, suffix = posixpath.splitext(posixpath.basename(downloaded))
    return f"{stem}_feedback{suffix}"
