"""What pyproject.toml promises of its libraries. These ask the package index, and so run only on demand."""

import os
import subprocess
import sys

import pytest

from tests.needs import ROOT, on_demand

pytestmark = on_demand

LEANING_ON_LIBRARIES = (
    "art/test_counters.py",
    "art/test_own_art.py",
    "cards/test_cryptography.py",
    "cli/test_surface.py",
    "cli/test_windows.py",
    "compat/test_stored.py",
    "editor/test_saving.py",
    "fuzz",
    "keeper/test_http.py",
    "mail/test_certificates.py",
    "mail/test_compose.py",
    "mail/test_finding.py",
    "mail/test_imap.py",
    "mail/test_outlook.py",
    "packs/test_spreadsheets.py",
    "page/test_guard.py",
    "protocol",
    "test_limits.py",
    "vassal/test_formats.py",
    "vectors",
)


def uv(*words):
    pytest.importorskip("uv", reason="needs uv: pip install uv")
    ran = subprocess.run(
        [sys.executable, "-m", "uv", *map(str, words)], cwd=ROOT, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


@pytest.mark.parametrize("python", ["3.11", "3.14"])
@pytest.mark.parametrize(
    "system",
    [
        "x86_64-pc-windows-msvc",
        "x86_64-apple-darwin",
        "aarch64-apple-darwin",
        "x86_64-manylinux_2_28",
        "aarch64-manylinux_2_28",
    ],
)
def test_the_versions_that_an_installer_picks_all_have_wheels(system, python):
    """An installer takes the newest, and would compile one that has no wheel."""
    resolve = ("pip", "compile", "pyproject.toml", "--no-header", "--no-annotate", "--python-version", python)
    picked = uv(*resolve, "--python-platform", system)
    assert picked == uv(*resolve, "--python-platform", system, "--only-binary", ":all:")
    assert "cryptography==" in picked


def test_the_lowest_stated_versions_pass(tmp_path):
    lowest, python = tmp_path / "lowest.txt", tmp_path / "venv" / "bin" / "python"
    oldest_wheels = ("--resolution", "lowest-direct", "--only-binary", ":all:")
    uv("pip", "compile", "pyproject.toml", *oldest_wheels, "-o", lowest)
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    uv("pip", "install", "--python", python, "--constraints", lowest, "--editable", ".[dev]")
    command = [python, "-m", "pytest", "-q", *(f"tests/{part}" for part in LEANING_ON_LIBRARIES)]
    environment = os.environ | {"PBEM_LONG_TESTS": ""}
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, env=environment)
    print(lowest.read_text(), ran.stdout[-5000:])
    assert ran.returncode == 0, ran.stderr
