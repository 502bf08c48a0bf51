"""Marks for the tests that need something from outside the project."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the sample files in ../shared")
needs_vassal = pytest.mark.skipif(
    sys.platform != "linux"
    or not Path(os.environ.get("VASSAL_HOME", "/nowhere"), "lib", "Vengine.jar").exists(),
    reason="needs real VASSAL on Linux: set VASSAL_HOME, as tests/probe/README.md says",
)
on_demand = pytest.mark.skipif(not os.environ.get("PBEM_LONG_TESTS"), reason="slow: set PBEM_LONG_TESTS=1")


def slow_on_demand(values, *slow):
    """The values of a test's parameter, of which the slow ones are tried only on demand."""
    return [pytest.param(value, marks=on_demand) if value in slow else value for value in values]
