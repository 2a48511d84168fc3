"""Describes what one marker's page shows, as plain data. Only `html` values are ever markup."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from ridgemark.graders.report import printable
from ridgemark.graders.stored import to_plain

from ..handout.work_cells import Part
from ..tables.roster import Student
from .answers import WHOLE_WORK, Item
from .desk import Desk, Place, handle
from .marks import Decision, Mark, Remark, code_lines, found_again
from .rendering import code_tokens, text_html

_MOST_SUGGESTIONS = 30
_MOST_HISTORY = 6
_STATES = {
    "unclear": "No answer was found in its place. What follows may hold it.",
    "blank": "No answer was found, so it scores 0 unless you mark it.",
}
_statement_html = lru_cache(256)(text_html)


class Looks(NamedTuple):
    """A marker's choices: to see students' names, and all the files in place of one answer."""

    names: bool = False
    whole: bool = False


def view(desk: Desk, marker: str, place: Place, looks: Looks) -> dict[str, Any]:
    """Return all that the page shows at this place."""
    item = place.item
    marks = desk.log.marks(item.id).values()
    uses = Counter(key for mark in marks for key in mark.decision.chosen)
    said = Counter(remark.text for mark in marks for remark in mark.decision.remarks)
    rubric = desk.log.rubric(item).items()
    return {
        "title": desk.record.title,
        "items": [_progress(desk, each) for each in desk.record.items],
        "item": {"id": item.id, "kind": item.kind, "points": item.points},
        "statement": {"html": _statement_html(item.text)},
        "guidance": [{"html": _statement_html(t)} for t, worth in item.rubric if worth is None],
        "rubric": [{"key": key, **line._asdict(), "uses": uses[key]} for key, line in rubric],
        "suggestions": [text for text, _ in said.most_common(_MOST_SUGGESTIONS)],
        "answer": _answer(desk, marker, place, looks) if place.student else None,
    }


def _progress(desk: Desk, item: Item) -> dict[str, Any]:
    return {"id": item.id, "kind": item.kind, "left": len(desk.to_mark(item))}


def _answer(desk: Desk, marker: str, place: Place, looks: Looks) -> dict[str, Any]:
    item, id = place
    student, answer = desk.students[handle(id)], desk.answers[item.id][id]
    shown, rubric = desk.file.shown(id, item.id), desk.log.rubric(item)
    parts = desk.file.shown(id, WHOLE_WORK).parts if looks.whole else shown.parts
    marks, members = desk.log.marks(item.id), desk.group(place)
    mark = marks.get(id)
    decision, is_offered = _decision(desk, place)
    hide = str if looks.names else _name_hider(student)
    return {
        "handle": handle(id),
        "stamp": desk.stamp(place),
        "name": f"{student.name} ({student.id})".strip() if looks.names else "",
        "number": list(desk.groups[item.id]).index(answer.group) + 1,
        "count": len(desk.groups[item.id]),
        "member": members.index(id) + 1,
        "members": len(members),
        "exceptions": sum(marks[each].is_exception for each in members if each in marks),
        "isException": bool(mark and mark.is_exception),
        "likeness": shown.likeness,
        "automatic": answer.automatic,
        "verdict": hide(shown.verdict),
        "faults": to_plain(shown.faults),
        "parts": [_part(part, hide) for part in parts],
        "decision": to_plain(decision),
        "isOffered": is_offered,
        "score": None if is_offered or not mark else mark.score(item, rubric, answer.automatic),
        "history": [_past(desk, item, m) for m in desk.log.history(item.id, id)[:_MOST_HISTORY]],
        "notices": list(_notices(desk, marker, place)),
        "isSimilar": any(id in pair for pair in desk.record.similar),
    }


def _decision(desk: Desk, place: Place) -> tuple[Decision, bool]:
    """Return the decision to show, and whether it is only offered, for the marker to confirm."""
    item, student = place
    mark, rubric = desk.log.marks(item.id).get(student), desk.log.rubric(item)
    if not mark:
        if shared := desk.groups_mark(place):
            return desk.carried_over(item, shared[1].decision, shared[0], student), True
        return Decision(), False
    chosen, score, remarks = mark.decision
    if any(remark.place for remark in remarks):
        code = desk.file.shown(student, WHOLE_WORK).parts
        remarks = tuple(Remark(text, at and found_again(at, code)) for text, at in remarks)
    decision = Decision(tuple(key for key in chosen if key in rubric), score, remarks)
    return decision, bool(mark.doubt(desk.answers[item.id][student], rubric))


def _notices(desk: Desk, marker: str, place: Place) -> Iterator[str]:
    item, student = place
    answer, mark = desk.answers[item.id][student], desk.log.marks(item.id).get(student)
    if item.kind != "code" and answer.state in _STATES:
        yield _STATES[answer.state]
    if mark and (doubt := mark.doubt(answer, desk.log.rubric(item))):
        yield f"Look again: {doubt}. Enter confirms the mark shown."
    elif mark and mark.answer.work != answer.work:
        yield "The submission has changed since it was marked, but not this answer."
    elif not mark and desk.groups_mark(place):
        yield "The rest of its group has the mark shown. Enter confirms it."
    if other := desk.file.claims(item.id, marker).get(answer.group):
        yield f"{other} has this open too."
    yield from (notice.text for notice in desk.notices.get((item.id, student), ()))


def _past(desk: Desk, item: Item, mark: Mark) -> dict[str, Any]:
    score = mark.score(item, desk.log.rubric(item), mark.answer.automatic)
    return {"marker": mark.marker, "at": mark.at, "score": score}


def _part(part: Part, hide: Callable[[str], str]) -> dict[str, Any]:
    described = {"kind": part.kind, "file": part.file, "cell": part.cell, "label": hide(part.file)}
    if part.kind in ("image", "file"):
        return {**described, "data": part.content, "type": part.media_type}
    text = hide(printable(part.content.expandtabs(4), 8 * len(part.content)))
    if part.kind == "code":
        pairs = zip(code_lines([part]), code_tokens(text))
        return {**described, "lines": [{"place": to_plain(at), "tokens": t} for at, t in pairs]}
    return {**described, "text": text, "html": text_html(text) if part.kind == "text" else ""}


def _name_hider(student: Student) -> Callable[[str], str]:
    """Return a function that blanks out the student's name, address and ids in a text."""
    labels = (student.email, student.name, student.id, *student.aliases)
    # A short id, such as s1, may well be a variable. Starters write it after "For".
    known = [re.escape(label).replace(r"\ ", "[ _-]?") for label in labels if len(label) > 3]
    id = re.escape(student.id)
    pattern = "|".join([*known, rf"(?<=# For ){id}", rf"(?m:^{id}(?=, | · ))", rf"{id}(?=\.i?py)"])
    hidden = re.compile(rf"(?<![^\W_])(?:{pattern})(?![^\W_])", re.IGNORECASE)
    return lambda text: hidden.sub("•••", text)
