"""The core links into a library that needs only libc, and the check of its structure can fail."""

import ctypes
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest
from helpers.support import ROOT

needs_gnu_linker = pytest.mark.skipif(sys.platform != "linux", reason="the flags are those of Linux's linkers")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """The linker drops Cython's module, since nothing that is exported reaches it, and allows no unknown symbol."""
    folder = tmp_path_factory.mktemp("core")
    (folder / "exports").write_text("{ global: start_core; find_pattern; local: *; };")
    source = ROOT / "tests/ext/without_python.pyx"
    subprocess.run([sys.executable, "-m", "cython", "-I", ROOT / "ext", "-o", folder / "core.c", source], check=True)
    compile_flags = ["-fPIC", "-fno-strict-aliasing", "-ffunction-sections", "-fdata-sections", "-w"]
    includes = ["-I", ROOT / "ext", "-I", sysconfig.get_path("include")]
    link_flags = ["-shared", "-Wl,--gc-sections,--no-undefined,--version-script=exports"]
    subprocess.run(["cc", *compile_flags, *includes, *link_flags, "core.c", "-o", "core.so"], cwd=folder, check=True)
    return folder / "core.so"


@needs_gnu_linker
def test_the_core_needs_only_libc(library):
    needed = re.findall(r"NEEDED.*\[(.*)\]", subprocess.check_output(["readelf", "--dynamic", library], text=True))
    assert needed == ["libc.so.6"]


@needs_gnu_linker
def test_no_function_of_the_core_can_raise(library):
    """This covers those that the entry does not reach. A table's check of its own length is gone once it compiles."""
    raising = re.findall(r'__Pyx_WriteUnraisable\("\w+\.(\w+)"', library.with_suffix(".c").read_text())
    assert [name for name in raising if not name.startswith("init_")] == []


@needs_gnu_linker
def test_it_reads_any_notation_and_searches_with_the_tables_of_init_core(library):
    core, fen = ctypes.CDLL(library), ctypes.create_string_buffer(256)
    core.start_core()
    for movetext in ("1. e4 e5 2. Nf3 Nc6", "1. e4 e5 2. Кf3 ± Кc6 Белые сдались", "1. P-K4 P-K4 2. Kt-KB3 Kt-QB3"):
        assert core.find_pattern(movetext.encode(), b"N:kingside&3 p:center", fen) == 3, movetext
        assert fen.value == b"rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2"
    assert core.find_pattern(b"1. e4 e5", b"Q:h5", fen) == -1
    assert core.find_pattern(b"1. e4 Ke6", b"P:e4", fen) == core.find_pattern(b"1. e4", b"P:e9", fen) == -2


@pytest.mark.parametrize(
    ("file", "code", "fault"),
    [
        ("chess/board.pxi", "def size():\n    return 8", "needs Python for: def size"),
        ("chess/board.pxi", "cdef int size() except -1:\n    return 8", "needs Python for: cdef int size"),
        ("chess/board.pxi", 'cdef const char* NAME = b"x"', "needs Python for: cdef const char* NAME"),
        ("chess/board.pxi", "init_attacks()", "needs Python for: init_attacks"),
        ("chess/board.pxi", "cdef void go(Replay* game) noexcept nogil:\n    pass", "uses Replay from a higher layer"),
        ("base/span.pxi", "cdef int go() noexcept nogil:\n    return file_of(1)", "uses file_of from a higher layer"),
        ("base/span.pxi", "cdef int go() noexcept nogil:\n    return KNIGHT", "uses KNIGHT from a higher layer"),
        ("chess/forgotten.pxi", "", "is included 0 times"),
    ],
)
def test_the_check_of_the_cores_structure_names_each_fault(tmp_path, file, code, fault):
    ext = shutil.copytree(ROOT / "ext", tmp_path / "ext", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    with (ext / file).open("a") as source:
        source.write(f"\n\n{code}\n")
    check = subprocess.run([sys.executable, ROOT / "scripts/check_core", ext], capture_output=True, text=True)
    assert (check.returncode, check.stderr.count("\n")) == (1, 1)
    assert check.stderr.startswith(f"{file} {fault}")
