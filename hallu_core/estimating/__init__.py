"""The two rule-of-thumb calculators."""
