"""The manual's pages, split into prose and fenced blocks."""

import json
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs" / "scene.schema.json").read_text())

FENCED = re.compile(
    r"^[ \t]*(?P<fence>`{3,}|~{3,})(?P<language>.*)\n(?P<code>(?:.*\n)*?)[ \t]*(?P=fence)[ \t]*$",
    re.MULTILINE,
)
HEADING = re.compile(r"^#+ (.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    language: str
    code: str
    line: int  # Of the opening fence.
    lead: str  # The paragraph before it. Empty if it follows another block.


class Page:
    def __init__(self, name, text):
        self.name, self.path = name, ROOT / name
        # Blocks become blank lines, so that the prose keeps its line numbers.
        self.prose = FENCED.sub(lambda found: "\n" * found[0].count("\n"), text)
        if stray := re.search(r"^.*(```|~~~).*$", self.prose, re.MULTILINE):
            raise ValueError(f"{name}: a fence is not closed, or not at a line's start: {stray[0]}")
        self.blocks, end = [], 0
        for found in FENCED.finditer(text):
            line = text.count("\n", 0, found.start()) + 1
            lead = text[end : found.start()].strip().rpartition("\n\n")[2]
            code = textwrap.dedent(found["code"])
            self.blocks.append(Block(found["language"].strip(), code, line, lead))
            end = found.end()

    def __str__(self):
        return self.name

    def sections(self):
        """The text under each heading, by the anchor that GitHub gives it."""
        parts, sections = HEADING.split(self.prose)[1:], {}
        for heading, text in zip(parts[::2], parts[1::2]):
            words = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", heading).strip().lower()
            anchor = stem = re.sub(r"[^\w\- ]", "", words).replace(" ", "-")
            repeats = 0
            while anchor in sections:
                repeats += 1
                anchor = f"{stem}-{repeats}"
            sections[anchor] = text
        return sections

    def links(self):
        text = re.sub(r"`[^`]*`", "", self.prose)
        return re.findall(r"\]\(([^)\s]+)", text) + re.findall(r'(?:src|href)="([^"]+)"', text)


def spans(text):
    """What stands between backticks."""
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", text)]


NAMES = ["README.md", *sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("docs/**/*.md"))]
PAGES = {name: Page(name, (ROOT / name).read_text()) for name in NAMES}
