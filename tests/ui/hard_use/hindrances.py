"""Folders that cannot be written, also for root."""

import ctypes
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

from tests.hard_use.size import IS_HARD

_VERSION_3, _OVERRIDES_PERMISSIONS = 0x20080522, 0b110


@contextmanager
def disk(folder):
    """In a hard run, it is a small file system of its own where one can be mounted."""
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", folder]
    is_mounted = IS_HARD and sys.platform == "linux" and not subprocess.run(mount).returncode
    try:
        yield folder
    finally:
        if is_mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def full(folder):
    """Without a file system of its own, no file anywhere may grow beyond a few bytes."""
    if folder.is_mount():
        with suppress(OSError):
            (folder / "filler").write_bytes(bytes(4 << 20))
        yield
        (folder / "filler").unlink()
        return
    import resource

    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (16, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def read_only(folder):
    return _with_mode(folder, 0o555)


def forbidden(folder):
    """It cannot even be looked into."""
    return _with_mode(folder, 0)


@contextmanager
def _with_mode(folder, mode):
    with ExitStack() as stack:
        for each in sorted((each for each in (folder, *folder.rglob("*")) if each.is_dir()), reverse=True):
            stack.callback(each.chmod, each.stat().st_mode)
            each.chmod(mode)
        if os.geteuid() == 0:
            stack.enter_context(_obeying_permissions())
        yield


@contextmanager
def _obeying_permissions():
    """Linux lets root lay down its right to ignore them, and take it up again."""
    libc, header, sets = ctypes.CDLL(None), (ctypes.c_uint32 * 2)(_VERSION_3, 0), (ctypes.c_uint32 * 6)()
    assert libc.capget(header, sets) == 0
    effective = sets[0]
    sets[0] &= ~_OVERRIDES_PERMISSIONS
    assert libc.capset(header, sets) == 0
    try:
        yield
    finally:
        sets[0] = effective
        libc.capset(header, sets)
