"""Runs notebooks in real IPython: a line of JSON in for each, and a line of JSON out."""

import importlib
import json
import os
import sys

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

# What the cells print must not mix with the replies.
replies = os.fdopen(os.dup(1), "w")
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
sys.dont_write_bytecode = True
shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
shell.enable_gui = lambda gui=None: None  # Only a front end has an event loop to offer.
environment = dict(os.environ)

for line in sys.stdin:
    folder, cells, expression = json.loads(line)
    os.chdir(folder)
    sys.path.insert(0, folder)
    errors = []
    for cell in cells:
        importlib.invalidate_caches()
        if not shell.run_cell(cell).success:
            errors.append(cell)
    print(json.dumps([repr(shell.ev(expression)), errors]), file=replies, flush=True)
    shell.reset()
    sys.path.remove(folder)
    os.environ.clear()
    os.environ.update(environment)
    for name, module in list(sys.modules.items()):
        if (getattr(module, "__file__", None) or "").startswith(folder):
            del sys.modules[name]
