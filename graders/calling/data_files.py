"""Finds the data files that a student's code names, so that its worker can be given copies."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from ..sandbox.limits import MB
from ..source.statement import Statement
from ..source.submission import Submission

_MOST_DATA = 100 * MB


def named_data(
    submission: Submission, statements: Iterable[Statement], course_files: Mapping[str, str]
) -> dict[str, bytes]:
    """Return the content of each file of the submission that a string in the code names.

    A file that the submission lacks is taken from `course_files`, which holds paths by name.
    """
    data: dict[str, bytes] = {}
    size = 0
    for statement in statements:
        strings = [text for text in statement.mentions.strings if len(text) < 200][:50]
        # Two strings in a row may be the arguments of os.path.join.
        joined = [f"{folder}/{file}" for folder, file in zip(strings, strings[1:])]
        for name in sorted({*strings, *joined} - data.keys()):
            content = submission.data(name) if "." in name else None
            if content is None and (path := course_files.get(name.removeprefix("./"))):
                content = Path(path).read_bytes()
            if content is not None:
                size += len(content)
                if size <= _MOST_DATA:
                    data[name] = content
    return data
