"""A referee who uses nothing but the command line."""

from tests.players import Player


class Director(Player):
    @property
    def flags(self):
        return "--referee", f"{self.name} <{self.email}> {self.json('identity')['fingerprint']}"

    def rule(self, *args):
        """Gives the file for the players."""
        return self.json("referee", *args, "--out", self.folder / "out")["file"]
