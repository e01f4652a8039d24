"""How a process of ours manages its memory."""

import ctypes
import gc
import os
import platform
import sys

_TRIM_THRESHOLD, _MMAP_MAX, _ARENA_MAX = -1, -4, -8
"""glibc's numbers for its options."""


def tune_memory() -> None:
    """Best called before importing Dagster and pandas, which make many objects and no garbage.

    Steps free and ask again for the same large arrays, and a fresh page costs more than the work done on it.
    So Arrow, NumPy and all threads share one heap, which keeps what is freed.
    """
    gc.set_threshold(100_000, 20, 100)
    if platform.libc_ver()[0] == "glibc":
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        if arrow := sys.modules.get("pyarrow"):
            arrow.set_memory_pool(arrow.system_memory_pool())
        for option, value in ((_TRIM_THRESHOLD, 512 << 20), (_MMAP_MAX, 0), (_ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(option, value)
