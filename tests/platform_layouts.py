"""Temporary copies of the platforms' layouts, in which a bundle's own scripts are run.

Given `libraries`, nothing is installed from the package index: an environment is laid out as the
bundle's script would leave it, from packages that are already here.
"""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Mapping
from importlib.metadata import distribution, requires
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement

Files = Mapping[str, str | bytes]


def link_libraries(folder: Path, more: Iterable[str] = ("scipy",)) -> Path:
    """Ridgemark's dependencies without Ridgemark, so that only a bundle's wheel can supply it."""
    site, pending, seen = folder / "site-packages", [*requires("ridgemark"), *more], set()
    while pending:
        wanted = Requirement(pending.pop())
        if wanted.marker and not wanted.marker.evaluate({"extra": ""}):
            continue
        if (package := distribution(wanted.name)).name in seen:
            continue
        seen.add(package.name)
        pending += package.requires or ()
        for file in package.files:
            if ".." not in file.parts and "tests" not in file.parts and file.locate().exists():
                (site / file).parent.mkdir(parents=True, exist_ok=True)
                try:
                    os.link(file.locate(), site / file)
                except OSError:  # Another file system.
                    shutil.copy2(file.locate(), site / file)
    return site


class Layout:
    """`python` stands for the platform's own, which its scripts find on the PATH."""

    def __init__(self, root: Path, python: Path | str = sys.executable) -> None:
        self.root, self.python = root, Path(python)
        self.env = {"PATH": f"{self.python.parent}{os.pathsep}{os.defpath}"}
        # The platforms' own settings for reaching the package index.
        self.env |= {k: v for k, v in os.environ.items() if k.startswith(("PIP_", "SSL_", "HOME"))}
        self.env |= {k: v for k, v in os.environ.items() if k.lower().endswith("_proxy")}
        root.mkdir(parents=True)

    def run(self, env: Mapping[str, str] = {}) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            self.command,
            cwd=self.folder,
            env={**self.env, **env},
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )

    @property
    def folder(self) -> Path:
        return self.root

    @property
    def command(self) -> list[Any]:
        raise NotImplementedError

    def results(self) -> dict[str, Any]:
        return json.loads((self.root / "results/results.json").read_bytes())

    def _environment(self, home: Path, libraries: Path, wheels: Iterable[Path] = ()) -> Path:
        subprocess.run([self.python, "-m", "venv", "--without-pip", home], check=True)
        [site] = home.glob("lib/python*/site-packages")
        (site / "libraries.pth").write_text(f"{libraries}\n")
        for wheel in wheels:
            shutil.unpack_archive(wheel, site, "zip")
        return site


class Gradescope(Layout):
    def install(self, bundle: Path, libraries: Path | None = None) -> None:
        source = self.root / "source"
        with zipfile.ZipFile(bundle) as archive:
            archive.extractall(source)  # With every file open to all, which is the worse case.
        shutil.copy(source / "run_autograder", self.root)
        (self.root / "run_autograder").chmod(0o755)
        if libraries:
            site = self._environment(self.root / "venv", libraries, source.glob("*.whl"))
            (site / "ridgemark").chmod(0o700)
        else:
            subprocess.run(["bash", source / "setup.sh"], cwd="/", env=self.env, check=True)

    def hand_in(self, files: Files, metadata: Any = None) -> None:
        _fill(self.root / "submission", files)
        _fill(self.root / "results", {})
        path = self.root / "submission_metadata.json"
        path.unlink(missing_ok=True)
        path.write_text(json.dumps(metadata or {"users": []}))

    @property
    def command(self) -> list[Any]:
        return [self.root / "run_autograder"]


class PrairieLearn(Layout):
    def install(self, question: Path, libraries: Path | None = None) -> None:
        """`libraries` make the image of a bundle that was built with --image."""
        self.question = question
        if libraries:
            image = self.root.with_name(f"{self.root.name}-image")
            self._environment(image, libraries)
            self.env["PATH"] = f"{image / 'bin'}{os.pathsep}{os.defpath}"

    def hand_in(self, files: Files) -> None:
        """Each job has a container of its own, so nothing is left of the last."""
        shutil.rmtree(self.root)
        shutil.copytree(self.question / "tests", self.root / "tests", copy_function=shutil.copyfile)
        _fill(self.root / "student", files)
        _fill(self.root / "data", {"data.json": '{"variant_seed": 1}'})

    @property
    def command(self) -> list[Any]:
        options = json.loads((self.question / "info.json").read_bytes())["externalGradingOptions"]
        return [part.replace("/grade/", f"{self.root}/") for part in options["entrypoint"]]


class GitHub(Layout):
    def install(self, template: Path, libraries: Path | None = None) -> None:
        self.template = template
        self.env["RUNNER_TEMP"] = str(self.root / "temp")
        self.env["GITHUB_STEP_SUMMARY"] = str(self.root / "summary.md")
        (self.root / "temp").mkdir()
        if libraries:
            home = self.root / "temp/ridgemark-venv"
            self._environment(home, libraries, template.glob(".github/ridgemark/*.whl"))
            (home / "installed").touch()

    def hand_in(self, files: Files) -> None:
        _fill(self.folder, files)
        shutil.copytree(self.template, self.folder, dirs_exist_ok=True)
        (self.root / "summary.md").write_text("")

    @property
    def folder(self) -> Path:
        return self.root / "repository"

    @property
    def command(self) -> list[Any]:
        """The workflow's own last step."""
        import yaml

        workflow = yaml.safe_load((self.template / ".github/workflows/ridgemark.yml").read_bytes())
        _, *arguments = workflow["jobs"]["practice"]["steps"][-1]["run"].split()
        return [self.python, *arguments]

    def summary(self) -> str:
        return (self.root / "summary.md").read_text(encoding="utf-8")


def _fill(folder: Path, files: Files) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
