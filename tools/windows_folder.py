"""Build `dist/pbem-windows.zip`: a folder with Python inside, in which a double-click opens the page.

It needs micromamba, for Windows' Python, and uv, for Windows' wheels. It can be built on any system.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.resources import files
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
PYTHON = "3.12"

# Windows 10 has its own C runtime, and pbem uses neither Tk nor C++.
_PYTHON_FILES = ("python.exe", "pythonw.exe", "python3*.dll", "vcruntime140.dll", "vcruntime140_1.dll")
_LIBRARIES = (
    "ffi-*.dll",
    "libbz2.dll",
    "libcrypto-*.dll",
    "libexpat.dll",
    "liblzma.dll",
    "libssl-*.dll",
    "sqlite3.dll",
    "zlib.dll",
)
_UNUSED = ("site-packages", "__pycache__", "test", "_test*", "idlelib", "*tkinter*", "turtle*", "ensurepip")

_COMMANDS = "from pbem.__main__ import main\nmain()\n"
_OPEN = f"""import sys
from pbem.match.home import Home
sys.argv[1:1] = ["open", "--desktop", str(Home().folder)]
{_COMMANDS}"""
_READ_ME = """pbem plays board wargames by email, with fair dice and checked moves.

1. Right-click the zip, choose "Extract All", and pick a place where it can stay, such as Documents.
2. There, double-click "Open pbem". It opens a page in your browser. It does not run from inside the zip.

Windows may warn that the program is not signed: choose "More info", then "Run anyway".
Your keys and matches are kept outside this folder, so to upgrade, extract a newer one and use that.
pbem.exe is the same program, for a terminal. It needs Windows 10 or later.
"""


def build(folder: Path) -> None:
    python = folder / "python"
    with tempfile.TemporaryDirectory() as name:
        _add_python(Path(name) / "conda", python, folder / "licences")
        _run("uv", "build", "--quiet", "--wheel", "--out-dir", name, PROJECT)
        (wheel,) = Path(name).glob("*.whl")
        windows = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON)
        packages = python / "Lib" / "site-packages"
        _run("uv", "pip", "install", "--quiet", *windows, "--no-build", "--target", packages, wheel)
    shutil.rmtree(packages / "bin", ignore_errors=True)
    for note in packages.glob("pbem-*.dist-info/direct_url.json"):
        note.unlink()  # It names the folder that pbem was built in.
    _write_launcher(folder / "pbem.exe", "t64.exe", "python.exe", _COMMANDS)
    _write_launcher(folder / "Open pbem.exe", "w64.exe", "pythonw.exe", _OPEN)
    (folder / "Read me.txt").write_text(_READ_ME, newline="\r\n")
    shutil.copy(PROJECT / "LICENSE", folder / "licences" / "pbem.txt")


def _add_python(conda: Path, python: Path, licences: Path) -> None:
    """Each library goes beside `python.exe`, where Windows looks with no PATH being set."""
    os.environ["CONDA_OVERRIDE_WIN"] = "10"
    windows = ("--platform", "win-64", "--channel", "conda-forge", f"python={PYTHON}")
    _run("micromamba", "create", "--quiet", "--yes", "--prefix", conda, *windows)
    for part in ("Lib", "DLLs"):
        shutil.copytree(conda / part, python / part, ignore=shutil.ignore_patterns(*_UNUSED))
    wanted = (*_PYTHON_FILES, *(f"Library/bin/{name}" for name in _LIBRARIES))
    copied = [path for pattern in wanted for path in conda.glob(pattern)]
    for path in copied:
        shutil.copy(path, python)
    for record in (conda / "conda-meta").glob("*.json"):
        package = json.loads(record.read_bytes())
        texts = Path(package["extracted_package_dir"], "info", "licenses")
        if texts.is_dir() and any(conda / name in copied for name in package["files"]):
            shutil.copytree(texts, licences / package["name"])


def _write_launcher(path: Path, stub: str, python: str, script: str) -> None:
    """As pip makes them: a small program, the line that names Python, and the script in a zip."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("__main__.py", script)
    line = f"#!<launcher_dir>\\python\\{python} -I\n".encode()
    path.write_bytes((files("distlib") / stub).read_bytes() + line + archive.getvalue())


def _run(program: str, *arguments: str | Path) -> None:
    places = os.pathsep.join((str(Path(sys.executable).parent), os.environ.get("PATH", "")))
    if not (found := shutil.which(program, path=places)):
        sys.exit(f"{program} was not found. Install it, and try again.")
    subprocess.run([found, *arguments], check=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        build(Path(name) / "pbem")
        print(shutil.make_archive(str(PROJECT / "dist" / "pbem-windows"), "zip", name))


if __name__ == "__main__":
    main()
