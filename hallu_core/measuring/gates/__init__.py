"""A pass or a fail for a build pipeline."""
