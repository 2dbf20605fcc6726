"""Has MkDocs read Markdown as GitHub does.

MkDocs's parser, Python-Markdown, has rules of its own for lists, tables and <details>. So markdown-it
parses each page, and MkDocs goes on from the resulting tree: it checks the links, and lists the headings.
"""

import re
from xml.etree.ElementTree import Element, ElementTree

import html5lib
from markdown import Extension, Markdown
from markdown.blockparser import BlockParser
from markdown_it import MarkdownIt
from mkdocs.config.defaults import MkDocsConfig
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, find_lexer_class_by_name
from pygments.util import ClassNotFound

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def parse(markdown: str) -> Element:
    """The page's HTML as a tree. The other hooks find links and headings in it."""
    html = re.sub(r"<!--.*?-->", "", GITHUB.render(markdown), flags=re.DOTALL)
    root = html5lib.parseFragment(html, namespaceHTMLElements=False)
    root.tag = "div"
    return root


def text_of(element: Element) -> str:
    return "".join(element.itertext())


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def highlighted(code: str, language: str) -> str:
    """A language that begins with `numbered-` also gets line numbers."""
    name = language.removeprefix("numbered-")
    try:
        lexer = find_lexer_class_by_name("cuda" if name == "cpp" else name)
    except ClassNotFound:
        lexer = TextLexer
    lines = highlight(code, lexer(stripnl=False), HtmlFormatter(nowrap=True))
    is_diagnosis = re.search(r"^(error|warning|advice): .*\[[a-z-]+\]$", code, re.MULTILINE)
    if name == language and not is_diagnosis:
        return f'<div class="highlight"><pre><code>{lines}</code></pre></div>'
    # The style sheet numbers these lines, or wraps them with a hanging indent.
    spans = "".join(
        f'<span class="line{" error" if plain.startswith("error: ") else ""}">{line}\n</span>'
        for plain, line in zip(code.removesuffix("\n").split("\n"), lines.split("\n"))
    )
    style = "diagnosis" if name == language else "numbered"
    return f'<div class="highlight {style}"><pre><code>{spans}</code></pre></div>'


class Parser(BlockParser):
    def parseDocument(self, lines: list[str]) -> ElementTree:  # pyright: ignore[reportIncompatibleMethodOverride]
        root = parse("\n".join(lines))
        self.name_headings(root)
        for block in list(root.iter("pre")):
            self.highlight(block)
        # Python-Markdown's serializer would take the text `&copy;` for an entity.
        for element in root.iter():
            element.text = element.text and element.text.replace("&", "&amp;")
            element.tail = element.tail and element.tail.replace("&", "&amp;")
        return ElementTree(root)

    def name_headings(self, root: Element) -> None:
        seen: list[str] = []
        for heading in root.iter():
            if re.fullmatch(r"h\d", heading.tag):
                anchor = anchor_of(text_of(heading))
                heading.set("id", f"{anchor}-{seen.count(anchor)}" if anchor in seen else anchor)
                seen.append(anchor)

    def highlight(self, block: Element) -> None:
        language = block[0].get("class", "").removeprefix("language-") if len(block) else ""
        html = highlighted(text_of(block), language)
        del block[:]
        block.tag, block.text = "p", self.md.htmlStash.store(html)


class GitHubMarkdown(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        md.parser = Parser(md)
        for name in ("fenced_code_block", "html_block"):
            md.preprocessors.deregister(name)
        for name in ("inline", "prettify"):
            md.treeprocessors.deregister(name)


def on_config(config: MkDocsConfig) -> None:
    config.markdown_extensions.append(GitHubMarkdown())  # pyright: ignore[reportArgumentType]
