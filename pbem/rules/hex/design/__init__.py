"""Reading the rules that a designer wrote. Nothing here knows a position, except through `Scene`."""
