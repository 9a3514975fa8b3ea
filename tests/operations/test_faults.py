"""A few seeded rounds of the fault script."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.services import program

ON_SERVERS = ["restart_database@publishing", "lose_queue@import", "fill_disk@analysis", "corrupt_cache@training"]
EMBEDDED = ["kill_worker@publishing", "deliver_twice@analysis", "poison@import"]


@pytest.mark.skipif(sys.platform != "linux", reason="The full disk is simulated with Linux's prlimit.")
@pytest.mark.parametrize("arguments", [["--only", *ON_SERVERS], ["--embedded", "--only", *EMBEDDED]], ids=" ".join)
def test_nothing_is_lost_or_doubled_and_visitors_are_served(arguments):
    if "--embedded" not in arguments:
        program("initdb")
        program("redis-server")
    command = [sys.executable, "-m", "tests.faults", "--seed", "1", *arguments]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Every invariant held" in result.stdout
