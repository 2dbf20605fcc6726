"""Arranges the top of README.md so that it fits on one screen: the text beside the commands and the diagnosis."""

import re

from mkdocs.exceptions import PluginError
from mkdocs.structure.pages import Page

TOP = re.compile(
    r"(?P<title># .*?\n)\n*(?P<note>(?:>[^\n]*\n)*)(?P<summary>.*?)(?P<commands>```sh\n.*?```\n)"
    r"(?P<diagnosis>.*?```text\n.*?```\n)(?P<rest>.*)",
    re.DOTALL,
)

LAYOUT = """<div class="hero"><div class="hero-text">

{title}
{summary}

<a class="md-button md-button--primary" href="lessons/00_devices/README.md">Start with lesson 00</a>
<a class="md-button" href="lessons/README.md">The map of the course</a>

</div><div class="hero-terminal">

[Download the course](manygpu.tar.gz), unpack it with `tar xf manygpu.tar.gz`, and run in its folder:

{commands}
{diagnosis}
</div></div>

{note}
{rest}"""


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    if page.file.src_uri != "README.md":
        return markdown
    parts = TOP.fullmatch(markdown)
    if not parts:
        raise PluginError("README.md must begin with a title, a summary, an `sh` block and a `text` block")
    page.meta["hide"] = ["navigation", "toc"]
    return LAYOUT.format(**parts.groupdict())
