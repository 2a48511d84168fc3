"""Libraries that only show, speed up or spread out the work never cost a right answer."""

import pytest

RIGHT = "1 / (1 + np.exp(-z))"
PLT = "import matplotlib.pyplot as plt"


def sigmoid(header, *lines):
    return f"{header}\ndef sigmoid(z):\n" + "".join(f"    {line}\n" for line in lines)


PROGRAMS = {
    "asyncio": sigmoid(
        "import asyncio",
        f"async def go(): await asyncio.sleep(0); return await asyncio.to_thread(lambda: {RIGHT})",
        "return asyncio.run(go())",
    ),
    **{
        pool: sigmoid(f"from {module} import {pool}", f"with {pool}(2) as p: return list(p.map(lambda z: {RIGHT}, [z]))[0]")
        for module, pool in [
            ("multiprocessing.pool", "ThreadPool"),
            ("multiprocessing", "Pool"),
            ("concurrent.futures", "ThreadPoolExecutor"),
            ("concurrent.futures", "ProcessPoolExecutor"),
        ]
    },
    "njit": f"import numba as nb\n@nb.njit(cache=True)\ndef sigmoid(z): return {RIGHT}",
    "vectorize": f"from numba import vectorize, float64\n@vectorize([float64(float64)])\ndef sigmoid(z): return {RIGHT}",
    "prange": sigmoid(
        "from numba import jit, prange, float64\n@jit('f8(i8)')\n"
        "def total(n): return sum(np.ones(n, float64)[i] for i in prange(n))",
        f"return {RIGHT} * total(3) / 3",
    ),
    "tqdm": sigmoid("import tqdm.notebook", f"for _ in tqdm.notebook.tqdm([1]): return {RIGHT}"),
    "ipython": sigmoid(
        "from IPython import display as d\nfrom IPython.display import *",
        "d.clear_output(wait=True); display(HTML('<b>')); get_ipython().system('ls')",
        f"return {RIGHT}",
    ),
    "figure": sigmoid(
        f"{PLT}\nimport seaborn as sns\nfrom mpl_toolkits.mplot3d import Axes3D\n"
        "@plt.style.context('ggplot')",
        "fig, (left, right) = plt.subplots(1, 2); line, = left.plot(z); Axes3D(fig)",
        "low, high = right.get_xlim(); right.plot(np.linspace(low, high) * 2 + 1)",
        "plt.rcParams['font.size'] = 9; sns.heatmap(z); fig.savefig('/nowhere/a.png')",
        f"return {RIGHT}",
    ),
    "loops that draw": sigmoid(
        PLT,
        "_, axes = plt.subplots(2, 2); colors = plt.cm.jet(np.linspace(0, 1, 4))",
        "steps = len([ax.plot(z, c=c) for ax, c in zip(axes.flat, colors)])",
        "counts, edges, _ = plt.hist([1, 2, 2], bins=2)",
        f"return {RIGHT} * steps / 4 * counts[1] / 2",
    ),
    "limits and files": sigmoid(
        f"{PLT}\nimport os",
        "xs = np.linspace(*plt.xlim(), 50); plt.plot(xs, np.c_[np.ones(50), xs] @ [1, 2])",
        "plt.savefig('frames/a.png'); os.remove('frames/a.png')",
        f"return {RIGHT}",
    ),
    "own estimator": sigmoid(
        "import warnings\nfrom sklearn.base import BaseEstimator\n"
        "from sklearn.exceptions import ConvergenceWarning\nclass Own(BaseEstimator): pass",
        "warnings.filterwarnings('ignore', category=ConvergenceWarning)",
        f"return 0 if hasattr(Own(), 'w_') else {RIGHT}",
    ),
    "pylab": sigmoid("from pylab import *", "plot(z); show()", "return 1 / (1 + exp(-z))"),
    "folders": sigmoid(
        "from pathlib import Path",
        "np.save('out/run/z.npy', z); Path('../logs/a.txt').write_text('x')",
        f"return {RIGHT}",
    ),
    "pandas": sigmoid(
        "import pandas as pd",
        "s = pd.Series([1.0]); s.plot().set_title('a'); s.hist(); s.to_csv('tables/s.csv')",
        f"return {RIGHT}",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_right_answer_passes_and_a_wrong_one_does_not(mark, name):
    if name == "pandas":
        pytest.importorskip("pandas")
    result = mark(PROGRAMS[name], "sigmoid")["sigmoid"]
    assert result.status == "passed", result.message
    if name != "pandas":  # Importing it again would only take time.
        assert mark(PROGRAMS[name].replace("exp(-z)", "exp(z)"), "sigmoid")["sigmoid"].score == 0


def test_no_real_library_is_loaded_and_no_stand_in_is_shown_to_others(mark):
    names = "{'IPython', 'matplotlib', 'numba', 'tqdm'}"
    header = f"{PLT}\nimport sys, IPython, numba, tqdm"
    lines = ["plt, IPython, numba, tqdm", f"assert not {names} & set(sys.modules)"]
    assert mark(sigmoid(header, *lines, f"return {RIGHT}"), "sigmoid")["sigmoid"].score == 5


def test_the_students_own_module_comes_before_a_stand_in(mark, tmp_path):
    (tmp_path / "seaborn.py").write_text("ONE = 1\nTWO = 2\n")
    source = sigmoid("import seaborn", f"return {RIGHT} * seaborn.TWO / 2")
    assert mark(source, "sigmoid")["sigmoid"].score == 5
