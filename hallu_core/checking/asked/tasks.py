"""What the user's model is asked to do."""

from dataclasses import dataclass
from typing import Literal

Task = Literal["judge", "samples", "verification"]

#: As many as SelfCheckGPT needs for most of its gain (Manakul et al. 2023).
SAMPLES = 5


@dataclass(frozen=True, slots=True)
class Asking:
    #: Those that the user named. With none, the inputs decide.
    named: frozenset[Task] = frozenset()
    samples: int = SAMPLES

    def wants(self, task: Task, has_sources: bool) -> bool:
        """Sources are better evidence than a model's memory, so where there are any it only judges."""
        return task in self.named if self.named else (task == "judge") == has_sources
