"""Builds each platform's bundle."""

import json
import uuid
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import printable

from ..assignment.assignment import Assignment
from ..assignment.lateness import check_extensions
from ..ci.practice_archive import ARCHIVE, COMMON, pack
from ..ci.running import DID_NOT_FINISH, OWN_MEMORY_MB, BundleSettings
from ..files import write_atomically, zipped
from ..variants.header_tasks import header_of
from ..variants.plan import Planner
from ..variants.practice_writer import frozen, practice_file
from ..variants.variants import Variant, recorded, variant_of
from . import gradescope, prairielearn
from .contents import SCRIPTS, common_files, private_files, render, write_folder

GITHUB_FOLDER = ".github/ridgemark"
BASE_IMAGE = "python:3.12-slim"
# Classroom 50's runner fetches at most 10 MiB. The rest is left for the archive that it makes.
_LARGEST_PUBLIC_BUNDLE = 10 * 2**20 - 2**17
_WORKFLOW = ".github/workflows/ridgemark.yml"
_WHEELS = "ridgemark-*.whl"


def build_gradescope(
    assignment: Assignment,
    source: str,
    out: Path,
    memory: int = 768,
    seconds: int = 600,
    staff: Sequence[str] = (),
) -> list[str]:
    """Write the zip, and return what the instructor has to be told."""
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise UsageError(f"Gradescope takes a zip: use --out {printable(out.stem)}.zip.")
    variants = _variants(assignment)
    if assignment.is_personal:
        check_extensions(assignment, (variant.student.id for variant in variants))
    files, wheel = private_files(assignment, BundleSettings(source, memory, seconds, staff))
    values = {"wheel": wheel, "not_graded": gradescope.without_grade(DID_NOT_FINISH)}
    for script in ("setup.sh", "run_autograder"):
        files[script] = render(f"gradescope/{script}", **values)
    write_atomically(out, zipped(files, 0o600, SCRIPTS), 0o600)
    return [
        "Upload it under Configure Autograder, on the Ubuntu 22.04 base image.",
        "Keep it private: it holds the solutions, the secret and the roster.",
        *_memory_warning(assignment, memory),
        *_extension_warning(assignment),
        *_by_hand(
            assignment,
            "Enable manual grading, and add each to the outline as a question. Our late penalty "
            "is taken only from the autograder's points.",
        ),
    ]


def build_prairielearn(
    assignment: Assignment,
    source: str,
    out: Path,
    memory: int = 2048,
    seconds: int = 300,
    image: str | None = None,
) -> list[str]:
    """Write a question's folder, keeping the instructor's edits. Return notes for them."""
    if assignment.is_personal:
        raise UsageError(
            "This assignment gives each student a variant, and PrairieLearn does not tell a grader "
            "who handed in. Use one fixed convention, and no pools or questions."
        )
    if seconds > 600:
        raise UsageError("PrairieLearn allows a grader 600 seconds at most.")
    info = _question_info(assignment, out, seconds, image)
    tests, wheel = private_files(assignment, BundleSettings(source, memory, seconds))
    not_graded = prairielearn.without_grade(DID_NOT_FINISH)
    tests["run.sh"] = render(
        "prairielearn/run.sh", wheel=wheel, own_image=bool(image), not_graded=not_graded
    )
    tests[".gitattributes"] = b"run.sh text eol=lf\n"  # Bash cannot run a checkout with CRLF.
    files = {f"tests/{name}": content for name, content in tests.items()}
    files["info.json"] = json.dumps(info, indent=2).encode() + b"\n"
    files["Dockerfile"] = render("prairielearn/Dockerfile", base_image=BASE_IMAGE)
    if not (out / "question.html").exists():
        files["question.html"] = render("prairielearn/question.html")
    kept = _keep_other_version(out / "Dockerfile", files["Dockerfile"])
    _remove(out / "tests", _WHEELS)
    write_folder(out, files, 0o600)
    notes = [
        "Put it in your course's questions/ folder.",
        "Keep that repository private: tests/ holds the solutions and the secret.",
        *kept,
        *_memory_warning(assignment, memory),
        *_by_hand(assignment, "Give the question those as manualPoints, and mark them there."),
    ]
    if not image:
        notes.append("Each run installs the libraries; --image NAME spares that (see Dockerfile).")
    if assignment.due or assignment.late.flat:
        notes.append("Set due dates and late credit in PrairieLearn: it tells a grader no times.")
    if assignment.visibility != "visible":
        notes.append("PrairieLearn cannot hold feedback back, so students see only their score.")
    return notes


def build_github(
    assignment: Assignment, out: Path, memory: int = 4096, seconds: int = 600
) -> list[str]:
    """Write .github/ into `out`, and return notes for the instructor.

    Nothing in it is secret, or names a student.
    """
    if assignment.path and assignment.path.resolve().is_relative_to(out.resolve()):
        raise UsageError(
            f"{printable(str(out))} would be published, and it holds the assignment and its "
            "secret: choose another folder for --out."
        )
    # Whatever the handouts reveal, the answers to questions are not published.
    planner = Planner(assignment._replace(practice_answers=False), official=False)
    variants = _variants(assignment)
    plans = map(planner.plan, variants)
    functions = sorted({task.spec.functions for plan in plans for task in plan.tasks})
    files, wheel = common_files(
        assignment, BundleSettings("", memory, seconds, (), functions), student=True
    )
    files["autograder.py"] = render("github/autograder.py", wheel=wheel)
    room = _LARGEST_PUBLIC_BUNDLE - sum(map(len, files.values()))
    if practice := pack(_practice_files(planner, variants), room):
        files[ARCHIVE] = practice
    workflow = render("github/workflow.yml", folder=GITHUB_FOLDER, minutes=seconds // 60 + 2)
    _remove(out / GITHUB_FOLDER, ARCHIVE, "practice/*.ridgemark", _WHEELS)
    write_folder(out / GITHUB_FOLDER, files, 0o666)
    kept = _keep_other_version(out / _WORKFLOW, workflow)
    write_atomically(out / _WORKFLOW, workflow)
    notes = [
        "Commit its .github folder to the template repository. For Classroom 50, copy the files in "
        f"{GITHUB_FOLDER} to CLASSROOM/autograders/ASSIGNMENT instead.",
        "Its scores are practice: make the official ones with `grade class`.",
        *_by_hand(assignment, "Mark them with `grade mark`, after `grade class`."),
        *kept,
    ]
    if not practice:
        notes.append(
            "This class's practice files are too large to bundle: each student commits the one "
            "from their handout, beside submit.py."
        )
    return notes


def _by_hand(assignment: Assignment, advice: str) -> list[str]:
    """Return a note on the written and plot items, which no bundle scores."""
    items = ", ".join(f"{item.id} ({item.points:g})" for item in assignment.rules.by_hand)
    return [f"Its score leaves out the points marked by hand: {items}. {advice}"] if items else []


def _keep_other_version(path: Path, content: bytes) -> list[str]:
    """Set aside a file that the instructor may have edited, and return a note if there is one."""
    if not path.exists() or path.read_bytes().splitlines() == content.splitlines():
        return []
    # The number goes last, since GitHub would run any file whose name ends in .yml.
    names = (path.with_name(f"{path.name}.earlier-{number}") for number in count(1))
    aside = path.rename(next(name for name in names if not name.exists()))
    return [f"The earlier {path.name} was different, and is kept as {aside.name}."]


def _remove(folder: Path, *patterns: str) -> None:
    """Remove what an earlier build left, under names that this one may not write."""
    for stale in [file for pattern in patterns for file in folder.glob(pattern)]:
        stale.unlink()


def _variants(assignment: Assignment) -> list[Variant]:
    """Return the variants, and raise now whatever would stop every run on the platform."""
    dealt = list(recorded(assignment).values()) if assignment.is_personal else []
    return dealt or [variant_of(assignment, None)]


def _practice_files(planner: Planner, variants: list[Variant]) -> Iterator[tuple[str, bytes]]:
    """Yield each variant's file, named by the mark in its starter's header, which names nobody."""
    freezer = lru_cache(512)(frozen)
    # Like conventions go together, so that the archive finds the parts that they share.
    for variant in sorted(variants, key=lambda variant: repr(variant.convention)):
        plan = planner.plan(variant)
        name = header_of(plan, variant).mark if planner.assignment.is_personal else COMMON
        yield str(name), practice_file(plan, variant, freezer)


def _memory_warning(assignment: Assignment, memory: int) -> list[str]:
    wanted, left = assignment.rules.limits.memory_mb, memory - OWN_MEMORY_MB
    if left >= wanted:
        return []
    advice = "For more, raise the platform's limit and give it as --memory."
    return [f"Students' code gets {left} MB of memory, not {wanted}. {advice}"]


def _extension_warning(assignment: Assignment) -> list[str]:
    known = {id.casefold() for id in recorded(assignment)}
    unknown = printable(", ".join(i for i in assignment.extensions if i.casefold() not in known))
    warning = f"These extensions count only for that very student id or email there: {unknown}."
    return [warning] if unknown else []


def _question_info(
    assignment: Assignment, out: Path, seconds: int, image: str | None
) -> dict[str, Any]:
    path = out / "info.json"
    try:
        earlier = {**json.loads(path.read_bytes())} if path.exists() else {}
    except (RecursionError, TypeError, ValueError) as error:
        problem = f"{path} is not a JSON object ({error}): mend or delete it."
        raise UsageError(printable(problem)) from None
    options = {
        "image": image or BASE_IMAGE,
        "entrypoint": ["/bin/bash", "/grade/tests/run.sh"],
        "timeout": seconds,
        "enableNetworking": not image,
    }
    fresh = {"uuid": str(uuid.uuid4()), "title": assignment.title, "topic": "Machine learning"}
    grading = {"gradingMethod": "External", "externalGradingOptions": options}
    return {**fresh, "type": "v3", "singleVariant": True, **earlier, **grading}
