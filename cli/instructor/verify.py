"""Defines `grade verify`, which checks that exercises grade soundly."""

from textwrap import fill

import click

from ..options import only_option
from ..strict import StrictCommand


@click.command("verify", cls=StrictCommand)
@click.argument("assignment", metavar="[TOML]", required=False)
@only_option("Verify")
@click.option("--quick", is_flag=True, help="Use two conventions and fewer seeds.")
@click.option("--details", is_flag=True, help="Show the share of cases that expose each mistake.")
def command(assignment: str | None, only: list[str], quick: bool, details: bool) -> int:
    """Prove the exercises sound.

    They are the assignment's, or else the whole catalogue's. The model solution must pass, the
    starter must earn nothing, and each known mistake must be named, and be missed by at most one
    grading run in a million. Questions are drawn thousands of times.
    """
    from ridgemark.course.authoring.soundness import proofs

    verdicts = []
    for id, (problems, exposures) in proofs(assignment, only, quick):
        verdicts.append(not problems)
        line = f"{click.style('FAIL', fg='red') if problems else 'ok  '} {id}"
        if exposures:
            rarest = min(exposure.share for exposure in exposures)
            line += f": {len(exposures)} mistakes, the rarest on {rarest:.0%} of cases"
        click.echo(line)
        if details:
            for exposure in exposures:
                click.echo(f"     {exposure.share:4.0%} {exposure.mistake}")
        for problem in problems:
            click.echo(fill(problem, 80, initial_indent=" " * 5, subsequent_indent=" " * 7))
    click.secho(f"{sum(verdicts)} of {len(verdicts)} are sound.", bold=True)
    return 0 if all(verdicts) else 1
