"""Reads and checks an assignment's TOML file, and finds the exercises that it names."""

from collections.abc import Mapping
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ridgemark.exercises import catalogue
from ridgemark.graders.calling.runner import HINTS, MOST_FOR_NEAR_MISS, Rules
from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.exercise import Exercise
from ridgemark.graders.report import printable
from ridgemark.graders.sandbox.limits import Limits
from ridgemark.reference import PRESETS, Convention

from ..tables.table import read_text
from .deadlines import LatePolicy, read_deadlines
from .exercise_list import ExercisePool, ListedExercise, read_entries
from .hand_items import ListedHandItem
from .own_convention import read_convention
from .story import Story
from .student_assets import data_files
from .toml_table import TomlTable

if TYPE_CHECKING:
    from ridgemark.graders.questions.question import Question

FORMAT = 1
PRESET_FOLDER = Path(__file__).parents[1] / "presets"
OWN_FOLDER = "exercises"
_VISIBILITIES = ("visible", "hidden", "after_due_date", "after_published")
_KEYS = (
    *("format", "title", "convention", "exercises", "limits", "libraries", "due", "timezone"),
    *("late", "extensions", "practice_answers", "visibility", "only_defined", "stand_ins"),
    *("not_graded", "hints", "near_miss", "introduction", "data", "extends", "without"),
)


class Assignment(NamedTuple):
    """All that an assignment file sets.

    path: None for a preset.
    convention: a preset's name, or "random". One that is written out is held by each entry.
    entries: every exercise that anybody may get, in order, including those of `pools`.
    own: the instructor's own exercises, by id.
    data: the files that every student gets, by name.
    sources: the files that all this was read from.
    """

    path: Path | None
    title: str
    convention: str
    entries: tuple[ListedExercise, ...]
    pools: tuple[ExercisePool, ...]
    rules: Rules
    due: datetime | None
    late: LatePolicy
    extensions: Mapping[str, datetime]
    practice_answers: bool
    visibility: str
    own: Mapping[str, "Exercise | Question"]
    sources: tuple[Path, ...]
    story: Story = Story()
    data: Mapping[str, Path] = {}
    hand_items: tuple[ListedHandItem, ...] = ()

    def load(self, id: str) -> "Exercise | Question":
        """Return an exercise by its id, or by the name that the assignment gives it."""
        if id not in self.own and id not in catalogue.topics():
            id = next((entry.id for entry in self.entries if entry.name == id), id)
        return self.own[id] if id in self.own else catalogue.load(id)

    def own_path(self, id: str) -> Path:
        """Return the file that defines one of the instructor's own exercises."""
        return self.sources[0].parent / OWN_FOLDER / f"{id}.py"

    @property
    def is_personal(self) -> bool:
        """Whether students' sheets differ, in a convention, a pool or a question's numbers."""
        questions = (self.load(entry.id).kind == "question" for entry in self.entries)
        return self.convention == "random" or bool(self.pools) or any(questions)


def presets() -> list[str]:
    """Return the names of the assignments that come with Ridgemark."""
    return sorted(path.stem for path in PRESET_FOLDER.glob("*.toml"))


def load_assignment(source: str | Path) -> Assignment:
    """Read an assignment from a TOML file, a folder that holds assignment.toml, or a preset."""
    path = Path(source) / "assignment.toml" if Path(source).is_dir() else Path(source)
    if not path.is_file() and (name := str(source).lower()) in presets():
        return _read(PRESET_FOLDER / f"{name}.toml")._replace(path=None)
    if not path.is_file():
        near = [*presets(), *map(str, path.parent.glob("*.toml"))]
        hint = did_you_mean(str(source), near) or f" The presets are {', '.join(presets())}."
        raise UsageError(printable(f"There is no assignment file {path}.{hint}"))
    return _read(path)


def _read(path: Path) -> Assignment:
    top = TomlTable.read(path)
    if top.whole("format", 1, 1000, FORMAT) != FORMAT:
        raise top.error("format", f"is newer than {FORMAT}, which this Ridgemark reads: upgrade.")
    top.only(_KEYS)
    inherited: Mapping[str, Path] = {}
    if "extends" in top.values or "without" in top.values:
        from .extending import extend

        inherited = _stand_ins(extend(top, PRESET_FOLDER, presets()), PRESET_FOLDER)
    # Before the exercises, since a key that slid under a [heading] also seems to be missing.
    limits = _limits(top.table("limits"))
    due, late, extensions = read_deadlines(top)
    folder = path.absolute().parent
    own: dict[str, Exercise | Question] = {}
    entries, pools, hand_items, story = read_entries(top, partial(_find, folder, own))
    convention = read_convention(top) if isinstance(top.values.get("convention"), dict) else None
    if convention:
        entries = tuple(_under(convention, entry) for entry in entries)
    stand_ins = _stand_ins(top.table("stand_ins"), folder)
    data = data_files(top, folder / path.name)
    rules = Rules(
        limits,
        _libraries(top),
        {module: read_text(file, 2**20) for module, file in {**inherited, **stand_ins}.items()},
        top.flag("only_defined"),
        top.names("not_graded"),
        top.choice("hints", HINTS, "line"),
        top.number("near_miss", 0, MOST_FOR_NEAR_MISS, 0),
        by_hand=tuple(listed.item for listed in hand_items),
        data={name: str(file) for name, file in data.items()},
    )
    own_files = [folder / OWN_FOLDER / f"{id}.py" for id in sorted(own)]
    return Assignment(
        path=folder / path.name,
        title=" ".join(top.text("title", path.stem).split()),
        convention="ng" if convention else top.choice("convention", [*PRESETS, "random"], "ng"),
        entries=entries,
        pools=pools,
        rules=rules,
        due=due,
        late=late,
        extensions=extensions,
        practice_answers=top.flag("practice_answers"),
        visibility=top.choice("visibility", _VISIBILITIES, "visible"),
        own=own,
        sources=(folder / path.name, *own_files, *stand_ins.values(), *data.values()),
        story=story,
        data=data,
        hand_items=hand_items,
    )


def _under(convention: Convention, entry: ListedExercise) -> ListedExercise:
    """Return the entry with this convention, unless it has one of its own."""
    own = entry.interface.convention
    return entry._replace(interface=entry.interface._replace(convention=own or convention))


def _find(
    folder: Path, own: dict[str, "Exercise | Question"], id: str, users: tuple[str, ...] = ()
) -> "Exercise | Question":
    """Return the exercise with this id, preferring the instructor's own to the catalogue's.

    An own exercise is added to `own`, with those that it uses. `users` are the exercises whose
    `uses` led to this one.
    """
    # Only this subfolder is run, so that a student's ridge.py beside the TOML never is.
    files = {file.stem: file for file in (folder / OWN_FOLDER).glob("*.py")}
    if id in files:
        from .own_exercise import load_own

        if id not in own:
            own[id] = load_own(files[id], [*files, *catalogue.topics()], users)
            for used in own[id].uses:
                _find(folder, own, used, (*users, id))
        return own[id]
    if id in catalogue.topics():
        return catalogue.load(id)
    hint = did_you_mean(id, [*files, *catalogue.topics()])
    advice = f" `grade list` shows ours; one of your own is a file in {OWN_FOLDER}/."
    raise LookupError(f"is not an exercise.{hint or advice}")


def _limits(limits: TomlTable) -> Limits:
    usual = Limits()
    limits.only(Limits._fields)
    return Limits(
        cpu_seconds=limits.number("cpu_seconds", 0.5, 3600, usual.cpu_seconds),
        idle_seconds=limits.number("idle_seconds", 0.5, 3600, usual.idle_seconds),
        memory_mb=limits.whole("memory_mb", 128, 65536, usual.memory_mb),
    )


def _libraries(top: TomlTable) -> tuple[str, ...]:
    if "scikit-learn" in str(top.values.get("libraries")):
        raise top.error("libraries", "takes the names that are imported: write sklearn.")
    libraries = top.names("libraries", Rules().libraries)
    for name in libraries:
        if name == "ridgemark":
            raise top.error("libraries", "cannot allow ridgemark, which holds the answers.")
        usual = ("scipy", "sklearn", "statsmodels", "pandas", "matplotlib", "numpy")
        if name not in usual and (hint := did_you_mean(name, usual)):
            from importlib.util import find_spec

            if not find_spec(name):
                raise top.error("libraries", f"names {name}, which is not installed.{hint}")
    return libraries


def _stand_ins(modules: TomlTable, folder: Path) -> dict[str, Path]:
    files = {module: Path(modules.text(module)) for module in modules.values}
    for module, file in files.items():
        if file.anchor or ".." in file.parts or not (folder / file).is_file():
            raise modules.wrong(module, "a file in the assignment's folder")
    return {module: folder / file for module, file in files.items()}
