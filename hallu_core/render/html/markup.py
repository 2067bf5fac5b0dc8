"""Builds elements so that every plain string is escaped: users' text cannot become markup."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from markupsafe import Markup, escape

from hallu_core.render.controls import visible

#: The `page` has controls and test hooks; a `file` stands alone.
Medium = Literal["page", "file"]
Content: TypeAlias = "str | Iterable[Content] | None"


def h(tag: str, *children: Content, **attributes: str | float | bool | None) -> Markup:
    """An element. `class_` gives `class` and `data_id` gives `data-id`; None and False are left out."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{"" if value is True else join(str(value))}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    return Markup(f"<{tag}{written}>{join(children)}</{tag}>")


def join(content: Content) -> Markup:
    if isinstance(content, Markup):
        return content
    if content is None or isinstance(content, str):
        return escape(visible(content or ""))
    return Markup("".join([join(item) for item in content]))


def bullets(items: Iterable[Content], class_: str, tag: str = "ul") -> Markup | None:
    """A list, or nothing if there are no items."""
    listed = [h("li", item) for item in items]
    return h(tag, listed, class_=class_) if listed else None


def folded(title: Content, body: Content, **attributes: str | bool | None) -> Markup:
    """Content that opens on request."""
    return h("details", h("summary", title), h("div", body, class_="unfolded"), **attributes)
