"""Decides which answer each marker sees next, and saves their decisions."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, get_args
from uuid import uuid4

from ridgemark.graders.report import Location

from .answers import Answer, AnswerFile, Item, Notice, State
from .log import Change, MarkLog, now
from .marks import Decision, Mark, Remark, Rubric, RubricItem, code_lines, found_again

LONGEST_TEXT = 5000
MOST_REMARKS = 100
MOST_RUBRIC_ITEMS = 50

Step = Literal["stay", "open", "next", "previous", "member"]


class Refused(Exception):
    """A marker's request was not carried out. The message tells them why."""


class Place(NamedTuple):
    """One student's answer to one item. `student` is "" where nothing is left to mark."""

    item: Item
    student: str


def handle(student: str) -> str:
    """Return the label by which the page knows a student without naming them."""
    return hashlib.sha256(student.encode()).hexdigest()[:12]


class Desk:
    """The answers and marks of one class, as they stood at the last `catch_up`.

    groups: for each item, its groups of students in the order in which they are marked.
    """

    def __init__(self, out: Path) -> None:
        self.out, self.file = out, AnswerFile.of_a_run(out)
        self.log = MarkLog(out, create=True)
        self._revision = -1
        self.catch_up()

    def close(self) -> None:
        """Close both files."""
        self.file.close()
        self.log.close()

    def catch_up(self) -> None:
        """Take in other markers' work, and any class run since the last call."""
        self.log.catch_up()
        if (revision := self.file.revision()) == self._revision:
            return
        self._revision, self.record = revision, self.file.record()
        found = self.file.by_item()
        self.answers = {item.id: found.get(item.id, {}) for item in self.record.items}
        self.students = {handle(student.id): student for student in self.record.students}
        self.groups = {item: _groups(answers) for item, answers in self.answers.items()}
        self.notices: dict[tuple[str, str], list[Notice]] = {}
        for notice in self.record.notices:
            self.notices.setdefault((notice.item, notice.student), []).append(notice)
        self._settled = {(n.item, n.student) for n in self.record.notices if n.settles}

    def place(self, item_id: str, label: str) -> Place:
        """Return the place that the page names, with no student if a run removed theirs."""
        items = self.record.items
        item = next((item for item in items if item.id == item_id), items[0])
        student = self.students.get(label)
        return Place(item, student.id if student and student.id in self.answers[item.id] else "")

    def group(self, place: Place) -> list[str]:
        """Return all the students whose answer is like this one."""
        return self.groups[place.item.id][self.answers[place.item.id][place.student].group]

    def to_mark(self, item: Item) -> set[str]:
        """Return the students whose answer has no mark that counts, and could use one."""
        marks, rubric, found = self.log.marks(item.id), self.log.rubric(item), set()
        for student, answer in self.answers[item.id].items():
            mark = marks.get(student)
            is_open = answer.state not in ("blank", "passed")
            if mark and mark.doubt(answer, rubric):
                is_open = True
            elif mark and (mark.decision.gives_points or item.kind == "code"):
                is_open = False
            if is_open and (item.id, student) not in self._settled:
                found.add(student)
        return found

    def move(self, marker: str, place: Place, step: Step) -> Place:
        """Return where a step leads. "open" is the next answer to mark that nobody else has."""
        item, answers = place.item, self.answers[place.item.id]
        groups = self.groups[item.id]
        order = list(groups)
        at = order.index(answers[place.student].group) if place.student else -1
        student = place.student
        if step == "member" and student:
            members = self.group(place)
            student = members[(members.index(student) + 1) % len(members)]
        elif step == "open":
            taken, waiting = self.file.claims(item.id, marker), self.to_mark(item)
            free = (key for key in order[at + 1 :] + order[: at + 1] if key not in taken)
            student = next((s for key in free for s in groups[key] if s in waiting), "")
        elif step in ("next", "previous") and order:
            members = groups[order[(at + 1 if step == "next" else max(at, 0) - 1) % len(order)]]
            marks = self.log.marks(item.id)
            student = min(members, key=lambda s: s in marks and marks[s].is_exception)
        self.file.claim(marker, item.id, answers[student].group if student else "")
        return Place(item, student)

    def stamp(self, place: Place) -> str:
        """Return a digest of all that a decision here could overwrite, or rests on."""
        marks, answers = self.log.marks(place.item.id), self.answers[place.item.id]
        state = [(s, answers[s], marks.get(s)) for s in self.group(place)]
        return hashlib.sha256(repr([state, self.log.rubric(place.item)]).encode()).hexdigest()

    def groups_mark(self, place: Place) -> tuple[str, Mark] | None:
        """Return a member of the group whose mark is the group's, with that mark."""
        item = place.item
        marks, rubric = self.log.marks(item.id), self.log.rubric(item)
        for student in self.group(place):
            mark = marks.get(student)
            if mark and not (
                mark.is_exception or mark.doubt(self.answers[item.id][student], rubric)
            ):
                return student, mark
        return None

    def mark(self, marker: str, place: Place, decision: Decision, alone: bool, stamp: str) -> None:
        """Save a decision for the group, or for this student `alone`.

        An empty decision removes the mark, and returns an exception to its group's.
        """
        item = place.item
        with self.log.action(marker) as changes:
            self.catch_up()
            self._check_unchanged(place, stamp)
            self._check(place, decision)
            marks, source = self.log.marks(item.id), place.student
            exceptions = {s for s in self.group(place) if s in marks and marks[s].is_exception}
            alone = alone or place.student in exceptions
            students = [source] if alone else [s for s in self.group(place) if s not in exceptions]
            if alone and decision == Decision() and (shared := self.groups_mark(place)):
                source, decision, alone = shared[0], shared[1].decision, False
            for student in students:
                own = self.carried_over(item, decision, source, student)
                mark = Mark(own, self.answers[item.id][student], marker, now(), alone)
                changes.append(
                    Change("mark", item.id, student, None if own == Decision() else mark)
                )

    def carried_over(self, item: Item, decision: Decision, source: str, student: str) -> Decision:
        """Return a decision on `source`'s answer, with its comments on `student`'s own lines."""
        if student == source or not any(remark.place for remark in decision.remarks):
            return decision
        faults = [fault.location[:3] for fault in self.file.shown(source, item.id).faults]
        theirs = self.file.shown(student, item.id)
        lines = {line[:3]: line for line in code_lines(theirs.parts)}

        def moved(place: Location) -> Location | None:
            if place[:3] in faults and theirs.faults:
                return lines.get(theirs.faults[0].location[:3])
            return found_again(place, theirs.parts)

        remarks = (Remark(text, place and moved(place)) for text, place in decision.remarks)
        return decision._replace(remarks=tuple(remarks))

    def set_rubric_item(
        self, marker: str, item: Item, key: str, line: RubricItem, seen: RubricItem | None
    ) -> None:
        """Change a rubric item that was `seen`, or add one. One without text is removed."""
        if len(line.text) > LONGEST_TEXT or not -item.points <= line.points <= item.points:
            raise Refused(
                f"A rubric item has up to {LONGEST_TEXT} characters, and from "
                f"{-item.points:g} to {item.points:g} points."
            )
        with self.log.action(marker) as changes:
            rubric = self.log.rubric(item)
            if rubric.get(key) != seen:
                raise Refused("Another marker has just changed that rubric item. Look again.")
            if not seen and len(rubric) >= MOST_RUBRIC_ITEMS:
                raise Refused(f"A rubric has at most {MOST_RUBRIC_ITEMS} items.")
            uses = sum(key in mark.decision.chosen for mark in self.log.marks(item.id).values())
            if uses and not line.text:
                raise Refused(f"That rubric item cannot be removed: it is in use, {uses} times.")
            if line.text or seen:
                changes.append(Change("rubric", item.id, key if seen else uuid4().hex, line))

    def undo(self, marker: str, place: Place) -> tuple[Place, str]:
        """Take back the marker's last action. Return where that was, and what happened."""
        undone = self.log.undo(marker)
        if undone is None:
            raise Refused("You have nothing to undo.")
        for change in undone.changes[:1]:
            if change.kind == "mark":
                place = self.place(change.item, handle(change.key))
        if undone.left:
            return place, f"Undone, except for {undone.left} that others have changed since."
        return place, "Undone."

    def _check_unchanged(self, place: Place, stamp: str) -> None:
        if place.student not in self.answers.get(place.item.id, ()):
            raise Refused("Not saved: a class run has removed this answer.")
        if stamp != self.stamp(place):
            raise Refused(
                "Not saved: this answer, its mark or the rubric changed while you had it open. "
                "Look again."
            )

    def _check(self, place: Place, decision: Decision) -> None:
        item = place.item
        rubric: Rubric = self.log.rubric(item)
        if decision.score is not None and not 0 <= decision.score <= item.points:
            raise Refused(f"A score is from 0 to {item.points:g}.")
        if sorted(decision.chosen) != sorted(set(decision.chosen) & rubric.keys()):
            raise Refused("The rubric has no such item.")
        lengths = [len(remark.text) for remark in decision.remarks]
        if len(lengths) > MOST_REMARKS or not all(0 < n <= LONGEST_TEXT for n in lengths):
            raise Refused(
                f"An answer takes {MOST_REMARKS} comments, of up to {LONGEST_TEXT} characters."
            )


def _groups(answers: Mapping[str, Answer]) -> dict[str, list[str]]:
    """Group the students. What needs a mark comes first, the largest group first, else shuffled."""
    groups: dict[str, list[str]] = {}
    for student in sorted(answers, key=handle):
        groups.setdefault(answers[student].group, []).append(student)
    states: Sequence[str] = get_args(State)

    def rank(key: str) -> tuple[int, int]:
        return states.index(answers[groups[key][0]].state), -len(groups[key])

    return {key: groups[key] for key in sorted(groups, key=rank)}
