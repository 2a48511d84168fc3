"""Reads the Markdown, images and data files that an assignment names, and places them on sheets."""

import hashlib
import os
import re
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.report import printable

from ..assignment.assignment import PRESET_FOLDER, Assignment
from ..files import write_atomically
from ..handout.archive import is_plain_name
from ..tables.table import read_bytes, read_text
from ..variants.record import DealFiles
from . import markup, typeset
from .problems import Problem

_LARGEST_TEXT = 2**20
_LARGEST_IMAGE = 5 * 2**20
_LARGEST_DATA = 20 * 2**20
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
        self._folder = assignment.path.parent if assignment.path else PRESET_FOLDER
        self._typst_root = typst_root
        self._data_urls: dict[str, str] = {}
        self._copies: dict[Path, str] = {}
        private = [assignment.sources[0], *map(assignment.own_path, assignment.own)]
        if assignment.path:
            private.append(DealFiles(assignment.path).record_path)
        self._private = {path.resolve() for path in private}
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
        self.data = self._data(story.data)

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
        path = self._file(text, self._folder)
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
        path = self._file(address, folder)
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

    def _data(self, names: Sequence[str]) -> dict[str, bytes]:
        files: dict[str, bytes] = {}
        for path in (self._file(name, self._folder) for name in names):
            shown = printable(path.name, 80)
            if not is_plain_name(path.name):
                raise UsageError(f"Rename the data file {shown}: not every system allows its name.")
            if path.name.casefold() in map(str.casefold, files):
                raise UsageError(f"Two data files are named {shown}, and students get one folder.")
            files[path.name] = read_bytes(path, _LARGEST_DATA)
            if sum(map(len, files.values())) > _LARGEST_DATA:
                raise UsageError(f"The data files hold more than {_LARGEST_DATA // 2**20} MB.")
        return files

    def _file(self, name: str, folder: Path) -> Path:
        """Return the path of a file that students are to get. Refuse one that they must not."""
        shown = printable(name, 100)
        path = folder / name.strip().replace("\\", "/")
        if not os.path.isfile(path):
            near = [file.name for file in folder.iterdir() if not file.name.startswith(".")]
            raise UsageError(f"There is no file {shown} in {folder}.{did_you_mean(name, near)}")
        real = path.resolve()
        if not real.is_relative_to(self._folder.resolve()):
            raise UsageError(f"{shown} lies outside the assignment's folder: copy it there.")
        if real in self._private or real.name.startswith("."):
            raise UsageError(f"{shown} is for staff alone, so it cannot go on the sheets.")
        return path


def _hinted(statement: str, hints: Sequence[str]) -> str:
    return "\n\n".join([statement.rstrip(), *(f"*Hint.* {hint}" for hint in hints)])
