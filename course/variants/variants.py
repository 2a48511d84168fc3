"""Deals each student's variant of an assignment once, and reads it from the record afterwards."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from math import comb, isclose, prod
from pathlib import Path
from typing import Any, NamedTuple

from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.report import printable
from ridgemark.reference import PRESETS, Convention

from ..assignment.assignment import Assignment
from ..files import write_atomically
from ..tables.roster import Student
from .options import refuse_clashes
from .record import DealFiles, Hand, Record, deal_id, derive
from .record import convention_from_json as convention_from_json
from .record import convention_to_json as convention_to_json

STAMP = ".deal"
_SAMPLE_SEEDS = range(4)


class Variant(NamedTuple):
    """One student's version of an assignment.

    exercises: the names of the exercises, in the sheet's order.
    seed: the seed of the questions' numbers.
    dealt: whether the convention is this student's own, rather than the whole class's.
    """

    student: Student
    convention: Convention
    exercises: tuple[str, ...]
    seed: int
    dealt: bool


def deal(
    assignment: Assignment, students: Sequence[Student], out: Path | None = None
) -> list[Variant]:
    """Return the students' variants, dealing and recording any that are new.

    Pass the folder that the sheets go to as `out`. It is stamped with the deal, and so shows that
    there was one even when both the record and the secret are lost.
    """
    if assignment.own:
        from ..assignment.own_texts import check_texts  # It loads Jinja2.

        check_texts(assignment)
    if not assignment.path:
        return [_shared(assignment, student) for student in students]
    store = DealFiles(assignment.path)
    if out:
        _refuse_another_deal(store, out)
    with store.locked() as secret:
        before, personal = _on_record(assignment)
        if personal:
            _refuse_changed_ids(store, before, students)
        hands = _dealt(assignment, secret, before, students)
        record = Record(hands, personal, deal_id(secret), _samples(assignment))
        if record != store.record():
            store.save(secret, record)
    if out and personal:
        write_atomically(out / STAMP, deal_id(secret) + "\n")
    return [_variant(assignment, hands[student.id], personal) for student in students]


def recorded(assignment: Assignment) -> dict[str, Variant]:
    """Return every variant on record, by student id."""
    hands, personal = _on_record(assignment)
    return {id: _variant(assignment, hand, personal) for id, hand in hands.items()}


def variant_of(assignment: Assignment, student_id: str | None) -> Variant:
    """Return a student's variant from the record, without dealing one.

    An assignment with nothing to deal has a single variant, which is anybody's.
    """
    hands, personal = _on_record(assignment)
    if student_id and student_id in hands:
        return _variant(assignment, hands[student_id], personal)
    if not personal:
        return _shared(assignment, Student(student_id or ""))
    assert assignment.path
    if not hands:
        record = DealFiles(assignment.path).record_path.name
        raise UsageError(
            f"{assignment.path.name} gives each student a variant, and none is on record: run "
            f"`grade sheets`, or restore {record} and its secret."
        )
    if not student_id:
        raise UsageError(f"{assignment.path.name} gives each student a variant: add --student ID.")
    hint = did_you_mean(student_id, hands) or " Add them to the roster, and run `grade sheets`."
    raise UsageError(f"No variant was dealt to {printable(student_id, 100)}.{hint}")


def variety(assignment: Assignment) -> tuple[int, list[str]]:
    """Return how many sheets differ in their right code, and the exercises that never differ."""
    from .dealer import DistinctAnswers, option_plan

    random = assignment.convention == "random"
    varied = assignment.entries if random else ()
    answers = DistinctAnswers(assignment, varied)
    count, varying = len(answers.groups()), set(answers.varying)
    if random:
        options = option_plan(assignment, count, _conventions(_on_record(assignment)[0]))
        count *= options.settings
        varying.update(entry.name for entry in varied if entry.id in options.varying)
    count *= prod(comb(len(pool.names), pool.choose) for pool in assignment.pools)
    code = [e.name for e in assignment.entries if assignment.load(e.id).kind == "code"]
    return count, [name for name in code if name not in varying]


def _on_record(assignment: Assignment) -> tuple[Mapping[str, Hand], bool]:
    """Return the recorded hands, and whether the sheets differ or did when they were dealt."""
    record = DealFiles(assignment.path).record() if assignment.path else Record()
    _refuse_changed_convention(assignment, record.hands)
    _refuse_changed_questions(assignment, record)
    refuse_clashes(assignment, _conventions(record.hands))
    return record.hands, record.personal or assignment.is_personal


def _conventions(hands: Mapping[str, Hand]) -> list[Convention]:
    return [hand.convention for hand in hands.values() if hand.convention]


def _shared(assignment: Assignment, student: Student) -> Variant:
    names = tuple(entry.name for entry in assignment.entries)
    return Variant(student, PRESETS[assignment.convention], names, 0, False)


def _variant(assignment: Assignment, hand: Hand, personal: bool) -> Variant:
    """Return a hand's variant. Refuse it if the assignment now asks for what the sheet lacks."""
    if not personal:
        return _shared(assignment, hand.student)
    kept, random = _kept(assignment, hand), assignment.convention == "random"
    lacking = [name for name in _compulsory(assignment) if name not in kept]
    lacking += [
        f"{pool.choose} of {', '.join(pool.names)}"
        for pool in assignment.pools
        if len(set(pool.names) & set(kept)) < pool.choose
    ]
    if random and not hand.convention:
        lacking.append("a convention of their own")
    if lacking:
        raise UsageError(
            f"The assignment has changed since {hand.student.id} was dealt a sheet, which lacks "
            f"{lacking[0]}. Undo that, or run `grade sheets` for them and hand out the new sheet."
        )
    convention = hand.convention or PRESETS[assignment.convention]
    return Variant(hand.student, convention, kept, hand.seed, random)


def _compulsory(assignment: Assignment) -> list[str]:
    pooled = {name for pool in assignment.pools for name in pool.names}
    return [entry.name for entry in assignment.entries if entry.name not in pooled]


def _kept(assignment: Assignment, hand: Hand) -> tuple[str, ...]:
    """Return the dealt exercises that the assignment still has."""
    for pool in assignment.pools:
        if len(held := [name for name in hand.exercises if name in pool.names]) > pool.choose:
            assert assignment.path
            raise UsageError(
                f"A pool now chooses {pool.choose}, but {hand.student.id} was dealt "
                f"{', '.join(held)}. Undo that. {DealFiles(assignment.path).start_over}"
            )
    names = {entry.name for entry in assignment.entries}
    return tuple(name for name in hand.exercises if name in names)


def _dealt(
    assignment: Assignment, secret: bytes, before: Mapping[str, Hand], students: Sequence[Student]
) -> dict[str, Hand]:
    """Return the recorded hands, with whatever these students still lack added."""
    hands, dealer = dict(before), None
    uses = Counter(name for hand in before.values() for name in hand.exercises)
    # Not in the roster's order, which would show who shares a variant and would move with it.
    for student in sorted(students, key=lambda student: derive(secret, "order", student.id)):
        fresh = Hand(student, None, (), derive(secret, "questions", student.id))
        hand = before.get(student.id, fresh)
        if assignment.convention == "random" and not hand.convention:
            from .dealer import Dealer

            dealer = dealer or Dealer(assignment, secret, _conventions(before))
            hand = hand._replace(convention=dealer.next(student.id))
        exercises = _completed(assignment, secret, hand, uses)
        hands[student.id] = hand._replace(student=student, exercises=exercises)
    return hands


def _completed(
    assignment: Assignment, secret: bytes, hand: Hand, uses: Counter[str]
) -> tuple[str, ...]:
    """Return a hand's exercises with the missing ones added, taking a pool's least used.

    A sheet keeps its order unless it gains an exercise.
    """
    kept = _kept(assignment, hand)
    names = {*kept, *_compulsory(assignment)}
    for pool in assignment.pools:
        spare = [name for name in pool.names if name not in kept]
        spare.sort(key=lambda name: (uses[name], derive(secret, "pool", hand.student.id, name)))
        drawn = spare[: pool.choose - (len(pool.names) - len(spare))]
        uses.update(drawn)
        names.update(drawn)
    in_order = tuple(entry.name for entry in assignment.entries if entry.name in names)
    return kept if len(kept) == len(names) else in_order


def _refuse_changed_convention(assignment: Assignment, hands: Mapping[str, Hand]) -> None:
    if assignment.convention != "random" and any(hand.convention for hand in hands.values()):
        assert assignment.path
        raise UsageError(
            f'{assignment.path.name}: convention is now "{assignment.convention}", but sheets '
            f'were dealt with "random". Undo that. {DealFiles(assignment.path).start_over}'
        )


def _samples(assignment: Assignment) -> dict[str, list[float | str]]:
    exercises = (assignment.load(entry.id) for entry in assignment.entries)
    return {e.id: _sample(e) for e in exercises if e.kind == "question"}


@cache
def _sample(question: Any) -> list[float | str]:
    return [key.value for seed in _SAMPLE_SEEDS for key in question.draw(seed, Convention()).keys]


def _refuse_changed_questions(assignment: Assignment, record: Record) -> None:
    """Refuse a question whose generator has changed, as grading draws its numbers again."""

    def same(one: float | str, other: float | str) -> bool:
        if isinstance(one, str) or isinstance(other, str):
            return one == other
        return isclose(one, other, rel_tol=1e-6, abs_tol=1e-9)

    if not record.questions:
        return
    for id, now in _samples(assignment).items():
        if not all(map(same, now, record.questions.get(id, ()))):
            assert assignment.path
            raise UsageError(
                f"{id} has other answers than when the sheets were dealt. Restore the version "
                "that dealt them. If you only corrected its answer, or will hand out new sheets, "
                f"set its list in the first line of {DealFiles(assignment.path).record_path.name} "
                "to []."
            )


def _refuse_changed_ids(
    store: DealFiles, before: Mapping[str, Hand], students: Sequence[Student]
) -> None:
    """Refuse a known student under a new id, who would be graded on a second variant."""

    def marks(student: Student) -> list[str]:
        return [mark.casefold() for mark in (student.id.lstrip("0"), student.email) if mark]

    listed = {student.id for student in students}
    absent = {m: id for id, hand in before.items() if id not in listed for m in marks(hand.student)}
    for student in students:
        known = next((absent[mark] for mark in marks(student) if mark in absent), None)
        if known and student.id not in before:
            raise UsageError(
                f"{student.id} in the roster seems to be {known}, who has a variant already. Give "
                f"them their old id in the roster, or the new one in {store.record_path.name}."
            )


def _refuse_another_deal(store: DealFiles, out: Path) -> None:
    if not (out / STAMP).is_file():
        return
    stamp = (out / STAMP).read_bytes().strip()
    if not store.record().hands or stamp != deal_id(store.secret()).encode():
        raise UsageError(
            f"{out} holds sheets that {store.record_path.name} does not record. If they went out, "
            f"restore that file and {store.secret_path.name}; if not, delete {out}. "
            "Another assignment needs another folder."
        )
