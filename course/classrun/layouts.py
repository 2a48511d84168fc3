"""Sorts the files of a download into hand-ins, by the names that each platform gives them."""

import os
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import count
from typing import Literal, NamedTuple

from ridgemark.graders.source.files import CODE_SUFFIXES

from .download import Download, escapes
from .gradescope_export import METADATA, Submitter, Upload, read_metadata

Layout = Literal["plain", "Canvas", "Moodle", "Gradescope"]

_WORK_SUFFIXES = (*CODE_SUFFIXES, ".zip")
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_[^\W_]+)_\d+_(?P<file>[^/]+)")
_CANVAS = re.compile(
    r"(?P<name>[^/]*?)_(?P<late>LATE_|late_)?(?P<id>\d+)_"
    r"(?:\d+_|(?=(?:text|link)\.html$))(?P<file>[^/]+)"
)
_CANVAS_SUFFIX = re.compile(r"(-\d{1,3}|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})+(?=\.[\w.]+$)")
_MOODLE = re.compile(
    r"(?P<name>[^/]*?)_(?:(?P<id>\d+)_)?assignsubmission_[a-z]+(?:_?/|_)(?P<file>.*)", re.DOTALL
)
_GRADESCOPE = re.compile(r"submission_\d+")
# No platform writes a longer one, and a zip's names can be long enough to stall these patterns.
_LONGEST_NAME = 1000


class Handin(NamedTuple):
    """What one student or group handed in.

    label: how the download names it.
    files: for each name that the student gave a file, its name in the download. May be empty.
    flagged_late: the platform says so, with or without a time. late_by: by how much, it says.
    due: the deadline that the platform showed this student.
    team: the group's name, where each member has a copy of the group's files.
    is_draft: the files were uploaded, but the student never pressed the button to submit them.
    """

    label: str
    layout: Layout
    submitters: tuple[Submitter, ...]
    files: dict[str, str]
    submitted: datetime | None = None
    flagged_late: bool = False
    due: datetime | None = None
    team: str = ""
    is_draft: bool = False
    late_by: timedelta | None = None


def find_handins(download: Download, is_id: Callable[[str], bool]) -> list[Handin]:
    """Sort every file of the download into exactly one hand-in. Layouts may be mixed."""
    names = list(download.names())
    outer = _enclosing([name for name in names if not escapes(name)], is_id)
    uploads: dict[str, Upload] = {}
    if outer + METADATA in names:
        names.remove(outer + METADATA)
        with download.open(outer + METADATA) as file:
            uploads = read_metadata(file)
    found: dict[object, Handin] = {}
    for name in names:
        handin, own_name = _place(name.removeprefix(outer), uploads, is_id)
        owner: object = handin.label if handin.layout in ("plain", "Gradescope") else handin[1:3]
        if handin.layout == "Canvas" and owner in found:
            own_name = _unused_name(own_name, found[owner].files)
        while owner in found and own_name in found[owner].files:
            owner = (owner, "again")  # Two versions of one file are two hand-ins.
        files = found.setdefault(owner, handin).files
        if not name.endswith("/"):
            files[own_name] = name
    for folder in sorted(uploads.keys() - found.keys()):
        found[folder] = _uploaded(folder, uploads[folder])
    return [
        h._replace(files=_with_data_aliases(h.files)) if h.layout == "Canvas" else h
        for h in found.values()
    ]


def _unused_name(name: str, files: dict[str, str]) -> str:
    """Number a second upload of code, as hw-1.py and hw-2.py may be two parts of one answer."""
    stem, suffix = os.path.splitext(name)
    if name not in files or suffix.lower() not in _WORK_SUFFIXES:
        return name
    numbered = (f"{stem}-{number}{suffix}" for number in count(2))
    return next(name for name in numbered if name not in files)


def _place(
    name: str, uploads: dict[str, Upload], is_id: Callable[[str], bool]
) -> tuple[Handin, str]:
    """Return an empty hand-in for the file's owner, and the name that they gave the file."""
    top, is_folder, inside = name.partition("/")
    stem, suffix = os.path.splitext(top)
    if top in uploads and is_folder:
        return _uploaded(top, uploads[top]), inside
    if not is_id(top if is_folder else stem) and len(name) <= _LONGEST_NAME:
        if match := _MOODLE.fullmatch(name):
            who = Submitter((match["id"],) if match["id"] else (), match["name"])
            return Handin(top, "Moodle", (who,), {}), match["file"]
        if match := _CANVAS_ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name):
            who = Submitter((match["id"],), match.groupdict().get("name", ""))
            handin = Handin(top, "Canvas", (who,), {}, None, bool(match["late"]))
            # Canvas turns a second upload of utils.py into utils-1.py, which cannot be imported.
            is_code = suffix.lower() in _WORK_SUFFIXES
            return handin, _CANVAS_SUFFIX.sub("", match["file"]) if is_code else match["file"]
    if is_folder and top and not escapes(top + "/"):
        return Handin(top, "plain", (Submitter((top,)),), {}), inside
    is_work = name == top and suffix.lower() in _WORK_SUFFIXES
    return Handin(name, "plain", (Submitter((stem,)),) if is_work else (), {}), name


def _uploaded(folder: str, upload: Upload) -> Handin:
    return Handin(folder, "Gradescope", upload.submitters, {}, upload.created)


def _enclosing(names: list[str], is_id: Callable[[str], bool]) -> str:
    """Return the folders that zipping or unzipping put around everything."""
    shared = os.path.commonprefix(names).rpartition("/")[0]
    outer = ""
    for folder in filter(None, shared.split("/")):
        if is_id(folder) or _is_platform_name(names[0].removeprefix(outer)):
            break
        outer += f"{folder}/"
    inner = [name.removeprefix(outer) for name in names]
    tops = {name.partition("/")[0] for name in inner}
    recognized = any(is_id(top) or is_id(os.path.splitext(top)[0]) for top in tops)
    several_folders = len({name.partition("/")[0] for name in inner if "/" in name}) > 1
    return outer if recognized or several_folders or any(map(_is_platform_name, inner)) else ""


def _is_platform_name(name: str) -> bool:
    name = name[:_LONGEST_NAME]
    matches = (pattern.fullmatch(name) for pattern in (_MOODLE, _CANVAS, _CANVAS_ANONYMOUS))
    return name == METADATA or any(matches) or bool(_GRADESCOPE.fullmatch(name.partition("/")[0]))


def _with_data_aliases(files: dict[str, str]) -> dict[str, str]:
    """List data-2-1.csv under both its names, as its last number may or may not be Canvas's."""
    aliases = {
        alias: source
        for name, source in files.items()
        for alias in (_CANVAS_SUFFIX.sub("", name), re.sub(r"-\d{1,3}(?=\.[\w.]+$)", "", name))
    }
    return {**aliases, **files}
