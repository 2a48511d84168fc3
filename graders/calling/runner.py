"""Keeps a submission loaded in a worker, and starts another whenever the code kills one."""

import builtins
import marshal
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..errors import GraderFault
from ..report import HandItem, Location, printable
from ..sandbox.channel import Garbled
from ..sandbox.invocation import SELF, Invocation
from ..sandbox.launcher import Launcher
from ..sandbox.libraries.refusal import SOLVING_LIBRARIES
from ..sandbox.limits import Limits
from ..sandbox.modules import Program, Step
from ..sandbox.session import Died, Failure, Session
from ..sandbox.trials import Patch
from ..source.graph import Graph
from ..source.module import Module
from ..source.statement import FUNCTIONS, Statement
from .clock import Clock
from .data_files import named_data

HINTS = ("none", "line", "edit")
# Only a right answer earns full marks.
MOST_FOR_NEAR_MISS = 0.99
_MOST_RESTARTS = 2
# Each of these has a reply for every case, unless a failure ends it.
_EXACT_REQUESTS = ("call", "look_at", "read")


class Rules(NamedTuple):
    """What an assignment allows and asks of every submission.

    libraries: import names that the assignment allows, and so that the host must have.
    stand_ins: sources of a course's own modules, for submissions that come without them.
    only_defined: skip the functions that the file does not define, instead of scoring them 0.
    not_graded: the course's required parts that the assignment leaves to its staff.
    hints: how much a student is shown of a proven edit: "none", its "line", or the "edit".
    near_miss: the share of its lost points that a function gets back if one edit mends it.
    by_hand: the written and plot items, which staff mark.
    data: by name, the paths of the course's files, for submissions that come without them.
    """

    limits: Limits = Limits()
    libraries: tuple[str, ...] = ("scipy",)
    stand_ins: Mapping[str, str] = {}
    only_defined: bool = False
    not_graded: tuple[str, ...] = ()
    hints: str = "line"
    near_miss: float = 0
    by_hand: tuple[HandItem, ...] = ()
    data: Mapping[str, str] = {}


class Reply(NamedTuple):
    """What one call gave: a value and the positions of the arguments it changed, or a failure."""

    value: Any = None
    changed: Sequence[Any] = ()
    failure: Failure | None = None


class Replies(NamedTuple):
    """What a run on several cases gave. If a failure ended it, there are fewer replies.

    older_numpy: sentences on what the code uses that only an older NumPy has.
    used_refused: whether it computed with a value from a library that is not allowed.
    summary: all that the worker said as it finished, unchecked.
    signature: under an adapter, the function's parameters; `parameters` then names each input.
    """

    replies: list[Reply]
    callable: bool = True
    parameters: tuple[str, ...] = ()
    printed: str = ""
    older_numpy: tuple[str, ...] = ()
    used_refused: bool = False
    summary: Mapping[str, Any] = {}
    signature: tuple[str, ...] = ()


class Helpers(Protocol):
    """What answers a worker's calls in place of some of the student's functions."""

    parameters: dict[str, tuple[str, ...] | Invocation]
    called: set[str]

    def answer(self, name: str, arguments: Any) -> tuple[bool, Any]:
        """Return whether there is an answer to this call, and the answer."""


class Setup(NamedTuple):
    """How the submission is loaded.

    as_script: `__name__` is "__main__", as it always is in a notebook.
    last_cell: the notebook is run only as far as this cell.
    copied: functions that are given a copy of an argument, each with that argument's position.
    handed_out: data files, by name, for a submission that comes without its own copy.
    """

    as_script: bool = False
    last_cell: int | None = None
    helpers: Helpers | None = None
    copied: tuple[tuple[str, int], ...] = ()
    handed_out: tuple[tuple[str, bytes], ...] = ()


class Runner:
    """Calls the functions, and reads the variables, that have these `names` in one file.

    `failed` holds the top-level statements that failed when the file was first loaded.
    """

    def __init__(
        self,
        graph: Graph,
        names: Collection[str],
        launcher: Launcher,
        rules: Rules,
        clock: Clock | None = None,
        before_loading: Callable[[], None] = lambda: None,
    ) -> None:
        self.graph, self.rules, self.clock = graph, rules, clock or Clock(rules.limits)
        self.names, self._launcher, self._before_loading = names, launcher, before_loading
        self._has_loaded = False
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
        patches: Sequence[Patch] = (),
        meanwhile: Callable[[], object] = lambda: None,
    ) -> Replies:
        """Call a function on each case, a pickled list of arguments. `np.empty` holds `blank`.

        `meanwhile` runs here, once or more, while the worker works.
        """
        request = "call", name, cases, blank, patches
        return self._request(setup, request, len(cases), meanwhile, is_edited=bool(patches))

    def look_at(self, setup: Setup, name: str, case: bytes) -> Replies:
        """Read a graded variable, from the places that a pickled invocation names."""
        return self._request(setup, ("look_at", name, case), 1, lambda: None)

    def ask(self, setup: Setup, request: tuple[Any, ...], most: int) -> Replies:
        """Make one of the worker's requests on edited code, which has up to `most` replies."""
        return self._request(setup, request, most, lambda: None, is_edited=True)

    def module_name(self, module: Module) -> str:
        """Return the name under which the worker knows one of the submission's modules."""
        return self._main if module is self.graph.submission.main else module.name

    def read(self, setup: Setup, name: str) -> Reply:
        """Return the value of a top-level name."""
        return self._request(setup, ("read", name), 1, lambda: None).replies[0]

    def locate(self, failure: Failure) -> tuple[Location, ...]:
        """Return the student's own frames of a failure, outermost first."""
        own = [self._origins[f].at(line) for f, line in failure.frames if f in self._origins]
        return tuple(dict.fromkeys(own))

    def close(self) -> None:
        """End the worker. The next request starts another."""
        session, self._session = self._session, None
        if session is not None:
            session.close()

    def _request(
        self,
        setup: Setup,
        request: tuple[Any, ...],
        count: int,
        meanwhile: Callable[[], object],
        is_edited: bool = False,
    ) -> Replies:
        name = request[1]
        # A broken helper's endless loop must not use up the time of the run with a right one.
        account = f"{name} with right helpers" if setup.helpers else name
        if is_edited:
            account = f"{name} with edits"
        limits = self.clock.allowance(account)
        # An interruption halfway through a message would leave the channel unusable.
        with self.clock.alarm.when(None):
            replies = self._exchange(setup, request, count, meanwhile, account, limits)
        return self._without_oracle_text(name, replies) if setup.helpers else replies

    def _exchange(
        self,
        setup: Setup,
        request: tuple[Any, ...],
        count: int,
        meanwhile: Callable[[], object],
        account: str,
        limits: Limits,
    ) -> Replies:
        replies: list[Reply] = []
        session = None
        try:
            session = self._loaded(setup, meanwhile)
            messages = session.exchange(*request, limits=limits, most=count, meanwhile=meanwhile)
            for message in messages:
                if "error" in message:
                    replies.append(Reply(failure=Failure.from_reply(message)))
                elif "done" not in message:
                    changed = message.get("changed")
                    listed = [i for i in changed if type(i) is int] if type(changed) is list else []
                    replies.append(Reply(message.get("value"), listed))
            return self._summary(message, replies, count if request[0] in _EXACT_REQUESTS else 0)
        except Garbled:
            failure = Failure("garbled")
        except Died as death:
            failure = death.failure
        finally:
            if session:
                watchdog = session.watchdog
                hung = watchdog.verdict in ("cpu", "idle")
                self.clock.charge(account, watchdog.cpu, watchdog.idle, hung)
        self.close()
        if self._is_excused(failure, request[1]):
            return self._exchange(setup, request, count, meanwhile, account, limits)
        return Replies([*replies[: count - 1], Reply(failure=failure)])

    def _without_oracle_text(self, name: str, answered: Replies) -> Replies:
        """Drop all text that the code wrote, since it could spell out what the oracle told it."""
        words = self.graph.reach(name).words

        def silenced(failure: Failure) -> Failure:
            known = failure.is_fatal or hasattr(builtins, failure.kind)
            kind = failure.kind if known and failure.kind.isalpha() else "Exception"
            missing = failure.missing_name
            is_typo = kind == "NameError" and missing in words
            text = f"name {missing!r} is not defined" if is_typo else ""
            own_frames = [frame for frame in failure.frames if frame[0] in self._origins]
            return Failure(kind, text, tuple(own_frames[-1:]))

        definition = self.graph.submission.definition(name)
        node = definition.node if definition else None
        written = [*node.args.posonlyargs, *node.args.args] if isinstance(node, FUNCTIONS) else []
        replies = [
            reply._replace(failure=silenced(reply.failure)) if reply.failure else reply
            for reply in answered.replies
        ]
        parameters = tuple(parameter.arg for parameter in written if parameter.arg != SELF)
        return Replies(replies, answered.callable, parameters, summary=answered.summary)

    def _is_excused(self, failure: Failure, running: object) -> bool:
        """Excuse a first kill from outside, which may be the host's doing."""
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
        parameters = tuple(str(name)[:40] for name in names) if names and valid else ()
        printed = printable(str(message.get("printed", "")), 1000)
        listed = done.get("older_numpy")
        older = [printable(str(text), 200) for text in listed[:5]] if type(listed) is list else []
        refused = bool(done.get("refused"))
        return Replies(replies, True, parameters, printed, tuple(older), refused, done)

    def _loaded(self, setup: Setup, meanwhile: Callable[[], object]) -> Session:
        if setup != self._setup:
            self.close()
        self._setup = setup
        while self._session is None:
            self._load(setup, meanwhile)
        return self._session

    def _load(self, setup: Setup, meanwhile: Callable[[], object]) -> None:
        """Start a worker and load the file. A statement that kills it is left out next time."""
        self._before_loading()
        program, statements = self._program(setup)
        oracle = setup.helpers.answer if setup.helpers else lambda name, arguments: (False, None)
        session = self._session = Session(self._launcher, self.rules.limits, oracle)
        current, failed = None, dict(self._fatal)
        began: dict[Statement, float] = {}
        limits = self.clock.loading_allowance()
        try:
            for message in session.exchange(
                "load", program, limits=limits, most=4 * len(statements) + 1, meanwhile=meanwhile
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
                began.setdefault(current, time.monotonic())
                session.watchdog.rate = 0.1 if current.is_import else 1
                if "error" in message:
                    failed[current] = Failure.from_reply(message)
        except (Died, Garbled) as error:
            self.close()
            failure = error.failure if isinstance(error, Died) else Failure("garbled")
            if failure.is_timeout and current:
                current = _slowest(began) or current
            if self._is_excused(failure, current):
                return
            if current is None or current in self._fatal or len(self._fatal) > 2 * _MOST_RESTARTS:
                raise Died(failure) from None
            self._fatal[current] = failure
            return
        finally:
            self.clock.charge("", 0, session.watchdog.idle)
        # A later load could repeat in an exception what an earlier worker was sent.
        if not self._has_loaded and setup._replace(handed_out=()) == Setup():
            self.failed, self._has_loaded = failed, True

    def _program(self, setup: Setup) -> tuple[Program, list[Statement]]:
        submission = self.graph.submission
        chosen = self.graph.needed(self.names)
        statements: list[Statement] = []
        modules: dict[str, list[Step]] = {}
        for module, listed in chosen.items():
            steps = modules[self.module_name(module)] = []
            if module is submission.main and setup.last_cell is not None:
                listed = [s for s in listed if (s.origin.cell or 0) <= setup.last_cell]
            for statement in filter(self._may_run, listed):
                code = statement.code and marshal.dumps(statement.code)
                steps.append(Step(len(statements), code, tuple(statement.binds)))
                statements.append(statement)
                self._origins[statement.origin.label] = statement.origin
        program = Program(
            main=self._main,
            run_as="__main__" if setup.as_script or submission.is_notebook else "submission",
            modules=modules,
            packages={module.name for module in chosen if module.package},
            helpers=setup.helpers.parameters if setup.helpers else {},
            copied=setup.copied,
            refused={"ridgemark", *SOLVING_LIBRARIES} - set(self.rules.libraries),
            data={**dict(setup.handed_out), **named_data(submission, statements, self.rules.data)},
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


def _slowest(began: Mapping[Statement, float]) -> Statement | None:
    """Return the statement that used up the time, which need not be the one that was stopped."""
    ends = [*list(began.values())[1:], time.monotonic()]
    durations = {s: end - start for (s, start), end in zip(began.items(), ends) if not s.is_import}
    last = list(began)[-1]
    return None if last.is_import else max(durations, key=durations.__getitem__)
