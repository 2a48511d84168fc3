"""Defines `grade FILE`, which grades one student's work."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .options import json_option, not_work, only_option, write_json
from .strict import StrictCommand

if TYPE_CHECKING:
    from ridgemark.graders.report import Report


@click.command(cls=StrictCommand)
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--assignment", metavar="TOML|PRESET", help="An assignment file, or epfl, ng or uw.")
@click.option("--student", metavar="ID", help="Grade on the variant dealt to this student.")
@only_option("Grade")
@click.option("--seed", type=int, default=0, metavar="N", help="Draw other cases. [default: 0]")
@click.option("--deep", is_flag=True, help="Search on for failing inputs; the score stays.")
@click.option("--watch", is_flag=True, help="Grade again whenever the file is saved.")
@json_option
@click.option(
    "--junit",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=not_work,
    metavar="PATH",
    help="Write JUnit XML to PATH, for CI.",
)
def command(
    file: Path,
    assignment: str | None,
    student: str | None,
    only: list[str],
    seed: int,
    deep: bool,
    watch: bool,
    json_path: str | None,
    junit: Path | None,
) -> int:
    """Grade FILE: a .py file, a notebook, or a folder or zip that holds one."""
    import numpy  # noqa: F401 (loaded before the fork, so that the worker shares it)

    from ridgemark.graders.sandbox.launcher import Launcher

    with Launcher(fork=True) as launcher:
        from ridgemark.course.student.grade_file import grade_file

        def grade() -> int:
            # What an instructor's own exercise prints must not end up in `--json -`.
            with redirect_stdout(sys.stderr):
                report = grade_file(
                    file,
                    launcher,
                    assignment=assignment,
                    student=student,
                    only=only,
                    seed=seed,
                    deep=deep,
                )
            return _present(report, json_path, junit)

        if not watch:
            return grade()
        from .watch import watch as keep_grading

        return keep_grading(file, Path(assignment) if assignment else None, grade)


def _present(report: "Report", json_path: str | None, junit: Path | None) -> int:
    from .terminal import print_report

    if json_path != "-":
        print_report(report)
    if json_path:
        write_json(json_path, report.to_json())
    if junit:
        from ridgemark.course.files import write_atomically
        from ridgemark.course.output.junit import junit_xml

        write_atomically(junit, junit_xml(report))
    return 0 if all(result.status == "passed" for result in report.exercises) else 1
