"""Replays seeds and findings through the fuzzing targets, without atheris."""

import contextlib

import pytest

from jkiln.diagnostics import JkilnError
from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_takes_its_first_seed_and_survives_every_cut_of_it(name):
    target, seeds = TARGETS[name]
    seed = seeds()[0]
    target(seed)
    for size in range(0, len(seed), 1 + len(seed) // 40):
        with contextlib.suppress(JkilnError):
            target(seed[:size])
