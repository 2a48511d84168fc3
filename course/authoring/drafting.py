"""Drafts an own exercise for a part that the catalogue lacks, with the solution as its oracle."""

import ast
import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import islice
from textwrap import indent
from typing import Any

import numpy as np

from ridgemark.exercises import catalogue
from ridgemark.exercises.usual_roles import USUAL_ROLES
from ridgemark.graders.draw import Draw, realize
from ridgemark.graders.exercise import Case
from ridgemark.graders.sandbox.labels import is_tensor
from ridgemark.graders.structure_expectations import equal_to

from . import drafts
from .draft_generator import CannotDraw, generator_source, outline
from .draft_sizes import Freedom
from .entry import Entry
from .guessing import guesses
from .oracle_source import CannotCopy, Copy, copied_name
from .parameter_names import family
from .parts import Part, Slot, Way, attributes_in, names_in
from .recording import Example, Solution, cause
from .time_limit import FAILURES

_TRIALS, _ENOUGH_STEADY, _FEWEST_STEADY = 20, 10, 4
_SECONDS_FOR_TRIALS, _SECONDS_FOR_GUESS = 2, 0.1
_MOST_GUESSES_DRAFTED = 2
_LARGEST_CASE = 20_000
_PLANS: tuple[tuple[Freedom, bool], ...] = (
    *(("all", True), ("all", False), ("large", True), ("large", False), ("none", False)),
)
_HELPERS = ("between", "centred", "covariance", "labels", "shares", "steady", "with_gaps")
_ROLES = {"step count": "step_count", "step size": "step_size", "strength": "strength"}
_RANDOM = {"random", "default_rng", "shuffle", "permutation", "randn", "train_test_split"}


class CannotDraft(Exception):
    """No exercise can be drafted for the part. The message tells a person why."""


def draft(solution: Solution, part: Part) -> Entry:
    """Return an entry with the file of an own exercise, or raise CannotDraft."""
    reasons = []
    for way in part.ways:
        if examples := solution.examples(way, overheard=True):
            try:
                return _Draft(solution, part, way, examples).entry()
            except (CannotCopy, CannotDraft) as reason:
                reasons.append(str(reason))
    if reasons:
        raise CannotDraft(reasons[0])
    for way in part.ways:
        drafted = (_Draft(solution, part, way, [guess]) for guess in guesses(part, way))
        for guessed in islice(filter(_Draft.runs, drafted), _MOST_GUESSES_DRAFTED):
            with suppress(CannotCopy, CannotDraft):
                entry = guessed.entry()
                doubt = "no call was recorded, so check the inputs that were guessed"
                return entry._replace(doubts=(doubt, *entry.doubts))
    raise CannotDraft("the run never called it: add one example call, and run this again")


class _Draft:
    """The drafting of one part, called in one way."""

    def __init__(self, solution: Solution, part: Part, way: Way, examples: list[Example]) -> None:
        self._solution, self._part, self._way = solution, part, way
        self._id = part.name.replace(".", "_")
        if self._id in (*catalogue.topics(), *_HELPERS, "inputs", "exercise", "draw"):
            self._id = f"own_{self._id}"
        recorded = _values_by_slot(way, examples)
        self._models = {s: m for s, values in recorded.items() if (m := _estimator(values[0]))}
        recorded = {slot: values for slot, values in recorded.items() if slot not in self._models}
        self._names: dict[Slot, str] = {}
        for slot in recorded:
            is_taken = slot.name in (*self._names.values(), "convention", "slack", "model")
            self._names[slot] = f"{slot.name}_{len(self._names)}" if is_taken else slot.name
        self._values = {self._names[slot]: values for slot, values in recorded.items()}
        self._tensors = {name for name, values in self._values.items() if is_tensor(values[0])}
        self._terms = {
            slot: f"torch.tensor({name})" if name in self._tensors else name
            for slot, name in self._names.items()
        }
        self._terms.update(self._models)
        self._is_plain = "." not in part.name and not self._tensors
        self._is_plain &= all(slot in recorded and not slot.keyword_only for slot in way.slots)

    def runs(self) -> bool:
        """Return whether the solution gives finite values on the first example."""
        with suppress(*FAILURES), self._solution.timer.limit(_SECONDS_FOR_GUESS):
            result = self._call_original({name: v[0] for name, v in self._values.items()})
            return bool(self._way.leaves) or equal_to(result).distance(result) <= 1
        return False

    def entry(self) -> Entry:
        """Return the entry, once its generator has been seen to give steady cases."""
        copy = Copy(self._solution, self._part.name, self._id if self._is_plain else "")
        code = ast.parse("\n".join(copy.definitions))
        self._refuse_chance(code)
        returns, picked = self._results()
        oracle = [*copy.definitions, *([] if self._is_plain else [self._wrapper(picked)])]
        names = self._run([*copy.imports, *oracle])
        generator, cases = self._generator(names)
        results = [_solved(names[self._id], case) for case in cases]
        outputs = self._outputs(results, returns)
        doubts = tuple(self._doubts(code, names[self._id], cases, results))
        self._solution.overhear(lambda: [self._call_original(case) for case in cases])
        source = self._file(copy.imports, oracle, generator, outputs, cases[0])
        return Entry(self._part.name, self._keys(returns, outputs), source=source, doubts=doubts)

    def _refuse_chance(self, code: ast.AST) -> None:
        has_seed = any(family(name) == "seed" for name in self._values)
        has_seed |= any(isinstance(v[0], np.random.Generator) for v in self._values.values())
        self._draws = bool((names_in(code) | attributes_in(code)) & _RANDOM)
        if self._draws and not has_seed:
            with suppress(*FAILURES), self._solution.timer.limit(_SECONDS_FOR_TRIALS):
                first = {name: values[0] for name, values in self._values.items()}
                before = repr((np.random.get_state(), random.getstate()))
                self._call_original(first)
                self._draws = before != repr((np.random.get_state(), random.getstate()))
            if self._draws:
                raise CannotDraft("it draws random numbers, so right answers differ")

    def _call_original(self, inputs: Mapping[str, Any]) -> Any:
        names = {**self._solution.names, **self._run([])}
        top = self._part.name.partition(".")[0]
        names[copied_name(top, self._part.name)] = self._solution.names[top]
        exec(self._wrapper(["result"]), names)
        return _solved(names[self._id], inputs)

    def _results(self) -> tuple[list[str], list[str]]:
        """Return the places of state that is judged, and the source of all the judged values."""
        if self._part.returned:
            return [], ["result"]
        if not self._way.leaves:
            raise CannotDraft("it returns nothing, and leaves no state that students can know")
        return list(self._way.leaves), [f"model.{name}" for name in self._way.leaves]

    def _wrapper(self, picked: Sequence[str]) -> str:
        """Return an oracle that makes the same calls as the entry does."""
        keys, (owner, _, name) = self._way.keys(self._terms), self._part.name.rpartition(".")
        lines, called = [], copied_name(name, self._part.name)
        if owner:
            given = ", ".join(keys.get("construct", ()))
            lines.append(f"model = {copied_name(owner, self._part.name)}({given})")
            lines += [step.replace("self.", "model.", 1) for step in keys.get("before", ())]
            called = f"model.{name}"
        call = f"{called}({', '.join(keys.get('arguments', ()))})"
        if self._tensors:
            lines.append(f"result = {call}")
            plain = "[v.tolist() for v in result] if isinstance(result, tuple) else result.tolist()"
            lines.append(f"return {plain}")
        elif list(picked) == ["result"]:
            lines.append(f"return {call}")
        else:
            lines += [call, f"return {', '.join(picked)}"]
        return f"def {self._id}({', '.join(self._values)}):\n" + indent("\n".join(lines), "    ")

    def _libraries(self, source: str) -> list[str]:
        imports = ["import numpy as np"]
        imports += ["import pandas as pd"] if "pd." in source else []
        imports += [
            f"import {m.partition('(')[0].rpartition('.')[0]}" for m in self._models.values()
        ]
        return imports + (["import torch"] if self._tensors else [])

    def _run(self, statements: Sequence[str]) -> dict[str, Any]:
        names: dict[str, Any] = {}
        try:
            exec(compile("\n".join([*self._libraries(""), *statements]), "<draft>", "exec"), names)
        except FAILURES as error:
            raise CannotDraft(f"it does not stand alone ({cause(error)})") from None
        return names

    def _generator(self, names: dict[str, Any]) -> tuple[str, list[Mapping[str, Any]]]:
        """Return the freest generator on which the oracle is mostly steady, with some cases."""
        best: tuple[str, list[Mapping[str, Any]]] = "", []
        troubles: Counter[str] = Counter()
        stated = _stated_numbers(self._part)
        for source in dict.fromkeys(self._sources(stated)):
            scope = {name: getattr(drafts, name) for name in _HELPERS}
            exec("\n".join([*self._libraries(source), source]), scope)
            stream, cases = random.Random(0), []
            with suppress(*FAILURES), self._solution.timer.limit(_SECONDS_FOR_TRIALS):
                for _ in range(_TRIALS):
                    inputs = scope["inputs"](Draw(stream.randrange, stream, None, {}, False))
                    is_large = Case(repr, inputs).size > _LARGEST_CASE
                    trouble = "it needs large inputs" if is_large else ""
                    if trouble := trouble or drafts.unsteadiness(names[self._id], inputs):
                        troubles[trouble] += 1
                    else:
                        cases.append(inputs)
            best = max(best, (source, cases), key=lambda pair: len(pair[1]))
            if len(cases) >= _ENOUGH_STEADY:
                break
        if len(best[1]) < _FEWEST_STEADY:
            trouble = next(iter(troubles), "it takes too long")
            raise CannotDraft(f"it fails on inputs like the recorded ones ({trouble[:120]})")
        return best

    def _sources(self, stated: set[int]) -> Iterator[str]:
        for freedom, usual in _PLANS:
            try:
                yield generator_source(self._values, stated, freedom, usual)
            except CannotDraw as kind:
                raise CannotDraft(f"it takes {kind}, which a generator cannot draft") from None

    def _outputs(self, results: Sequence[Any], state: Sequence[str]) -> list[str]:
        """Return the names of the judged values, as the solution's own `return` has them."""
        if state:
            return [name.strip("_") for name in state]
        count = len(results[0]) if isinstance(results[0], tuple) else 1
        if count < 2 or any(not isinstance(r, tuple) or len(r) != count for r in results):
            return ["result"]
        if len(names := self._part.returned_names) == count:
            return names
        return [f"value_{at}" for at in range(1, count + 1)]

    def _keys(self, state: Sequence[str], outputs: Sequence[str]) -> dict[str, Any]:
        keys: dict[str, Any] = {"id": self._id}
        if self._id != self._part.name:
            keys["function"] = self._part.name
        if not self._is_plain:
            keys.update(self._way.keys(self._terms))
        if state:
            keys["returns"] = [f"self.{name} = {output}" for name, output in zip(state, outputs)]
        return keys

    def _doubts(
        self, code: ast.AST, oracle: Any, cases: Sequence[Mapping[str, Any]], results: Sequence[Any]
    ) -> Iterator[str]:
        """Yield what the draft cannot settle by itself."""
        words, text = names_in(code) | attributes_in(code), self._part.docstring.lower()
        if not text:
            yield "it has no docstring, so write its statement"
        if self._draws:
            yield "only the solution's own random draws pass, so state them exactly"
        if words & {"eig", "eigh", "svd"}:
            yield "if the signs of eigenvectors show in its result, state a rule for them"
        counts = words & {"bincount", "Counter", "unique", "count", "value_counts", "mode"}
        if counts and words & {"argmax", "most_common", "max", "idxmax"} and "tie" not in text:
            yield "counts may tie, so state how ties are broken"
        for slot, name in self._names.items():
            if slot.is_used and isinstance(cases[0][name], int | float):
                others = [case[name] for case in cases if case[name] != cases[0][name]]
                if others and not any(
                    _shows(oracle, c, r, name, others) for c, r in zip(cases, results)
                ):
                    yield f"no case shows whether {slot.name} is used"

    def _file(
        self,
        imports: Sequence[str],
        oracle: Sequence[str],
        generator: str,
        outputs: Sequence[str],
        case: Mapping[str, Any],
    ) -> str:
        helpers = [name for name in _HELPERS if name == "steady" or f"{name}(" in generator]
        header = [
            *dict.fromkeys([*self._libraries(generator), *imports]),
            f"from ridgemark.course.authoring.drafts import {', '.join(helpers)}",
            "from ridgemark.graders.exercise import Exercise",
        ]
        # Our usual names promise more than a course's may, such as a column of ones in X.
        roles = {name: "" for name in case if name in USUAL_ROLES or name.startswith("X")}
        roles.update({n: _ROLES[family(n)] for n in case if family(n) in _ROLES})
        fields = [self._id, f"steady({self._id}, inputs)", f"title={self._part.name!r}"]
        fields += [f"outputs={dict.fromkeys(outputs, 1)}"] if outputs != ["result"] else []
        fields += [f"roles={roles}"] if roles else []
        fields.append(f"statement={_statement(self._part)}")
        listed = "".join(f"    {field},\n" for field in fields)
        opening = f'"""Grades {self._part.name}. The generator was drafted from example calls."""'
        blocks = [f"{opening}\n\n" + "\n".join(header), *oracle, generator.rstrip()]
        return "\n\n\n".join([*blocks, f"exercise = Exercise(\n{listed})\n"])


def _values_by_slot(way: Way, examples: list[Example]) -> dict[Slot, list[Any]]:
    """Return what each slot held in the richest group of like calls. A number's default counts."""
    filled = []
    for example in examples:
        values = {}
        for slot in way.slots:
            is_minor = not slot.is_used or slot.name.startswith(("verbose", "print_"))
            if slot in example and not (is_minor and slot.default):
                values[slot] = example[slot]
            elif not is_minor and family(slot.name) != "tolerance":
                with suppress(ValueError, SyntaxError):
                    values[slot] = ast.literal_eval(slot.default)
        filled.append(values)
    groups: dict[str, list[Example]] = {}
    for values in filled:
        groups.setdefault(str([(s, outline(v)) for s, v in values.items()]), []).append(values)
    group = max(
        groups.values(), key=lambda g: sum(getattr(v, "ndim", -1) + 1 for v in g[0].values())
    )
    return {slot: [values[slot] for values in group] for slot in group[0]}


def _estimator(value: Any) -> str:
    """Return the term that builds a scikit-learn model like this one, or an empty string."""
    path = type(value).__module__.split(".")
    is_simple = path[0] == "sklearn" and repr(value).count("(") == 1
    return f"{'.'.join(path[:2])}.{' '.join(repr(value).split())}" if is_simple else ""


def _stated_numbers(part: Part) -> set[int]:
    """Return the sizes that a docstring's shapes spell out, or that fixed indices imply."""
    stated = {int(n) for n in re.findall(r"(?:[(,x×] ?)(\d)(?= ?[,)x×])", part.docstring)}
    for node in ast.walk(part.node):
        match node:
            case ast.Subscript(
                ast.Name(), ast.Constant(int(at)) | ast.Tuple([*_, ast.Constant(int(at))])
            ):
                stated.add(at + 1)
    return stated


def _solved(oracle: Any, inputs: Mapping[str, Any]) -> Any:
    return oracle(**{name: realize(deepcopy(value)) for name, value in inputs.items()})


def _shows(oracle: Any, case: Mapping[str, Any], result: Any, name: str, others: list[Any]) -> bool:
    """Return whether another value of one input changes the result on this case."""
    try:
        tried = (_solved(oracle, {**case, name: value}) for value in (min(others), max(others)))
        return any(equal_to(result).distance(other) > 1 for other in tried)
    except Exception:
        return True


def _statement(part: Part) -> str:
    """Return the source of the statement: the docstring, kept as text and without its doctests."""
    text = re.sub(r"(?m)^\s*>>>.*(\n.+)*", "", part.docstring).strip()
    summary, _, details = (text or f"Write `{part.name}`.").partition("\n\n")
    if "\n " in summary or re.search(r"(?m):$", summary):
        summary, _, details = text.partition("\n")
    text = (
        re.sub(r"([*<])", r"\\\1", summary)
        if "`" not in summary and "$" not in summary
        else summary
    )
    text += f"\n\n~~~~\n{details.strip(chr(10))}\n~~~~" if details.strip() else ""
    text = re.sub(r"\{(?=[{%#])", "{ ", re.sub(r"[\a\b\f\r\v]", " ", text))
    if '"""' in text or not text.replace("\n", "").isprintable():
        return repr(text)
    return f'r"""\n{indent(text, " " * 8)}\n    """'
