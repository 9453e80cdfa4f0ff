import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    "page",
    ["python.md", "sweeps.md", "tutorials/arch.md", "tutorials/silo.md", "tutorials/gripper.md"],
)
def test_the_snippets_run_in_order_and_what_they_assert_holds(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (DOCS / page).read_text()
    snippets = list(re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    assert snippets
    names = {}
    for snippet in snippets:
        lines_before = "\n" * text.count("\n", 0, snippet.start(1))
        exec(compile(lines_before + snippet[1], DOCS / page, "exec"), names)
