"""A class goes from Moodle's download, through two markers at the keyboard, back to Moodle."""

import json
import os
import shutil
import signal
import zipfile
from pathlib import Path

import pytest

from ridgemark.course.handout.answer_places import answer_cell
from ridgemark.graders.report import HandItem

ASSIGNMENT = r"""
title = "Homework 2"
[[exercises]]
id = "sigmoid"
[[exercises]]
id = "why"
kind = "written"
points = 4
text = 'Why does ridge regression have a unique solution for every $\lambda > 0$?'
rubric = [
  "Look for positive definiteness.",
  { text = "A complete argument.", points = 4 },
  { text = "The right idea, without the reason.", points = 2 },
  { text = "The notation is unclear.", points = -1 },
]
[[exercises]]
id = "curve"
kind = "plot"
points = 1
text = "Plot the validation error."
"""
PROOF = r"""For $v \ne 0$,
$$v^\top (X^\top X + \lambda I) v = \|Xv\|^2 + \lambda \sum_{j=1}^d v_j^2 > 0,$$
so the matrix is **positive definite**, and $w = (X^\top X + \lambda I)^{-1} X^\top y$."""
RUNS = "document.body.dataset.ran = 1"
SVG = f"""<svg xmlns="http://www.w3.org/2000/svg" width="420" height="240" onload="{RUNS}">
<script>{RUNS}</script><path d="M30 10V210H410" fill="none" stroke="black"/>
<path d="M40 30Q170 300 400 70" fill="none" stroke="teal" stroke-width="3"/></svg>"""
HTML = f'<img src=x onerror="{RUNS}"><script>{RUNS}</script>'


def notebook(code):
    written, plot = (
        answer_cell(HandItem("why", "written", 4)),
        answer_cell(HandItem("curve", "plot", 1)),
    )
    outputs = [{"data": {"image/svg+xml": SVG}}, {"data": {"text/html": HTML}}]
    cells = [
        {"cell_type": "code", "source": code},
        {**written, "source": f"The penalty helps. {HTML}"},
        {**plot, "source": "plt.plot(lams, errors)", "outputs": outputs},
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


class Marker:
    """One person's tab."""

    def __init__(self, browser, address, name):
        self.browser = browser
        browser.switch_to.new_window("tab")
        self.tab = browser.current_window_handle
        browser.get(address)
        self.look("name")
        self.press(name + "\n")

    def press(self, *strokes, shift=False):
        """Type each stroke, and wait until the page has drawn what the server said to it."""
        from selenium.webdriver import ActionChains, Keys
        from selenium.webdriver.support.wait import WebDriverWait

        self.browser.switch_to.window(self.tab)
        for stroke in strokes:
            keys = ActionChains(self.browser)
            if shift:
                keys.key_down(Keys.SHIFT).send_keys(stroke).key_up(Keys.SHIFT).perform()
            else:
                keys.send_keys(stroke.replace("\n", Keys.ENTER).replace("\t", Keys.TAB)).perform()
            WebDriverWait(self.browser, 60, 0.02).until(
                lambda page: page.find_elements("css selector", "body[aria-busy=false]")
            )
        assert not self.browser.find_elements("css selector", "[data-ran]")

    def text(self, id="answer"):
        self.browser.switch_to.window(self.tab)
        return self.browser.find_element("id", id).text

    def look(self, name):
        """Save the screen, for a person to look at, if SCREENS names a folder."""
        if folder := os.environ.get("SCREENS"):
            self.browser.switch_to.window(self.tab)
            self.browser.save_screenshot(Path(folder, f"{name}.png"))


@pytest.fixture
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("Chromium and its driver are not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in ["--headless", "--window-size=1200,800", *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as started:
        yield started


@pytest.mark.slow
def test_two_markers_take_a_class_from_the_download_to_the_upload(course, serve, browser):
    right = "import numpy as np\n\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"
    wrong = right.replace("-z", "z")
    course.write(course.toml, ASSIGNMENT)
    course.enrol(*"abcd")
    folder = "Student {}_{}_assignsubmission_file/".format
    files = {
        folder("A", 1) + "submit.py": f'# By Student A\n{right}why = r"""{PROOF}"""\n',
        folder("B", 2) + "submit.ipynb": notebook(wrong),
        folder("C", 3) + "submit.py": wrong,
        folder("D", 4) + "submit.py": wrong.replace("z", "x"),
    }
    course.hand_in(files, zipped=True)
    rows = [f"Participant {n},Student {s},{s}@example.edu,,10\n" for n, s in enumerate("abcd", 1)]
    head = "Identifier,Full name,Email address,Grade,Maximum grade\n"
    course.run("--gradebook", course.write("worksheet.csv", head + "".join(rows)))
    assert [row["Grade"] for row in course.table("moodle-upload.csv")] == ["", "", "0", "0"]

    server = serve(course.out)
    one, two = (Marker(browser, server.address, name) for name in ("Marker One", "Marker Two"))
    if "positive definite" not in one.text():
        one, two = two, one
    assert "positive definite" in one.text() and browser.find_elements("css selector", "main math")
    one.look("written")
    one.press("w")
    assert "By •••" in one.text() and "Student A" not in one.text()
    one.look("whole")
    one.press("i")
    assert "By Student A" in one.text()
    one.press("i", "w", "1")
    assert "Other markers have the rest" in one.text()
    one.look("finished")
    assert HTML in two.text()
    two.press("c", "Say why it helps.\n")
    two.press("2", "3", shift=True)
    assert two.text("score") == "1 / 4"
    two.look("combined")

    server.stop(signal.SIGKILL)
    two.press("f")
    assert "Not saved" in two.text("message")
    two.look("stopped")
    server = serve(course.out)
    one, two = (Marker(browser, server.address, name) for name in ("Marker One", "Marker Two"))
    assert "Nothing of this item is left" in one.text()
    one.press("r", "2\t\t3")
    one.look("rubric")
    one.press("\n", "\n")
    assert browser.execute_script("return document.querySelector('main img').naturalWidth") == 420
    one.look("plot")
    one.press("0", "u")
    assert one.text("score") == "– / 1"
    one.press("f")

    two.press("p")
    assert "3 students" in two.text() and "Proven edit" in two.text()
    two.press("l", "The exponent needs a minus sign.")
    two.look("comment")
    two.press("\n")
    two.press("2", shift=True)
    two.look("code")
    while "submit.ipynb" not in two.text():
        two.press("m")
    two.press("x", "s", "1\n", "?")
    two.look("keys")

    assert "hold every mark" in server.stop()
    assert [row["Grade"] for row in course.table("moodle-upload.csv")] == ["9", "4", "2.5", "2.5"]
    with zipfile.ZipFile(course.out / "moodle-feedback.zip") as returned:
        pages = {name.split("_")[1]: returned.read(name).decode() for name in returned.namelist()}
    assert "A complete argument." in pages["1"] and "Say why it helps." in pages["2"]
    assert all("The exponent needs a minus sign." in pages[number] for number in "234")
    assert not any("Marker " in page or "np.exp(-" in page for page in list(pages.values())[1:])
