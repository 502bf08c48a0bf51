"""A launcher, double-clicked turn files, a start at login and notices, on each kind of desktop."""

import sys

from pbem.desktop.desktop import Desktop


def this_desktop() -> Desktop:
    if sys.platform == "win32":
        from pbem.desktop.windows import Windows

        return Windows()
    if sys.platform == "darwin":
        from pbem.desktop.macos import MacOS

        return MacOS()
    from pbem.desktop.linux import Linux

    return Linux()
