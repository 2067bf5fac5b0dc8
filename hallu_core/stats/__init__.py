"""Statistics on plain numbers, in pure Python. The tests hold them equal to SciPy, scikit-learn and MAPIE."""
