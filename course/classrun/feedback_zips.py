"""Packs the class's feedback into the zips that Moodle and Canvas hand back to students."""

from collections.abc import Callable, Iterator, Sequence

from ridgemark.graders.errors import GraderFault, UnusableSubmission
from ridgemark.graders.source.files import CODE_SUFFIXES, LARGEST_FILE

from ..files import zipped
from ..returning.annotate import annotated
from ..returning.names import canvas_name, moodle_name
from ..tables.roster import Student
from .download import Download, open_download
from .feedback import items_of, placed_notes, summary_text
from .inputs import Inputs, Options
from .jobs import HandinResult
from .layouts import Handin
from .matching import owner
from .pages import feedback_page
from .rows import GradeRow

MOODLE_ZIP, CANVAS_ZIP = "moodle-feedback.zip", "canvas-feedback.zip"


class FeedbackZips:
    """The zips of one run. A student who has no score yet is in neither.

    files: the content of each by its name, or None if the class has no use for it.
    notices: for the instructor, who was left out and why.
    """

    def __init__(
        self,
        options: Options,
        inputs: Inputs,
        rows: Sequence[GradeRow],
        result_of: Callable[[str], HandinResult | None],
    ) -> None:
        self._options, self._inputs, self._result_of = options, inputs, result_of
        self._rows = {row.student.id: row for row in rows if row.score is not None}
        self.notices: list[str] = []
        contents = {MOODLE_ZIP: dict(self._for_moodle()), CANVAS_ZIP: dict(self._for_canvas())}
        self.files = {name: zipped(files) if files else None for name, files in contents.items()}

    def _handins(self, layout: str) -> Iterator[tuple[GradeRow, Handin]]:
        for id, row in self._rows.items():
            handins = self._inputs.matches.work_of(id)
            if len(handins) == 1 and handins[0].layout == layout:
                yield row, handins[0]

    def _page(self, row: GradeRow) -> bytes:
        page = feedback_page(self._inputs.assignment, row, self._result_of(row.student.id))
        return page.encode(errors="replace")

    def _for_moodle(self) -> Iterator[tuple[str, bytes]]:
        for row, participant in self._participants():
            yield moodle_name(row.student.name, participant, "feedback.html"), self._page(row)

    def _participants(self) -> Iterator[tuple[GradeRow, str]]:
        """Yield each row with its student's number in this assignment in Moodle."""
        book = self._inputs.gradebook
        if book and book.platform == "Moodle":
            for entry in book.entries:
                student = owner(entry, self._inputs.directory)
                if isinstance(student, Student) and student.id in self._rows:
                    yield self._rows[student.id], entry.number
            return
        unknown = 0
        for row, handin in self._handins("Moodle"):
            (who,) = handin.submitters
            # A folder that no roster names may be a group's, whose number is some other student's.
            is_listed = self._options.roster or row.student.id not in who.ids
            if who.ids and (is_listed or who.name == "Participant"):
                yield row, who.ids[0]
            else:
                unknown += 1
        if unknown:
            self.notices.append(
                f"To return the feedback of {unknown} through Moodle, give the grading worksheet "
                "as --gradebook. It has each student's number."
            )

    def _for_canvas(self) -> Iterator[tuple[str, bytes]]:
        if not (handins := list(self._handins("Canvas"))):
            return
        download, unreached = open_download(self._options.submissions), []
        for row, handin in handins:
            marked = self._result_of(row.student.id)
            files = list(self._returned_files(download, row, handin, marked)) if marked else []
            yield from files
            if not files:
                unreached.append(row.student.id)
        if unreached:
            self.notices.append(
                f"Not in {CANVAS_ZIP}, for want of a graded script, notebook or zip to return: "
                f"{', '.join(unreached)}."
            )

    def _returned_files(
        self, download: Download, row: GradeRow, handin: Handin, marked: HandinResult
    ) -> Iterator[tuple[str, bytes]]:
        """Yield files of the kinds that were handed in, as Canvas shows them under those names."""
        assignment = self._inputs.assignment
        items = items_of(assignment, row, marked)
        usable = [name for name in handin.files if name.lower().endswith((*CODE_SUFFIXES, ".zip"))]
        graded = [name for name in marked.files if name in usable] or usable[:1]
        if not graded:
            return
        if zips := [name for name in graded if name.lower().endswith(".zip")]:
            yield canvas_name(handin.files[zips[0]]), zipped({"feedback.html": self._page(row)})
            return
        notes = list(placed_notes(items))
        noted = dict.fromkeys([*graded, *(file for file, _ in notes if file in usable)])
        elsewhere = [note.text for file, note in notes if file not in noted]
        summary = "\n\n".join([summary_text(assignment.title, row, marked, items), *elsewhere])
        for name in noted:
            source, own = handin.files[name], [note for file, note in notes if file == name]
            yield canvas_name(source), annotated(name, _content(download, source), summary, own)


def _content(download: Download, name: str) -> bytes:
    """Return a file of the download, or nothing if it could not be read for grading either."""
    try:
        size = download.size(name)
        if size is None or size > LARGEST_FILE:
            return b""
        with download.open(name) as file:
            return file.read(size)
    except (GraderFault, OSError, UnusableSubmission):
        return b""
