"""Adds to the page of a lesson, a project or a hunt: its folded hints, its timeline, and a row of links."""

import re
from html import escape
from pathlib import Path

from github_markdown import parse, text_of
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page


def folded(title: str, body: str) -> str:
    return f'<details class="hint"><summary>{escape(title)}</summary>\n\n{body.strip()}\n\n</details>\n\n'


def fold_sections(markdown: str, marks: str) -> str:
    """Folds each section whose heading begins with these marks, and the sections within it."""
    before, *parts = re.split(rf"(?m)^{marks} (.*)\n", markdown)
    return before + "".join(folded(title, fold_sections(body, marks + "#")) for title, body in zip(parts[::2], parts[1::2]))


def as_plain_text(hints: str) -> str:
    """Hints are written for a terminal, so `__shared__` is not bold, and `<float>` is not a tag."""
    return re.sub(r"(?m)^    .*|`[^`]*`|([_*<])", lambda found: "\\" + found[1] if found[1] else found[0], hints)


def hints_section(hints: Path) -> str:
    _title, _, body = as_plain_text(hints.read_text(encoding="utf-8")).partition("\n")
    marks = "##" if "\n## " in body else "###"  # A hunt has no exercises.
    return f"## Hints\n\nOpen one at a time. `make hint` prints the same hints.\n\n{fold_sections(body, marks)}"


def timeline_section(command: str) -> str:
    return f"""## The timeline

This is a run of the finished program on the simulator, so its times are modelled. Advice above the chart is expected:
it may be about a slow variant that the lesson runs for comparison, or about unused GPUs.
[Open it on a page of its own](timeline.html), or draw your own program with `{command}`.
The manual explains [how to read a timeline](../../docs/timeline.md).

<iframe class="timeline" src="timeline.html" loading="lazy" title="The timeline of this lesson"></iframe>

"""


def insert_before(heading: str, section: str, markdown: str) -> str:
    """A page without that heading gets the section at its end."""
    before, found, after = markdown.partition(f"\n## {heading}\n")
    return f"{before}\n{section}{found}{after}"


def deck_of(lesson: Path, top: Path) -> str | None:
    for row in parse((top / "slides/README.md").read_text(encoding="utf-8")).iter("tr"):
        link = row.find("td[1]/a")
        if link is not None and lesson.name[:2] in re.findall(r"\d\d", text_of(row[1])):
            return "../../slides/" + link.attrib["href"]
    return None


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, **_: object) -> str:
    top = Path(config.docs_dir)
    lesson = (top / page.file.src_uri).parent
    if page.file.generated_by or not (lesson / "hints.md").exists():
        return markdown

    links = {"Starter code": "main.cu", "Hints": "#hints", "Slides": deck_of(lesson, top)}
    markdown = insert_before("Run it", hints_section(lesson / "hints.md"), markdown)
    if (lesson / "timeline.html").exists():
        markdown = insert_before("The solution", timeline_section((lesson / "timeline.txt").read_text()), markdown)
        links["Timeline"] = "#the-timeline"
    row = " ".join(f'<a href="{target}">{name}</a>' for name, target in links.items() if target)
    title, _blank, rest = markdown.partition("\n")
    return f'{title}\n\n<nav class="lesson-links" data-search-exclude>{row}</nav>\n{rest}'


def on_page_content(html: str, **_: object) -> str:
    """A search must not show an answer to somebody who did not ask for it."""
    return html.replace("<details", "<details data-search-exclude")
