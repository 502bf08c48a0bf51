"""Someone's SVG as pixels. The renderer follows links to other files, so it is given a copy that has none."""

import re
from pathlib import Path

import resvg_py
from lxml import etree

from exporters.art.lettering import Fonts
from exporters.art.records import ArtError

SIZE = 1024
"""The longer side of the result."""

_LARGEST_FILE = 8 * 2**20
_EMBEDDED = re.compile(r"data:image/(png|jpe?g|gif|webp);base64,[\w+/=\s]*", re.ASCII)
_NAMESPACE = "http://www.w3.org/2000/svg"


def svg_to_png(path: Path, fonts: Fonts | None) -> bytes:
    """Its texts are drawn in `fonts`, whatever they ask for, so that every computer draws the same."""
    root = _parsed(path)
    _keep_links_inside(root, path)
    etree.strip_elements(root, "{*}script", "{*}foreignObject", etree.Entity, with_tail=False)
    try:
        return resvg_py.svg_to_bytes(
            svg_string=etree.tostring(root, encoding="unicode"),
            width=SIZE,
            height=SIZE,
            dpi=96,
            skip_system_fonts=True,
            font_files=[str(font.path) for font in (fonts.plain, fonts.bold)] if fonts else None,
            serif_family=fonts.plain.family if fonts else None,  # What a text gets if its own is not found.
        )
    except ValueError as error:
        raise ArtError(f"{path} is an SVG picture that cannot be drawn") from error


def _parsed(path: Path) -> etree._Element:
    if path.stat().st_size > _LARGEST_FILE:
        raise ArtError(f"{path} is larger than {_LARGEST_FILE // 2**20} MB")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(path.read_bytes(), parser)
    except etree.XMLSyntaxError as error:
        raise ArtError(f"{path} is damaged at line {error.lineno}, or is not an SVG picture") from error
    if root.tag not in ("svg", f"{{{_NAMESPACE}}}svg"):
        raise ArtError(f"{path} is not an SVG picture")
    return root


def _keep_links_inside(root: etree._Element, path: Path) -> None:
    elements = [element for element in root.iter() if isinstance(element.tag, str)]
    own = {f"#{id}" for element in elements if re.fullmatch(r"[\w.:-]+", id := element.get("id", ""))}
    for element in elements:
        for name, link in element.items():
            if str(name).rpartition("}")[2] != "href" or _EMBEDDED.fullmatch(str(link)):
                continue
            tag = element.tag.rpartition("}")[2]
            if tag == "image" or (tag != "a" and not str(link).startswith("#")):
                raise ArtError(
                    f"{path} links to a picture that is not embedded in it, at line {element.sourceline}"
                )
            if link not in own:
                del element.attrib[name]
