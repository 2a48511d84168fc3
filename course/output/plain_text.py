"""Turns a report into lines of text, which every output format is made from.

To show a new field of a result, add it to `feedback_lines`. The terminal wraps and colours those
lines, and the other formats take them as they are, through `feedback`.
"""

from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import Literal, NamedTuple

from ridgemark.graders.report import FaultLine, Location, Report, Result, printable

_FRAMES = 4
_PRINTED_LINES = 5
_LONGEST_CODE = 68


class Line(NamedTuple):
    """One line of feedback. A display may style it by its `kind`, or just show `indent + text`.

    A difference also has its `parts`: the value's name, the student's value and the expected one.
    """

    text: str
    kind: Literal["prose", "location", "code", "call", "difference", "printed"] = "prose"
    indent: str = ""
    parts: tuple[str, ...] = ()


def inert(text: str) -> str:
    """Return the text in a form in which neither a terminal nor GitHub's runner finds a command."""
    lines = printable(text, len(text)).replace("##[", "## [").split("\n")
    return "\n".join(
        line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line for line in lines
    )


def score_text(scored: Report | Result) -> str:
    """Return a score and its maximum, such as "7.5/10"."""
    return f"{scored.score:g}/{scored.max_score:g}"


def status_text(result: Result) -> str:
    """Return the status in a word. A caller of a wrong helper is waiting, and not wrong itself."""
    return "waiting" if result.waits_for else result.status


def heading(result: Result, width: int = 0) -> str:
    """Return an exercise's first line: a mark, its id padded to `width`, and its score."""
    if result.waits_for:
        return f"· {result.id:<{width}}  waiting"
    # A tick beside an answer that was not marked would read as "right".
    if result.status == "passed" and not result.max_score:
        return f"· {result.id}"
    return f"{'✓' if result.status == 'passed' else '✗'} {result.id:<{width}}  {score_text(result)}"


def feedback(result: Result, longest: int = 10_000) -> str:
    """Return all that is said about one exercise, as text of about `longest` characters at most."""
    return printable("\n".join(line.indent + line.text for line in feedback_lines(result)), longest)


def feedback_lines(result: Result) -> Iterator[Line]:
    """Yield all that is said about one exercise below its heading."""
    if result.status != "passed" and (place := main_place(result)):
        yield Line(str(place), "location")
    yield from _fault_lines(result.fault_lines)
    for text in result.message.splitlines():
        yield Line(text)
    shown = [fault.location[:3] for fault in result.fault_lines]
    for frame in result.traceback[-_FRAMES:]:
        if frame[:3] not in shown:
            yield Line(f"{frame}: {frame.code}", indent="  ")
    for text in note_lines(result):
        yield Line(text)
    if result.example:
        yield Line(result.example.call, "call")
        for name, yours, expected in result.example.differences:
            text = f"{name}   yours {yours}   expected {expected}"
            yield Line(text, "difference", "  ", (name, yours, expected))
    for text in result.printed.splitlines()[:_PRINTED_LINES]:
        yield Line(f"printed | {text}", "printed")


def main_place(result: Result) -> Location | None:
    """Return the place to look first: a proven line, or else the crash or the definition."""
    return result.fault_lines[0].location if result.fault_lines else result.location


def _fault_lines(faults: Sequence[FaultLine]) -> Iterator[Line]:
    for number, fault in enumerate(faults):
        if number:
            joint = "And" if fault.mend == faults[number - 1].mend else "Or else"
            yield Line(f"{joint}, at {fault.location}:")
        code, start, end = _around(fault.code, *fault.marked)
        gutter = f"{fault.line} | "
        yield Line(gutter + code, "code")
        yield Line(" " * (len(gutter) + start) + "^" * max(1, end - start), "code")
        hint, *edit = fault.hint.splitlines()
        yield Line(hint)
        yield from (Line(text, "code", "    ") for text in edit)
    if faults:
        two = len(faults) > 1 and faults[0].mend == faults[1].mend
        yield Line(f"With {'two small edits' if two else 'one small edit'} there, all cases pass.")


def _around(code: str, start: int, end: int) -> tuple[str, int, int]:
    """Cut a long line down to the part around the mark, and return the mark's new place."""
    if len(code) <= _LONGEST_CODE:
        return code, start, end
    first = max(0, min(start - _LONGEST_CODE // 5, len(code) - _LONGEST_CODE))
    last = first + _LONGEST_CODE
    before, after = "…" if first else "", "…" if last < len(code) else ""
    shift = len(before) - first
    return before + code[first:last] + after, start + shift, min(end, last) + shift


def note_lines(noted: Report | Result) -> list[str]:
    """Return a line for each note on a report or on one result."""
    return [f"Note: {note}" for note in noted.notes]


def closing_lines(report: Report) -> Iterator[str]:
    """Yield what stands between the last exercise and the total: what was skipped, and notes."""
    if report.skipped:
        yield f"Skipped, as not defined: {', '.join(report.skipped)}"
    yield from note_lines(report)


def total_line(report: Report) -> str:
    """Return a report's last line, which gives the score and says whether it is practice."""
    kind = "Practice score" if report.practice else "Score"
    return f"{kind}: {score_text(report)}"


def report_text(report: Report) -> str:
    """Return a whole report, for a display that wraps lines itself and shows no colour."""
    lines = [report.title]
    for result in report.exercises:
        lines.append(heading(result))
        lines += indent(feedback(result), "  ").splitlines()
    return "\n".join([*lines, *closing_lines(report), total_line(report)])
