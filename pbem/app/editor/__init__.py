"""The map editor: it changes the ordinary files of a pack, or of an owner's values."""
