"""One answer, claim by claim: against its sources, or without any."""
