"""What people see: names, formulas, the instructor's templates and the stack for printing."""

import csv
import os
import re
import shutil

import nbformat
import pytest
from markdown_it import MarkdownIt
from pypdf import PdfReader

from ridgemark.course import grade
from ridgemark.course.sheets import typeset
from ridgemark.course.sheets.markup import to_html, to_typst
from ridgemark.exercises import catalogue, notation
from ridgemark.graders.errors import UsageError
from ridgemark.reference import PRESETS

TITLE = '</title><b>50% #panic("x") $a$ {{ 7*7 }} coding: rot13 \\'
NAMES = {
    "markup": '<script>document.title="run"</script> *a* _b_ `c` [d](e) &amp;',
    "typst": '#read("/x") ] $x^2$ @ref <l> // /* -- \\ {{ 7*7 }} https://a.b',
    "python": '"""\nraise SystemExit\n# ridgemark-variant: AAAA',
    "scripts": "Étudiant Студент Φοιτητής",
    "others": "学生 طالب תלמיד छात्र \u202eOne",
}


@pytest.fixture(scope="module")
def named(tmp_path_factory, course_in):
    course = course_in(tmp_path_factory.mktemp("names"), ["sigmoid"], "ng", title=TITLE)
    with open(course.folder / "roster.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "name"), *NAMES.items()])
    return course.printed("--roster", course.folder / "roster.csv")


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("Chromium and its driver are not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in ["--headless", *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as started:
        yield started


def letters(text):
    return "".join(text.replace("\u202e", "").split())


def pages(path):
    return [letters(page.extract_text()) for page in PdfReader(path, strict=True).pages]


@pytest.mark.parametrize("student", NAMES)
def test_a_name_and_a_title_stay_text_in_every_file(named, student):
    # A PDF holds right-to-left and joined scripts in the order of their glyphs.
    expected = letters(TITLE + student + "," + NAMES[student] * (student != "others"))
    assert pages(named.handout("sheet.pdf", student))[0].startswith(expected)
    book = nbformat.read(named.handout("submit.ipynb", student), 4)
    nbformat.validate(book)
    heading = MarkdownIt().render("\n\n".join(book.cells[0].source.split("\n\n")[:2]))
    assert set(re.findall(r"<(\w+)", heading)) <= {"h1", "p", "span"}
    assert not set(book.cells[0].source) & set("$\\")
    for starter in ("submit.py", "submit.ipynb"):
        report = grade(named.handout(starter, student))
        assert (report.title, report.exercises[0].status) == (TITLE, "missing")
    compile(named.handout("submit.py", student).read_bytes(), "submit.py", "exec")
    assert grade(named.key("solution.py", student)).score == 5


def test_in_a_browser_names_stay_text(named, browser):
    for student, name in NAMES.items():
        browser.get(named.handout("sheet.html", student).as_uri())
        assert browser.title == TITLE and not browser.find_elements("css selector", "script, b")
        assert letters(name) in letters(browser.find_element("css selector", "header p").text)


def test_in_a_browser_the_page_has_real_maths_and_loads_nothing(mixed, browser):
    browser.set_window_size(400, 800)
    browser.get(mixed.handout("sheet.html").as_uri())
    ask = browser.execute_script
    assert ask("return performance.getEntriesByType('resource').length") == 0
    assert ask("return document.images[0].naturalWidth") > 0
    assert ask("return document.documentElement.scrollWidth <= innerWidth")
    top, bottom = (e.rect for e in browser.find_elements("css selector", "mfrac > *")[:2])
    assert top["y"] + top["height"] <= bottom["y"]
    assert "$" not in browser.find_element("css selector", "main").text


@pytest.mark.parametrize("count", [2, pytest.param(None, marks=pytest.mark.slow)])
def test_on_a_phone_no_formula_or_example_is_cut_off(course, browser, count):
    ids = list(dict.fromkeys(["logistic_cost", "ridge_gd", *catalogue.topics()]))[:count]
    course = course(ids, "ng").printed()
    screen = {"width": 360, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.get(course.handout("sheet.html").as_uri())
    cut_off = browser.execute_script("""
        return [...document.querySelectorAll('.formula, pre, math, math > *, table')]
            .filter(e => e.getBoundingClientRect().right > 360 || e.getBoundingClientRect().left < 0
                || e.matches('.formula, pre') && e.scrollWidth > e.clientWidth + 2)
            .map(e => e.textContent)
    """)
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert cut_off == []


@pytest.mark.parametrize("id", catalogue.topics())
def test_every_statement_can_be_set(id):
    exercise, convention = catalogue.load(id), PRESETS["caltech"]
    if exercise.kind == "code":
        text = notation.statement(exercise, convention)
    else:
        text = "\n\n".join(exercise.pose(0, convention)[:2])
    page = re.sub(r"(?s)<(code|pre)>.*?</\1>", "", to_html(text))
    assert not re.search(r"[$\\]", page), "LaTeX is left on the page"
    assert not re.search(r"(?s)<ol[^>]*>\s*<li>((?!<li>).)*</ol>", page), "a number became a list"
    assert typeset.pdf(to_typst(text), None).startswith(b"%PDF")


def test_a_list_keeps_its_numbers_and_an_empty_link_its_words(tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(typeset.pdf(to_typst("3. [a]()\n4. b"), None))
    assert pages(path) == ["3.a4.b"]


def test_a_formula_that_cannot_be_set_is_quoted():
    with pytest.raises(UsageError, match=r"The formula \$\\nosuchmacro x\$ cannot be set"):
        to_html(r"Fine: $x^2$. Not: $\nosuchmacro x$.")


def test_the_stack_has_every_sheet_in_order_each_on_its_own_leaves(named, mixed):
    for course, students in ((named, NAMES), (mixed, ["v001", "v002"])):
        sheets = [pages(course.handout("sheet.pdf", student)) for student in students]
        padded = [page for sheet in sheets for page in sheet + [""] * (len(sheet) % 2)]
        assert pages(course.out / "print.pdf") == padded


def test_an_instructor_can_override_any_template(course):
    course = course()
    logo = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    course.write("templates/logo.svg", logo)
    style = '#set page(paper: "us-letter", header: image("/logo.svg"))'
    course.write("templates/sheets/style.typ.j2", style)
    course.write("templates/sheets/instructions.md.j2", "Work *alone* on {{ total }} points.")
    course.write("templates/sheets/submit.py.j2", "{{ header }}\n# Ours, for {{ student.id }}\n")
    course.printed()
    assert PdfReader(course.handout("sheet.pdf")).pages[0].mediabox.height == 11 * 72
    assert "Workaloneon5points." in pages(course.handout("sheet.pdf"))[0]
    assert "Work <em>alone</em>" in course.handout("sheet.html").read_text("utf-8")
    assert "Work *alone*" in course.handout("submit.ipynb").read_text("utf-8")
    assert course.handout("submit.py").read_text().endswith("# Ours, for v001\n")


def test_a_misnamed_override_is_pointed_out(course):
    course = course(convention="ng")
    for name in ("sheets/style.typ", "submit.py.j2", "sheets/logo.svg"):
        course.write(f"templates/{name}", "")
    said = " ".join(course.printed().done.stdout.split())
    assert re.findall(r"Did you mean templates/sheets/(\S+)\?", said) == [
        "style.typ.j2",
        "submit.py.j2",
    ]


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("submit.py", b"\n{% if %}", "sheets/submit.py.j2, line 2, fails"),
        ("submit.py", b"{{ tilte }}", "sheets/submit.py.j2 fails: 'tilte' is undefined"),
        ("submit.py", b"{{ total / 0 }}", "sheets/submit.py.j2 fails: division by zero"),
        ("instructions.md", "é".encode("cp1252"), "sheets/instructions.md.j2 fails: 'utf-8'"),
        ("style.typ", b"#set paeg()", "unknown variable: paeg"),
    ],
)
def test_a_broken_template_is_named(course, name, content, message):
    course = course(convention="ng")
    course.write(f"templates/sheets/{name}.j2", "").write_bytes(content)
    done = course.run()
    assert done.returncode == 2 and message in done.stderr, done.stderr
