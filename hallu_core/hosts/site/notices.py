from pathlib import Path


def notices(packages: list[Path], deep: bool) -> str:
    return "\n".join(p.name for p in packages)
