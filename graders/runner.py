"""Keeps a submission loaded in a worker, and starts another whenever the code kills one."""

import marshal
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .errors import GraderFault
from .report import Location, printable
from .sandbox.channel import Garbled
from .sandbox.launcher import Launcher
from .sandbox.limits import MB, Limits
from .sandbox.modules import Program, Step
from .sandbox.session import Died, Failure, Session
from .source.reach import Graph
from .source.statement import Statement
from .stand_ins import StandIns

# Libraries that do the exercises' work. An assignment may allow them.
SOLVING_LIBRARIES = {"sklearn": "scikit-learn", "statsmodels": "statsmodels"}
_MOST_RESTARTS = 2
_MOST_DATA = 100 * MB


class Rules(NamedTuple):
    """libraries: import names that the assignment allows, and so that the host must have.

    stand_ins: sources of a course's own modules, for submissions that come without them.
    only_defined: skip the functions that the file does not define, instead of scoring them 0.
    not_graded: the course's required parts that the assignment leaves to its staff.
    """

    limits: Limits = Limits()
    libraries: tuple[str, ...] = ("scipy",)
    stand_ins: Mapping[str, str] = {}
    only_defined: bool = False
    not_graded: tuple[str, ...] = ()


class Reply(NamedTuple):
    """What one call gave: a value and the positions of the arguments it changed, or a failure."""

    value: Any = None
    changed: Sequence[Any] = ()
    failure: Failure | None = None


class Replies(NamedTuple):
    """After a failure that ends the run, there are fewer replies than cases."""

    replies: list[Reply]
    callable: bool = True
    parameters: tuple[str, ...] = ()
    printed: str = ""


class Setup(NamedTuple):
    """How the submission is loaded: all of it or only what is needed, and with which helpers.

    handed_out: data files, by name, for a submission that comes without its own copy.
    """

    whole: bool = False
    helpers: StandIns | None = None
    handed_out: tuple[tuple[str, bytes], ...] = ()


class Runner:
    def __init__(
        self, graph: Graph, names: Collection[str], launcher: Launcher, rules: Rules
    ) -> None:
        self.graph, self.rules = graph, rules
        self.names, self._launcher = names, launcher
        self._session: Session | None = None
        self._setup = Setup()
        self._fatal: dict[Statement, Failure] = {}
        self._killed: set[object] = set()
        self._origins: dict[str, Any] = {}
        self.failed: dict[Statement, Failure] = {}

    def call(
        self,
        setup: Setup,
        name: str,
        cases: Sequence[bytes],
        *,
        blank: float = np.nan,
        meanwhile: Callable[[], object] = lambda: None,
    ) -> Replies:
        """Each case is a pickled list of arguments, and `blank` is what `np.empty` holds.

        `meanwhile` runs here, once or more, while the worker works.
        """
        return self._request(setup, ("call", name, cases, blank), len(cases), meanwhile)

    def read(self, setup: Setup, name: str) -> Reply:
        """The value of a top-level name."""
        return self._request(setup, ("read", name), 1, lambda: None).replies[0]

    def locate(self, failure: Failure) -> tuple[Location, ...]:
        """The student's own frames of a failure, outermost first."""
        own = [self._origins[f].at(line) for f, line in failure.frames if f in self._origins]
        return tuple(dict.fromkeys(own))

    def close(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            session.close()

    def _request(
        self, setup: Setup, request: tuple[Any, ...], count: int, meanwhile: Callable[[], object]
    ) -> Replies:
        replies: list[Reply] = []
        try:
            session = self._loaded(setup, meanwhile)
            for message in session.exchange(*request, most=count, meanwhile=meanwhile):
                if "error" in message:
                    replies.append(Reply(failure=Failure.from_reply(message)))
                elif "done" not in message:
                    changed = message.get("changed")
                    listed = [i for i in changed if type(i) is int] if type(changed) is list else []
                    replies.append(Reply(message.get("value"), listed))
            return self._summary(message, replies, count)
        except Garbled:
            failure = Failure("garbled")
        except Died as death:
            failure = death.failure
        self.close()
        if self._is_excused(failure, request[1]):
            return self._request(setup, request, count, meanwhile)
        return Replies([*replies[: count - 1], Reply(failure=failure)])

    def _is_excused(self, failure: Failure, running: object) -> bool:
        """A kill from outside may be the host's doing, so it counts only when it comes again."""
        if failure.kind != "killed" or running in self._killed:
            return False
        self._killed.add(running)
        return True

    def _summary(self, message: dict[str, Any], replies: list[Reply], count: int) -> Replies:
        done = message["done"] if isinstance(message["done"], dict) else {}
        if done.get("callable") is False:
            return Replies([], callable=False)
        if len(replies) < count:
            if not (replies and replies[-1].failure and replies[-1].failure.is_fatal):
                raise Garbled
            self.close()  # It ran out of memory, stack or output, and may not have recovered.
        names = done.get("parameters")
        valid = isinstance(names, list) and all(str(n).isidentifier() for n in names)
        parameters = tuple(str(name)[:40] for name in names or ()) if valid else ()
        return Replies(replies, True, parameters, printable(str(message.get("printed", "")), 1000))

    def _loaded(self, setup: Setup, meanwhile: Callable[[], object]) -> Session:
        if setup != self._setup:
            self.close()
        self._setup = setup
        while self._session is None:
            self._load(setup, meanwhile)
        return self._session

    def _load(self, setup: Setup, meanwhile: Callable[[], object]) -> None:
        """A statement that kills the worker is left out of the next attempt."""
        program, statements = self._program(setup)
        oracle = setup.helpers.answer if setup.helpers else lambda name, arguments: (False, None)
        session = self._session = Session(self._launcher, self.rules.limits, oracle)
        current, failed = None, dict(self._fatal)
        try:
            for message in session.exchange(
                "load", program, most=4 * len(statements) + 1, meanwhile=meanwhile
            ):
                number = message.get("step", message.get("failed"))
                if "done" in message:
                    break
                # Believed only before any of the student's code has run.
                if current is None and "disk_full" in message:
                    raise GraderFault("The temporary folder's disk is full.")
                if type(number) is not int or not 0 <= number < len(statements):
                    raise Garbled
                current = statements[number]
                session.watchdog.rate = 0.1 if current.is_import else 1
                if "error" in message:
                    failed[current] = Failure.from_reply(message)
        except (Died, Garbled) as error:
            self.close()
            failure = error.failure if isinstance(error, Died) else Failure("garbled")
            if self._is_excused(failure, current):
                return
            if current is None or current in self._fatal or len(self._fatal) > 2 * _MOST_RESTARTS:
                raise Died(failure) from None
            self._fatal[current] = failure
        if not setup.whole and not setup.helpers:
            self.failed = failed

    def _program(self, setup: Setup) -> tuple[Program, list[Statement]]:
        submission = self.graph.submission
        chosen = self.graph.everything() if setup.whole else self.graph.needed(self.names)
        statements: list[Statement] = []
        modules: dict[str, list[Step]] = {}
        for module, listed in chosen.items():
            steps = modules[module.name if module is not submission.main else self._main] = []
            for statement in filter(self._may_run, listed):
                code = statement.code and marshal.dumps(statement.code)
                steps.append(Step(len(statements), code, tuple(statement.binds)))
                statements.append(statement)
                self._origins[statement.origin.label] = statement.origin
        called = {name for s in statements if s.is_definition for name in s.mentions.called}
        program = Program(
            main=self._main,
            run_as="__main__" if setup.whole or submission.is_notebook else "submission",
            modules=modules,
            packages={module.name for module in chosen if module.package},
            functions={*self.names, *(() if setup.whole else called)},
            helpers=setup.helpers.arities if setup.helpers else {},
            refused={"ridgemark", *SOLVING_LIBRARIES} - set(self.rules.libraries),
            data={**dict(setup.handed_out), **self._data(statements)},
        )
        return program, statements

    @property
    def _main(self) -> str:
        submission = self.graph.submission
        importable = submission.module(submission.main.name) is submission.main
        return submission.main.name if importable else "__main__"

    def _may_run(self, statement: Statement) -> bool:
        exhausted = len(self._fatal) >= _MOST_RESTARTS and not statement.is_inert
        return statement not in self._fatal and not (exhausted and statement.mentions.called)

    def _data(self, statements: list[Statement]) -> dict[str, bytes]:
        data: dict[str, bytes] = {}
        size = 0
        for statement in statements:
            strings = [text for text in statement.mentions.strings if len(text) < 200][:50]
            # Two strings in a row may be the arguments of os.path.join.
            for name in {
                *strings,
                *(f"{a}/{b}" for a, b in zip(strings, strings[1:])),
            } - data.keys():
                content = self.graph.submission.data(name) if "." in name else None
                if content is not None and (size := size + len(content)) <= _MOST_DATA:
                    data[name] = content
        return data
