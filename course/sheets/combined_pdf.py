"""Joins all sheets into one PDF as they arrive, so memory does not grow with them."""

import io
from array import array
from typing import IO, Any

from pypdf import PdfReader
from pypdf.generic import IndirectObject, NameObject

_PAGES, _CATALOG = 1, 2


class CombinedPdf:
    """A PDF to which sheets are added one at a time.

    Each sheet gets an even number of pages, so that two-sided printing never mixes students.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets = array("q", [0, 0, 0])
        self._pages = array("q")
        file.write(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")

    def add(self, sheet: bytes) -> None:
        """Append the pages of one sheet, which is given as a PDF."""
        reader = PdfReader(io.BytesIO(sheet))
        numbers: dict[int, int] = {}
        pending: list[tuple[int, Any]] = []

        def number_of(reference: Any, target: Any = None) -> int:
            if reference.idnum not in numbers:
                numbers[reference.idnum] = self._reserve()
                found = reference.get_object() if target is None else target
                pending.append((numbers[reference.idnum], found))
            return numbers[reference.idnum]

        def renumbered(value: Any) -> Any:
            if isinstance(value, IndirectObject):
                return IndirectObject(number_of(value), 0, None)
            if isinstance(value, dict | list):
                for key, item in list(
                    value.items() if isinstance(value, dict) else enumerate(value)
                ):
                    value[key] = renumbered(item)
            return value

        pages = list(reader.pages)
        size = " ".join(map(str, pages[-1].mediabox))
        for page in pages:
            numbers[page.raw_get("/Parent").idnum] = _PAGES
            page.pop(NameObject("/StructParents"), None)
            self._pages.append(number_of(page.indirect_reference, page))
        while pending:
            number, content = pending.pop()
            buffer = io.BytesIO()
            renumbered(content).write_to_stream(buffer)
            self._write(number, buffer.getvalue())
        if len(pages) % 2:
            self._pages.append(self._reserve())
            blank = f"<</Type/Page/Parent {_PAGES} 0 R/MediaBox[{size}]/Resources<<>>>>"
            self._write(self._pages[-1], blank.encode())

    def finish(self) -> None:
        """Write the list of pages and the index, which complete the file."""
        kids = b" ".join(b"%d 0 R" % number for number in self._pages)
        self._write(_PAGES, b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(self._pages), kids))
        self._write(_CATALOG, b"<</Type/Catalog/Pages %d 0 R>>" % _PAGES)
        start, count = self._file.tell(), len(self._offsets)
        self._file.write(b"xref\n0 %d\n0000000000 65535 f \n" % count)
        self._file.writelines(b"%010d 00000 n \n" % offset for offset in self._offsets[1:])
        self._file.write(b"trailer\n<</Size %d/Root %d 0 R>>\n" % (count, _CATALOG))
        self._file.write(b"startxref\n%d\n%%%%EOF\n" % start)

    def _reserve(self) -> int:
        self._offsets.append(0)
        return len(self._offsets) - 1

    def _write(self, number: int, content: bytes) -> None:
        self._offsets[number] = self._file.tell()
        self._file.write(b"%d 0 obj\n%s\nendobj\n" % (number, content))
