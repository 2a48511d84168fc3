import csv
import io
import json
import zipfile
from textwrap import dedent

import pytest
import support
from click.testing import CliRunner
from support import GRADE

from ridgemark.cli.instructor.grade_class import command
from ridgemark.course.classrun.inputs import Options, read_inputs


class Course:
    """A course folder, and a class to grade in it. Both exercises are worth 5 points."""

    RIGHT, HALF = support.RIGHT, support.HALF

    def __init__(self, root, confined):
        self.root, self.confined = root, confined
        self.toml, self.out = root / "course" / "assignment.toml", root / "out"
        self.submissions, self.roster = root / "submissions", None
        self.assign()

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def assign(self, more="", exercises=("sigmoid", "ridge"), convention="ng"):
        head = f'format = 1\ntitle = "HW1"\nconvention = "{convention}"\n'
        self.write(self.toml, f"{head}exercises = {list(exercises)}\n{dedent(more)}")

    def enrol(self, *letters):
        """Student A has the id a, and so on."""
        rows = "".join(f"{id},Student {id.upper()},{id}@example.edu\n" for id in letters)
        self.roster = self.write("roster.csv", "id,name,email\n" + rows)

    def hand_in(self, files, zipped=False):
        if zipped:
            self.submissions = self.write("download.zip", self.zip(files))
        for name, content in {} if zipped else files.items():
            self.write(self.submissions / name, content)

    @staticmethod
    def zip(files, method=zipfile.ZIP_DEFLATED):
        """A name may be a ZipInfo."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", method) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    def arguments(self, *more, jobs=1):
        roster = ["--roster", self.roster] * bool(self.roster)
        trust = ["--unconfined"] * (not self.confined)
        places = [self.toml, self.submissions, "--out", self.out]
        return list(map(str, [*places, "--jobs", jobs, *roster, *trust, *more]))

    def command(self, *more, jobs=1):
        return [GRADE, "class", *self.arguments(*more, jobs=jobs)]

    def run(self, *more, status=0, jobs=1):
        """What `grade class` prints, on one line. It runs in this process, which is quicker."""
        arguments = self.arguments(*more, jobs=jobs)
        ran = CliRunner().invoke(command, arguments, standalone_mode=False, catch_exceptions=False)
        assert ran.return_value == status, ran.output
        self.printed = ran.output
        return " ".join(ran.output.split())

    def inputs(self, **options):
        return read_inputs(
            Options(str(self.toml), self.submissions, self.out, self.roster, **options)
        )

    def table(self, name="grades.csv", delimiter=","):
        with open(self.out / name, encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file, delimiter=delimiter))

    def column(self, name="score"):
        return {row["id"]: row[name] for row in self.table()}

    def result(self, id):
        return json.loads((self.out / "students" / id / "result.json").read_bytes())

    def feedback(self, id):
        return (self.out / "students" / id / "feedback.html").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def course_in(launcher):
    return lambda root: Course(root, launcher.confined)


@pytest.fixture
def course(course_in, tmp_path):
    return course_in(tmp_path)


@pytest.fixture
def confined(launcher):
    if "landlock" not in launcher.layers or not launcher.confined:
        pytest.skip("this host has no Landlock and seccomp")
