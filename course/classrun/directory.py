"""Finds the student that an id stands for, or says why there is no telling."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..tables.roster import Student

UNKNOWN = "not on the roster"


def words(name: str) -> list[str]:
    """Return a name's words, sorted and without marks, since platforms drop marks and reorder.

    The result is the same for "Student O'Ne" and "one, student".
    """
    parts = _folded(name).replace(",", " ").replace("_", " ").split()
    return sorted(filter(None, ("".join(filter(str.isalnum, part)) for part in parts)))


def letters(name: str) -> str:
    """Return a name's letters, sorted, so that "Student One" equals Canvas's "onestudent"."""
    return "".join(sorted("".join(words(name))))


def _folded(text: str) -> str:
    """Normalize case and accents. macOS spells an accent in a file's name as its own character."""
    return unicodedata.normalize("NFC", text).strip().casefold()


class Directory:
    """Looks students up by id, email or name. A failed look-up returns the reason as text."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._index: dict[tuple[str, str], set[Student]] = defaultdict(set)
        for student in students:
            self._index["id", _folded(student.id)].add(student)
            self._index["email", _folded(student.email)].add(student)
            self._index["letters", letters(student.name)].add(student)
            self._index["words", " ".join(words(student.name))].add(student)
            for alias in student.aliases:
                self._index["alias", _folded(alias)].add(student)
            if student.id.isdigit():
                self._index["unpadded", student.id.lstrip("0")].add(student)

    def knows(self, key: str) -> bool:
        """Return whether this id, email or login belongs to any student."""
        return bool(self._candidates(key))

    def by_ids(self, keys: Iterable[str]) -> Student | str:
        """Find the one student on whom these student numbers, emails or logins agree."""
        found = [candidates for key in keys if (candidates := self._candidates(key))]
        if not found:
            return UNKNOWN
        agreed = set.intersection(*found)
        return agreed.pop() if len(agreed) == 1 else _either(set.union(*found))

    def by_number(self, number: str, name: str) -> Student | str:
        """Find a student by a platform's own number.

        The name is checked too, since by chance the number may be somebody else's student number.
        """
        found = self._get("id", number) | self._get("alias", number)
        named = self._get("letters", letters(name))
        if not found:
            return UNKNOWN
        agreed = found & named if named else found
        return next(iter(agreed)) if len(agreed) == 1 else _either(found | named)

    def by_name(self, name: str) -> Student | str:
        """Find the one student who has this full name."""
        found = self._get("words", " ".join(words(name)))
        if not found:
            return UNKNOWN
        return found.pop() if len(found) == 1 else _either(found)

    def _candidates(self, key: str) -> set[Student]:
        # Spreadsheets drop leading zeros, so that is tried last.
        unpadded = self._get("unpadded", key.lstrip("0"))
        return (
            self._get("id", key) or self._get("email", key) or self._get("alias", key) or unpadded
        )

    def _get(self, kind: str, key: str) -> set[Student]:
        return set(self._index.get((kind, _folded(key)), ()) if key.strip() else ())


def _either(students: set[Student]) -> str:
    return "could be " + " or ".join(sorted(student.id for student in students)[:4])
