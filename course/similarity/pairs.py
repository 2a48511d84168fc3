"""Weighs all the evidence on each pair of students, and lists the pairs that staff should read."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from .answers import Answer, borrowed
from .fingerprint import Fingerprint
from .overlap import Overlaps, Passage, rarity

# The strength of a pair's code is shared / (lighter + _DOUBT), so little code never gives much.
_DOUBT, _LISTED = 12, 0.6
# A clue adds at most so much to both sides of that fraction. It can tip a pair, but not make one.
_CLUE, _MOST_CLUES = 5, 3
# Beyond this many students with one file, the rest are each paired with the first alone.
_MOST_TWINS = 10


class Work(NamedTuple):
    """What is known of one student.

    group: equal for those who may share their work, or None.
    headers: the other students whose sheet's header is in the work.
    mistakes: the sentence of each named mistake that was made, by its id.
    convention: by exercise, what the student's own sheet asks for.
    fits: by exercise, the other convention for which the code is right.
    """

    id: str
    code: Fingerprint = Fingerprint()
    group: Hashable = None
    headers: Collection[str] = ()
    mistakes: Mapping[str, str] = {}
    convention: Mapping[str, str] = {}
    fits: Mapping[str, str] = {}
    answers: Sequence[Answer] = ()


class Pair(NamedTuple):
    """Two students, and the reasons to read their work side by side.

    share: how much of the shorter work is in the other, with what is common discounted.
    """

    a: str
    b: str
    share: float
    reasons: tuple[str, ...]


@dataclass
class _Evidence:
    """proofs: each is enough to list the pair. clues: each has a weight, and supports the code."""

    proofs: list[str] = field(default_factory=list)
    clues: list[tuple[float, str]] = field(default_factory=list)


class Comparison:
    """The comparison of a whole class. `pairs` are those with real evidence, strongest first."""

    def __init__(self, works: Sequence[Work]) -> None:
        self._works = {work.id: work for work in sorted(works, key=lambda work: work.id)}
        self._groups = {
            id: (id,) if work.group is None else (None, work.group)
            for id, work in self._works.items()
        }
        self._overlaps = Overlaps({id: w.code for id, w in self._works.items()}, self._groups)
        made = {(self._groups[work.id], mistake) for work in works for mistake in work.mistakes}
        self._mistakes = Counter(mistake for _, mistake in made)
        self._conventions = Counter(item for work in works for item in work.convention.items())
        judged = [self._judged(*ids, evidence) for ids, evidence in self._gathered().items()]
        ranked = sorted(filter(None, judged), key=lambda item: (-item[0], item[1]))
        self.pairs = [pair for _, pair in ranked]

    def matches(self, pair: Pair) -> list[tuple[Passage, Passage]]:
        """Return the matching ranges of lines, with `pair.a` on the left and the best first."""
        return self._overlaps.matches(pair.a, pair.b)

    def _gathered(self) -> dict[tuple[str, str], _Evidence]:
        found: dict[tuple[str, str], _Evidence] = {}

        def about(a: str, b: str) -> _Evidence:
            if self._groups[a] == self._groups[b]:
                return _Evidence()
            return found.setdefault((min(a, b), max(a, b)), _Evidence())

        for a, b in self._overlaps.candidates():
            about(a, b)
        for a, b, sentence in self._twins():
            about(a, b).proofs.append(sentence)
        for id, work in self._works.items():
            for owner in filter(self._works.__contains__, work.headers):
                sentence = f"{id} handed in the header of the sheet dealt to {owner}."
                about(id, owner).proofs.append(sentence)
        answers = {id: work.answers for id, work in self._works.items()}
        for id, owner, questions, is_proof in borrowed(answers):
            sentence = (
                f"On {', '.join(questions)}, {id} gives what is wrong for their own sheet "
                f"and right for that of {owner}."
            )
            if is_proof:
                about(id, owner).proofs.append(sentence)
            elif evidence := found.get((min(id, owner), max(id, owner))):
                evidence.clues.append((min(1, len(questions) / 3), sentence))
        return found

    def _twins(self) -> Iterator[tuple[str, str, str]]:
        """Yield the pairs whose files are identical, each with its sentence."""
        by_digest = defaultdict(list)
        for id, work in self._works.items():
            if work.code.digest:
                by_digest[work.code.digest].append(id)
        for ids in by_digest.values():
            sentence = "The code is identical, character for character."
            if len(ids) > 2:
                sentence += f" {len(ids)} students handed it in."
            yield from ((a, b, sentence) for a, b in combinations(ids[:_MOST_TWINS], 2))
            for id in ids[_MOST_TWINS:]:
                others = (other for other in ids if self._groups[other] != self._groups[id])
                if (first := next(others, id)) < id:
                    yield first, id, sentence

    def _judged(self, a: str, b: str, evidence: _Evidence) -> tuple[float, Pair] | None:
        """Return the pair behind its strength, or None if the evidence is too little."""
        first, second = self._works[a], self._works[b]
        clues = [
            *self._convention_clues(first, second),
            *self._convention_clues(second, first),
            *evidence.clues,
            *self._mistake_clues(first, second),
        ]
        support = _CLUE * min(_MOST_CLUES, sum(weight for weight, _ in clues))
        shared, lighter = self._overlaps.measure(a, b)
        share = shared / lighter if lighter else 0
        strength = (shared + support) / (lighter + support + _DOUBT)
        if strength < _LISTED and not evidence.proofs:
            return None
        reasons = list(evidence.proofs)
        is_identical = first.code.digest and first.code.digest == second.code.digest
        if share >= 0.5 and not is_identical:
            reasons.append(
                f"{share:.0%} of the shorter work has the same structure as the other, with the "
                "starter and what is common in the class discounted."
            )
        reasons += [sentence for _, sentence in clues]
        return len(evidence.proofs) + strength, Pair(a, b, share, tuple(reasons))

    def _convention_clues(self, work: Work, source: Work) -> Iterator[tuple[float, str]]:
        fitting = [item for item in work.fits.items() if item in source.convention.items()]
        if fitting:
            weight = max(rarity(self._conventions[item] + 1, len(self._works)) for item in fitting)
            exercises = ", ".join(exercise for exercise, _ in fitting)
            yield (
                weight * min(len(fitting), 2),
                f"On {exercises}, the code of {work.id} is wrong for their own sheet and right "
                f"for that of {source.id}.",
            )

    def _mistake_clues(self, first: Work, second: Work) -> Iterator[tuple[float, str]]:
        size = self._overlaps.size
        for mistake in sorted(first.mistakes.keys() & second.mistakes.keys()):
            others = self._mistakes[mistake] - 2
            if size >= 2 and others <= size / 20:
                who = "nobody else" if others == 0 else f"only {others} more in the class"
                sentence = f"Both make a mistake that {who} made: {first.mistakes[mistake]}"
                yield rarity(others + 2, size), sentence
