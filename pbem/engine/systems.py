"""The names by which a pack asks for a rules system. The systems themselves are in `pbem.rules`."""

UNCHECKED = "unchecked"
"""The system of a game whose moves are signed but not checked."""

HEX = "hex"
"""The system of a hex game whose rules are data in its pack."""

ONE_GAME_SYSTEMS = ("karelia44", "leningrad41", "tallinn41", "wwm42", "ostfront")
"""Each is the rules of the published game with that id. Its packs mark their stand-ins, describe all their
terrain and colours, and write their set-ups in its own way."""

SYSTEMS = (*ONE_GAME_SYSTEMS, HEX, UNCHECKED)
"""A pack for any other of these is a designer's own game: what it leaves out is made up. Unless it is for
`HEX`, each of its scenarios gets a `setup` with a hex or a box for every unit."""
