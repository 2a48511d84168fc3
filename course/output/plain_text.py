"""Feedback for displays that wrap lines themselves and show no colour."""

from collections.abc import Iterator

from ridgemark.graders.report import Report, Result, printable

_FRAMES = 4
_PRINTED_LINES = 5


def inert(text: str) -> str:
    """Text in which neither a terminal nor GitHub's runner finds a command."""
    lines = printable(text, len(text)).replace("##[", "## [").split("\n")
    return "\n".join(
        line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line for line in lines
    )


def score_text(scored: Report | Result) -> str:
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
    return printable("\n".join(_lines(result)), longest)


def _lines(result: Result) -> Iterator[str]:
    if result.location and result.status != "passed":
        yield str(result.location)
    yield from result.message.splitlines()
    yield from (f"  {frame}: {frame.code}" for frame in result.traceback[-_FRAMES:])
    yield from (f"Note: {note}" for note in result.notes)
    if result.example:
        yield result.example.call
        for name, yours, expected in result.example.differences:
            yield f"  {name}   yours {yours}   expected {expected}"
    yield from (f"printed | {line}" for line in result.printed.splitlines()[:_PRINTED_LINES])
