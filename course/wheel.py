"""Builds a wheel of either edition from the installed package, with no build tool or network."""

import hashlib
import re
from base64 import urlsafe_b64encode
from importlib.metadata import distribution, requires
from pathlib import Path

from .edition import PACKAGE, SHEET_LIBRARIES, STUDENT_DEPENDENCIES, STUDENT_FILES, STUDENT_FOLDERS
from .files import write_atomically, zipped

_ALL_FOLDERS = ("cli", "course", "exercises", "graders", "reference", "templates")
_WHEEL = "Wheel-Version: 1.0\nGenerator: ridgemark\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def build_wheel(out: Path, *, student: bool) -> Path:
    """Write the wheel into the folder `out`, and return its path.

    The same source always gives the same bytes.
    """
    installed = distribution("ridgemark")
    version = installed.version.partition("+")[0]
    if student:
        # With a version of its own, installing one edition replaces the other.
        version += "+student"
    metadata = installed.read_text("METADATA") or installed.read_text("PKG-INFO") or ""
    records = {
        "METADATA": _metadata(metadata, version, student),
        "WHEEL": _WHEEL,
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
    }
    info = f"ridgemark-{version}.dist-info"
    files = {f"ridgemark/{name}": content for name, content in _sources(student).items()}
    files |= {f"{info}/{name}": text.encode() for name, text in records.items()}
    lines = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*lines, f"{info}/RECORD,,\n"]).encode()
    path = out / f"ridgemark-{version}-py3-none-any.whl"
    write_atomically(path, zipped(files))
    return path


def requirements(*, student: bool) -> list[str]:
    """Return what an edition depends on, as the lines of a requirements file."""
    lines = [line for line in requires("ridgemark") or () if "extra ==" not in line]
    if not student:
        return lines
    used = [line for line in lines if re.split(r"[^\w.-]", line)[0] in STUDENT_DEPENDENCIES]
    return [*used, *SHEET_LIBRARIES]


def _metadata(installed: str, version: str, student: bool) -> str:
    """Return the installed package's METADATA with the edition's version and dependencies."""
    head, _, description = installed.partition("\n\n")
    fields = re.sub(r"(?m)^Version: .*", f"Version: {version}", head).splitlines()
    if student:
        fields = [f for f in fields if not f.startswith(("Requires-Dist:", "Provides-Extra:"))]
        fields += [f"Requires-Dist: {line}" for line in requirements(student=True)]
    return "\n".join([*fields, "", description])


def _sources(student: bool) -> dict[str, bytes]:
    """Return an edition's files, by their paths inside the package."""
    root = Path(PACKAGE)
    if student:
        paths = [path for folder in STUDENT_FOLDERS for path in (root / folder).iterdir()]
        paths += [root / name for name in STUDENT_FILES]
    else:
        paths = [path for folder in _ALL_FOLDERS for path in (root / folder).rglob("*")]
    sources = {}
    for path in sorted(paths):
        name = path.relative_to(root).as_posix()
        if path.is_file() and "/." not in name and "/__pycache__/" not in name:
            sources[name] = path.read_bytes()
    return sources


def _digest(content: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
