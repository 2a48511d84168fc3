"""Runs the template, the process that workers are forked from. It holds NumPy and no secret.

It serves one worker at a time, and clears up after it even if the grader is killed.
"""

import json
import os
import resource
import signal
import socket
import tempfile
from collections.abc import Collection
from contextlib import suppress
from typing import NoReturn

from . import worker
from .confinement import Confinement
from .limits import LARGEST_SCRATCH_FILE, MB
from .scratch import empty


def serve(descriptor: int, hidden: list[str]) -> NoReturn:
    """Fork a worker for each request on the control socket, until the grader closes it."""
    try:
        os.setsid()
        _keep_only([descriptor])
        control = socket.socket(fileno=descriptor)
        try:
            with tempfile.TemporaryDirectory(prefix="ridgemark-") as scratch:
                _serve(control, scratch, Confinement(scratch, hidden))
        except Exception as error:
            control.send(json.dumps({"fault": f"{type(error).__name__}: {error}"}).encode())
    finally:
        os._exit(0)


def _serve(control: socket.socket, scratch: str, confinement: Confinement) -> None:
    worker.prepare(scratch)
    control.send(
        json.dumps({"layers": confinement.layers, "confined": confinement.confined}).encode()
    )
    while True:
        memory_mb, pipes, _, _ = socket.recv_fds(control, 64, 3)
        if not memory_mb:
            return
        if (pid := os.fork()) == 0:
            _become_worker(pipes, scratch, confinement, int(memory_mb))
        try:
            for pipe in pipes:
                os.close(pipe)
            control.send(json.dumps({"pid": pid}).encode())
            control.recv(64)
        finally:
            for kill in (os.killpg, os.kill):
                with suppress(ProcessLookupError):
                    kill(pid, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            clean = empty(scratch)
        control.send(json.dumps({"status": status, "clean": clean}).encode())


def _become_worker(pipes: list[int], scratch: str, walls: Confinement, memory_mb: int) -> NoReturn:
    def confine(refused: Collection[str]) -> None:
        walls.apply(refused)
        _keep_only(pipes, reopen=False)

    try:
        os.setsid()
        os.chdir(scratch)
        for limit, most in (
            (resource.RLIMIT_DATA, memory_mb * MB),
            (resource.RLIMIT_FSIZE, LARGEST_SCRATCH_FILE),
            (resource.RLIMIT_NOFILE, 256),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError):  # The host's own limit is lower already.
                resource.setrlimit(limit, (most, most))
        worker.serve(pipes, confine)
    finally:
        os._exit(1)


def _keep_only(descriptors: list[int], reopen: bool = True) -> None:
    """Close all other descriptors, since they survive confinement. `reopen` silences 0 to 2."""
    if reopen:
        for standard in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    edges = [2, *sorted(descriptors), 2**12]
    for low, high in zip(edges, edges[1:]):
        os.closerange(low + 1, high)
