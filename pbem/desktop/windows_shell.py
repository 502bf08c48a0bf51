"""The three calls into Windows' shell that Python has no module for."""

import ctypes
import sys
import time
from ctypes import POINTER, byref, c_void_p, wintypes
from pathlib import Path
from uuid import UUID

assert sys.platform == "win32"

_SHORTCUT = UUID("00021401-0000-0000-c000-000000000046").bytes_le
_I_SHELL_LINK = UUID("000214f9-0000-0000-c000-000000000046").bytes_le
_I_PERSIST_FILE = UUID("0000010b-0000-0000-c000-000000000046").bytes_le
_IN_PROCESS = 1
# Each method's place in its interface.
_QUERY_INTERFACE, _RELEASE, _SAVE = 0, 2, 6
_SET_DESCRIPTION, _SET_ARGUMENTS, _SET_ICON, _SET_PATH = 7, 11, 17, 20

_FILE_TYPES_CHANGED = 0x08000000
_ADD, _DELETE = 0, 2
_HAS_ICON_TIP_AND_NOTICE = 0x16
_AN_ICON, _FROM_FILE = 1, 0x50
_NOTICE_SECONDS = 12


class _Notice(ctypes.Structure):
    """NOTIFYICONDATAW."""

    _fields_ = (
        ("size", wintypes.DWORD),
        ("window", wintypes.HWND),
        ("id", wintypes.UINT),
        ("flags", wintypes.UINT),
        ("callback", wintypes.UINT),
        ("icon", wintypes.HICON),
        ("tip", wintypes.WCHAR * 128),
        ("state", wintypes.DWORD),
        ("state_mask", wintypes.DWORD),
        ("text", wintypes.WCHAR * 256),
        ("timeout", wintypes.UINT),
        ("title", wintypes.WCHAR * 64),
        ("notice_flags", wintypes.DWORD),
        ("guid", ctypes.c_byte * 16),
        ("notice_icon", wintypes.HICON),
    )


def write_shortcut(path: Path, program: str, arguments: str, description: str, icon: Path) -> None:
    ole, link, file = ctypes.OleDLL("ole32"), c_void_p(), c_void_p()
    ole.CoInitialize(None)
    try:
        ole.CoCreateInstance(_SHORTCUT, None, _IN_PROCESS, _I_SHELL_LINK, byref(link))
        _call(link, _SET_PATH, program)
        _call(link, _SET_ARGUMENTS, arguments)
        _call(link, _SET_DESCRIPTION, description)
        _call(link, _SET_ICON, str(icon), 0)
        _call(link, _QUERY_INTERFACE, _I_PERSIST_FILE, byref(file))
        _call(file, _SAVE, str(path), 1)
    finally:
        for interface in filter(None, (file, link)):
            _call(interface, _RELEASE)
        ctypes.WinDLL("ole32").CoUninitialize()


def announce_file_types() -> None:
    ctypes.WinDLL("shell32").SHChangeNotify(_FILE_TYPES_CHANGED, 0, None, None)


def show_notice(title: str, text: str, icon: Path) -> None:
    """A notice belongs to an icon in the tray, and that to a window, so this waits while it is shown."""
    user, shell = ctypes.WinDLL("user32"), ctypes.WinDLL("shell32")
    user.CreateWindowExW.restype = user.LoadImageW.restype = c_void_p
    window = c_void_p(user.CreateWindowExW(0, "STATIC", "pbem", 0, 0, 0, 0, 0, None, None, None, None))
    picture = c_void_p(user.LoadImageW(None, str(icon), _AN_ICON, 0, 0, _FROM_FILE))
    notice = _Notice(ctypes.sizeof(_Notice), window, 1, _HAS_ICON_TIP_AND_NOTICE, 0, picture, "pbem")
    notice.title, notice.text = _cut(title, 63), _cut(text, 255)
    if shell.Shell_NotifyIconW(_ADD, byref(notice)):
        time.sleep(_NOTICE_SECONDS)
        shell.Shell_NotifyIconW(_DELETE, byref(notice))
    user.DestroyIcon(picture)
    user.DestroyWindow(window)


def _call(interface: c_void_p, method: int, *arguments: object) -> None:
    """Raises `OSError` if the method fails."""
    address = ctypes.cast(interface, POINTER(POINTER(c_void_p)))[0][method]
    signature = ctypes.WINFUNCTYPE(ctypes.HRESULT, c_void_p, *(c_void_p for _ in arguments))
    signature(address)(interface, *arguments)


def _cut(text: str, units: int) -> str:
    return text.encode("utf-16-le", "replace")[: 2 * units].decode("utf-16-le", "ignore")
