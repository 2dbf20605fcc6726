"""Puts each SVG diagram into its page. As an <img>, it could not use the font that it was drawn for."""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

DIAGRAM = re.compile(r'<p><img alt="(?P<description>[^"]*)" src="(?P<path>[^":]*\.svg)" ?/?></p>')


def on_page_content(html: str, page: Page, config: MkDocsConfig, **_: object) -> str:
    def inline(image: re.Match[str]) -> str:
        file = Path(config.docs_dir, page.file.src_uri).parent / image["path"]
        if not file.exists():  # MkDocs has reported that.
            return image[0]
        drawing = re.split(r"<svg\s", file.read_text(encoding="utf-8"), maxsplit=1)[1]
        return (
            f'<figure class="diagram" data-search-exclude><a href="{image["path"]}">'
            f'<svg role="img" aria-label="{image["description"]}" {drawing}</a></figure>'
        )

    return DIAGRAM.sub(inline, html)
