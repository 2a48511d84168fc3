"""Checks the templates with which an instructor replaces ours, and readies their other files."""

from pathlib import Path

from ridgemark.graders.errors import nearest
from ridgemark.templates.loader import environment

from ..files import write_atomically


def override_warnings(folder: Path | None, has_passages: bool) -> list[str]:
    """Return a warning for each of the instructor's templates that will not do what was meant."""
    if folder is None:
        return []
    ours = environment().list_templates(filter_func=lambda name: name.startswith("sheets/"))
    theirs = set(environment(folder).list_templates()) - {*environment().list_templates()}
    warnings = [
        f"templates/{name} overrides nothing. Did you mean templates/{meant}?"
        for name in sorted(theirs)
        if (meant := nearest(f"sheets/{Path(name).name}", ours, 0.9))
    ]
    for name in ("sheets/sheet.html.j2", "sheets/sheet.typ.j2"):
        if has_passages and (folder / name).is_file():
            source = (folder / name).read_bytes()
            if b".lead" not in source or b"closing" not in source:
                remedy = "print `problem.lead` and `closing`, as ours does"
                warnings.append(f"templates/{name} leaves out the text between problems: {remedy}.")
    return warnings


def copy_for_typst(folder: Path, root: Path) -> None:
    """Copy the files that a template may read, such as a logo, to where Typst looks for them."""
    for path in folder.rglob("*"):
        if path.is_file() and path.suffix != ".j2":
            write_atomically(root / path.relative_to(folder), path.read_bytes())
