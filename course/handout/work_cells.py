"""Reads a student's scripts and notebooks as cells, with their text, stored outputs and images."""

import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import decode_source
from typing import Any, Literal, NamedTuple

from ridgemark.graders.source.files import MB

LARGEST_IMAGE = 10 * MB
IMAGE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}
_PASTED_IMAGE = re.compile(
    r"(?:!\[[^\]\n]{0,200}\]\(|<img [^<>]{0,200}?src=[\"'])"
    r"data:(image/[\w+]+);base64,([\w+/=]+)(?:\)|[\"'][^<>]{0,200}>)?"
)


class Part(NamedTuple):
    """One piece of a student's work.

    kind: "text" is Markdown, and "output" is plain text. An "image" or a "file" is in base 64.
    line: the number of the first line of code, in its file or cell.
    """

    kind: Literal["text", "code", "output", "image", "file"]
    content: str
    file: str
    cell: int | None = None
    line: int = 1
    media_type: str = ""


class WorkCell(NamedTuple):
    """A notebook's cell, or a whole script.

    names: its id and its tags. shown: its stored outputs, or the images that were pasted into it.
    """

    source: Part
    names: tuple[str, ...] = ()
    shown: tuple[Part, ...] = ()


def read_cells(file: str, content: bytes) -> list[WorkCell]:
    """Return the cells of a notebook, or a script as one cell. An unreadable file has none."""
    with suppress(AttributeError, LookupError, RecursionError, SyntaxError, TypeError, ValueError):
        if not (content.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"{" and b'"cells"' in content):
            return [WorkCell(Part("code", decode_source(content), file))]
        cells = enumerate(json.loads(content)["cells"], 1)
        return [_cell(file, number, cell) for number, cell in cells if isinstance(cell, dict)]
    return []


def attached_file(file: str, content: bytes) -> Part:
    """Return an image or a document as a part, or a remark if it is too large to keep."""
    if len(content) > LARGEST_IMAGE:
        return _too_large(file, None)
    media_type = IMAGE_TYPES.get(posixpath.splitext(file)[1].lower(), "")
    encoded = b64encode(content).decode()
    return Part("image" if media_type else "file", encoded, file, media_type=media_type)


def _too_large(file: str, cell: int | None) -> Part:
    remark = f"This is over {LARGEST_IMAGE // MB} MB: open it in the submission."
    return Part("output", remark, file, cell)


def _cell(file: str, number: int, cell: dict[str, Any]) -> WorkCell:
    text, metadata = _joined(cell.get("source")), _table(cell.get("metadata"))
    # Colab keeps a cell's id in its metadata.
    labels = [cell.get("id"), metadata.get("id"), *_list(metadata.get("tags"))]
    names = tuple(label for label in labels if isinstance(label, str))
    if cell.get("cell_type") == "code":
        outputs = map(_table, _list(cell.get("outputs")))
        bundles = [_table(out.get("data")) or {"text/plain": out.get("text")} for out in outputs]
        source = Part("code", text, file, number)
    else:
        bundles = list(map(_table, _table(cell.get("attachments")).values()))
        bundles += [{media_type: data} for media_type, data in _PASTED_IMAGE.findall(text)]
        source = Part("text", _PASTED_IMAGE.sub("", text), file, number)
    return WorkCell(source, names, tuple(_shown(bundles, file, number)))


def _shown(bundles: list[dict[str, Any]], file: str, cell: int) -> Iterator[Part]:
    """Yield the best form of each output that cannot run. HTML is only ever taken as plain text."""
    for bundle in bundles:
        if media_type := next((kind for kind in IMAGE_TYPES.values() if kind in bundle), ""):
            data = _joined(bundle[media_type])
            if media_type == "image/svg+xml" and "<" in data:
                data = b64encode(data.encode(errors="replace")).decode()
            if len(data) > LARGEST_IMAGE * 4 / 3:
                yield _too_large(file, cell)
            else:
                yield Part("image", re.sub(r"[^A-Za-z0-9+/=]", "", data), file, cell, 1, media_type)
        elif text := _joined(bundle.get("text/markdown") or bundle.get("text/latex")):
            yield Part("text", text, file, cell)
        elif text := _joined(bundle.get("text/plain") or bundle.get("text/html")):
            yield Part("output", text, file, cell)


def _joined(text: Any) -> str:
    return text if isinstance(text, str) else "".join(map(str, _list(text)))


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
