"""Telling the user, once, that some text was not UTF-8."""


class NonUtf8Notes:
    def __init__(self) -> None:
        self._first_lines: dict[str, int] = {}

    def add(self, source: str, line: int) -> None:
        """Record the first line of a chunk that was not UTF-8. `line` is 0 if there was none."""
        if line:
            self._first_lines.setdefault(source, line)

    def notes(self) -> list[str]:
        if not self._first_lines:
            return []
        (source, line), *others = self._first_lines.items()
        more = f", and in {len(others):,} more of the sources," if others else ""
        return [
            f"text at {source}:{line}{more} is not UTF-8, and was read as Latin-1, as the PGN standard has it; "
            "if its letters look wrong, give --encoding, such as cp1250 or cp1251"
        ]
