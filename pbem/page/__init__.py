"""The page that `pbem open` shows: a front end on `pbem.app`, served to this computer's browser alone."""
