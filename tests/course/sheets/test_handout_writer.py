"""The class's one handout, from `grade sheets` to `grade start`."""

import json
import lzma
import random
import shutil
import subprocess
import sys
import zipfile
from functools import cache

import pytest

from ridgemark.course.handout import archive, seals
from ridgemark.course.handout.start import start
from ridgemark.graders.errors import UsageError

ROSTER = """\
Student ID,Login,Name,Email
7310042,wren,Quillon Firstname,quillon@example.edu
7310099,7310042,Zephyr Secondname,shared@example.edu
Ab-7,kite,Yarrow Thirdname,shared@example.edu
"""


@pytest.fixture(scope="module")
def dealt(tmp_path_factory, course_in):
    course = course_in(tmp_path_factory.mktemp("handout"), ["ridge", "q_own_data"])
    with course.toml.open("a") as toml:
        toml.write("due = 2030-03-01T12:00:00Z\nextensions = { 7310042 = 2030-04-09 }\n")
    course.printed("--roster", course.write("roster.csv", ROSTER))
    course.zip = course.out / "handout.zip"
    return course


@pytest.fixture(autouse=True)
def hashed_once(monkeypatch, remembered=cache(seals._lock)):  # noqa: B008
    """Opening is slow on purpose, so these tests share the hashes."""
    monkeypatch.setattr(seals, "_lock", remembered)


def entries(path):
    with zipfile.ZipFile(path) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def rezipped(path, files, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", method) as written:
        for name, content in files.items():
            written.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "typed, id",
    [
        ("7310042", "7310042"),
        (" 731 0042\u200b", "7310042"),
        ("Quillon@Example.EDU", "7310042"),
        ("WREN", "7310042"),
        ("ａb-7", "Ab-7"),
    ],
)
def test_a_student_gets_their_own_files_by_any_of_their_ids(dealt, typed, id):
    _, files = archive.files_for(dealt.zip, typed)
    assert set(files) == {path.name for path in dealt.handout("", id).iterdir()} - {"sheet.pdf"}
    for name in ("practice.ridgemark", "q_own_data.csv"):
        assert files[name] == dealt.handout(name, id).read_bytes()
    after_the_name = dealt.handout("submit.py", id).read_bytes().partition(b": HW1")[2]
    assert files["submit.py"].endswith(
        f"# For {seals.plain_id(typed)}: HW1".encode() + after_the_name
    )


def test_an_alias_of_two_students_opens_nothing(dealt):
    with pytest.raises(UsageError, match="has no sheet for"):
        archive.files_for(dealt.zip, "shared@example.edu")


def test_the_handout_names_nobody_even_to_one_who_knows_an_id(dealt):
    files = entries(dealt.zip)
    parts = [lzma.decompress(c) if name.endswith(".xz") else c for name, c in files.items()]
    parts += [*map(str.encode, files), *archive.files_for(dealt.zip, "wren")[1].values()]
    content = b"\n".join(parts).lower()
    answer = dealt.key("solution.py", "7310042").read_text().splitlines()[-1]
    assert answer.startswith("q_own_data = (") and b"1 march 2030" in content
    for word in ("quillon", "zephyr", "7310042", "7310099", "example.edu", "9 april", answer):
        assert word.encode() not in content, word
    assert b"ridgemark-variant" not in b"".join(parts[: len(files)])


def test_work_is_never_overwritten_and_lost_files_come_back(dealt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = start(dealt.zip, "wren").folder
    assert folder.name == "hw1-wren"
    (folder / "submit.py").write_text("my work")
    (folder / "sheet.html").unlink()
    (folder / "submit.ipynb").unlink()
    (folder / "submit.ipynb").symlink_to("nowhere")
    again = start(dealt.zip, "wren")
    assert (again.written, again.kept) == (["sheet.html"], ["submit.py", "submit.ipynb"])
    (folder / "q_own_data.csv").unlink()
    with pytest.raises(UsageError, match="holds another sheet"):
        start(dealt.zip, "Ab-7", folder)
    assert (folder / "submit.py").read_text() == "my work"
    assert not (folder / "q_own_data.csv").exists()


def test_an_unzipped_handout_works_too(dealt, tmp_path):
    shutil.unpack_archive(dealt.zip, tmp_path)
    assert archive.files_for(tmp_path, "wren") == archive.files_for(dealt.zip, "wren")


def test_the_student_edition_starts_and_checks_a_sheet(dealt, student_scripts, tmp_path):
    def grade(*args):
        return subprocess.run([student_scripts / "grade", *args], cwd=tmp_path, capture_output=True)

    assert grade("start", dealt.zip, "--id", "kite", "--out", ".").returncode == 0
    with (tmp_path / "submit.py").open("a") as work:
        work.write(dealt.key("solution.py", "Ab-7").read_text().partition("\n\n")[2])
    assert b"5/5" in grade("submit.py").stdout


@pytest.mark.slow
def test_pip_installs_the_handout_itself(dealt, tmp_path):
    options = ["--no-deps", "--no-index", "--target", tmp_path]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, dealt.zip], check=True)
    assert (tmp_path / "ridgemark/cli/start.py").exists()
    assert not (tmp_path / "ridgemark/reference").exists()


def test_a_damaged_handout_is_refused_or_gives_the_same_files(dealt, tmp_path):
    right, whole = archive.files_for(dealt.zip, "wren")[1], dealt.zip.read_bytes()
    files = {name: c for name, c in entries(dealt.zip).items() if not name.endswith(".whl")}
    stream, path, refused = random.Random(0), tmp_path / "handout.zip", 0
    for turn in range(90):
        name = stream.choice([name for name in files if "/" in name])
        content = bytearray(files[name] if turn % 3 else whole)
        content[-stream.randrange(1, min(len(content), 2000))] ^= 1 << stream.randrange(8)
        if turn % 3:
            rezipped(path, {**files, name: bytes(content)})
        else:
            path.write_bytes(content if turn % 2 else whole[: stream.randrange(len(whole))])
        try:
            assert archive.files_for(path, "wren")[1] == right
        except UsageError as error:
            refused += "is damaged" in str(error)
    assert refused > 30


def forged(dealt, path, recipes, own=b"text", **more):
    """The handout, with other files in place of one student's."""
    files = entries(dealt.zip)
    key = archive._key(archive._index(files[archive.INDEX], ""), "wren", "")
    packed = lzma.compress(json.dumps(recipes).encode() + b"\n" + own, preset=0)
    return rezipped(path, {**files, archive.sealed_name(key): seals.masked(packed, key), **more})


@pytest.mark.parametrize(
    "recipes",
    [
        *({name: [[0, 0, 4]]} for name in ("../a", "/tmp/a", "a/b", "..\\a", "C:a", ".bashrc")),
        *({name: [[0, 0, 4]]} for name in ("", "a\x1b[2J", "NUL.txt", "a" * 300)),
        *({"a": [piece]} for piece in ([0, 0, 5], [0, -1, 1], [0, 2, -1], [99, 0, 1], ["1", 0, 1])),
        {"a": [[0, 0, 4]], "A": [[0, 0, 4]]},
        {"a": [[1, 0, 30_000]] * 10_000},
        {f"a{number}": [[0, 0, 4]] for number in range(501)},
        {},
        [],
    ],
)
def test_a_hostile_handout_writes_nothing(dealt, tmp_path, recipes):
    with pytest.raises(UsageError, match="is damaged"):
        start(forged(dealt, tmp_path / "h.zip", recipes), "wren", tmp_path / "deep/out")
    assert [path.name for path in tmp_path.iterdir()] == ["h.zip"]


def test_what_unpacks_past_the_limit_is_refused(dealt, tmp_path, monkeypatch):
    path = forged(dealt, tmp_path / "h.zip", {"a": [[0, 0, 4]]}, bytes(2**22))
    assert archive.files_for(path, "wren")[1] == {"a": bytes(4)}
    monkeypatch.setattr(archive, "LARGEST_ENTRY", 2**21)
    padded = {**entries(dealt.zip)}
    padded[archive.INDEX] += b" " * 2**22
    for bomb in (path, rezipped(tmp_path / "i.zip", padded, zipfile.ZIP_DEFLATED)):
        with pytest.raises(UsageError, match="is damaged"):
            archive.files_for(bomb, "wren")


@pytest.mark.parametrize(
    "index, message", [(b"[2, {}]", "newer Ridgemark"), (b"[" * 10**5, "is damaged")], ids=[1, 2]
)
def test_an_index_that_cannot_be_read_is_named(tmp_path, index, message):
    with pytest.raises(UsageError, match=message):
        archive.files_for(rezipped(tmp_path / "h.zip", {archive.INDEX: index}), "wren")
