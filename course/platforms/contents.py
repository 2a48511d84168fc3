"""Gathers the files that go into a bundle."""

import ast
import json
import os
import posixpath
import stat
import sys
import tempfile
from collections.abc import Iterator
from importlib.metadata import packages_distributions
from pathlib import Path
from typing import Any

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import printable
from ridgemark.graders.sandbox.libraries.refusal import SOLVING_LIBRARIES
from ridgemark.templates.loader import environment

from ..assignment.assignment import OWN_FOLDER, Assignment, load_assignment
from ..assignment.own_file import OwnFile
from ..ci.running import SETTINGS_FILE, BundleSettings
from ..files import write_atomically
from ..variants.record import official_files
from ..wheel import build_wheel, requirements

Files = dict[str, bytes]

SCRIPTS = ("setup.sh", "run_autograder", "run.sh")
# No assignment forbids these, and right code that plots or tabulates would fail without them.
_USUAL = ("matplotlib", "pandas")
_WELL_KNOWN = {name: name for name in ("scipy", *_USUAL)} | SOLVING_LIBRARIES


def private_files(assignment: Assignment, settings: BundleSettings) -> tuple[Files, str]:
    """Return the files of a bundle that holds the solutions, and the name of its wheel."""
    own = {}
    if path := assignment.path:
        for file in (*official_files(assignment), *_data_files(assignment)):
            own[f"assignment/{file.relative_to(path.parent).as_posix()}"] = file.read_bytes()
        settings = settings._replace(assignment=f"assignment/{path.name}")
        _try_elsewhere(own, settings.assignment)
    files, wheel = common_files(assignment, settings, student=False)
    return files | own, wheel


def _data_files(assignment: Assignment) -> list[Path]:
    """Return the files beside the instructor's exercises that those mention by name."""
    strings = [n.value for n in _own_nodes(assignment) if isinstance(n, ast.Constant)]
    names = {posixpath.basename(text) for text in strings if isinstance(text, str)}
    beside = (assignment.sources[0].parent / OWN_FOLDER).rglob("*")
    return sorted(file for file in beside if file.name in names and file.is_file())


def _own_nodes(assignment: Assignment) -> Iterator[ast.AST]:
    for id in assignment.own:
        yield from ast.walk(OwnFile(assignment.own_path(id)).tree)


def _try_elsewhere(files: Files, toml: str) -> None:
    """Load the assignment from the bundle's files alone, and refuse it if that fails.

    An exercise that needs more than the bundle carries would fail for every student.
    """
    before = Path.cwd()
    with tempfile.TemporaryDirectory(prefix="ridgemark-") as folder:
        write_folder(Path(folder), files, 0o600)
        try:
            os.chdir(folder)
            load_assignment(toml)
        except UsageError as error:
            raise UsageError(
                f"The assignment does not work away from its folder. A data file must lie in "
                f'{OWN_FOLDER}/ and be read as Path(__file__).with_name("data.csv"). '
                + str(error).replace(f"{Path.cwd() / 'assignment'}{os.sep}", "")
            ) from None
        finally:
            os.chdir(before)


def common_files(
    assignment: Assignment, settings: BundleSettings, *, student: bool
) -> tuple[Files, str]:
    """Return the wheel, its requirements and the settings as files, and the wheel's name."""
    with tempfile.TemporaryDirectory(prefix="ridgemark-") as folder:
        wheel = build_wheel(Path(folder), student=student)
        files = {wheel.name: wheel.read_bytes()}
    modules = {*_USUAL, *assignment.rules.libraries}
    for_data: list[str] = []
    if not student:
        modules.update(_own_imports(assignment))
        items = (assignment.load(entry.id) for entry in assignment.entries)
        for_data = [name for item in items for name in getattr(item, "packages", ())]
    lines = dict.fromkeys([*_requirements(modules, student), *for_data])
    files["requirements.txt"] = "".join(f"{line}\n" for line in lines).encode()
    files[SETTINGS_FILE] = json.dumps(settings._asdict(), indent=2).encode() + b"\n"
    return files, wheel.name


def _own_imports(assignment: Assignment) -> Iterator[str]:
    for node in _own_nodes(assignment):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _requirements(modules: set[str], student: bool) -> list[str]:
    """Return what the edition needs, and the packages that provide these modules."""
    packages = filter(None, map(_distribution, sorted(modules - {"ridgemark", "numpy"})))
    return list(dict.fromkeys([*requirements(student=student), *packages]))


def _distribution(module: str) -> str | None:
    """Return the package that provides a module, or None for the standard library.

    A module's name may be a stranger's on the package index, so it is never tried blindly.
    """
    if module in sys.stdlib_module_names:
        return None
    if module in _WELL_KNOWN:
        return _WELL_KNOWN[module]
    if installed := packages_distributions().get(module):
        return installed[0]
    raise UsageError(
        f"The assignment needs {printable(module, 80)}. Install it here first, so that the bundle "
        "can tell which package provides it."
    )


def render(name: str, **values: Any) -> bytes:
    """Fill in one of the templates in templates/platforms."""
    return environment().get_template(f"platforms/{name}.j2").render(values).encode()


def write_folder(folder: Path, files: Files, mode: int) -> None:
    """Write the files into a folder with this mode, and let their owner run the scripts."""
    for name, content in files.items():
        executable = stat.S_IXUSR if name.endswith(SCRIPTS) else 0
        write_atomically(folder / name, content, mode | executable)
