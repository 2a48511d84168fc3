"""Draws a question many times, to find what would go wrong for some student of a large class."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import isfinite
from statistics import mode
from typing import Any
from xml.etree import ElementTree

from ..errors import UsageError
from ..questions.answer_key import Key
from ..questions.question import Drawn, Posed, Question
from ..report import printable

MOST_DIGITS = 9
# The share of students whom one fixed answer may serve: for a letter, beyond pure chance.
MOST_GUESSED_NUMBER, MOST_GUESSED_LETTER = 0.25, 0.15
# At this mean, one student in ten million runs out of redraws.
MOST_MEAN_REDRAWS = 30


def verify_question(question: Question, conventions: Sequence[Any], draws: int) -> list[str]:
    """Return the problems that show in `draws` draws of a question.

    It is drawn under each of the conventions that it can tell apart.
    """
    if question.uses:
        draws = max(draws // 10, min(draws, 60))  # An experiment fits many models on each draw.
    problems: dict[str, str] = {}
    for convention in dict.fromkeys(c.restricted(question.depends_on) for c in conventions):
        under = f", under {convention.describe(question.objectives)}" if question.objectives else ""
        for problem, evidence in _problems(question, convention, draws):
            problems.setdefault(problem, f"{problem} ({evidence}{under})")
    return list(problems.values())


def _problems(question: Question, convention: Any, draws: int) -> Iterator[tuple[str, str]]:
    """Yield each problem under one convention, with its evidence."""
    keys, redraws = list[Sequence[Key]](), list[str]()
    for seed in range(draws):
        try:
            drawn = question.draw(seed, convention)
            faults = list(_bad_keys(drawn.keys)) or list(
                _bad_sheet(drawn, question.pose(seed, convention))
            )
        except Exception as error:
            kind = "" if isinstance(error, UsageError) else f"{type(error).__name__}: "
            faults = [f"it cannot be drawn: {kind}{printable(str(error)).rstrip('.')}"]
        if faults:
            yield from ((fault, f"seed {seed}") for fault in faults)
            return
        keys.append(drawn.keys)
        redraws += drawn.redraws
    if len(redraws) > MOST_MEAN_REDRAWS * draws:
        evidence = f"{len(redraws) / draws:.0f} redraws for each that is kept"
        yield f"usable numbers are too rare, mostly because {mode(redraws)}", evidence
    yield from _guessable(keys)
    yield from _never_named(keys)


def _part(key: Key) -> str:
    return f"the answer to {key.blank.name}" if key.blank.name else "the answer"


def _bad_keys(keys: Sequence[Key]) -> Iterator[str]:
    if not keys:
        yield "its answer has no parts"
    if len(keys) > 1 and len({key.blank.name for key in keys} - {""}) < len(keys):
        yield "each part of its answer needs a name of its own"
    for key in keys:
        if len(set(key.options)) < len(key.options):
            yield f"two options for {_part(key)} tie: they have the same text"
        if key.blank.letters:
            if len(key.blank.letters) < 2:
                yield f"{_part(key)} has only one option"
            continue
        if not isfinite(key.value):
            yield f"{_part(key)} is {key.value}"
        elif not key.blank.within >= 0:
            yield f"{_part(key)} has the precision {key.blank.within}"
        elif abs(key.value) >= 10**MOST_DIGITS * (key.blank.within or 1):
            yield f"{_part(key)} is extreme: it takes more than {MOST_DIGITS} digits"
        elif not key.accepts(float(key.source(key.value))):
            yield f"{_part(key)} is not a whole number, which `within=0` asks for"
        for wrong in key.wrong:
            if not isfinite(wrong.value):
                yield f"the mistake {wrong.id} gives {wrong.value}"


def _bad_sheet(drawn: Drawn, posed: Posed) -> Iterator[str]:
    """Yield the problems of a question as it is printed.

    `posed` is a second draw from the same seed, as a sheet and its grading are.
    """
    printed = posed.answer_source.partition(" = ")[2]
    if printed.strip("()") != ", ".join(key.source(key.value) for key in drawn.keys):
        yield "one seed gives different answers: take all randomness from `draw`"
    if posed.figure is not None:
        try:
            ElementTree.fromstring(posed.figure)
        except ElementTree.ParseError as error:
            yield f"its figure is not SVG: {error}"


def _guessable(draws: Sequence[Sequence[Key]]) -> Iterator[tuple[str, str]]:
    parts = defaultdict(list)
    for keys in draws:
        for key in keys:
            parts[_part(key)].append(key)
    for part, keys in parts.items():
        letters = [key for key in keys if key.blank.letters]
        if len(letters) == len(keys):
            guess, hits = Counter(f"({key.value})" for key in keys).most_common(1)[0]
            allowed = sum(1 / len(key.blank.letters) + MOST_GUESSED_LETTER for key in keys)
        else:
            guess, hits = _best_number([key for key in keys if not key.blank.letters])
            allowed = MOST_GUESSED_NUMBER * len(keys)
        if hits > allowed:
            yield f"{part} can be guessed", f"{guess} is right in {hits / len(keys):.0%} of draws"


def _best_number(keys: Sequence[Key]) -> tuple[str, int]:
    """Return the number that most keys accept, and how many do."""
    starts = sorted(key.value - key.blank.within for key in keys)
    ends = sorted(key.value + key.blank.within for key in keys)
    hits, guess = max((bisect_right(starts, x) - bisect_left(ends, x), x) for x in starts)
    return f"{guess:.6g}", hits


def _never_named(draws: Sequence[Sequence[Key]]) -> Iterator[tuple[str, str]]:
    named: dict[str, bool] = {}
    for keys in draws:
        for id in [wrong.id for key in keys for wrong in key.wrong]:
            named[id] = named.get(id) or _is_named(id, keys)
    for id in (id for id, once in named.items() if not once):
        yield f"the mistake {id} is never named", "another always gives the same answer"


def _is_named(id: str, keys: Sequence[Key]) -> bool:
    whole = [(key, {w.id: w.value for w in key.wrong}.get(id, key.value)) for key in keys]
    found = (key.mistake(answer, whole) for key, answer in whole if not key.accepts(answer))
    return any(finding and finding.id == id for finding in found)
