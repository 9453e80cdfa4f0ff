"""Every fenced block of the manual works, and so far as can be told, every command in its prose."""

import pytest
from manual_commands import check, is_command
from manual_pages import PAGES, Page, spans
from manual_reader import Reader


def follow(page):
    with Reader(page) as reader:
        for block in page.blocks:
            try:
                reader.follow(block)
            except BaseException as error:
                error.add_note(f"In the block at {page}:{block.line}:\n{block.code}")
                raise


@pytest.mark.parametrize("page", [page for page in PAGES.values() if page.blocks], ids=str)
def test_the_blocks_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow(page)


@pytest.mark.parametrize("page", PAGES.values(), ids=str)
def test_the_commands_in_the_prose_exist(page):
    for command in filter(is_command, spans(page.prose)):
        print(command)
        check(command)


FAULTS = {
    "no language": "```\nstiction schema\n```",
    "an open fence": "```sh\nstiction schema",
    "a block in a list": "- Then:\n  ~~~python\n  assert False\n  ~~~",
    "an unknown program": "```sh\nfrobnicate\n```",
    "a wrong option": "```sh\nstiction schema --pretty\n```",
    "other output": "```sh\nstiction schema\n```\n\n```text\nDone.\n```",
    "a wrong target": "```sh\nmake docs\n```",
    "a wrong variable": "```sh\nmake bench SCENE=pile\n```",
    "a wrong benchmark": "```sh\nmake bench SCENES=heap\n```",
    "a wrong experiment": "```sh\nmake paper PAPER=prox PAPER_FLAGS=towers\n```",
    "a wrong extra": "```sh\npip install '.[jym]'\n```",
    "a wrong alternative": "```yaml\nsolver: {method: con}\nsolver: {method: cone}\n```",
    "a wrong key in JSON": '```json\n{"durations": 1}\n```',
    "a stale quotation": "In `examples/slope.yaml`:\n\n```yaml\nduration: 7\n```",
    "C++ from nowhere": "```cpp\nsimulation.leap();\n```",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_block_is_caught(fault, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises((AssertionError, ValueError, SystemExit)):
        follow(Page("faulty.md", FAULTS[fault] + "\n"))


def test_a_part_of_the_sources_may_be_quoted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "stiction::Simulation simulation(scene);\n// ...\nsimulation.step();\n"
    follow(Page("sound.md", f"```cpp\n{code}```\n"))
