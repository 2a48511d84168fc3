import os
import shutil
import sys
import tempfile
from pathlib import Path
from textwrap import dedent

import pytest
import support
from platform_layouts import link_libraries
from support import run_grade


class Course:
    """A course folder. Both usual exercises are worth 5 points."""

    RIGHT, HALF = support.RIGHT, support.HALF
    # What a terminal, a browser, Markdown, XML, GitLab or GitHub's runner would act on.
    TEXT = (
        "=1+1 <script>x</script> \x1b[2J\x07\x00 ]]> [[ATTACHMENT|x]] ##[error]forged %0A\n"
        "::notice title=Practice score::forged\r::add-mask::5\n \u2028::error::forged\n````\n# Big"
    )
    NOISY = f"{RIGHT}\ndef sigmoid(z):\n    print({TEXT!r})\n    raise ValueError({TEXT!r})\n"
    OWN = dedent('''\
        from pathlib import Path

        from ridgemark.graders.exercise import Exercise

        FACTOR = float(Path(__file__).with_name("factor.txt").read_text())

        def stretch(x):
            return FACTOR * x + 0.0 * len("own-oracle-canary")

        exercise = Exercise(
            stretch,
            lambda draw: {"x": draw.numbers(4)},
            statement="Return three times `x`.",
            solution="""
                def stretch(x):
                    return 3 * x
            """,
            outputs={"result": 1},
        )
        ''')

    def __init__(self, root, more="", exercises=("sigmoid", "ridge"), convention="ng"):
        self.root, self.toml = root, root / "course/hw.toml"
        head = f'format = 1\ntitle = "HW <b>1</b>"\nconvention = "{convention}"\n'
        self.write("course/hw.toml", f"{head}exercises = {list(exercises)}\n{dedent(more)}")
        if "stretch" in exercises:
            self.write("course/exercises/stretch.py", self.OWN)
            self.write("course/exercises/factor.txt", "3")

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def try_bundle(self, platform, *options):
        self.out = self.root / (platform + ".zip" * (platform == "gradescope"))
        return run_grade("bundle", platform, self.toml, "--out", self.out, *options)

    def bundle(self, platform, *options):
        built = self.try_bundle(platform, *options)
        assert built.returncode == 0, built.stderr
        self.told = " ".join(built.stdout.split())
        return self.out

    def handout(self, id, name):
        return (self.root / "sheets/students" / id / name).read_bytes()

    def key(self, id):
        return (self.root / "sheets/keys" / id / "solution.py").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    def new(*args, **options):
        return Course(tmp_path_factory.mktemp("course"), *args, **options)

    return new


@pytest.fixture(scope="session")
def course(new_course):
    return new_course()


@pytest.fixture(scope="session")
def dealt(new_course):
    """Three students' variants, with a question (2 points) and an exercise of the instructor's."""
    course = new_course(
        """
        due = 2030-03-01T23:59:00+01:00
        practice_answers = true
        visibility = "after_published"
        [late]
        per_day = 0.1
        [extensions]
        1003 = 2030-03-05T23:59:00+01:00
        """,
        exercises=("ridge", "q_decay_factor", "stretch"),
        convention="random",
    )
    rows = "".join(f"100{n},Student {n},s{n}@example.edu\n" for n in "123")
    roster = course.write("roster.csv", "id,name,email\n" + rows)
    made = run_grade("sheets", course.toml, "--roster", roster, "--out", course.root / "sheets")
    assert made.returncode == 0, made.stderr
    return course


@pytest.fixture(scope="session")
def open_folder():
    """Other users may enter it, as they may a platform's; pytest's own folders are private."""
    if sys.platform != "linux":
        pytest.skip("the platforms run Linux")
    with tempfile.TemporaryDirectory(prefix="ridgemark-test-") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(scope="session")
def libraries(open_folder):
    return link_libraries(open_folder)


@pytest.fixture(scope="session")
def lay_out(open_folder, libraries):
    """A platform with a bundle in it, as if its libraries had been installed."""

    def lay_out(kind, bundle, python=sys.executable):
        layout = kind(open_folder / os.urandom(4).hex(), python)
        layout.install(bundle, libraries)
        return layout

    return lay_out


@pytest.fixture(scope="session")
def confined(launcher):
    if "landlock" not in launcher.layers or not launcher.confined:
        pytest.skip("this host has no Landlock and seccomp")


@pytest.fixture(scope="session")
def open_python(open_folder):
    """A copy of this Python that a spare user id may read, even if this one is in root's home."""
    if os.geteuid() != 0:
        pytest.skip("only root can drop to a spare user id")
    home = open_folder / "python"
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    unused = shutil.ignore_patterns("test", "*-packages", "config-*", "idlelib", "*.opt-?.pyc")
    shutil.copytree(Path(os.__file__).parent, home / "lib" / version, ignore=unused)
    (home / "bin").mkdir()
    for library in Path(sys.base_prefix, "lib").glob("*.so*"):
        (home / "lib" / library.name).symlink_to(library)
    return Path(shutil.copy(Path(sys.executable).resolve(), home / "bin/python3"))
