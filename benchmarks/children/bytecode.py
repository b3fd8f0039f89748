"""Compile pgnlake's Python to bytecode. pip does so when it installs, but an editable install may not."""

import compileall
import importlib

if __name__ == "__main__":
    for package in ("", ".ext", ".ingest", ".queries", ".store"):
        compileall.compile_dir(importlib.import_module(f"pgnlake{package}").__path__[0], quiet=1)
