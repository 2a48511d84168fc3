"""Reads who handed in on Gradescope and when, and finds their variants and lateness."""

import json
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ridgemark.graders.errors import GraderFault
from ridgemark.graders.report import printable

if TYPE_CHECKING:
    from ..assignment.assignment import Assignment
    from ..assignment.lateness import Lateness
    from ..variants.variants import Variant


class GradescopeUser(NamedTuple):
    """One submitter. `extension` is their due date there, if it is later than the class's."""

    sid: str
    email: str
    extension: datetime | None


class Metadata(NamedTuple):
    """What Gradescope says about a submission: who made it, when, and when it was due."""

    submitters: tuple[GradescopeUser, ...] = ()
    created: datetime | None = None
    due: datetime | None = None

    def is_test_run(self, staff: Sequence[str]) -> bool:
        """Return whether no student is among the submitters."""
        known = {email.strip().casefold() for email in staff}
        return all(submitter.email.casefold() in known for submitter in self.submitters)


def read_metadata(path: Path) -> Metadata:
    """Read submission_metadata.json. Without that file, the run counts as a test run."""
    try:
        data = json.loads(path.read_bytes())
        due = _due(data)
        submitters = tuple(_submitter(user, due) for user in data.get("users") or ())
        return Metadata(submitters, _moment(data.get("created_at")), due)
    except FileNotFoundError:
        return Metadata()
    except (AttributeError, RecursionError, TypeError, ValueError):
        raise GraderFault(f"{path.name} is not in the form that Gradescope documents.") from None


def _submitter(user: Any, common_due: datetime | None) -> GradescopeUser:
    sid, email = (str(user.get(key) or "").strip() for key in ("sid", "email"))
    due = _due(user)
    return GradescopeUser(sid, email, due if due and common_due and due > common_due else None)


def _due(holder: Any) -> datetime | None:
    return _moment((holder.get("assignment") or {}).get("due_date"))


def _moment(text: Any) -> datetime | None:
    moment = datetime.fromisoformat(text.replace("Z", "+00:00")) if text else None
    if moment and not moment.tzinfo:
        raise ValueError
    return moment


def members(metadata: Metadata, assignment: "Assignment") -> "dict[GradescopeUser, Variant]":
    """Return the variant of each submitter who has one. Nobody is given another's."""
    from ..classrun.directory import Directory
    from ..tables.roster import Student
    from ..variants.variants import recorded, variant_of

    students = [variant.student for variant in recorded(assignment).values()]
    if not assignment.is_personal:  # There may be no record, and an extension must still count.
        listed = Directory(students)
        students += [Student(id) for id in assignment.extensions if not listed.knows(id)]
    directory, found, problems = Directory(students), {}, []
    for submitter in metadata.submitters:
        student = directory.by_ids([submitter.sid, submitter.email])
        if isinstance(student, Student):
            found[submitter] = variant_of(assignment, student.id)
        elif not assignment.is_personal:
            found[submitter] = variant_of(assignment, None)
        else:
            problems.append(f"{submitter.email}, student id {submitter.sid or 'blank'}: {student}")
    if not found:
        raise GraderFault(
            f"No variant is on record for this submitter ({printable('; '.join(problems), 500)}). "
            "Staff: correct the roster, run `grade sheets` and `grade bundle` again, and regrade; "
            "for a test run of your own, give `grade bundle` the option --staff EMAIL."
        )
    return found


def lateness(
    metadata: Metadata, assignment: "Assignment", group: "dict[GradescopeUser, Variant]"
) -> "Lateness":
    """Return a group's lateness. It shares one score, so the latest of its due dates counts."""
    from ..assignment.lateness import late_factor

    if assignment.late.flat and not assignment.due:
        assignment = assignment._replace(due=metadata.due)
    verdicts = []
    for submitter, variant in group.items():
        id = variant.student.id
        verdicts.append(late_factor(assignment, id, metadata.created))
        if submitter.extension:
            extended = assignment._replace(extensions={id: submitter.extension})
            verdicts.append(late_factor(extended, id, metadata.created))
    return max(verdicts, key=lambda verdict: (verdict.factor, not verdict.note))
