"""report.html and feedback.html, as Chromium shows it."""

import os
import re
import shutil

import pytest


@pytest.fixture(scope="module")
def browser(course_in, tmp_path_factory):
    webdriver = pytest.importorskip("selenium.webdriver")
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("Chromium and its driver are not installed")
    course = course_in(tmp_path_factory.mktemp("report"))
    names = [
        "Student É Søren " + "Long" * 40,
        "<script>document.title='run'</script>",
        "Student C",
        "Student D",
    ]
    rows = "".join(f"s{n},{name},mail{n}x@example.edu\n" for n, name in zip((10, 2, 3, 4), names))
    course.roster = course.write("roster.csv", "id,name,email\n" + rows)
    sources = {"s10": course.RIGHT, "s2": course.HALF, "s4": course.HALF}
    course.hand_in({f"{id}/submit.py": source for id, source in sources.items()})
    course.write(course.out / "overrides.csv", "id,score,comment\ns4,7.5,Oral exam\n")
    course.run()
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in ["--headless", *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as started:
        yield started, (course.out / "report.html").as_uri()


@pytest.fixture
def page(browser):
    started, address = browser
    started.get(address)
    return started


def found(page, selector):
    return [e for e in page.find_elements("css selector", selector) if e.is_displayed()]


def texts(page, selector):
    return [element.text for element in found(page, selector)]


def ids(page):
    return texts(page, "#students td:first-child")


def test_it_loads_nothing_and_runs_no_students_text(page):
    assert page.title == "HW1: class report"
    assert not page.find_elements("css selector", "[src], link")
    assert [entry for entry in page.get_log("browser") if entry["level"] == "SEVERE"] == []


def test_its_figures(page):
    assert texts(page, ".column") == ["", "", "", "", "", "1", "", "1", "", "", "1"]
    rates = [text.split() for text in texts(page, ".rates tbody tr")]
    assert rates == [["sigmoid", "100%", "3", "of", "3"], ["ridge", "33%", "1", "of", "3"]]


def test_sorting_is_by_number_with_blanks_last(page):
    id, _, score, *_ = found(page, "#students th button")
    score.click()
    assert ids(page) == ["s2", "s4", "s10", "s3"]
    score.click()
    assert ids(page) == ["s10", "s4", "s2", "s3"]
    id.send_keys("\n")
    assert ids(page) == ["s2", "s3", "s4", "s10"]


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("soren", ["s10"]),
        ("mail4x@", ["s4"]),
        ("MISSING", ["s3"]),
        ("oral stu", ["s4"]),
        ("s10 é", ["s10"]),
        ("zz", []),
    ],
)
def test_searching(page, words, shown):
    found(page, "#search")[0].send_keys(words)
    assert ids(page) == shown
    assert texts(page, "#count") == [f"{len(shown)} of 4"]


def test_a_mistake_leads_to_who_made_it_and_to_their_feedback(page):
    (mistake,) = found(page, ".mistake summary")
    assert mistake.text.startswith("2") and "bias" in mistake.text
    mistake.click()
    _, last = found(page, ".mistake a")
    assert last.text == "Student D (s4)"
    last.click()
    assert page.title == "HW1: Student D"
    assert texts(page, ".score") == ["7.5 / 10"]


def test_back_restores_the_search_and_the_order(page):
    score = found(page, "#students th button")[2]
    score.click()
    score.click()
    found(page, "#search")[0].send_keys("graded s")
    found(page, "#students td a")[0].click()
    page.back()
    page.refresh()
    assert ids(page) == ["s10", "s4", "s2"]
    assert texts(page, "#count") == ["3 of 4"]


def test_a_long_name_leaves_the_notes_in_view(page):
    page.set_window_size(900, 700)
    for note in found(page, "#students td.note"):
        assert note.rect["x"] + note.rect["width"] < 900


def test_feedback_leads_with_the_line_and_the_report_counts_what_went_wrong(course):
    course.assign("[limits]\ncpu_seconds = 0.5\n")
    slip = course.RIGHT.replace("np.exp(-z))", "np.exp(z))  # <b>`x`")
    endless = "def sigmoid(z):\n    while True:\n        z = z * 1\n"
    crash = "def sigmoid(z):\n    e = 1\n    return z.exp() / e\n"
    course.hand_in({"a/hw.py": slip, "b/hw.py": endless, "c/hw.py": crash})
    course.run()
    first, second, third = map(course.feedback, "abc")
    assert "Problem 1. " in first and "Problem 2. " in first
    assert re.search(r"<u>[^<]*z", first) and "np.exp(-" not in first
    assert "&lt;b&gt;" in first and "def sigmoid(z):" in first and "def ridge" not in first
    assert "while True:" in second and "<mark" not in second
    assert '<mark data-line="3">    return z.exp() / e</mark>' in third
    assert "`" not in second + third
    report = (course.out / "report.html").read_text(encoding="utf-8")
    counts = re.findall(r"of 3</td>\s*" + r'<td class="n">(\d*)</td>' * 3, report)
    assert counts == [("1", "1", ""), ("", "", "2")]
