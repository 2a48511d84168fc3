"""Checks exercises under several conventions and seeds, for `grade verify`."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache, partial
from typing import Any

from ridgemark.exercises import catalogue
from ridgemark.graders.calling.runner import Rules
from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.exercise import Exercise
from ridgemark.graders.oracles.oracle_task import Interface, OracleTask
from ridgemark.graders.oracles.verify import Soundness, misnamed, verify
from ridgemark.graders.sandbox.launcher import Launcher
from ridgemark.graders.tasks.task import Spec
from ridgemark.reference import PRESETS, Convention, Objective
from ridgemark.reference.convention import HALF, HALF_MEAN, MEAN, ONE
from ridgemark.reference.options import OPTIONS

from ..assignment.assignment import load_assignment
from ..assignment.exercise_list import ListedExercise
from ..assignment.own_texts import check_texts
from ..pool import ProcessPool, cores
from ..sheets import solutions

# No preset has the ones column last, or a summed loss with an averaged penalty.
UNUSUAL = Convention(
    Objective(HALF, MEAN), Objective(ONE, HALF_MEAN), Objective(MEAN, HALF), False, "last", "-1/+1"
)
CONVENTIONS = {**PRESETS, "ones-last": UNUSUAL}
_QUICK_CONVENTIONS = ("ng", "ones-last")

_assignment = cache(load_assignment)


def proofs(
    source: str | None, only: Collection[str], quick: bool
) -> Iterator[tuple[str, Soundness]]:
    """Verify exercises on all cores, and yield each one's id with what was found.

    They are those of the assignment that `source` names, or else the whole catalogue's.
    """
    names = {id: id for id in catalogue.topics()}
    if source is not None:
        check_texts(assignment := _assignment(source))
        names = {entry.name: entry.id for entry in assignment.entries}
    for id in only:
        if id not in (*names, *names.values()):
            raise UsageError(f"There is no exercise {id!r}.{did_you_mean(id, names)}")
    asked = (
        name for id in only for name in names if id == name or id not in names and id == names[name]
    )
    ids = list(dict.fromkeys(asked)) or list(names)
    if_killed = "A process that was verifying exercises died; is memory short?"
    with ProcessPool(Launcher, min(cores(), len(ids)), "verifying") as pool:
        yield from zip(ids, pool.in_order(partial(_prove, source, quick), ids, if_killed))


def _prove(source: str | None, quick: bool, launcher: Launcher, id: str) -> Soundness:
    load = catalogue.load if source is None else _assignment(source).load
    rules = Rules() if source is None else _assignment(source).rules._replace(only_defined=False)
    stated = [] if source is None else [_assignment(source).convention]
    wanted = {*(_QUICK_CONVENTIONS if quick else CONVENTIONS), *stated}
    names = [name for name in CONVENTIONS if name in wanted]
    entries = () if source is None else _assignment(source).entries
    entry = next((entry for entry in entries if entry.name == id), ListedExercise(id, 0))
    if isinstance(exercise := load(entry.id), Exercise):
        named = {name: CONVENTIONS[name] for name in names}
        if source is None or _assignment(source).convention == "random":
            named |= _with_each_option(exercise)
        elif entry.interface != Interface():
            # An adapted entry is written for one convention, and need not fit another.
            named = {name: CONVENTIONS[name] for name in stated}
        if entry.interface.convention:
            named = {"its own convention": entry.interface.convention}
        seeds = 3 if quick else 10
        return _prove_exercise(exercise, entry.interface, named, seeds, load, rules, launcher)
    from ridgemark.graders.oracles.verify_question import verify_question

    conventions = [CONVENTIONS[name] for name in names]
    return Soundness(verify_question(exercise, conventions, 300 if quick else 3000), [])


def _with_each_option(exercise: Exercise) -> dict[str, Convention]:
    """Return a few conventions, by name, that between them hold each value that can be dealt."""
    dealt = {name: OPTIONS[name].dealt for name in exercise.options}
    conventions = {}
    for turn in range(max(map(len, dealt.values()), default=0)):
        values = {name: offered[turn % len(offered)] for name, offered in dealt.items()}
        label = " and ".join(f"{name} = {value}" for name, value in values.items())
        conventions[label] = (Convention(), UNUSUAL)[turn % 2].with_options(**values)
    return conventions


def _prove_exercise(
    exercise: Exercise,
    interface: Interface,
    named: Mapping[str, Convention],
    seeds: int,
    load: Any,
    rules: Rules,
    launcher: Launcher,
) -> Soundness:
    """Return the problems under the named conventions, and each mistake's least exposure."""
    distinct = {named[name].restricted(exercise.depends_on): name for name in reversed(list(named))}
    problems, exposures = [], []
    for convention, name in reversed(distinct.items()):
        # The model is one file, and cannot answer an entry that asks for more than it has.
        called = interface._replace(files=())
        if solutions.gaps(OracleTask(exercise, convention, interface=called)):
            called = Interface()
        tasks = [OracleTask(exercise, convention, seed, interface=called) for seed in range(seeds)]
        solution = solutions.solution_file(tasks[:1], convention, load)
        found = verify(tasks, solution, _starter(tasks[0].spec), launcher, rules)
        problems += [f"under {name}, {problem}" for problem in found.problems]
        exposures += found.exposures
    least = {e.mistake: e for e in sorted(exposures, key=lambda e: -e.share)}
    # Under an adapter's one convention and chosen results, a mistake may rightly lose its name.
    if interface == Interface():
        problems += misnamed(exposures)
    else:
        problems = [problem for problem in problems if not problem.endswith("named as nothing")]
    return Soundness(problems, list(least.values()))


def _starter(spec: Spec) -> str:
    """Return a function, or a class with a method, that is left unwritten."""
    owner, _, name = spec.functions[0].rpartition(":")[2].rpartition(".")
    function = f"def {name}(*values, **keywords): raise NotImplementedError\n"
    return f"class {owner}:\n    {function}" if owner else function
