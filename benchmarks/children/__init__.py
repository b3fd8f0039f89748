"""Programs that the benchmark runs in processes of their own.

``bytecode``, ``page`` and ``queries`` also run under ``--release``, so they use only what every pgnlake has.
"""
