"""A small game for the editor to work on."""

CORNERS = ("0101", "2001", "0112", "2012")


def write_vale(folder):
    """20 by 12 hexes, with a wood, a lake, a marsh, three towns, a road and a river."""
    terrain = {f"{c:02}{r:02}": "woods" for c in range(3, 9) for r in range(2, 7)}
    terrain |= {f"{c:02}{r:02}": "lake" for c in range(14, 19) for r in range(7, 12)}
    terrain |= {f"{c:02}{r:02}": "marsh" for c in range(4, 8) for r in range(9, 12)}
    terrain |= dict.fromkeys(("1103", "1708", "1209"), "town")
    files = {
        "pack.toml": 'title = "The Vale"\n[map]\ncorners = ["0101", "2012"]\n',
        "units.csv": "side,name,front,hex\nBlue,A,3-4,0101\nRed,B,2-4,1001\n",
        "hexes.csv": "hex,terrain\n" + "".join(f"{hex},{kind}\n" for hex, kind in terrain.items()),
        "routes.csv": "kind,hexes\nroad,1101 1102 1103 1104 1105 1106\n",
        "hexsides.csv": "kind,hexes\nriver,0908 1008\nriver,0909 1008\n",
    }
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def picture_settings(anchors, file="map.jpg"):
    pairs = ", ".join(f'"{hex}" = {list(pixel)}' for hex, pixel in anchors.items())
    return f'[map.picture]\nfile = "{file}"\nanchors = {{ {pairs} }}\n'
