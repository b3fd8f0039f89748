"""Time pgnlake against its peers, or against another pgnlake, on any PGN file: ``python -m benchmarks FILE.pgn``.

``rows`` declares what is compared, ``jobs`` how each program is run, and ``harness`` in what order.

A child's peak memory starts from its parent's, so this process must stay small: it imports neither
pgnlake nor a peer, and leaves heavy work to the programs in ``children``.
"""
