"""Confines a worker on Linux, with Landlock, seccomp and, failing Landlock, a spare user id."""

import errno
import os
import site
import sys
from collections.abc import Collection, Iterable, Iterator
from glob import glob
from typing import Any, NamedTuple

import numpy as np

from .libraries.refusal import SOLVING_LIBRARIES

_SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store")
_SYSTEM_DATA = (
    "/etc/ld.so.cache /etc/localtime /usr/share/fonts /usr/share/zoneinfo /usr/share/matplotlib "
    "/dev/urandom /sys/devices/system/cpu"
)
# These calls serve files, memory, threads, clocks and event loops. Those that reach the network,
# start processes, send signals or change a file's metadata are left out.
_SYSCALLS = """
    read write mmap munmap brk futex openat close fstat newfstatat lseek mprotect madvise mremap
    getdents64 getcwd open stat lstat statx access faccessat faccessat2 readlink readlinkat
    pread64 pwrite64 readv writev dup dup2 dup3 fsync fdatasync ftruncate flock chdir umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 fadvise64 statfs fstatfs
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause alarm setitimer
    exit exit_group getpid gettid getppid getuid geteuid getgid getegid getrandom uname sysinfo
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    select pselect6 poll ppoll sched_yield sched_getaffinity getrlimit rseq set_robust_list
    set_tid_address membarrier getcpu close_range pipe pipe2 getsockname recvfrom
    epoll_create1 epoll_ctl epoll_wait epoll_pwait
"""
_CLONE_THREAD = 0x10000
_FCNTL_ON_OWN_FILES = (0, 1, 2, 3, 4, 1030)  # dup, and get or set flags; F_SETOWN could signal
_FIOCLEX, _FIONBIO = 0x5451, 0x5421
_AF_UNIX, _SOCK_STREAM, _SOCKET_TYPE = 1, 1, 0xF
_WHOLE = 2**64 - 1


class Rule(NamedTuple):
    """Allows a system call, or makes it fail with `error`. The first rule that matches applies.

    Each condition is an argument's position, a mask, and the value that the masked bits must have.
    """

    call: str
    conditions: tuple[tuple[int, int, int], ...] = ()
    error: int = 0


# Every call that no rule matches fails with EPERM.
RULES = (
    *(Rule(call) for call in _SYSCALLS.split()),
    Rule("clone", ((0, _CLONE_THREAD, _CLONE_THREAD),)),
    # Its flags cannot be filtered. On this error the C library falls back to clone.
    Rule("clone3", error=errno.ENOSYS),
    Rule("prlimit64", ((0, _WHOLE, 0), (2, _WHOLE, 0))),
    *(Rule("ioctl", ((1, _WHOLE, request),)) for request in (_FIOCLEX, _FIONBIO)),
    Rule("ioctl", error=errno.ENOTTY),
    *(Rule("fcntl", ((1, _WHOLE, command),)) for command in _FCNTL_ON_OWN_FILES),
    # asyncio wakes itself through a pair of sockets. The ends of a stream pair reach only each
    # other, whereas a datagram socket could send to any address.
    Rule("socketpair", ((0, _WHOLE, _AF_UNIX), (1, _SOCKET_TYPE, _SOCK_STREAM))),
    Rule("sendto", ((4, _WHOLE, 0),)),
)


def switched_off() -> list[str]:
    """Return the layers to do without, for trying out what a poorer host would offer."""
    return os.environ.get("RIDGEMARK_WITHOUT", "").split(",")


def library_paths() -> list[str]:
    """Return the entries of sys.path that belong to Python's installation, not to the user."""
    homes = (sys.prefix, sys.base_prefix, site.getuserbase())
    libraries = tuple(os.path.join(home, name) for home in homes for name in ("lib", "dlls"))
    beside_numpy = os.path.dirname(os.path.dirname(np.__file__))
    return [
        path
        for path in sys.path
        if path.lower().startswith(tuple(library.lower() for library in libraries))
        or path.endswith(("site-packages", "dist-packages"))
        or path == beside_numpy
    ]


class Confinement:
    """The layers of isolation, which are prepared once and then applied in each worker."""

    def __init__(self, scratch: str, hidden: Iterable[str]) -> None:
        ours = os.path.dirname(os.path.dirname(os.path.dirname(os.path.realpath(__file__))))
        libraries = [*_SYSTEM_LIBRARIES, *(f"{p}/lib" for p in (sys.prefix, sys.base_prefix))]
        installs = [f"{library}/python*/*-packages" for library in libraries] + library_paths()
        self._installs = {path for pattern in set(installs) for path in glob(pattern)}
        secrets = self._copies(["ridgemark"]) | {os.path.realpath(p) for p in (ours, *hidden)}
        self._secrets, self._scratch = secrets, scratch
        self._readable = [*libraries, *library_paths(), *_SYSTEM_DATA.split()]
        off = switched_off()
        # Most assignments refuse all these libraries, so the rules for that are made in advance.
        self._usually_refused = self._copies(SOLVING_LIBRARIES)
        self._ruleset = None if "landlock" in off else self._rules_without(self._usually_refused)
        self._filter = None if "seccomp" in off else compiled_filter()
        self._uid = None
        runnable = _open_to_others(os.__file__) and _open_to_others(np.__file__)
        if self._ruleset is None and os.geteuid() == 0 and runnable and "uid" not in off:
            self._uid = 61184 + os.getpid() % 4000
            os.chown(scratch, self._uid, self._uid)
        layers = {"landlock": self._ruleset, "seccomp": self._filter, "uid": self._uid}
        self.layers = ["rlimits", *(name for name, layer in layers.items() if layer is not None)]
        # Under a spare uid only permissions hide things. A student edition has nothing to hide.
        guarded = [
            *hidden,
            *(f"{root}/{f}" for root in secrets for f in ("reference", "exercises")),
        ]
        closed = self._uid is not None and not any(map(_open_to_others, guarded))
        self.confined = self._filter is not None and (self._ruleset is not None or closed)

    def apply(self, refused: Collection[str]) -> None:
        """Confine this process for good. The files of the `refused` libraries become unreadable."""
        if self._uid is not None:
            os.setgroups([])
            os.setgid(self._uid)
            os.setuid(self._uid)
        if self._ruleset is not None:
            ruleset = self._ruleset
            folders = self._copies(set(refused) - {"ridgemark"})
            if folders != self._usually_refused:
                ruleset.close()
                ruleset = self._rules_without(folders)
            ruleset.restrict()
            ruleset.close()
        if self._filter is not None:
            self._filter.load()

    def _copies(self, libraries: Collection[str]) -> set[str]:
        """Return the folders in which these libraries are installed."""
        folders = (f"{install}/{library}" for install in self._installs for library in libraries)
        return {os.path.realpath(folder) for folder in folders if os.path.exists(folder)}

    def _rules_without(self, folders: set[str]) -> Any:
        return _ruleset(self._readable, self._secrets | folders, self._scratch)


def _open_to_others(path: str) -> bool:
    if not os.path.exists(path):
        return False
    path = os.path.realpath(path)
    parent = os.path.dirname(path)
    needed = 0o001 if os.path.isdir(path) else 0o004
    return bool(os.stat(path).st_mode & needed) and (parent == path or _open_to_others(parent))


def _around(path: str, secrets: set[str]) -> Iterator[str]:
    """Yield the largest parts of a tree that hold no secret.

    Landlock grants whole trees, so a tree with a secret in it is granted entry by entry.
    """
    if path in secrets:
        return
    if not any(secret.startswith(path.rstrip("/") + "/") for secret in secrets):
        yield path
        return
    for entry in os.scandir(path):
        target = os.path.realpath(entry.path) if entry.is_symlink() else entry.path
        if not (entry.is_symlink() and any(_overlap(target, secret) for secret in secrets)):
            yield from _around(target, secrets)


def _overlap(first: str, second: str) -> bool:
    return os.path.commonpath([first, second]) in (first, second)


def _ruleset(readable: list[str], secrets: set[str], scratch: str) -> Any:
    import landlockpy
    from landlockpy import AccessFS, Scope

    try:
        ruleset = landlockpy.Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    except OSError:
        return None
    roots = {os.path.realpath(path) for path in readable if os.path.exists(path)}
    for root in filter(os.path.isdir, roots):
        ruleset.allow_path(root, AccessFS.READ_DIR)
    folder_access = AccessFS.READ_FILE | AccessFS.READ_DIR
    for path in {path for root in roots for path in _around(root, secrets)}:
        if os.path.isdir(path):
            ruleset.allow_path(path, folder_access)
        elif os.path.exists(path):
            ruleset.allow_path(path, AccessFS.READ_FILE)
    files = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
    making = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
    ruleset.allow_path(os.devnull, files)
    ruleset.allow_path(scratch, files | making | AccessFS.READ_DIR)
    return ruleset


def compiled_filter() -> Any:
    """Return the seccomp filter that enforces RULES, or None if the kernel has no seccomp."""
    import seccompy
    from seccompy import Action, ArgCmp, CmpOp

    if not seccompy.supported():
        return None
    rules = seccompy.Filter(default=Action.ERRNO | errno.EPERM)
    for call, conditions, error in RULES:
        args = [ArgCmp(index, CmpOp.MASKED_EQ, value, mask) for index, mask, value in conditions]
        try:
            if error:
                rules.errno(call, error, args=args)
            else:
                rules.allow(call, args=args)
        except ValueError:
            continue  # Arm has only the newer calls, such as openat for open.
    assert rules.program  # Compiled here once, not in every worker.
    return rules
