"""A conversation's messages, each under its speaker."""

from collections.abc import Iterable

from markupsafe import Markup

from hallu_core.conversations import Message, Role
from hallu_core.render.html.markup import Content, h, join


def message_html(role: Role, speaker: str, words: Content, failed: bool, source: int | None = None) -> Markup:
    """With the number of a `source`, the speaker's name opens that source."""
    opens = h(
        "button", speaker, type="button", class_="quiet", title="Show it as a source", data_source=source
    )
    who = h("p", opens if source else speaker, class_="speaker")
    return h("div", who, words, class_=f"message {role}" + " failed" * failed)


def messages_html(messages: Iterable[Message]) -> Markup:
    """In full and unmarked, for a person who is to judge the answer that follows them."""
    return join(
        message_html(each.role, each.speaker, h("p", each.text, dir="auto"), each.failed) for each in messages
    )
