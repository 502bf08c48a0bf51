"""The facts that the scenario's text fixes, and the pack's words for boxes and markers."""

SOVIET, AXIS = "soviet", "axis"

FIRST_TURN, LAST_TURN = 28, 36
FIRST_WEATHER_ROLL = 30
FIRST_READINESS_ROLL = 29
FIRST_GARRISON_ROLL, FIRST_GARRISON_PAYMENT = 29, 30
GARRISON_ROLL = 3
GARRISON_PRICE = 1
KBF_RANGE = 2
EVACUATION_POINTS = 2

TALLINN = "B2204"
RING = ("B2104", "B2105", "B2206", "B2302", "B2303", "B2304", "B2305")
"""The last defences. Two Axis hexes among them force the evacuation."""

HANGO, MOONSUND, REPLACEMENT_GROUP = "hango", "moonsund", "pool-1"
GROUPS = {SOVIET: (HANGO, MOONSUND), AXIS: (REPLACEMENT_GROUP, "pool-2", "pool-3")}
"""Each is also the box in which its units wait."""

ARRIVING, WITHDRAWN = "arriving", "withdrawn"
READY, FLOWN, DAMAGED = "ready", "flown", "damaged"

GARRISON, EMERGENCY, UNSUPPLIED = "garrison", "emergency", "unsupplied"
UNTRIED, SHAKY, STEADY = "untried", "shaky", "steady"
NO_RETREAT, ADDITIONAL_RETREAT, FACE_DOWN = "no-retreat", "additional-retreat", "order"
GUARDED = "guarded"

DRY, STORM, MUD = "Dry", "Storm", "Mud"
