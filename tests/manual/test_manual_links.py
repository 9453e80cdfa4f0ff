"""What the manual points to is there, and all of it can be reached."""

import os
import re

import pytest
from manual_pages import PAGES, ROOT, spans

SOURCE_FOLDERS = "app|bench|cmake|docs|examples|include|python|scripts|src|tests|viewer"


def targets(page):
    """Each link within the repository, as a path from its root and an anchor."""
    for link in page.links():
        if not re.match(r"\w+:", link):
            file, _, anchor = link.partition("#")
            yield os.path.relpath(page.path.parent / file if file else page.path, ROOT), anchor


@pytest.mark.parametrize("page", PAGES.values(), ids=str)
def test_links_and_anchors_resolve(page):
    def resolves(file, anchor):
        if anchor:
            return file in PAGES and anchor in PAGES[file].sections()
        return (ROOT / file).exists()

    assert [target for target in targets(page) if not resolves(*target)] == []


@pytest.mark.parametrize("page", PAGES.values(), ids=str)
def test_the_source_files_that_it_names_exist(page):
    pattern = rf"(({SOURCE_FOLDERS})/[a-z0-9_/.]*|[a-z_/]+\.[ch]pp)"
    names = [span for span in spans(page.prose) if re.fullmatch(pattern, span)]
    sources = [str(path) for top in SOURCE_FOLDERS.split("|") for path in (ROOT / top).rglob("*")]
    sources += [str(ROOT / top) for top in SOURCE_FOLDERS.split("|")]
    endings = {name: "/" + name.rstrip("/") for name in names}
    assert [n for n, end in endings.items() if not any(s.endswith(end) for s in sources)] == []


def test_the_readme_leads_to_every_page_and_picture():
    reached, fresh = set(), {"README.md"}
    while fresh:
        reached |= fresh
        fresh = {
            file for name in fresh & PAGES.keys() for file, _ in targets(PAGES[name])
        } - reached
    files = {str(path.relative_to(ROOT)) for path in ROOT.glob("docs/**/*") if path.is_file()}
    assert files - reached == set()


def test_the_table_of_examples_has_them_all():
    listed = set(spans(PAGES["docs/scenes.md"].sections()["examples"]))
    scenes = (ROOT / "examples").rglob("*.yaml")
    there = {str(path.relative_to(ROOT / "examples")) for path in scenes}
    assert {name for name in listed if name.endswith(".yaml")} == there
