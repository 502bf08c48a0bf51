"""Where the `pbem` command starts. It imports next to nothing until Ctrl-C can be answered."""

import gc
import sys
from contextlib import suppress


def main() -> None:
    # Commands make few cycles, and looking for them as modules load and at exit takes a tenth of a quick one.
    gc.set_threshold(100_000)
    try:
        _load_msgspec()
        from pbem.cli.main import main as run

        run()
    except KeyboardInterrupt:
        sys.exit("\nAborted!")  # As Click says it, once that is running.
    finally:
        gc.freeze()


def _load_msgspec() -> None:
    """Given the chance, it also loads `typing_extensions`, for names that Python 3.11 has of its own."""
    backport = "typing_extensions"
    if backport not in sys.modules:
        sys.modules[backport] = None  # type: ignore[assignment]
        with suppress(ImportError):
            import msgspec  # noqa: F401
        del sys.modules[backport]


if __name__ == "__main__":
    main()
