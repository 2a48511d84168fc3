"""Says what happened when code raised, hung or died, and what to write instead."""

import re
import sys
from collections.abc import Iterable
from importlib.util import find_spec

import numpy as np

from ..calling.runner import Runner
from ..errors import GraderFault, nearest
from ..report import Finding, printable
from ..sandbox.libraries.refusal import SOLVING_LIBRARIES
from ..sandbox.limits import LARGEST_REPLY, MB, MOST_PRINTED, MOST_WRITTEN, Limits
from ..sandbox.session import Failure
from ..source.dated import RENAMED_IN_NUMPY
from ..source.module import Module
from ..source.statement import Statement

_MOST_NOTES = 10
_LIKE_A_TYPO = 0.75
_IN_SCIPY = ("optimize", "special", "linalg", "stats")
_LIBRARIES = {"np": np, "np.linalg": np.linalg}
# A pattern in "Kind: text", the mistake's id, and its sentence, which may use the groups.
_KNOWN = [
    (
        r"'(xrange|raw_input|unicode|long)' is not defined"
        r"|no attribute '(iteritems|iterkeys|itervalues|has_key)'",
        "python-2",
        "This is Python 2. In Python 3, xrange is range, and iteritems is items.",
    ),
    (
        r"name 'reduce' is not defined",
        "python-2",
        "This is Python 2. In Python 3, add `from functools import reduce`.",
    ),
    (
        r"module 'time' has no attribute 'clock'",
        "python-2",
        "Python has removed time.clock: write time.perf_counter.",
    ),
    (
        r"multiple exception types must be parenthesized",
        "python-2",
        "This is Python 2. In Python 3, write `except Error as name:`.",
    ),
    (
        r"Missing parentheses in call to 'print'",
        "python-2",
        "This is Python 2. In Python 3, print is a function: write print(...).",
    ),
    (
        r"inconsistent use of tabs and spaces",
        "python-2",
        "Python 2 let tabs and spaces mix in one block; Python 3 does not. Indent with spaces.",
    ),
    (
        r"expected an indented block",
        "empty-block",
        "A def, loop or if has no body yet: comments do not count as one.",
    ),
    (
        r"unexpected indent|unindent does not match",
        "indentation",
        "That line is indented otherwise than the block that it stands in.",
    ),
    (
        r"merge conflict",
        "merge-conflict",
        "Keep one side of the conflict, and delete the lines that Git marked it with.",
    ),
    (
        r"numpy boolean (?:negative|subtract)",
        "boolean-arithmetic",
        "Since NumPy 1.13, an array of booleans cannot be negated: use (y == k).astype(int).",
    ),
    (
        r"'numpy.ndarray' object has no attribute '(values|iloc|loc|to_numpy|as_matrix)'",
        "expects-pandas",
        "It uses .{0} from pandas, but its arguments are NumPy arrays already.",
    ),
    (
        r"array is 1-dimensional, but 2 were indexed",
        "vector-as-matrix",
        "A flat vector is given two indices: v[i] is all that it takes.",
    ),
    (
        r"UnboundLocalError: .*?'(\w+)'",
        "unset-variable",
        "{0} is read before the function has given it a value.",
    ),
    (
        r"ZeroDivisionError",
        "division-by-zero",
        "A divisor on that line is 0.",
    ),
    (
        r"'float' object cannot be interpreted as an integer|slice indices must be integers",
        "float-as-count",
        "A size or an index is a float, where it must be an int.",
    ),
    (
        r"arrays used as indices must be of integer",
        "float-as-index",
        "An index array holds floats or is empty, where it must hold integers.",
    ),
    (
        r"only (size-1|length-1|0-dimensional) arrays can be converted",
        "array-as-scalar",
        "An array is used where one number is needed.",
    ),
    (
        r"requested array has an inhomogeneous shape",
        "ragged-array",
        "Parts of different lengths are made into one array, which NumPy refuses since 1.24: "
        "keep them in a list.",
    ),
    (
        r"setting an array element with a sequence",
        "array-as-scalar",
        "An array of several numbers is stored where one number belongs.",
    ),
    (
        r"'x0' must only have one dimension",
        "start-not-flat",
        "Since SciPy 1.11, minimize needs a flat start vector: pass x0.ravel().",
    ),
    (
        r"truth value of an array with more than one element",
        "scalar-only",
        "A whole array is used as one truth value, as by if, not, and, max or min. Those work on "
        "single numbers; for arrays there are np.where, ~, &, np.maximum and .all().",
    ),
    (
        r"'numpy.random._generator.Generator' object has no attribute '(rand\w*|seed)'",
        "generator-method",
        "A Generator has no {0}: use permutation, shuffle, choice, integers or random.",
    ),
    (
        r"operands could not be broadcast together with shapes (.*)",
        "shape-mismatch",
        "Arrays of shapes {0} are combined entry by entry, and they do not fit.",
    ),
    (
        r"matmul: Input operand \d does not have enough dimensions",
        "shape-mismatch",
        "One side of an @ is not an array.",
    ),
    (
        r"matmul: Input operand|shapes \S+ and \S+ not aligned",
        "shape-mismatch",
        "The sizes in a matrix product do not agree: the left side must have as many columns as "
        "the right has rows.",
    ),
    (
        r"Cannot cast ufunc '\w+' output from dtype\('float\d+'\) to dtype\('int",
        "integer-dtype",
        "The array that this line changes in place holds integers: make it with dtype=float.",
    ),
    (
        r"list assignment index out of range",
        "list-too-short",
        "The list has no such entry yet: a list does not grow by assignment, only by append.",
    ),
    (
        r"No module named '([\w.]+)'",
        "missing-module",
        "{0} is not installed, nor among your files. If it is yours, hand it in beside this one.",
    ),
    (
        r"takes (?:from \d+ to )?\d+ positional arguments? but|missing \d+ required positional",
        "wrong-signature",
        "A function is called with another number of arguments than it takes.",
    ),
]
# Advice that holds only where the failing line shows its ground: the id, a pattern, a sentence.
_IF_LINE_HAS = [
    ("array-as-scalar", r"\bmath\.", "The functions of math take one number; NumPy's take arrays."),
    ("float-as-count", r"(?<!/)/(?!/)", "In Python 3, n / k is a float even when it is whole."),
]
_PRODUCT_SHAPES = r"shapes \((?:\d+,)?(\d+),?\) \(\1,\d*\)"


def what_happened(failure: Failure, limits: Limits) -> str:
    """Return a sentence that describes a failure, without its place or its full stop."""
    fixed = {
        "cpu": f"It ran past {limits.cpu_seconds:g} s of CPU time, perhaps in an endless loop",
        "idle": f"It waited for over {limits.idle_seconds:g} s without computing",
        "memory": f"It needed more than {limits.memory_mb} MB of memory",
        "disk": f"It wrote more than {MOST_WRITTEN // MB} MB",
        "exit": f"It ended the process, with status {failure.text}",
        "signal": f"It crashed the interpreter ({failure.text})",
        "killed": "Its process was killed twice, most likely by the host for its use of memory",
        "garbled": "It wrote to the grader's own channel",
        "SystemExit": "It called sys.exit()",
        "RecursionError": "It recursed without end",
        "OutputFlood": f"It printed more than {MOST_PRINTED // MB} MB",
        "TooLarge": f"It returned more than {LARGEST_REPLY // MB} MB",
    }
    if failure.kind == "RefusedLibrary":
        library = SOLVING_LIBRARIES.get(failure.text.partition(".")[0], "the grader")
        return (
            f"It hands the job to {library} ({failure.text}), which this assignment does not allow"
        )
    if failure.kind == "UnreadableArgument":
        return f"Its arguments could not be rebuilt in the process that runs it ({failure.text})"
    if failure.kind == "EOFError":
        return "It asked for input(), and nobody is there to answer"
    kind = "memory" if failure.kind.endswith("MemoryError") else failure.kind
    first_line = failure.text.strip().partition("\n")[0]
    first_line = re.sub(r", with gufunc.*| \(has \d, gufunc.*", "", first_line).rstrip(".?")
    if kind in fixed:
        return fixed[kind]
    return f"It raised {failure.kind}: {first_line}" if first_line else f"It raised {failure.kind}"


def known_cause(failure: Failure, line: str = "") -> tuple[Finding, ...]:
    """Return the mistake that an exception on this line of code points to, if it is a known one."""
    text = f"{failure.kind}: {failure.text}"
    if failure.kind == "RefusedLibrary":
        return (Finding("library-not-allowed", "Write the computation yourself, with NumPy."),)
    if failure.kind == "UnreadableArgument":
        message = (
            "The exercise is at fault, not this code. Its inputs must be data, or objects of a "
            "library that the assignment lists under `libraries`."
        )
        return (Finding("unreadable-argument", message),)
    removed = re.search(r"'numpy' has no attribute '(\w+)'|import name '(\w+)' from 'numpy'", text)
    if removed and (name := removed[1] or removed[2]) in RENAMED_IN_NUMPY:
        message = f"NumPy has removed np.{name}: write {RENAMED_IN_NUMPY[name]}."
        return (Finding("numpy-version", message),)
    for pattern, id, message in _KNOWN:
        if match := re.search(pattern, text):
            sentences = [message.format(*(str(group).strip() for group in match.groups()))]
            sentences += [s for on, sign, s in _IF_LINE_HAS if on == id and re.search(sign, line)]
            # The shapes would fit a matrix product, and the line's only product is a `*`.
            is_starred = re.search(r"(?<!\*)\*(?!\*)", line) and not re.search(r"@|dot\(", line)
            if "broadcast" in text and is_starred and re.search(_PRODUCT_SHAPES, text):
                sentences.append("A matrix product is @, not *.")
            return (Finding(id, " ".join(sentences)),)
    return ()


def statement_failure(runner: Runner, statement: Statement) -> Failure | None:
    """Return why a top-level statement could not be compiled or run, or None if it ran."""
    if statement.problem:
        return Failure(type(statement.problem).__name__, printable(statement.problem.msg, 200))
    return runner.failed.get(statement)


def root_cause(runner: Runner, function: str, name: str) -> tuple[Statement, Failure] | None:
    """Return the first in the chain of failed statements that left a name undefined."""
    found, seen = None, set()
    statements = runner.graph.reach(function).statements
    while name and name not in seen:
        seen.add(name)
        binders = [s for s in statements if name in s.binds and statement_failure(runner, s)]
        stars = [s for s in statements if "*" in s.binds and s in runner.failed]
        if not binders and not (stars and not found):
            break
        statement = max(
            binders or stars, key=lambda s: (not s.is_import, s.origin.cell or 0, s.line)
        )
        failure = statement_failure(runner, statement)
        assert failure
        found, name = (statement, failure), failure.missing_name
    return found


def undefined(runner: Runner, function: str, name: str) -> Finding:
    """Report a name that nothing defines, and suggest what may have been meant."""
    reach = runner.graph.reach(function)
    users = [s for s in reach.statements if name in s.reads]
    known = {*runner.graph.submission.main.binders, *(n for s in users for n in s.mentions.names)}
    homes = [home for home, library in _LIBRARIES.items() if name in library.__all__]
    called = any(name in s.mentions.called for s in users)
    if name == "np":
        advice = " Add `import numpy as np`."
    elif homes and called:
        advice = f" NumPy's is {homes[0]}.{name}."
    elif not called and name in {"numpy", "scipy", *sys.stdlib_module_names}:
        advice = f" Add `import {name}`."
    elif name in _IN_SCIPY and not called:
        advice = f" Add `from scipy import {name}`."
    else:
        near = nearest(name, known - {name}, _LIKE_A_TYPO)
        advice = f" Did you mean {near}?" if near else ""
    return Finding("undefined-name", f"{name} is neither defined nor imported.{advice}")


def blame_the_host(runner: Runner, failure: Failure) -> None:
    """Raise GraderFault if the code failed because the host lacks a library that is allowed."""
    absent = re.match(r"No module named '(\w+)'", failure.text)
    if absent and absent[1] in runner.rules.libraries and find_spec(absent[1]) is None:
        raise GraderFault(
            f"The submission uses {absent[1]}, which the assignment allows, but it is not "
            "installed here. Install it and grade again."
        )


def loading_notes(runner: Runner, modules: Iterable[Module]) -> tuple[str, ...]:
    """Return a note on the skipped statements for each cause, since one may skip dozens."""
    skipped: dict[str, list[Statement]] = {}
    for statement in (s for module in modules for s in module.statements):
        if failure := statement_failure(runner, statement):
            happened = what_happened(failure, runner.rules.limits).removeprefix("It raised ")
            skipped.setdefault(happened, []).append(statement)
    notes = []
    for happened, (first, *rest) in list(skipped.items())[:_MOST_NOTES]:
        others = f", and {len(rest)} more like it" if rest else ""
        notes.append(f"{first.location} was skipped{others}. {happened}.")
    if untold := sum(map(len, list(skipped.values())[_MOST_NOTES:])):
        notes.append(f"{untold} more statements were skipped.")
    return tuple(notes)
