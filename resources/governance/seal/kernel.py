"""The Linux kernel's seal: Landlock limits which files can be read, and seccomp which calls can be made."""

import ctypes
import errno
import os
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

# These numbers are the same on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_EVERY_FIRST_VERSION_RIGHT = (1 << 13) - 1
_READ_FILE, _READ_FOLDER = 1 << 2, 1 << 3
_PR_GET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 21, 38
_CLONE_THREAD = 0x10000
_FIONBIO = 0x5421

_SHARED_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", f"{sys.base_prefix}/lib")
_ALLOWED_CALLS = (
    # Descriptors that are already open, and looking for modules.
    "read readv pread64 write writev close lseek fcntl fstat stat lstat newfstatat statx getdents64 "
    "readlink readlinkat getcwd "
    # Connections that the relay hands in.
    "recvfrom recvmsg shutdown getsockname getpeername getsockopt setsockopt poll ppoll select pselect6 "
    # Memory, threads, signals and time.
    "mmap munmap mremap mprotect madvise brk futex set_robust_list rseq sched_yield sched_getaffinity "
    "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall "
    "clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday "
    "getrandom getpid gettid getuid geteuid getgid getegid uname wait4 exit exit_group"
)


@cache
def is_available() -> bool:
    if sys.platform != "linux":
        return False
    try:
        ctypes.CDLL("libseccomp.so.2")
        _system_call(_CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return False
    return bool(ctypes.CDLL(None).prctl(_PR_GET_SECCOMP, 0, 0, 0, 0) >= 0)


def confine(readable: Iterable[Path]) -> None:
    """Call this before any thread starts: Landlock binds the calling thread and those that it makes."""
    import pyseccomp as seccomp  # It runs ldconfig, which it cannot do once files are out of reach.

    ctypes.CDLL(None).prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _limit_files([*readable, *map(Path, _SHARED_LIBRARIES)])

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in _ALLOWED_CALLS.split():
        calls.add_rule(seccomp.ALLOW, name)
    writing = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
    calls.add_rule(seccomp.ALLOW, "openat", seccomp.Arg(2, seccomp.MASKED_EQ, writing, 0))
    calls.add_rule(seccomp.ALLOW, "open", seccomp.Arg(1, seccomp.MASKED_EQ, writing, 0))
    calls.add_rule(seccomp.ALLOW, "ioctl", seccomp.Arg(1, seccomp.EQ, _FIONBIO))
    calls.add_rule(seccomp.ALLOW, "sendto", seccomp.Arg(4, seccomp.EQ, 0))  # With no address of its own.
    calls.add_rule(seccomp.ALLOW, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # A filter cannot see clone3's flags. Told that there is no such call, libc falls back to clone.
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    calls.load()


def _limit_files(readable: Iterable[Path]) -> None:
    rights = struct.pack("=Q", _EVERY_FIRST_VERSION_RIGHT)
    ruleset = _system_call(_CREATE_RULESET, rights, len(rights), 0)
    for folder in readable:
        with suppress(FileNotFoundError):
            handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            _system_call(
                _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", _READ_FILE | _READ_FOLDER, handle), 0
            )
            os.close(handle)
    _system_call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _system_call(*arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = ctypes.CDLL(None, use_errno=True).syscall(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}")
    return result
