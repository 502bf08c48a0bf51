"""Where the `pbem` command starts. It imports nothing until Ctrl-C can be answered."""

import gc
import sys


def main() -> None:
    # Commands make few cycles, and looking for them as modules load and at exit takes a tenth of a quick one.
    gc.set_threshold(100_000)
    try:
        from pbem.cli.main import main as run

        run()
    except KeyboardInterrupt:
        sys.exit("\nAborted!")  # As Click says it, once that is running.
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
