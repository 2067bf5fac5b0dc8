"""Rules that each look for one kind of fault in a claim, and say in words what they found."""
