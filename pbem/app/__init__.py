"""What a player does: invite, receive, play, send, sync, settle and export. Every front end is built on it.

Nothing here prints or prompts. A function returns a typed record once its change is saved, or raises a
`PbemError` whose next step is data. A `Home` and a `Match` are handles, which a front end only passes back.
Heavy libraries are imported by the functions that need them, so that quick commands start quickly.
"""
