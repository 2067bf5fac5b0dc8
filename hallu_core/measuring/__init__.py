"""Many answers: rates, calibration, thresholds, drift and comparisons."""
