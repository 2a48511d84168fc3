"""Defines a question whose numbers are drawn for each student, and the task that marks it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from random import Random
from typing import Any, NamedTuple

from ..calling.runner import Helpers, Runner
from ..draw import Draw
from ..errors import UsageError
from ..report import Result
from ..tasks.task import Spec
from .answer_key import Choice as Choice
from .answer_key import Key
from .answer_key import Number as Number
from .answer_key import Option as Option
from .answer_key import Wrong as Wrong
from .answers import Blank
from .experiment_file import file_name
from .marking import mark

MOST_REDRAWS = 500


class Posed(NamedTuple):
    """One student's question. `working` and `answer_source` are for the key alone.

    statement, working: finished Markdown with $LaTeX$.
    figure: SVG. data_file: a file's name and text.
    run: the code that runs an experiment, with which its `starter` begins.
    """

    statement: str
    working: str
    answer_source: str
    starter: str
    figure: str | None = None
    data_file: tuple[str, str] | None = None
    run: str = ""


class Drawn(NamedTuple):
    """What a generator returned, with the key to each part of its answer.

    redraws: why each earlier try was thrown away.
    """

    values: Mapping[str, Any]
    keys: tuple[Key, ...]
    redraws: Sequence[str] = ()

    @property
    def data_file(self) -> tuple[str, str] | None:
        """The name and text of the student's own data file, if the question has one."""
        return self.values["data_file"]() if "data_file" in self.values else None

    @property
    def ties(self) -> set[str]:
        """The known mistakes that could earn full marks on these numbers."""
        pairs = [(key, wrong) for key in self.keys for wrong in key.wrong]
        shown = {wrong.id for key, wrong in pairs if not key.confusable(wrong.value, key.value)}
        return {wrong.id for _, wrong in pairs} - shown


class Question(NamedTuple):
    """A question that is answered by setting the variable `id`.

    generate: returns the values that the texts mention, by name, or None to be drawn again.
        `answer` is a Number, a Choice or a list of them; `figure` and `data_file`, if there, are
        functions of no arguments, which are called only when they are needed.
    statement, working: Jinja2 sources of Markdown with $LaTeX$.
    objectives: which of the convention's objectives the answer depends on.
    notation: further names for the texts, from the convention.
    uses, options, packages: set by `experiment`, to the exercises that it calls, the convention's
        options that they follow, and the packages that its data needs.
    """

    id: str
    generate: Callable[[Draw], Mapping[str, Any] | None]
    statement: str
    working: str = ""
    title: str = ""
    objectives: tuple[str, ...] = ()
    notation: Callable[[Any], Mapping[str, Any]] | None = None
    points: float = 2
    uses: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()

    @property
    def depends_on(self) -> tuple[str, ...]:
        """The convention's objectives and options that the answer depends on."""
        return (*self.objectives, *self.options)

    @property
    def kind(self) -> str:
        """The word that tells it from a code exercise."""
        return "question"

    def draw(self, seed: int, convention: Any) -> Drawn:
        """Return the first numbers from this seed on which no known mistake looks right."""
        stream, causes = Random(f"{seed}/{self.id}"), list[str]()
        course = convention.restricted(self.depends_on)
        draw = Draw(lambda options: int(stream.random() * options), stream, course, {}, False)
        for _ in range(MOST_REDRAWS):
            if (values := self.generate(draw)) is None:
                causes.append("its generator returns None")
                continue
            answer = values["answer"]
            parts = [answer] if isinstance(answer, Number | Choice) else answer
            drawn = Drawn(values, tuple(part.key(draw) for part in parts), causes)
            if not drawn.ties:
                return drawn
            causes.append(f"{', '.join(sorted(drawn.ties))} ties with the right answer")
        cause = max(causes, key=causes.count)
        raise UsageError(f"{self.id} has no usable numbers in {MOST_REDRAWS} draws: {cause}.")

    def pose(self, seed: int, convention: Any, drawn: Drawn | None = None) -> Posed:
        """Return the question as the student with this seed reads it, with its working.

        `drawn` saves drawing it again.
        """
        from . import question_text as text

        values, keys, _ = drawn = drawn or self.draw(seed, convention)
        run = text.run_experiment(self.id) if self.uses else ""
        starter = text.starter(self.id, [key.blank for key in keys])
        notation = self.notation(convention.restricted(self.depends_on)) if self.notation else {}
        names = {**notation, **values}
        return Posed(
            statement=text.statement(self.id, text.render(self.statement, names), keys),
            working=text.render(self.working, names),
            answer_source=text.assignment(self.id, [key.source(key.value) for key in keys]),
            starter=f"{run}\n\n{starter}" if run else starter,
            figure=values["figure"]() if "figure" in values else None,
            data_file=drawn.data_file,
            run=run,
        )


class QuestionTask:
    """One student's question. Without `reveal` it holds no key, and checks only the form."""

    _experiment: Drawn | None = None

    def __init__(
        self,
        question: Question,
        seed: int,
        convention: Any,
        *,
        points: float | None = None,
        reveal: bool,
    ) -> None:
        drawn = question.draw(seed, convention)
        self._pose = partial(question.pose, seed, convention, drawn)
        worth = question.points if points is None else points
        # An experiment's file takes long to make, and few answers read it.
        data_file = None if question.uses else drawn.data_file
        self._hold(question.id, worth, [key.blank for key in drawn.keys], data_file)
        self._experiment = drawn if question.uses else None
        self.keys: Sequence[Key] = drawn.keys if reveal else ()

    def _hold(
        self, id: str, points: float, blanks: Sequence[Blank], data_file: tuple[str, str] | None
    ) -> None:
        self.spec = Spec(id, id, (id,), (), {}, points)
        self.blanks, self._data_file = blanks, data_file

    @cached_property
    def posed(self) -> Posed:
        """The question's texts. A task that was read from JSON has none."""
        return self._pose()

    def mark(self, runner: Runner, helpers: Helpers | None = None) -> Result:
        """Read the student's answer, and mark it."""
        data_file = self._data_file
        if self._experiment and file_name(self.spec.id) in runner.graph.submission.text:
            data_file = self._experiment.data_file
        return mark(runner, self.spec, self.blanks, self.keys, data_file, helpers)

    def to_json(self) -> dict[str, Any]:
        """Return the task as plain data, for a practice file."""
        return {
            "id": self.spec.id,
            "points": self.spec.points,
            "blanks": [blank._asdict() for blank in self.blanks],
            "data_file": self._data_file,
            "keys": [
                {"value": key.value, "wrong": [wrong._asdict() for wrong in key.wrong]}
                for key in self.keys
            ],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "QuestionTask":
        """Make a task from what `to_json` returned."""
        blanks = [Blank(**blank) for blank in data["blanks"]]
        task = cls.__new__(cls)
        task._hold(data["id"], data["points"], blanks, data["data_file"])
        task.keys = [
            Key(blank, key["value"], tuple(Wrong(**wrong) for wrong in key["wrong"]))
            for blank, key in zip(blanks, data["keys"])
        ]
        return task
