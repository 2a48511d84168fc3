"""Reads who handed in each folder of a Gradescope export, and when."""

import re
from collections.abc import Iterator
from datetime import datetime, timezone
from typing import IO, Any, NamedTuple

import yaml

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import printable

METADATA = "submission_metadata.yml"
# Most of the file, and made of students' output.
_SKIPPED = (":results", ":history")
_MARKER = re.compile(rb"(---|\.\.\.)\s*")


class Submitter(NamedTuple):
    """The ids by which a platform knows someone, and their name there."""

    ids: tuple[str, ...]
    name: str = ""


class Upload(NamedTuple):
    """One submission in the export: who made it, and when."""

    submitters: tuple[Submitter, ...]
    created: datetime | None


class _OneDocument:
    """Reads a YAML file without the stray document markers that exports have between entries."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int = -1) -> bytes:
        return b"".join(b"\n" if _MARKER.fullmatch(s) else s for s in self._file.readlines(size))


def read_metadata(file: IO[bytes]) -> dict[str, Upload]:
    """Return the export's uploads, by the name of their folder.

    The YAML is read as a stream of text values, so that ids keep their leading zeros.
    """
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        events = yaml.parse(_OneDocument(file), loader)
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        if not isinstance(entries := _value(first, events, {}), dict):
            raise ValueError("it lists no submissions")
        return {folder: _upload(entry) for folder, entry in entries.items()}
    except (yaml.YAMLError, AttributeError, RecursionError, TypeError, ValueError) as error:
        cause = printable(" ".join(str(error).split()), 200)
        raise UsageError(f"{METADATA} is not as Gradescope writes it: {cause}.") from None


def _value(event: Any, events: Iterator[Any], anchors: dict[str, Any]) -> Any:
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(event.anchor or "")
    value: Any = None
    if isinstance(event, yaml.ScalarEvent):
        value = event.value
    elif isinstance(event, yaml.SequenceStartEvent):
        value = []
        while not isinstance(item := next(events), yaml.CollectionEndEvent):
            value.append(_value(item, events, anchors))
    elif isinstance(event, yaml.MappingStartEvent):
        value = {}
        while not isinstance(item := next(events), yaml.CollectionEndEvent):
            key, inner = _value(item, events, anchors), _value(next(events), events, anchors)
            if key not in _SKIPPED:
                value[key] = inner
    if getattr(event, "anchor", None):
        anchors[event.anchor] = value
    return value


def _upload(entry: dict[str, Any]) -> Upload:
    submitters = tuple(
        Submitter(
            tuple(filter(None, (_text(person, ":sid"), _text(person, ":email")))),
            _text(person, ":name"),
        )
        for person in entry.get(":submitters") or ()
    )
    stamp = _text(entry, ":created_at")
    created = yaml.safe_load(stamp)
    if stamp and not isinstance(created, datetime):
        raise ValueError(f"{stamp!r} is not a time")
    if created and created.tzinfo is None:
        created = created.replace(tzinfo=timezone.utc)  # As YAML defines it.
    return Upload(submitters, created)


def _text(entry: dict[str, Any], key: str) -> str:
    text: str = (entry.get(key) or "").strip()
    return "" if text in ("~", "null") else text
