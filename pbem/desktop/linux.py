"""Desktops that follow freedesktop.org's specifications."""

import html
import re
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_config_path, user_data_path

from pbem.desktop.desktop import ICONS, PURPOSE, Commands, Desktop, delete, is_old_recipe, run_if_installed
from pbem.files import write_file

_TYPE = "application/x-pbem"
_TYPE_FILE = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{_TYPE}">
    <comment>pbem turn</comment>
    <icon name="pbem"/>
    <glob pattern="*.pbem"/>
  </mime-type>
</mime-info>
"""


class Linux(Desktop):
    where = "among your applications"

    def __init__(self) -> None:
        self._data, self._config = user_data_path(), user_config_path()
        self._launcher = self._data / "applications" / "pbem.desktop"
        self._type = self._data / "mime" / "packages" / "pbem.xml"
        self._icon = self._data / "icons" / "hicolor" / "256x256" / "apps" / "pbem.png"
        self._login = self._config / "autostart" / "pbem-watch.desktop"

    @property
    def has_pbem(self) -> bool:
        return self._launcher.exists()

    def add(self, commands: Commands) -> list[str]:
        launcher = _entry(
            "pbem", f"{_line(commands.open)} %f", "Categories=Game;BoardGame;", f"MimeType={_TYPE};"
        )
        files = {
            self._icon: (ICONS / "pbem.png").read_bytes(),
            self._type: _TYPE_FILE.encode(),
            self._login: _entry("pbem watch", _line(commands.watch), "NoDisplay=true"),
            self._launcher: launcher,
        }
        for path, data in files.items():
            write_file(path, data)
        service = self._config / "systemd" / "user" / "pbem.service"
        if is_old_recipe(service, b"ExecStart=%h/.local/bin/pbem watch\n"):
            run_if_installed("systemctl", "--user", "disable", "--now", "pbem")
        self._tell_the_desktop()
        return list(map(str, files))

    def remove(self) -> list[str]:
        if removed := delete([self._icon, self._type, self._login, self._launcher]):
            self._tell_the_desktop()
        return removed

    def notify(self, title: str, text: str) -> None:
        # The text is read as markup, and notify-send itself reads backslashes in it.
        plain = html.escape(text, quote=False).replace("\\", "\\\\")
        run_if_installed("notify-send", "--app-name=pbem", "--icon=pbem", "--", title, plain)

    def _tell_the_desktop(self) -> None:
        run_if_installed("update-mime-database", self._data / "mime")
        run_if_installed("update-desktop-database", self._launcher.parent)


def _entry(name: str, command: str, *more: str) -> bytes:
    lines = ("[Desktop Entry]", "Type=Application", f"Name={name}", f"Comment={PURPOSE}", "Icon=pbem")
    return "\n".join((*lines, f"Exec={command}", *more, "")).encode("utf-8", "surrogateescape")


def _line(command: Sequence[str | Path]) -> str:
    """Each word is quoted for the command, and then the whole is escaped as any value of an entry is."""
    words = (re.sub(r'["`$\\]', r"\\\g<0>", str(word)).replace("%", "%%") for word in command)
    return " ".join(f'"{word}"' for word in words).replace("\\", "\\\\").replace("\n", "\\n")
