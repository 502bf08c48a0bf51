"""Windows: a shortcut in the Start menu, and keys in the user's part of the registry."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import list2cmdline

from pbem.desktop.desktop import ICONS, PURPOSE, Commands, Desktop, delete, is_old_recipe

assert sys.platform == "win32"

import winreg  # noqa: E402

from pbem.desktop import windows_shell  # noqa: E402

_USER = winreg.HKEY_CURRENT_USER
_SUFFIX, _TYPE = r"Software\Classes\.pbem", r"Software\Classes\pbem.turn"
_LOGIN, _LOGIN_NAME = r"Software\Microsoft\Windows\CurrentVersion\Run", "pbem watch"
_ICON = ICONS / "pbem.ico"


class Windows(Desktop):
    where = "in the Start menu"

    def __init__(self) -> None:
        programs = Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs")
        self._launcher, self._old_recipe = programs / "pbem.lnk", programs / "Startup" / "pbem.cmd"

    @property
    def has_pbem(self) -> bool:
        return self._launcher.exists()

    def add(self, commands: Commands) -> list[str]:
        program, *arguments = commands.open
        self._launcher.parent.mkdir(parents=True, exist_ok=True)
        windows_shell.write_shortcut(self._launcher, program, list2cmdline(arguments), PURPOSE, _ICON)
        _set(_TYPE, "", "pbem turn")
        _set(rf"{_TYPE}\DefaultIcon", "", str(_ICON))
        _set(rf"{_TYPE}\shell\open\command", "", _with_file(commands.open))
        _set(_SUFFIX, "", "pbem.turn")
        _set(_LOGIN, _LOGIN_NAME, list2cmdline(commands.watch))
        self._drop_old_recipe()
        windows_shell.announce_file_types()
        return [str(self._launcher), *map(_named, (_TYPE, _SUFFIX, rf"{_LOGIN}\{_LOGIN_NAME}"))]

    def remove(self) -> list[str]:
        removed = delete([self._launcher]) + self._drop_old_recipe()
        for key in (_TYPE, _SUFFIX):
            with suppress(FileNotFoundError):
                _delete_tree(key)
                removed.append(_named(key))
        with suppress(FileNotFoundError), winreg.OpenKey(_USER, _LOGIN, access=winreg.KEY_SET_VALUE) as login:
            winreg.DeleteValue(login, _LOGIN_NAME)
            removed.append(_named(rf"{_LOGIN}\{_LOGIN_NAME}"))
        windows_shell.announce_file_types()
        return removed

    def notify(self, title: str, text: str) -> None:
        windows_shell.show_notice(title, text, _ICON)

    def _drop_old_recipe(self) -> list[str]:
        """It has the program's own name, and so may start itself without end."""
        return delete([self._old_recipe]) if is_old_recipe(self._old_recipe, b"pbem watch") else []


def _with_file(command: Sequence[str]) -> str:
    return list2cmdline(command).replace("%", "%%") + ' "%1"'


def _set(key: str, name: str, value: str) -> None:
    with winreg.CreateKey(_USER, key) as opened:
        winreg.SetValueEx(opened, name, 0, winreg.REG_SZ, value)


def _delete_tree(key: str) -> None:
    with winreg.OpenKey(_USER, key) as opened:
        children = [winreg.EnumKey(opened, index) for index in range(winreg.QueryInfoKey(opened)[0])]
    for child in children:
        _delete_tree(rf"{key}\{child}")
    winreg.DeleteKey(_USER, key)


def _named(key: str) -> str:
    return rf"HKEY_CURRENT_USER\{key}"
