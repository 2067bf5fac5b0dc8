"""Whether a reply gives an expected short answer, by words and values. Grading and verification share it."""
