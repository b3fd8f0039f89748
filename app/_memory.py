"""Tuning the allocator for a process that does one long job. The command line uses it; it is not exported."""

import os


def keep_freed_memory(threads: int | None) -> None:
    """Have the core and pyarrow reuse their buffers, rather than return them to the system and fault them in again."""
    from pgnlake.ext import cpu
    from pgnlake.store.workers import thread_count

    cpu.keep_freed_memory(thread_count(threads))
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
