"""Finds the files that an assignment gives to students, and refuses any that is for staff."""

import os
from pathlib import Path

from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.report import printable

from .toml_table import TomlTable

_MOST_DATA_FILES = 100
LARGEST_DATA = 20 * 2**20


def asset_path(name: str, start: Path, toml: Path) -> Path:
    """Return the path that `name` stands for, from the folder `start`. `toml` is the assignment."""
    shown, folder = printable(name, 100), toml.parent.resolve()
    path = Path(os.path.normpath(start / name.strip().replace("\\", "/")))
    if not os.path.isfile(path):
        near = [file.name for file in start.iterdir() if not file.name.startswith(".")]
        raise UsageError(f"There is no file {shown} in {start}.{did_you_mean(name, near)}")
    real = path.resolve()
    if not (real.is_relative_to(folder) and path.is_relative_to(toml.parent)):
        raise UsageError(f"{shown} lies outside the assignment's folder: copy it there.")
    is_exercise = real.parent == folder / "exercises" and real.suffix == ".py"
    is_record = real.name.startswith(".") or real.name.endswith(".dealt.json")
    if is_exercise or is_record or real == toml.resolve():
        raise UsageError(f"{shown} is for staff alone, so it cannot go to students.")
    return path


def data_files(top: TomlTable, toml: Path) -> dict[str, Path]:
    """Return the files that `data` lists, by the bare names under which students get them."""
    names = top.texts("data")
    if len(names) > _MOST_DATA_FILES:
        raise top.error("data", f"names more than {_MOST_DATA_FILES} files.")
    files: dict[str, Path] = {}
    for path in (asset_path(name, toml.parent, toml) for name in names):
        if path.name.casefold() in map(str.casefold, files):
            shown = printable(path.name, 80)
            raise top.error("data", f"has two files named {shown}, and students get one folder.")
        files[path.name] = path
    if sum(path.stat().st_size for path in files.values()) > LARGEST_DATA:
        raise top.error("data", f"is larger than {LARGEST_DATA // 2**20} MB.")
    return files
