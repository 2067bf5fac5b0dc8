"""The worked examples that the views open on. Every name and fact in them is invented."""

import json
import random

DESIGN = {
    "task": "general",
    "model": "mid",
    "grounding": "none",
    "verification": "none",
    "stakes": "medium",
    "steps": "1",
}
ANSWER = {
    "confidence": "85",
    "complexity": "moderate",
    "recency": "recent",
    "citations": "partial",
    "claims": "4",
    "words": "200",
}
CHECK = {
    "answer": (
        "Happy to help! You can cancel the Coastline pass within 14 days for a full refund. "
        "After that, the cancellation fee is £45. The pass covers all ferries and the harbour tram. "
        "Holders also get free parking at Wexcombe station."
    ),
    "source": (
        "Coastline pass: terms of use\n\n"
        "The pass covers all ferries and the harbour tram. It cannot be transferred to another person.\n\n"
        "You may cancel the pass within fourteen days of purchase for a full refund. "
        "After that, a cancellation fee of £25 applies."
    ),
}
LAB = {"threshold": "0.5"}
COSTS = (0, 1, 3, 9)
TABLE_NAME = "example.jsonl"

#: A topic, a question, the sentence that answers it, the right value and a wrong one.
_FACTS = (
    ("Fares", "What does a day pass cost?", "A day pass costs {}.", "£12", "£18"),
    ("Fares", "What is the cancellation fee?", "The cancellation fee is {}.", "£25", "£45"),
    ("Fares", "How long is a return ticket valid?", "A return ticket is valid for {}.", "30 days", "60 days"),
    ("Times", "When is the first ferry?", "The first ferry leaves at {}.", "6:15 am", "5:45 am"),
    ("Times", "How long is the crossing?", "The crossing takes {}.", "40 minutes", "25 minutes"),
    (
        "Times",
        "When does the summer timetable start?",
        "The summer timetable starts on {}.",
        "3 May",
        "9 May",
    ),
    ("Luggage", "How heavy may a bag be?", "Each bag may weigh up to {}.", "20 kg", "32 kg"),
    ("Luggage", "How long is lost property kept?", "Lost property is kept for {}.", "8 weeks", "3 weeks"),
)


def table() -> bytes:
    """A help desk's simulated answers, as JSON Lines: most right, some wrong, a few declined."""
    chance = random.Random(3)
    lines = []
    for n in range(60):
        topic, question, sentence, right, wrong = _FACTS[n % len(_FACTS)]
        roll = chance.random()
        answer = sentence.format(wrong if roll < 0.15 else right)
        row = {
            "id": f"q{n + 1}",
            "topic": topic,
            "question": question,
            "answer": "I could not find that in the documents." if roll > 0.93 else answer,
            "contexts": [sentence.format(right), "The harbour office is open on weekdays."],
            "ground_truth": right,
        }
        lines.append(json.dumps(row) + "\n")
    return "".join(lines).encode()
