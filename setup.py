"""Builds the native core: once for any processor and, on x86-64, again with AVX2."""

import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

HAS_GNU_FLAGS = sys.platform != "win32"
# GCC stops inlining in a unit this large, and the per-move path depends on it: `cdef inline` must mean it.
INLINE = "-DCYTHON_INLINE=inline __attribute__((always_inline))"
# Loading two bitboards as one vector stalls on the stores that have just changed them. And a hot loop that stays a
# function of its own has all the registers.
TUNING = [
    "-fno-tree-slp-vectorize",
    "-fno-inline-small-functions",
    "-fno-inline-functions",
    "-fno-inline-functions-called-once",
]
FLAGS = ["-O3", "-g1", "-fno-strict-aliasing", "-Wno-sign-compare", INLINE, *TUNING] if HAS_GNU_FLAGS else []
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if os.environ.get("PGNLAKE_SANITIZE") else []
if SANITIZERS:
    FLAGS = ["-O1", "-g1", "-fno-strict-aliasing", "-Wno-sign-compare", "-DPGNLAKE_DEBUG=1", *SANITIZERS]
AVX2_FLAGS = ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"]


def extension(name: str, flags: list[str]) -> Extension:
    return Extension(
        f"pgnlake.ext.{name}",
        [f"ext/{name}.pyx"],
        include_dirs=["ext"],
        depends=[path.as_posix() for path in Path("ext").glob("base/intrinsics/*.h")],
        extra_compile_args=FLAGS + flags,
        extra_link_args=SANITIZERS,
    )


extensions = [extension("cpu", []), extension("portable", [])]
if HAS_GNU_FLAGS and sysconfig.get_platform().endswith("x86_64"):
    extensions.append(extension("avx2", AVX2_FLAGS))

# The folder app is the package itself, and the others are packages inside it.
packages = [
    ".".join(("pgnlake", *path.parent.parts)).replace("pgnlake.app", "pgnlake")
    for top in ("app", "ext", "ingest", "queries", "store")
    for path in Path(top).rglob("__init__.py")
]

setup(
    packages=packages,
    ext_modules=cythonize(extensions, build_dir="build/cython"),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
