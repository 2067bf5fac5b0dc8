"""The release number, which every report's signature carries."""

__version__ = "0.1.0"
