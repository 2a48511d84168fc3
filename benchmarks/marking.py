"""`grade mark` on a class of 1,000: from a key press until the next answer is painted."""

import json
import os
import random
import shutil
import signal
import statistics
import subprocess
import time
from base64 import b64encode
from io import BytesIO
from pathlib import Path

from harness import Bench

_ASSIGNMENT = """\
title = "Benchmark"
exercises = [
  "sigmoid",
  { id = "why", kind = "written", points = 4, text = "Why is the solution unique?" },
  { id = "curve", kind = "plot", points = 2, text = "Plot the validation error." },
]
"""
_PROOF = (
    r"For $v \ne 0$, $$v^\top (X^\top X + \lambda I) v = \|Xv\|^2 + \lambda \|v\|^2 > 0,$$ so the "
    r"matrix is **positive definite** and $w = (X^\top X + \lambda I)^{-1} X^\top y$. "
)
# The callback after an animation frame runs once that frame has been painted.
_PRESS = """
const [key, done] = arguments, start = performance.now();
const watcher = new MutationObserver(async () => {
  watcher.disconnect();
  await Promise.all([...document.images].map((image) => image.decode()));
  requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
});
watcher.observe(document.getElementById("answer"), { childList: true });
document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
"""
_PRESSES = 100


def measure(bench: Bench) -> None:
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        bench.row("The next answer in a class of 1,000", "Chromium is not installed")
        return
    from selenium import webdriver

    out = _graded_class(bench, 1000)
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in ["--headless", *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    with subprocess.Popen([bench.grade, "mark", out], stdout=subprocess.PIPE, text=True) as server:
        try:
            with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
                browser.get(next(line for line in server.stdout if "http://" in line).strip())
                browser.find_element("name", "marker").send_keys("Marker\n")
                browser.implicitly_wait(60)
                browser.find_element("css selector", "body[aria-busy=false]")
                for kind in ("written answer", "plot"):
                    times = [browser.execute_async_script(_PRESS, "1") for _ in range(_PRESSES)]
                    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
                    value = f"median {median:.0f} ms, 95th percentile {slow:.0f} ms"
                    bench.row(
                        f"The next {kind} in a class of 1,000", value, "≤ 100 ms", slow <= 100
                    )
                    browser.execute_async_script(_PRESS, "n")
        finally:
            start = time.perf_counter()
            server.send_signal(signal.SIGINT)
            server.communicate()
    bench.row("The last marks reach the grades", f"{time.perf_counter() - start:.1f} s")
    exported = bench.root / "marks.csv"
    bench.once([bench.grade, "mark", out, "--export", exported])
    if len(exported.read_text().splitlines()) != 1 + 2 * _PRESSES:
        raise RuntimeError("not every key press made one mark")


def _graded_class(bench: Bench, count: int) -> Path:
    toml, plot = bench.write("marking/course/assignment.toml", _ASSIGNMENT), _plot()
    for number in range(count):
        code = "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"
        drawn = {"source": f"plot({number})", "outputs": [{"data": {"image/png": plot}}]}
        cells = [
            {"cell_type": "code", "source": code},
            {"cell_type": "markdown", "id": "answer-why", "source": f"{_PROOF * 3} ({number})"},
            {"cell_type": "code", "id": "answer-curve", **drawn},
        ]
        bench.write(f"marking/work/s{number}/submit.ipynb", json.dumps({"cells": cells}))
    folder = toml.parents[1]
    bench.once([bench.grade, "class", toml, folder / "work", "--out", folder / "out"])
    return folder / "out"


def _plot() -> str:
    from matplotlib.figure import Figure

    figure, image, draw = Figure(), BytesIO(), random.Random(0)
    figure.subplots().plot([draw.random() for _ in range(50)])
    figure.savefig(image, format="png")
    return b64encode(image.getvalue()).decode()
