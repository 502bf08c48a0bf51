"""Where the `pbem` command starts. It imports nothing until Ctrl-C can be answered."""

import sys


def main() -> None:
    try:
        from pbem.cli.main import main as run

        run()
    except KeyboardInterrupt:
        sys.exit("\nAborted!")  # As Click says it, once that is running.


if __name__ == "__main__":
    main()
