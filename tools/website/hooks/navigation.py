"""Makes the navigation from the lessons' folders and from the manual's index, docs/README.md."""

import posixpath
from pathlib import Path

from github_markdown import parse, text_of
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

type Entry = str | dict[str, str | list[Entry]]

# Students look these up all the time, so each has a tab instead of a place in the manual.
TABS = {
    "Slides": "slides/README.md",
    "Mistakes": "docs/mistakes.md",
    "API sheet": "docs/multi-gpu-api.md",
    "Glossary": "docs/glossary.md",
}


def pages_in(top: Path, pattern: str) -> list[Entry]:
    return [page.relative_to(top).as_posix() for page in sorted(top.glob(f"lessons/{pattern}/README.md"))]


def collection(top: Path, name: str) -> list[Entry]:
    """The projects or the hunts, in the order of their list."""
    index = f"lessons/{name}/README.md"
    listing = (top / index).read_text(encoding="utf-8")
    pages = pages_in(top, f"{name}/*")
    return [index, *sorted(pages, key=lambda page: listing.find(f"]({Path(str(page)).parent.name}/"))]


def manual(top: Path, elsewhere: set[str]) -> list[Entry]:
    """A section for each heading of the index, with the pages in the first column of its table."""
    sections: dict[str, list[Entry]] = {}
    heading = ""
    for element in parse((top / "docs/README.md").read_text(encoding="utf-8")):
        if element.tag == "h2":
            heading = text_of(element)
        for link in element.findall("tbody/tr/td[1]/a[1]"):
            page = posixpath.normpath("docs/" + link.attrib["href"])
            if page not in elsewhere:
                sections.setdefault(heading, []).append({text_of(link): page})
                elsewhere = elsewhere | {page}
    return ["docs/README.md", *({title: pages} for title, pages in sections.items())]


def on_config(config: MkDocsConfig) -> None:
    top = Path(config.docs_dir)
    course: list[Entry] = [
        "lessons/README.md",
        *pages_in(top, "[0-9]*"),
        "lessons/scaling_lab/README.md",
        {"Projects": collection(top, "projects")},
        {"Bug hunts": collection(top, "hunts")},
    ]
    config["nav"] = [
        {"Home": "README.md"},
        {"Course": course},
        *({title: page} for title, page in TABS.items()),
        {"Manual": manual(top, set(TABS.values()))},
    ]


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    if page.file.src_uri in TABS.values():
        page.meta["hide"] = ["navigation"]  # It would list only this page.
    return markdown
