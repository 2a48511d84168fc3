"""Reads the Markdown, images and data files that an assignment names, and places them on sheets."""

import hashlib
import os
import re
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import printable

from ..assignment.assignment import Assignment
from ..assignment.student_assets import LARGEST_DATA, asset_path
from ..files import write_atomically
from ..tables.table import read_bytes, read_text
from . import markup, typeset
from .problems import Problem

_LARGEST_TEXT = 2**20
_LARGEST_IMAGE = 5 * 2**20
_MEDIA_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".svg": "svg+xml"}
_MARKDOWN_FILE = re.compile(r"(?i)[^\n`$]{1,190}\.(md|markdown)")
_TARGET = re.compile(r"(!\[(?:[^\[\]]|\[[^\[\]]*\])*\]\(\s*)(<[^>\n]*>|(?:[^\s()]|\([^\s()]*\))+)")


class StoryFiles:
    """An assignment's story, with its files read.

    Each image is copied into `typst_root`, under a name by which the Markdown then refers to it.

    hand_items: those of the assignment, with their statements read and their hints added.
    data: the files that every student gets, by name.
    """

    def __init__(self, assignment: Assignment, typst_root: Path) -> None:
        self._toml = assignment.sources[0]
        self._folder = self._toml.parent
        self._typst_root = typst_root
        self._data_urls: dict[str, str] = {}
        self._copies: dict[Path, str] = {}
        story = assignment.story
        self.introduction = self._markdown(story.introduction)
        self._passages = [p._replace(text=self._markdown(p.text)) for p in story.passages]
        self.closing = "\n\n".join(p.text for p in self._passages if not p.before)
        self._hints = {id: list(map(self._markdown, texts)) for id, texts in story.hints.items()}
        # The hints of these go into the statement, as the directions for answering must end it.
        self.hand_items = [
            listed._replace(
                text=_hinted(self._markdown(listed.text), self._hints.pop(listed.item.id, ()))
            )
            for listed in assignment.hand_items
        ]
        self.data = {name: read_bytes(path, LARGEST_DATA) for name, path in assignment.data.items()}

    def woven(self, problems: Sequence[Problem]) -> list[Problem]:
        """Return one student's problems with their hints, and the passages that lead to them."""
        waiting, told = self._passages, []
        for problem in problems:
            lead = [passage.text for passage in waiting if problem.id in passage.before]
            waiting = [passage for passage in waiting if problem.id not in passage.before]
            text = self._with_images(problem.text, self._folder)
            text = _hinted(text, self._hints.get(problem.id, ()))
            told.append(problem._replace(text=text, lead="\n\n".join(lead)))
        return told

    def embedded(self, page: str) -> str:
        """Return a page or a notebook with its images inside it, so that it needs no other file."""
        for name, url in self._data_urls.items():
            page = page.replace(name, url)
        return page

    def _markdown(self, text: str) -> str:
        # A sentence may end in a file's name, so a name with spaces must also exist.
        is_name = _MARKDOWN_FILE.fullmatch(text)
        if not is_name or (" " in text and not os.path.isfile(self._folder / text)):
            return self._with_images(text, self._folder)
        path = asset_path(text, self._folder, self._toml)
        content = read_text(path, _LARGEST_TEXT).replace("\r\n", "\n").strip()
        return self._with_images(content, path.parent)

    def _with_images(self, markdown: str, folder: Path) -> str:
        """Return the Markdown with the address of each image replaced by that of its copy."""
        if "![" not in markdown:
            return markdown
        # The parser decides what is an image, since code may show the same characters.
        addresses = {unquote(address) for address in markup.image_addresses(markdown)}
        addresses -= self._data_urls.keys()

        def copied(match: re.Match[str]) -> str:
            address = unquote(match[2].strip("<>"))
            return match[1] + self._image(address, folder) if address in addresses else match[0]

        markdown = _TARGET.sub(copied, markdown)
        for address in markup.image_addresses(markdown):
            if address not in self._data_urls:
                shown = printable(address, 80)
                raise UsageError(f"Write the image {shown} as ![what it shows](its-file.png).")
        return markdown

    def _image(self, address: str, folder: Path) -> str:
        shown = printable(address, 80)
        if re.match(r"\w\w+:|//", address):
            raise UsageError(f"Sheets load nothing: save the image {shown} beside the assignment.")
        path = asset_path(address, folder, self._toml)
        suffix = path.suffix.lower()
        if suffix not in _MEDIA_TYPES:
            raise UsageError(f"The image {shown} must be a PNG, JPEG, GIF or SVG file.")
        if path not in self._copies:
            content = read_bytes(path, _LARGEST_IMAGE)
            name = f"/ridgemark-images/{hashlib.sha256(content).hexdigest()[:16]}{suffix}"
            write_atomically(self._typst_root / name[1:], content)
            typeset.check_image(name, self._typst_root, shown)
            encoded = b64encode(content).decode()
            self._data_urls[name] = f"data:image/{_MEDIA_TYPES[suffix]};base64,{encoded}"
            self._copies[path] = name
        return self._copies[path]


def _hinted(statement: str, hints: Sequence[str]) -> str:
    return "\n\n".join([statement.rstrip(), *(f"*Hint.* {hint}" for hint in hints)])
