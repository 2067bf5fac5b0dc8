"""Draws other answers to the question from the user's model, for self-consistency."""

from hallu_core.inference import Failed, Job, Progress, announce, ask


def draw_samples(question: str, count: int) -> Job[tuple[str, ...]]:
    """The replies that came. The prompt is the question alone, as the answer's own was."""
    samples = []
    for draw in range(count):
        yield from announce(Progress("Drawing samples from your model", draw, count))
        reply = yield from ask(question, str, draw)
        if not isinstance(reply, Failed):
            samples.append(reply)
    return tuple(samples)
