import shutil

import pytest
from filelock import FileLock
from support.browsing import SUB_PATH, Served, shared_folder
from support.probe import build_probe


@pytest.fixture(scope="session")
def probe(tmp_path_factory):
    root = shared_folder(tmp_path_factory) / "probe"
    with FileLock(f"{root}.lock"):
        if not (root / SUB_PATH / "index.html").exists():
            build_probe(root / SUB_PATH, root.parent)
    with Served(root) as served:
        yield served


@pytest.fixture
def probe_copy(probe, tmp_path):
    """A probe site that the test may change or stop."""
    shutil.copytree(probe.root, tmp_path / "www")
    with Served(tmp_path / "www") as served:
        yield served


@pytest.fixture
def open_probe(probe, new_page):
    def open_(site=probe):
        page = new_page(site.origin)
        page.goto(site.url)
        return page

    return open_
