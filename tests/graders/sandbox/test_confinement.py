"""The filter that seccompy compiles decides each system call as libseccomp's does."""

import ctypes
import errno
import struct
import sys
import tempfile
from ctypes.util import find_library
from itertools import product

import pytest

from ridgemark.graders.sandbox.confinement import RULES, compiled_filter

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="seccomp is part of Linux")

ALLOW, ERRNO, MASKED_EQ = 0x7FFF0000, 0x00050000, 7


class Comparison(ctypes.Structure):
    _fields_ = [
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    ]


@pytest.fixture(scope="module")
def libseccomp():
    if not (name := find_library("seccomp")):
        pytest.skip("libseccomp is not installed")
    library = ctypes.CDLL(name)
    library.seccomp_init.restype = ctypes.c_void_p
    library.seccomp_arch_native.restype = ctypes.c_uint32
    return library


def reference_program(library, rules):
    context = ctypes.c_void_p(library.seccomp_init(ERRNO | errno.EPERM))
    for call, conditions, error in rules:
        if (number := library.seccomp_syscall_resolve_name(call.encode())) < 0:
            continue  # This architecture has no such call.
        compared = (Comparison * len(conditions))(*((i, MASKED_EQ, m, v) for i, m, v in conditions))
        action = ERRNO | error if error else ALLOW
        assert library.seccomp_rule_add_array(context, action, number, len(compared), compared) == 0
    with tempfile.TemporaryFile() as file:
        assert library.seccomp_export_bpf(context, file.fileno()) == 0
        library.seccomp_release(context)
        file.seek(0)
        return file.read()


def decision(program, architecture, number, arguments):
    """Run a classic BPF program on one system call, as the kernel would."""
    data = struct.pack("=IIQ6Q", number, architecture, 0, *arguments)
    place = value = 0
    while True:
        code, if_true, if_false, constant = struct.unpack_from("=HBBI", program, 8 * place)
        place += 1
        if code == 0x06:
            return constant
        if code == 0x20:
            (value,) = struct.unpack_from("=I", data, constant)
        elif code == 0x54:
            value &= constant
        elif code == 0x05:
            place += constant
        else:
            tests = {0x15: value == constant, 0x25: value > constant, 0x35: value >= constant}
            place += if_true if tests[code] else if_false


def arguments_to_try(call):
    """Yield each value that a rule names, and its neighbours in both halves of the word."""
    values = [{0} for _ in range(6)]
    for index, _, value in (c for rule in RULES if rule.call == call for c in rule.conditions):
        values[index] |= {value, value + 1, value | 1 << 32, value | 0x80000, 2**64 - 1}
    return product(*values)


def test_both_libraries_decide_every_call_alike(libseccomp):
    if (compiled := compiled_filter()) is None:
        pytest.skip("this kernel has no seccomp")
    # In libseccomp a rule without conditions overrides the others, so errors are compiled apart.
    allowing = reference_program(libseccomp, [rule for rule in RULES if not rule.error])
    failing = reference_program(libseccomp, [rule for rule in RULES if rule.error])
    native = libseccomp.seccomp_arch_native()
    calls = {libseccomp.seccomp_syscall_resolve_name(r.call.encode()): r.call for r in RULES}
    seen = set()
    for number in range(600):
        for arguments in arguments_to_try(calls.get(number)):
            expected = decision(allowing, native, number, arguments)
            if expected != ALLOW:
                expected = decision(failing, native, number, arguments)
            assert decision(compiled.program, native, number, arguments) == expected, number
            seen.add(expected)
        # Neither another architecture nor x86's x32 numbering is a way round.
        assert decision(compiled.program, native ^ 1, number, [0] * 6) != ALLOW
        assert decision(compiled.program, native, number | 1 << 30, [0] * 6) != ALLOW
    assert seen == {ALLOW, *(ERRNO | e for e in (errno.EPERM, errno.ENOSYS, errno.ENOTTY))}


def test_a_pair_of_datagram_sockets_is_refused(mark, launcher):
    if "seccomp" not in launcher.layers:
        pytest.skip("this kernel has no seccomp")
    source = "import socket\ndef sigmoid(z): socket.socketpair(type=socket.SOCK_DGRAM)"
    assert "PermissionError" in mark(source, "sigmoid")["sigmoid"].message
