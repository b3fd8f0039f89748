"""A short run of the fuzzer."""

import pytest
from fuzz import fuzz


@pytest.mark.parametrize("first", range(0, 2000, 500))
def test_mutated_input_is_read_or_refused(first):
    for seed in range(first, first + 500):
        fuzz(seed)
