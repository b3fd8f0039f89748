"""Builds the native core: once for any processor and, on x86-64, again with AVX2.

Each build is compiled once and linked twice, as a Python module and as a DuckDB extension.
"""

import os
import platform
import shutil
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import LinkError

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
# With a section for each function, the linker can leave Python's entry out of the DuckDB extension.
COMMON = ["-g1", "-fno-strict-aliasing", "-Wno-sign-compare", "-ffunction-sections", "-fdata-sections"]
# setuptools exports the module's entry when it links that, so the object file need not.
MSVC_FLAGS = ["/Gy", "/DCYTHON_NO_PYINIT_EXPORT"]
FLAGS = ["-O3", *COMMON, INLINE, *TUNING] if HAS_GNU_FLAGS else MSVC_FLAGS
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if os.environ.get("PGNLAKE_SANITIZE") else []
if SANITIZERS:
    FLAGS = ["-O1", *COMMON, "-DPGNLAKE_DEBUG=1", *SANITIZERS]
AVX2_FLAGS = ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"]
DUCKDB_ENTRY = "pgnlake_init_c_api"
DUCKDB_API_VERSION = "v1.5.6"  # as in ext/duckdb/api.pxi


def extension(name: str, flags: list[str]) -> Extension:
    return Extension(
        f"pgnlake.ext.{name}",
        [f"ext/{name}.pyx"],
        include_dirs=["ext"],
        depends=[path.as_posix() for path in Path("ext").glob("base/intrinsics/*.h")],
        extra_compile_args=FLAGS + flags,
        extra_link_args=SANITIZERS,
        export_symbols=[] if name == "cpu" else [DUCKDB_ENTRY],  # so that on Windows too, a copy can be the extension
    )


def duckdb_link_flags(scratch: Path) -> list[str]:
    """Return the flags that export only DuckDB's entry, and drop all that it does not reach."""
    if sys.platform == "win32":
        return [f"/EXPORT:{DUCKDB_ENTRY}", "/OPT:REF", f"/IMPLIB:{scratch / 'duckdb_extension.lib'}"]
    if sys.platform == "darwin":
        return ["-Wl,-dead_strip", f"-Wl,-exported_symbol,_{DUCKDB_ENTRY}"]
    exports = scratch / "duckdb_exports"
    exports.write_text(f"{{ global: {DUCKDB_ENTRY}; local: *; }};")
    return ["-Wl,--gc-sections,--no-undefined,--strip-debug", f"-Wl,--version-script={exports}"]


def duckdb_footer(version: str) -> bytes:
    """Return what DuckDB expects after the library: eight fields that describe it, and room for a signature."""
    system = {"win32": "windows", "darwin": "osx"}.get(sys.platform, "linux")
    target = sysconfig.get_platform().replace("universal2", platform.machine())
    processor = "arm64" if target.endswith(("arm64", "aarch64")) else "amd64"
    fields = ["", "", "", "C_STRUCT", version, DUCKDB_API_VERSION, f"{system}_{processor}", "4"]
    return b"".join(field.encode().ljust(32, b"\0") for field in fields) + bytes(256)


class BuildWithDuckDB(build_ext):
    """Puts each build's extension in a folder of its own, since DuckDB names an extension after its file."""

    def run(self) -> None:
        super().run()
        for each in self.extensions:
            if not each.name.endswith(".cpu"):
                self.link_for_duckdb(each)

    def link_for_duckdb(self, core: Extension) -> None:
        module = Path(self.get_ext_fullpath(core.name))
        target = module.parent / "duckdb" / core.name.rpartition(".")[2] / "pgnlake.duckdb_extension"
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)
        objects = self.compiler.object_filenames(core.sources, output_dir=self.build_temp)
        flags = duckdb_link_flags(Path(self.build_temp)) + SANITIZERS
        try:
            self.compiler.link_shared_object(objects, str(target), extra_postargs=flags)
        except LinkError:
            self.warn("the linker cannot leave Python out, so the DuckDB extension will load only in Python")
            shutil.copyfile(module, target)
        with target.open("ab") as file:
            file.write(duckdb_footer(self.distribution.get_version()))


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
    cmdclass={"build_ext": BuildWithDuckDB},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
