"""What one submission cannot do to the run, to classmates or to the files that we write."""

import html.parser
import os
import stat
import subprocess
import sys
import zipfile

import pytest
from support import run_grade

from ridgemark import reference
from ridgemark.graders.errors import UsageError
from ridgemark.graders.source.files import LARGEST_ARCHIVE, LARGEST_FILE, MOST_FILES

CANARY = "canary-4471"


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def test_a_submission_reads_and_changes_nothing_but_its_own(course, confined):
    places = [
        course.write("submissions/a/submit.py", f"{course.RIGHT}# {CANARY}"),
        course.write("sheets/keys/a/solution.py", CANARY),
        course.write("course/exercises/own.py", f"# {CANARY}"),
        course.write("out/overrides.csv", f"id,comment\na,{CANARY}\n"),
        course.toml.with_name(".assignment.secret"),
        course.out / "students/a/result.json",
    ]
    oracles = os.path.join(reference.__path__[0], "__init__.py")
    snoop = f"""
import ctypes, glob
def sigmoid(z):
    staged = glob.glob({str(course.out / ".staging/*/*")!r})
    tries = [(path, mode) for path in {list(map(str, places))} + staged for mode in "ra"]
    opened = []
    for path, mode in [*tries, ("own.txt", "w")]:
        try:
            opened.append(open(path, mode).name)
        except OSError:
            pass
    # Python itself refuses to open the oracles, so the kernel is asked directly.
    if ctypes.CDLL(None).open({os.fsencode(oracles)!r}, 0) >= 0:
        opened.append("oracles")
    raise ValueError(opened)
"""
    course.hand_in(
        {
            "b/submit.py": snoop,
            "c/submit.py": "import sys\nsys.path.append('../a')\nfrom submit import *\n",
            "d/hw.py": "import sys\nsys.path.append('../a')\nfrom submit import *\n",
            "e/submit.py": "def sigmoid(z):\n    raise ValueError(open('../a/submit.py').read())",
            "f/submit.py": "def sigmoid(z):\n    raise ValueError(open('key.txt').read())",
            "g/notes.txt": "",
            "z/submit.py": "import os\ndef sigmoid(z):\n    raise ValueError(os.listdir('.'))",
        }
    )
    (course.submissions / "f/key.txt").symlink_to(places[1])
    (course.submissions / "g/submit.py").symlink_to(places[0])
    course.run()
    assert course.column() == {"a": "10", **dict.fromkeys("bcdefgz", "0")}
    assert "['own.txt']" in course.result("b")["exercises"][0]["message"]
    assert "[]" in course.result("z")["exercises"][0]["message"]
    assert not any(CANARY in course.feedback(id) + str(course.result(id)) for id in "bcdefg")


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_bad_zip_concerns_its_owner_alone(course):
    right = {"submit.py": course.RIGHT}
    course.hand_in(
        {
            "a/hw.zip": course.zip(right),
            "b/hw.zip": course.zip({**right, "../../escaped.py": ""}),
            "c/hw.zip": course.zip({**right, link("key.py"): "../a/submit.py"}),
            "d/hw.zip": course.zip(right)[:-30],
            "e/hw.zip": course.zip(right, zipfile.ZIP_BZIP2),
            "f/submit.py": course.RIGHT,
            "f/../a/submit.py": "",
            link("g/submit.py"): "../f/submit.py",
            "h/submit.py": course.RIGHT,
            "h/submit.py/inside.py": "",
            "../escaped.py": "",
            "/escaped.py": "",
        },
        zipped=True,
    )
    assert "Unmatched (2)" in course.run()
    assert course.column() == {"a": "10", **dict.fromkeys("bcdefgh", "0")}
    assert all("leads outside" in course.column("note")[id] for id in "bcfg")
    assert set(course.column("status").values()) == {"graded", "unusable"}
    assert not list(course.root.rglob("escaped.py"))


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_archive_limits_hold_under_a_cap_on_memory_and_time(course):
    import resource

    def sparse(name, size):
        os.truncate(course.write(course.submissions / name, ""), size)

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (LARGEST_ARCHIVE, LARGEST_ARCHIVE))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    right = {"submit.py": course.RIGHT}
    course.hand_in({f"{id}/submit.py": course.RIGHT for id in "ab"})
    sparse("a/video.mp4", LARGEST_FILE + 1)
    for part in range(LARGEST_ARCHIVE // LARGEST_FILE + 1):
        sparse(f"b/part{part}.npy", LARGEST_FILE)
    many = {**right, **{f"{n}.txt": "" for n in range(MOST_FILES)}}
    course.hand_in(
        {"c/hw.zip": course.zip(many), "e/hw.zip": course.zip({"in.zip": course.zip(right)})}
    )
    bomb = course.write(course.submissions / "d/hw.zip", "")
    archive = zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("submit.py", "w") as file:
        for _ in range(LARGEST_ARCHIVE // 2**20 + 1):
            file.write(bytes(2**20))
    subprocess.run(course.command(), preexec_fn=cap, check=True, capture_output=True)
    assert course.column() == {"a": "10", "b": "0", "c": "0", "d": "0", "e": "0"}
    notes = course.column("note")
    assert "300 MB" in notes["b"] and "5000 files" in notes["c"] and "300 MB" in notes["d"]
    assert "video.mp4 is left out" in course.feedback("a")


@pytest.mark.parametrize("without", ["landlock,uid", "seccomp", "fork"])
def test_a_host_that_cannot_confine_is_refused(course, monkeypatch, without):
    monkeypatch.setenv("RIDGEMARK_WITHOUT", without)
    course.confined = True  # So that --unconfined is not given.
    course.hand_in({"a/submit.py": course.RIGHT, "b/submit.py": course.HALF})
    with pytest.raises(UsageError, match=r"(?s)cannot confine.*docker run.*--unconfined"):
        course.run()
    assert not (course.out / "students").exists()
    course.run("--unconfined")
    assert course.column() == {"a": "10", "b": "5"}


class Tags(html.parser.HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.names += [tag, *dict(attributes)]


@pytest.mark.parametrize(
    "book",
    [
        'Student,ID,SIS User ID,Section,HW1 (8)\n"{0}",1,a,"{0}",\n',
        'Identifier,Full name,ID number,Grade,Feedback comments\nParticipant 1,"{0}",a,,\n',
    ],
)
def test_names_and_output_stay_text_in_every_file(course, book):
    text = "=1+1 <script>x</script><img onerror=x> \x1b[2J\x1b]0;x\x07 ##[error]"
    code = f"def sigmoid(z):\n    print({text!r})\n    raise ValueError({text!r})\n"
    name = text.replace("/", "")
    course.roster = course.write("roster.csv", f'id,name\na,"{text}"\nb,@x\n')
    course.hand_in({f"a/{name}.py": code, f"b/{name}.py": "", f"::{name}/x.py": ""}, zipped=True)
    course.write(course.out / "overrides.csv", f'id,comment\na,"{text}"\n')
    ran = run_grade(
        "class", *course.arguments("--gradebook", course.write("b.csv", book.format(text)))
    )
    assert ran.returncode == 0, ran.stderr
    assert "=1+1" in ran.stdout and "\x1b" not in ran.stdout and "##[" not in ran.stdout
    assert not any(line.lstrip().startswith("::") for line in ran.stdout.splitlines())
    texts = [p for p in course.out.rglob("*.*") if p.suffix in (".csv", ".html", ".json")]
    written = [path for path in texts if path.name != "overrides.csv"]
    assert len(list(course.out.glob("*-upload.csv"))) == 1
    for path in written:
        content = path.read_text(encoding="utf-8")
        assert "\x1b" not in content and "\x07" not in content, path
        if path.suffix == ".html":
            names = Tags(content).names
            assert "onerror" not in names and names.count("script") == (path.name == "report.html")
        if path.suffix == ".csv":
            cells = [cell for row in course.table(path.name) for cell in row.values()]
            assert any("=1+1" in cell for cell in cells) or path.name == "similar.csv"
            assert not any(cell.startswith(("=", "@")) for cell in cells), path
    assert course.feedback("a").count("&lt;script&gt;") >= 4
