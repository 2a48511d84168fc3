"""Builds a wheel from the installed package, with no build tool and no network."""

import hashlib
import io
import re
import zipfile
from base64 import urlsafe_b64encode
from importlib.metadata import distribution
from pathlib import Path

from .edition import IS_STUDENT, PACKAGE, needs_full_package
from .files import write_atomically

_FOLDERS = ("cli", "course", "exercises", "graders", "reference", "templates")
# Listed by what goes in, so that a folder added later stays out until someone has looked at it.
_FOR_STUDENTS = re.compile(
    r"(cli|graders)/.+|(course|templates)/([^/]+|(platforms|student|handout|output|ci)/.+)",
)
_WHEEL = "Wheel-Version: 1.0\nGenerator: ridgemark\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_ABSENT_COMMAND = b"from ..absent import command as command\n"


def build_wheel(out: Path, *, student: bool) -> Path:
    """Writes the wheel into the folder `out`. The same source always gives the same bytes."""
    if IS_STUDENT and not student:
        raise needs_full_package("A wheel with the oracles")
    installed = distribution("ridgemark")
    # With a version of its own, installing one edition replaces the other.
    version = installed.version.partition("+")[0] + "+student" * student
    metadata = installed.read_text("METADATA") or installed.read_text("PKG-INFO") or ""
    records = {
        "METADATA": re.sub(r"(?m)^Version: .*", f"Version: {version}", metadata, count=1),
        "WHEEL": _WHEEL,
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
    }
    info = f"ridgemark-{version}.dist-info"
    files = {f"ridgemark/{name}": content for name, content in _sources(student).items()}
    files |= {f"{info}/{name}": text.encode() for name, text in records.items()}
    lines = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*lines, f"{info}/RECORD,,\n"]).encode()
    path = out / f"ridgemark-{version}-py3-none-any.whl"
    write_atomically(path, _zipped(files))
    return path


def _sources(student: bool) -> dict[str, bytes]:
    sources = {}
    for path in sorted(path for name in _FOLDERS for path in Path(PACKAGE, name).rglob("*")):
        name = path.relative_to(PACKAGE).as_posix()
        if not path.is_file() or "/." in name or "/__pycache__/" in name:
            continue
        if not student:
            sources[name] = path.read_bytes()
        elif _FOR_STUDENTS.fullmatch(name):
            content = path.read_bytes()
            sources[name] = _ABSENT_COMMAND if _is_instructors(name, content) else content
    return sources


def _is_instructors(name: str, content: bytes) -> bool:
    is_command = name.startswith("cli/") and b"\ndef command(" in content
    return is_command and name not in ("cli/file.py", "cli/absent.py")


def _digest(content: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
