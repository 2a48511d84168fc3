"""Picks the command to run, and turns every failure into one line and an exit code."""

import codecs
import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from ridgemark.course.edition import IS_STUDENT, needs_full_package
from ridgemark.graders.errors import GraderFault, RidgemarkError, UsageError, did_you_mean

# Each command is `command` in the module of that name, which loads only when it is called.
COMMANDS = {
    "list": "instructor.list",
    "show": "instructor.show",
    "verify": "instructor.verify",
    "new": "instructor.new",
    "sheets": "instructor.sheets",
    "kit": "instructor.kit",
    "class": "instructor.grade_class",
    "bundle": "instructor.bundle",
    "start": "start",
    "mark": "instructor.mark",
}


def _command(module: str) -> click.Command:
    command: click.Command = import_module(f".{module}", __package__).command
    return command


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("ignored", nargs=-1, metavar="")
@click.pass_context
def _instructors_only(context: click.Context, ignored: tuple[str, ...]) -> None:
    """Not in the student edition."""
    raise needs_full_package(f"`{context.command_path}`")


class Grade(click.Group):
    """The `grade` command. A first argument that names no subcommand is a file to grade."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Return the names of the subcommands, in the order that the help shows them."""
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        """Load the subcommand of this name."""
        is_absent = IS_STUDENT and COMMANDS[cmd_name].startswith("instructor.")
        return _instructors_only if is_absent else _command(COMMANDS[cmd_name])

    def make_context(
        self, info_name: str | None, args: list[str], parent: Any = None, **extra: Any
    ) -> click.Context:
        """Parse the arguments as those of a subcommand, or else as those of `grade FILE`."""
        if args and args[0] not in (*COMMANDS, "--help", "-h", "--version"):
            if args[0].isalpha() and not os.path.exists(args[0]):
                hint = did_you_mean(args[0], COMMANDS)
                raise UsageError(f"There is no file or command {args[0]}.{hint}")
            return _command("file").make_context(info_name, args, **extra)
        return super().make_context(info_name, args, parent, **extra)

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command that `make_context` chose."""
        return super().invoke(ctx) if ctx.command is self else ctx.command.invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the options of `grade FILE` and the list of subcommands into the help."""
        _command("file").format_options(ctx, formatter)
        self.format_commands(ctx, formatter)


@click.group(cls=Grade, options_metavar="FILE [OPTIONS]", subcommand_metavar="| COMMAND [ARGS]...")
@click.version_option(package_name="ridgemark")
def grade() -> None:
    """Grade machine-learning exercises, and name the mistakes.

    FILE is a .py file, a notebook, or a folder or zip that holds one. The exit code is 0 on full
    marks, 1 on less, 2 on a wrong call or an unusable file, and 3 on a fault of the grader's own.
    """


def main() -> None:
    """Run `grade` on the command line's arguments, and exit with its status."""
    # Set before NumPy loads: the problems are small, and BLAS threads only contend.
    for blas in ("OPENBLAS", "OMP", "MKL"):
        os.environ[f"{blas}_NUM_THREADS"] = "1"
    # Imports make many objects and little garbage.
    gc.set_threshold(100_000)
    codecs.register_error("spell-out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="spell-out")  # type: ignore[union-attr]
    try:
        status = grade(prog_name="grade", standalone_mode=False, help_option_names=["-h", "--help"])
    except click.ClickException as error:
        error.show()
        status = error.exit_code
    except click.Abort:
        status = _fail("Interrupted.", 130)
    except RidgemarkError as error:
        status = _fail(str(error), error.exit_code)
    except OSError as error:
        status = _fail(f"{error.strerror or error}: {error.filename}".removesuffix(": None"), 3)
    except Exception as error:
        if os.environ.get("RIDGEMARK_DEBUG"):
            raise
        fault = f"A fault in Ridgemark, not in your work: {error!r}. RIDGEMARK_DEBUG=1 shows where."
        status = _fail(fault, GraderFault.exit_code)
    gc.freeze()  # Spares the interpreter a last collection on its way out.
    sys.exit(status)


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    from .spelling import spell_out

    return spell_out(error)


def _fail(message: str, status: int) -> int:
    click.echo(f"grade: {message}", err=True)
    return status
