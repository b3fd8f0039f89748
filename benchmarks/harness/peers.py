"""The programs that pgnlake is compared with: where they are, and how to get them."""

import importlib.metadata
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness.process import CHECKOUT, Command, run

# Debian installs Scid and pgn-extract here, which is often not on PATH.
DEBIAN_GAMES = "/usr/games"


@dataclass(frozen=True)
class Peer:
    name: str
    install: str
    is_installed: Callable[[], bool]
    version: Callable[[], str]


def find_program(name: str) -> str | None:
    return shutil.which(name) or shutil.which(name, path=DEBIAN_GAMES)


def program(name: str) -> str:
    """Return the path of a program, or else its bare name, which ``run`` then reports as not found."""
    path = find_program(name)
    return str(Path(path).absolute()) if path else name


def package_version(distribution: str) -> str | None:
    try:
        return importlib.metadata.version(distribution)
    except importlib.metadata.PackageNotFoundError:
        return None


def scid_script(name: str, *arguments: str | Path) -> Command:
    """Return the command that runs one of the Tcl scripts in ``scid``. tkscid needs no display."""
    return [program("tkscid"), CHECKOUT / "benchmarks/scid" / name, *arguments]


def _pgn_extract_version() -> str:
    finished = run([program("pgn-extract"), "--version"])
    return (finished.stdout + finished.stderr).strip().removeprefix("pgn-extract v")


def _program_peer(name: str, executable: str, version: Callable[[], str]) -> Peer:
    return Peer(name, f"apt install {name.lower()}", lambda: find_program(executable) is not None, version)


def _python_peer(name: str, distribution: str) -> Peer:
    return Peer(
        name,
        install=f"pip install {distribution}",
        is_installed=lambda: package_version(distribution) is not None,
        version=lambda: importlib.metadata.version(distribution),
    )


SCID = _program_peer("Scid", "tkscid", lambda: run(scid_script("version.tcl")).stdout.strip())
PGN_EXTRACT = _program_peer("pgn-extract", "pgn-extract", _pgn_extract_version)
RUST_BINDING = _python_peer("Rust binding", "rust-pgn-reader-python-binding")
PYTHON_CHESS = _python_peer("python-chess", "chess")
WEB_EXTRA = _python_peer("uvicorn", "uvicorn")
