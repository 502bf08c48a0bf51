"""`python -m benchmarks [NAME...]` runs the benchmarks named, or all."""

import compileall
import os
import platform
import sys
from importlib import import_module
from pathlib import Path

NAMES = (
    "speed",
    "clicks",
    "growth",
    "refusals",
    "logs",
    "large_module",
    "cards",
    "art",
    "board",
    "editor",
    "emails",
    "chores",
    "tempo",
    "dice_by_mail",
    "keeper",
    "standings",
    "wins",
)

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark {unknown.pop()}. Choose from: {', '.join(NAMES)}.")
for package in ("pbem", "exporters"):  # As an installer does, whether or not Python may write bytecode here.
    compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
for name in sys.argv[1:] or NAMES:
    benchmark = import_module(f"benchmarks.{name}")
    print(f"\n== {name}: {benchmark.__doc__}\n", flush=True)
    benchmark.run()
