"""Stand-ins for a desktop's own programs."""

import json
import os
import sys


def stand_in(folder, monkeypatch, name):
    """Put a program on the PATH, and give a function that lists the arguments of each of its runs."""
    program, log = folder / "programs" / name, folder / f"{name}.calls"
    program.parent.mkdir(exist_ok=True)
    script = f"import json, sys; print(json.dumps(sys.argv[1:]), file=open({str(log)!r}, 'a'))"
    program.write_text(f"#!{sys.executable} -IS\n{script}\n")
    program.chmod(0o700)
    log.touch()
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    return lambda: [json.loads(line) for line in log.read_text().splitlines()]
