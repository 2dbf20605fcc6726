"""Has the search list the pages that teach a topic before those that only mention it."""

import re

from mkdocs.structure.pages import Page

BOOSTS = {
    r"docs/(glossary|mistakes)\.md": 3,
    r"lessons/\d\d_\w+/README\.md|docs/multi-gpu-api\.md": 4,
}


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    for pages, boost in BOOSTS.items():
        if re.fullmatch(pages, page.file.src_uri):
            page.meta["search"] = {"boost": boost}
    return markdown
