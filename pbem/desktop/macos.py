"""macOS. It hands a double-clicked file only to an application, so the launcher is an AppleScript one."""

import plistlib
import shlex
from pathlib import Path

from pbem.desktop.desktop import ICONS, Commands, Desktop, delete, run_if_installed
from pbem.errors import PbemError
from pbem.files import write_file

_REGISTER = (
    "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister"
)
_SCRIPT = """on run
    do shell script {command} & " >/dev/null 2>&1 &"
end run
on open turns
    repeat with turn in turns
        do shell script {command} & " " & quoted form of POSIX path of turn & " >/dev/null 2>&1 &"
    end repeat
end open
"""
_NOTICE = "on run words_\ndisplay notification (item 2 of words_) with title (item 1 of words_)\nend run"
_PROPERTIES = {
    "CFBundleIdentifier": "pbem.launcher",
    "CFBundleIconFile": "pbem",
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "pbem turn",
            "CFBundleTypeExtensions": ["pbem"],
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Owner",
        }
    ],
}


class MacOS(Desktop):
    where = "in the Applications folder of your home"

    def __init__(self) -> None:
        self._launcher = Path.home() / "Applications" / "pbem.app"
        self._login = Path.home() / "Library" / "LaunchAgents" / "pbem.watch.plist"

    @property
    def has_pbem(self) -> bool:
        return self._launcher.exists()

    def add(self, commands: Commands) -> list[str]:
        self._compile(shlex.join(commands.open))
        agent = {"Label": "pbem.watch", "ProgramArguments": list(commands.watch), "RunAtLoad": True}
        write_file(self._login, plistlib.dumps(agent))
        return [str(self._launcher), str(self._login)]

    def remove(self) -> list[str]:
        run_if_installed("launchctl", "remove", "pbem.watch")
        if self.has_pbem:
            run_if_installed(_REGISTER, "-u", self._launcher)
        return delete([self._launcher, self._login])

    def notify(self, title: str, text: str) -> None:
        run_if_installed("osascript", "-e", _NOTICE, "--", title, text)

    def _compile(self, command: str) -> None:
        literal = '"' + command.replace("\\", "\\\\").replace('"', '\\"') + '"'
        self._launcher.parent.mkdir(exist_ok=True)
        if not run_if_installed("osacompile", "-o", self._launcher, "-e", _SCRIPT.format(command=literal)):
            raise PbemError(
                f"macOS's osacompile could not make {self._launcher}.",
                "Check that you may write there. The page opens from a terminal all the same.",
            )
        contents = self._launcher / "Contents"
        properties = plistlib.loads((contents / "Info.plist").read_bytes())
        properties.pop("CFBundleIconName", None)  # It would outrank our icon.
        write_file(contents / "Info.plist", plistlib.dumps(properties | _PROPERTIES))
        write_file(contents / "Resources" / "pbem.icns", (ICONS / "pbem.icns").read_bytes())
        run_if_installed("codesign", "--force", "--sign", "-", self._launcher)
        run_if_installed(_REGISTER, "-f", self._launcher)
