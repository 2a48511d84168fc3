"""Gives each hand-in to its students, or to nobody: a doubtful one is listed, never guessed."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from ..tables.roster import Student, is_safe_id
from .directory import UNKNOWN, Directory, letters, words
from .gradebooks import Gradebook, GradebookEntry
from .gradescope_export import Submitter
from .layouts import Handin

_LONGEST_REPOSITORY = 100


class Matches(NamedTuple):
    """Whose each hand-in is.

    `handins` is by student id, and more than one is a duplicate. `unmatched` has the label of each
    hand-in that is nobody's, with the reason.
    """

    handins: dict[str, list[Handin]]
    unmatched: list[tuple[str, str]]

    def work_of(self, student_id: str) -> list[Handin]:
        """Return a student's hand-ins, leaving out empty folders."""
        return [handin for handin in self.handins.get(student_id, ()) if handin.files]


def owner(entry: GradebookEntry, directory: Directory) -> Student | str:
    """Return the student of a gradebook's row, or the reason why there is none."""
    found = directory.by_ids(entry.ids)
    return directory.by_number(entry.number, entry.name) if found == UNKNOWN else found


def match(handins: Sequence[Handin], directory: Directory, book: Gradebook | None) -> Matches:
    """Give each hand-in to its students, and list those that are nobody's."""
    matcher, matches = _Matcher(handins, directory, book), Matches({}, [])
    for handin in handins:
        if not handin.submitters:
            matches.unmatched.append((handin.label, "names no student"))
        for submitter in handin.submitters:
            for found, entry in matcher.owners(handin, submitter):
                if isinstance(found, str):
                    who = f"{', '.join(submitter.ids)}: " if handin.layout == "Gradescope" else ""
                    matches.unmatched.append((handin.label, who + found))
                    continue
                own = matches.handins.setdefault(found.id, [])
                if not any(earlier.files is handin.files for earlier in own):
                    own.append(_with_row(handin, submitter, entry))
    return matches


def _with_row(handin: Handin, who: Submitter, entry: GradebookEntry | None) -> Handin:
    """Add to a Moodle hand-in what its row of the worksheet says."""
    if entry is None or handin.layout != "Moodle":
        return handin
    return handin._replace(
        submitted=entry.modified,
        flagged_late=entry.flagged_late,
        late_by=entry.late_by,
        due=entry.due,
        team=_team_before_name(who.name, entry),
        is_draft=entry.is_draft,
    )


def _team_before_name(folder: str, entry: GradebookEntry) -> str:
    """Return the group in a folder that older Moodle names `Group-Member`, or "" if it is not."""
    for hyphen in re.finditer("-", folder):
        team, member = folder[: hyphen.start()], folder[hyphen.end() :]
        if member == "Participant" or (entry.name and letters(member) == letters(entry.name)):
            return team
    return ""


class _Matcher:
    def __init__(
        self, handins: Sequence[Handin], directory: Directory, book: Gradebook | None
    ) -> None:
        self._directory, self._book = directory, book
        self._entries = {entry.number: entry for entry in book.entries} if book else {}
        self._prefix = _repository_prefix(handins, directory)

    def owners(
        self, handin: Handin, who: Submitter
    ) -> list[tuple[Student | str, GradebookEntry | None]]:
        if handin.layout in ("plain", "Gradescope"):
            found = self._directory.by_ids(who.ids)
            if found == UNKNOWN and handin.layout == "plain":
                found = self._directory.by_ids(id.removeprefix(self._prefix) for id in who.ids)
            return [(found, None)]
        number = "".join(who.ids)
        if self._book and self._book.platform == handin.layout:
            entries = self._listed(number, who.name, handin.layout)
            absent = [("not in the gradebook", None)]
            return [(owner(entry, self._directory), entry) for entry in entries] or [*absent]
        found = self._directory.by_number(number, who.name)
        # Moodle's number holds for one assignment only, so few rosters have it.
        if handin.layout == "Moodle" and not _is_participant(found, number, who.name):
            found = self._directory.by_name(who.name)
        return [(found if isinstance(found, Student) else f"{found}; try --gradebook", None)]

    def _listed(self, number: str, name: str, platform: str) -> list[GradebookEntry]:
        entry = self._entries.get(number)
        blind = name == "Participant"
        if entry and (platform == "Canvas" or blind or _is_named(name, entry.name)):
            return [entry]
        if entry and _team_before_name(name, entry):
            return [entry]
        # Moodle names a group's folder after the group, with a number of another series.
        return [e for e in self._entries.values() if e.group and words(e.group) == words(name)]


def _repository_prefix(handins: Sequence[Handin], directory: Directory) -> str:
    """Return the start of names of the form <assignment>-<login>, if most folders have it."""
    folders = [h.label for h in handins if h.layout == "plain" and h.label not in h.files]
    votes = Counter(
        folder[: end + 1]
        for folder in folders
        for end, character in enumerate(folder[:_LONGEST_REPOSITORY])
        if character == "-" and directory.knows(folder[end + 1 :])
    )
    prefix = max(votes, key=votes.__getitem__, default="")
    return prefix if 2 * sum(folder.startswith(prefix) for folder in folders) > len(folders) else ""


def _is_participant(found: Student | str, number: str, folder: str) -> bool:
    return isinstance(found, Student) and (number in found.aliases or _is_named(folder, found.name))


def _is_named(folder: str, name: str) -> bool:
    """Return whether a Moodle folder may be this person's."""
    return set(words(name)) <= set(words(folder)) or letters(name) == letters(folder)


def own_students(handins: Sequence[Handin]) -> list[Student]:
    """Return whoever the hand-ins name, if their id can name a folder, for want of a roster."""
    students: dict[str, Student] = {}
    for who in (who for handin in handins for who in handin.submitters):
        if id := next(filter(is_safe_id, (normalize("NFC", id) for id in who.ids)), None):
            email = next((other for other in who.ids if "@" in other), "")
            students.setdefault(id.casefold(), Student(id, who.name, email, ()))
    return [students[key] for key in sorted(students)]
