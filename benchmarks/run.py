"""Times every interface beside the peers, and prints a Markdown table of ratios from this run.

The peers' venv needs gradescope-utils, check50, otter-grader, nbgrader, ipykernel, numpy, pandas
and matplotlib.
"""

import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import click

os.environ["OPENBLAS_NUM_THREADS"] = "1"
# The core exercises and the platforms' layouts are shared with the tests.
sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
MODULES = (
    "submission",
    "notebook_peers",
    "interfaces",
    "sheets",
    "classrun",
    "bundles",
    "similarity",
    "marking",
    "mending",
)


@click.command(help=__doc__)
@click.argument("modules", nargs=-1, type=click.Choice(MODULES))
@click.option("--peers", type=click.Path(exists=True, path_type=Path), help="The peers' venv.")
@click.option("--runs", default=15, help="Runs of each short command.")
@click.option("--quick", is_flag=True, help="Leave out the largest sizes.")
def main(modules: tuple[str, ...], peers: Path | None, runs: int, quick: bool) -> None:
    from harness import Bench

    print("| What | Measured | Target | |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), peers and peers.absolute(), runs, quick)
        for module in modules or MODULES:
            import_module(module).measure(bench)


if __name__ == "__main__":
    main()
