"""Where the answer stands among a reply's tokens. Servers such as vLLM list the model's reasoning too."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from hallu_core.errors import HalluError

_OPENS = re.compile(r"\s*(?:<think(?:ing)?>|\[THINK\]|<\|channel\|>analysis)")
_CLOSES = re.compile(r"(?:</think(?:ing)?>|\[/THINK\]|<\|channel\|>final<\|message\|>)\s*")
_END_MARK = re.compile(r"<[|｜][^<>]{1,40}[|｜]>|</s>|<eos>|<end_of_turn>")


def answer_span(texts: Sequence[str], answer: str | None) -> tuple[int, int]:
    """The first token of the answer and the one after its last.

    `answer` is the reply's own text, where it gives that apart from its reasoning.
    """
    text, ends = "".join(texts), list(accumulate(map(len, texts)))
    closed = _CLOSES.search(text)
    start = closed.end() if closed else max(text.rfind(answer.strip()), 0) if answer else 0
    first = bisect_right(ends, start) if start else 0
    last = bisect_left(ends, len(text.rstrip())) + 1
    while last > first and _END_MARK.fullmatch(texts[last - 1].strip()):
        last -= 1
    if (_OPENS.match(text) and not start) or (start and last <= first):
        raise HalluError(
            "The reply ends inside the model’s reasoning, so no token belongs to an answer. "
            "Raise its limit on tokens, and ask again."
        )
    ended = last and last < len(texts) and _END_MARK.fullmatch(texts[last].strip())
    return first, last if ended else len(texts)
