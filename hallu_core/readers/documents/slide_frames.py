"""Where a slide's shape stands: by its own frame, by its group's, or by its placeholder in the layout."""

from collections.abc import Iterable
from typing import NamedTuple
from xml.etree.ElementTree import Element


class Frame(NamedTuple):
    left: float
    top: float
    width: float
    height: float


def own_frame(shape: Element, corner: str = "off", size: str = "ext") -> Frame | None:
    for path in ("{*}spPr/{*}xfrm", "{*}grpSpPr/{*}xfrm", "{*}xfrm"):
        start, extent = shape.find(f"{path}/{{*}}{corner}"), shape.find(f"{path}/{{*}}{size}")
        if start is not None and extent is not None:
            return Frame(
                *(float(start.get(key, 0)) for key in "xy"),
                *(float(extent.get(key, 0)) for key in ("cx", "cy")),
            )
    return None


def out_of_group(frame: Frame, group: Element) -> Frame:
    """A group's members are placed on a canvas of its own, which is then moved and stretched."""
    outer, inner = own_frame(group), own_frame(group, "chOff", "chExt")
    if not (outer and inner and inner.width and inner.height):
        return frame
    across, down = outer.width / inner.width, outer.height / inner.height
    left, top = outer.left + (frame.left - inner.left) * across, outer.top + (frame.top - inner.top) * down
    return Frame(left, top, frame.width * across, frame.height * down)


def placeholder_of(shape: Element) -> Element | None:
    return shape.find("*/{*}nvPr/{*}ph")


def placeholder_frames(layout: Element, masters: Iterable[Element]) -> dict[str, Frame]:
    """By the placeholder's index. One that the layout does not place stands where the master's text does."""
    bodies = (
        own_frame(shape)
        for master in masters
        for shape, mark in _placeholders(master)
        if mark.get("type") == "body"
    )
    body = next(bodies, None)
    return {
        mark.get("idx", "0"): frame
        for shape, mark in _placeholders(layout)
        if (frame := own_frame(shape) or body)
    }


def _placeholders(root: Element) -> list[tuple[Element, Element]]:
    return [
        (shape, mark) for shape in root.iterfind(".//{*}sp") if (mark := placeholder_of(shape)) is not None
    ]
