"""Defines the options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click


def not_work(_: click.Context, __: click.Parameter, path: Any) -> Any:
    """Refuse an output path that looks like somebody's work.

    `grade a.py --json b.py` is a slip, which must not cost anybody their file.
    """
    if path and Path(path).suffix.lower() in (".py", ".ipynb", ".zip", ".toml"):
        raise click.BadParameter(f"a report is not written over {path}; give a file of its own.")
    return path


json_option = click.option(
    "--json",
    "json_path",
    type=click.Path(dir_okay=False, allow_dash=True),
    callback=not_work,
    metavar="PATH|-",
    help="Write JSON to PATH, or with - to standard output.",
)


def only_option(verb: str) -> Callable[[Callable[..., int]], Callable[..., int]]:
    """Return the --only option, with `verb` as the first word of its help."""
    return click.option(
        "--only",
        metavar="ID,ID",
        multiple=True,
        callback=lambda _, __, values: " ".join(values).replace(",", " ").split(),
        help=f"{verb} only these exercises.",
    )


def write_json(path: str, value: Any) -> None:
    """Write a value as JSON to a file, or to standard output if the path is "-"."""
    import json

    from ridgemark.course.files import write_atomically

    text = json.dumps(value, indent=2) + "\n"
    if path == "-":
        click.echo(text, nl=False)
    else:
        write_atomically(Path(path), text)
