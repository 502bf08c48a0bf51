"""What revision 2 corrects. Corrections to units and tables are in the pack, which a match keeps."""

from pbem.engine.editions import Erratum

LONG_JUMPERS = Erratum("long-jump", "14.2", 2, "The player names the Brandenburgers who make the Long Jump.")
LARGE_BUILDINGS = Erratum("large-buildings", "5.5", 2, "A building over 8 inches across counts as several.")
MARKED_MINES = Erratum(
    "marked-mines", "12.1", 2, "Only concealed minefields are barred from the enemy's set-up zone."
)
BOMBARDED_PASSENGERS = Erratum(
    "bombarded-passengers", "2.8", 2, "Passengers have a bombardment roll of their own."
)
BARRIERS = Erratum(
    "barriers", "5.2", 2, "A move that begins beside a wall or road block, or clips its end, has to cross it."
)
CLOSE_START = Erratum(
    "close-start", "5.3", 2, "A unit that begins within an inch of an enemy may not move closer or through."
)
ANY_POINT = Erratum("any-point", "12.2", 2, "A minefield or an ambush may attack at any point of a move.")
MUZZLE_FLASHES = Erratum(
    "muzzle-flashes", "11.2", 2, "Muzzle flashes go with any new order, going Down under fire included."
)
FOXHOLES = Erratum(
    "foxholes", "10.4", 2, "A tank harms dug-in men only if it stops on them, and crushes those beneath it."
)
KRUMLAUF = Erratum("krumlauf", "14.1", 2, "The player may pick the target of a Krumlauf whose unit is Down.")
HIDE_AND_STING = Erratum("hide-and-sting", "14.2", 2, "Zaitsev must move after firing, and may not go Down.")
ABSENT_UNITS = Erratum(
    "absent-units", "3.5", 2, "Units that never come on count as destroyed, so staying away is no draw."
)

ERRATA = (
    LONG_JUMPERS,
    LARGE_BUILDINGS,
    MARKED_MINES,
    BOMBARDED_PASSENGERS,
    BARRIERS,
    CLOSE_START,
    ANY_POINT,
    MUZZLE_FLASHES,
    FOXHOLES,
    KRUMLAUF,
    HIDE_AND_STING,
    ABSENT_UNITS,
)
