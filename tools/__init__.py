"""Scripts that build what is handed to players."""
