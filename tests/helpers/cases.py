"""The small inputs in tests/cases."""

import base64
import json

from helpers.support import ROOT

CASES = ROOT / "tests/cases"


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def pgn_of(case):
    return base64.b64decode(case["pgn_base64"]) if "pgn_base64" in case else case["pgn"].encode()
