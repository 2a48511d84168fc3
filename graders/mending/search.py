"""Searches the edits of a failing function for those that make every case pass.

Each edit is first tried on one small case. The few that get it right go on to further cases, and
only then to all. The search is bounded by counts, so the same code always gives the same answer.
"""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from ..calling.runner import Reply
from ..sandbox.trials import SWITCH, Batch, Patch
from ..scoring.attempt import Attempt
from .candidates import Candidates
from .draft import Draft, Edit
from .trying import OutOfWork, Trier

_ALTERNATIVES_IN_BATCH = 24
_MOST_DEFINITIONS = 8
_MOST_NAMES = 200
_LONGEST_DEFINITION = 8000
_FURTHER_CASES = 5
_MOST_CONFIRMATIONS = 8
_MOST_LINES_SHOWN = 3
_ROUNDS_FOR_RIVALS = 3
_MOST_FIRST_EDITS = 2
_ROUNDS_AFTER_FIRST_EDIT = 2
# In lines of code run. The whole search takes about a second for each million.
_WORK_FOR_ONE_EDIT = 1_000_000
_WORK_FOR_RIVALS = 60_000
_WORK_FOR_SECOND_EDIT = 120_000
# For one call. An edit may do a few times the work of the original, and one that is stopped there
# gets further tries, each with several times more.
_LEAST_WORK = 500
_MORE_WORK = 2
_MORE_FOR_NEXT_TRY = 6
_FURTHER_TRIES = 2
_WORK_FOR_NEXT_TRY = 200_000
_WORK_TO_CONFIRM = 30_000
_CASES_SURVEYED = 5


class Mend(NamedTuple):
    """One or two edits that make every case pass, and the patches that apply them."""

    edits: tuple[Edit, ...]
    patches: tuple[Patch, ...]


def find_mends(attempt: Attempt, right_functions: Collection[str]) -> list[Mend]:
    """Return the smallest mends that were found, one for each line that has one.

    The graded functions in `right_functions` are left as they are.
    """
    helpers = attempt.caller.setup.helpers
    left_alone = {*right_functions, *(helpers.parameters if helpers else ())}
    drafts = _drafts(attempt, left_alone)
    if not drafts or not (attempt.failing or attempt.must_not_change):
        return []
    _load_what_was_meant(attempt)
    with np.errstate(all="ignore"):
        search = _Search(attempt, drafts, left_alone, (), _WORK_FOR_ONE_EDIT)
        if mends := search.run(rounds=None):
            return mends
        for first in search.promising():
            edited = first.draft.with_text(first.edited)
            again = [edited if draft is first.draft else draft for draft in drafts]
            second = _Search(attempt, again, left_alone, (first,), _WORK_FOR_SECOND_EDIT, search)
            if mends := second.run(rounds=_ROUNDS_AFTER_FIRST_EDIT):
                return mends[:1]
    return []


def _load_what_was_meant(attempt: Attempt) -> None:
    """Have the worker load the helpers that nothing calls, since that may be the slip."""
    runner = attempt.caller.runner
    main = runner.graph.submission.main
    loaded = set(runner.graph.needed(runner.names)[main])
    spare = [s for s in main.statements if s.is_definition and s.is_inert and s not in loaded]
    names = [name for statement in spare[:_MOST_DEFINITIONS] for name in statement.binds]
    # They must bring nothing with them that runs.
    if names and all(s.is_inert for s in runner.graph.needed(names)[main]):
        runner.names = [*runner.names, *names]
        runner.close()


def _drafts(attempt: Attempt, left_alone: set[str]) -> list[Draft]:
    """Return the function's own definition and those that it uses, the nearest first."""
    runner, function = attempt.caller.runner, attempt.caller.function
    drafts: list[Draft] = []
    for statement, module in runner.graph.reach(function).statements.items():
        is_code = statement.is_definition or (statement.is_inert and statement.is_assignment)
        is_last = all(module.binders[name][-1] is statement for name in statement.binds)
        is_own = not statement.binds & left_alone and not module.file.endswith("(stand-in)")
        if is_code and is_last and is_own and statement.code and len(drafts) < _MOST_DEFINITIONS:
            try:
                draft = Draft.of(statement, runner.module_name(module))
            except (RecursionError, SyntaxError, ValueError):
                continue  # Python cannot write every tree out again.
            if len(draft.text) <= _LONGEST_DEFINITION:
                drafts.append(draft)
    return drafts


class _Search:
    """One search for a single further edit, after those that were `made` already."""

    def __init__(
        self,
        attempt: Attempt,
        drafts: Sequence[Draft],
        left_alone: Collection[str],
        made: tuple[Edit, ...],
        work: float,
        earlier: "_Search | None" = None,
    ) -> None:
        self._attempt, self._drafts, self._made = attempt, drafts, made
        self._left_alone = left_alone
        self._trier = Trier(attempt.caller, work)
        self._confirmations = 0
        self._progress: dict[Edit, float] = {}
        self._each, self._work_for_next_try = _LEAST_WORK, _WORK_FOR_NEXT_TRY
        self._unedited: Reply | None = None
        self._repeats: dict[Draft, dict[int, int]] = {}
        self._cases: list[int] = list(earlier._cases) if earlier else _telling_cases(attempt)

    def run(self, rounds: int | None) -> list[Mend]:
        """Try round after round, and return the mends of the first that has any."""
        mends: list[Mend] = []
        try:
            if self._made and not self._put_failing_case_first():
                return []
            candidates = self._survey()
            for number in range(rounds or len(candidates[0].rounds)):
                edits = _distinct(edit for each in candidates for edit in each.rounds[number]())
                if mends := self._mends_among(edits):
                    self._add_rivals(mends, candidates, number + 1)
                    break
        except OutOfWork:
            pass
        return mends

    def _add_rivals(self, mends: list[Mend], candidates: list[Candidates], start: int) -> None:
        """Try the next rounds on the lines that feed the mended one.

        A slip can often be made up for where its value is used, and the student should see both.
        """
        if self._made or len(mends) > 1:
            return
        found = mends[0].edits[0]
        own = candidates[self._drafts.index(found.draft)]
        feeding = _lines_that_feed(found)
        later = (edit for edits in own.rounds[start:_ROUNDS_FOR_RIVALS] for edit in edits())
        self._trier.limit(_WORK_FOR_RIVALS)
        if feeding:
            rivals = _distinct(e for e in later if e.node.lineno in feeding and not e.again)
            mends += self._mends_among(rivals)[: _MOST_LINES_SHOWN - 1]

    def promising(self) -> list[Edit]:
        """Return the edits that brought the function nearest to right, at different places."""
        best: dict[object, Edit] = {}
        for edit in sorted(self._progress, key=self._progress.__getitem__, reverse=True):
            keeps_lines = "\n" not in edit.text and not edit.again
            if keeps_lines:
                best.setdefault((edit.draft, edit.node.lineno), edit)
        return list(best.values())[:_MOST_FIRST_EDITS]

    def _put_failing_case_first(self) -> bool:
        for index in self._cases[: 2 * _FURTHER_CASES]:
            (reply,) = self._trier.outcomes([Batch(self._patches())], index, _WORK_TO_CONFIRM)
            if self._merit(reply, index) < inf:
                self._cases.insert(0, self._cases.pop(self._cases.index(index)))
                return True
        return False

    def _survey(self) -> list[Candidates]:
        patches = [self._patch(draft, draft.text) for draft in self._drafts]
        surveys = {self._cases[0]: self._trier.survey(patches, self._cases[0])}
        if not self._made and surveys[self._cases[0]].work > _LEAST_WORK / _MORE_WORK:
            for index in _small_failing_cases(self._attempt)[1:_CASES_SURVEYED]:
                surveys[index] = self._trier.survey(patches, index)
        index = min(surveys, key=lambda index: surveys[index].work)
        self._cases.insert(0, self._cases.pop(self._cases.index(index)))
        survey = surveys[index]
        if survey.stopped:
            self._repeats = dict(zip(self._drafts, survey.lines))
            self._each = _MORE_WORK * _LEAST_WORK
        else:
            self._each = max(_LEAST_WORK, _MORE_WORK * survey.work)
        if (
            survey.work > _LEAST_WORK / _MORE_WORK
            and not survey.stopped
            and not any(survey.crashes)
        ):
            # Code that has run its course is seldom mended by something far slower.
            self._work_for_next_try //= 8
        (self._unedited,) = self._trier.outcomes([Batch(self._patches())], index, self._each)
        modules = self._attempt.caller.runner.graph.reach(self._attempt.caller.function).statements
        candidates = []
        for number, draft in enumerate(self._drafts):
            binders = list(modules[draft.statement].binders.items())[:_MOST_NAMES]
            defined = {name: statements[-1] for name, statements in binders}
            reached = set(survey.lines[number]) if draft.statement.is_definition else {1}
            reached -= _lines_of_methods(draft, self._left_alone)
            crash = 0 if survey.stopped else survey.crashes[number]
            candidates.append(Candidates(draft, survey.forms[number], reached, crash, defined))
        return candidates

    def _mends_among(self, edits: Sequence[Edit]) -> list[Mend]:
        index, each = self._cases[0], self._each
        before = self._merit(self._unedited, index)
        for _ in range(1 + _FURTHER_TRIES):
            survivors, stopped = [], []
            for edit, reply in self._tried(edits, index, each):
                merit = self._merit(reply, index)
                if reply is None:
                    stopped.append(edit)
                elif merit == inf:
                    survivors.append(edit)
                elif merit > before:
                    self._progress[edit] = merit
            if mends := self._confirmed(survivors):
                return mends
            # They may be right but slower. Most are endless, so only the likeliest go on.
            each *= _MORE_FOR_NEXT_TRY
            stopped.sort(key=self._times_run, reverse=True)
            edits = stopped[: self._work_for_next_try // each]
        return []

    def _times_run(self, edit: Edit) -> int:
        """Return roughly how often an endless run passed the edit's line, as a power of ten."""
        repeats, first = self._repeats.get(edit.draft, {}), edit.node.lineno
        lines = range(first, first + edit.text.count("\n") + 1)
        return len(str(max(repeats.get(line, 0) for line in lines)))

    def _confirmed(self, edits: list[Edit]) -> list[Mend]:
        for passed, index in enumerate(self._cases[1 : 1 + _FURTHER_CASES]):
            self._progress.update(dict.fromkeys(edits, 100 + passed))
            edits = self._right_on(edits, index)
        mends: dict[object, Mend] = {}
        while edits and self._confirmations < _MOST_CONFIRMATIONS:
            edit = edits.pop(0)
            line = edit.draft, edit.node.lineno
            if line in mends or len(mends) == _MOST_LINES_SHOWN:
                continue
            self._confirmations += 1
            mend = Mend((*self._made, edit), self._patches(edit))
            whole = self._trier.on_all_cases(mend.patches)
            if whole is None:
                break
            if whole.passed and self._trier.passes_further_cases(mend.patches):
                mends[line] = mend
            elif whole.failing:
                # A case that has rejected one edit is the likeliest to reject the next.
                self._progress[edit] = 200 + len(whole.values) - len(whole.failing)
                index = min(whole.failing, key=lambda i: whole.task.cases[i].size)
                self._cases.insert(1, self._cases.pop(self._cases.index(index)))
                edits = self._right_on(edits, index)
        return list(mends.values())

    def _right_on(self, edits: Sequence[Edit], index: int) -> list[Edit]:
        tried = self._tried(edits, index, max(self._each, _WORK_TO_CONFIRM), is_confirming=True)
        # One that is only too slow to judge here is left for the run on all cases.
        right = {edit for edit, reply in tried if reply is None or self._merit(reply, index) == inf}
        return [edit for edit in edits if edit in right]

    def _merit(self, reply: Reply | None, index: int) -> float:
        """Return infinity for a right reply, and otherwise more the more of it is right."""
        return self._trier.merit(reply, index)

    def _tried(
        self, edits: Sequence[Edit], index: int, each: int, is_confirming: bool = False
    ) -> Iterator[tuple[Edit, Reply | None]]:
        groups = list(_grouped(edits))
        batches = [Batch(self._patches(*group), len(group)) for group in groups]
        replies = self._trier.outcomes(batches, index, each, is_confirming)
        return zip((edit for group in groups for edit in group), replies)

    def _patches(self, *group: Edit) -> tuple[Patch, ...]:
        """Return the patches for the edits made so far, with these alternatives on top."""
        changed = {edit.draft.statement for edit in self._made}
        texts = {draft: draft.text for draft in self._drafts if draft.statement in changed}
        if group:
            texts[group[0].draft] = _with_alternatives(group)
        return tuple(self._patch(draft, text) for draft, text in texts.items())

    def _patch(self, draft: Draft, text: str) -> Patch:
        label = f"<edit#{self._drafts.index(draft)}>"
        return Patch(draft.module, label, text, tuple(draft.statement.binds))


def _lines_that_feed(edit: Edit) -> set[int]:
    """Return the other lines that assign a variable which the edited part reads."""
    read = {node.id for node in ast.walk(edit.node) if isinstance(node, ast.Name)}
    return {
        node.lineno
        for node in ast.walk(edit.draft.tree)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id in read
    } - {edit.node.lineno}


def _lines_of_methods(draft: Draft, names: Collection[str]) -> set[int]:
    """Return the lines of those methods of a class that are named, each as `Class.method`."""
    if not isinstance(draft.tree, ast.ClassDef):
        return set()
    return {
        line
        for method in draft.tree.body
        if f"{draft.tree.name}.{getattr(method, 'name', '')}" in names
        for line in range(method.lineno, (method.end_lineno or 0) + 1)
    }


def _telling_cases(attempt: Attempt) -> list[int]:
    """Return the cases in the order to try them: small ones that fail, and are no edge, first."""
    cases = attempt.task.cases
    small_first = sorted(range(len(cases)), key=lambda index: cases[index].size)
    # Cases from all over the list tell more than the next smallest would.
    return [*dict.fromkeys([*_small_failing_cases(attempt)[:1], *small_first[1::4], *small_first])]


def _small_failing_cases(attempt: Attempt) -> list[int]:
    task = attempt.task
    ordinary = [index for index in attempt.failing if not task.edge(index)]
    return sorted(ordinary or attempt.failing, key=lambda index: (task.cases[index].size, index))


def _distinct(edits: Iterable[Edit]) -> list[Edit]:
    """Leave out edits that change nothing, or that give the same text as an earlier one."""
    found: dict[object, Edit] = {}
    for edit in edits:
        old = edit.draft.text[edit.span[0] : edit.span[1]]
        if edit.text not in (old, f"({old})"):
            found.setdefault((edit.draft, edit.span, edit.text), edit)
    return list(found.values())


def _grouped(edits: Iterable[Edit]) -> Iterator[list[Edit]]:
    """Group the edits of one expression, since compiling them together is far quicker."""
    groups: dict[object, list[Edit]] = defaultdict(list)
    for number, edit in enumerate(edits):
        groups[(edit.draft, edit.within) if edit.within else number].append(edit)
    for group in groups.values():
        for start in range(0, len(group), _ALTERNATIVES_IN_BATCH):
            yield group[start : start + _ALTERNATIVES_IN_BATCH]


def _with_alternatives(group: Sequence[Edit]) -> str:
    """Return the definition, with an expression that takes the edit that the switch picks."""
    first, within = group[0], group[0].within
    if len(group) == 1 or within is None:
        return first.edited
    choices = [f"({e.applied_to(within)}) if {SWITCH} == {n} else" for n, e in enumerate(group)]
    text = first.draft.text
    return f"{text[: within[0]]}({' '.join(choices)} None){text[within[1] :]}"
