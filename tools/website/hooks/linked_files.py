"""Gives the site whatever else the pages link to: pictures, decks, source files and folders.

Each keeps its path in the repository as its name, so MkDocs finds it and checks the link as for any page.
"""

import posixpath
from pathlib import Path
from urllib.parse import unquote, urlsplit

from github_markdown import parse
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

PICTURES = {".svg", ".png", ".jpg"}
LANGUAGES = {".cu": "cpp", ".h": "cpp", ".hpp": "cpp", ".ipynb": "json"}
HEADER = "---\nsearch: {exclude: true}\nhide: [navigation, toc]\n---\n\n"


class Alias(File):
    """Another name for a file that the site has already."""

    def is_documentation_page(self) -> bool:
        return False

    def copy_file(self, dirty: bool = False) -> None:
        pass


class Listing(File):
    """A page that shows a source file, or the contents of a folder."""

    def is_documentation_page(self) -> bool:
        return True


def listing_of(path: Path, name: str) -> str:
    if path.is_dir():
        body = "".join(f"- [`{entry.name}`]({path.name}/{entry.name})\n" for entry in sorted(path.iterdir()))
    else:
        language = LANGUAGES.get(path.suffix, path.suffix[1:])
        body = f"~~~~~~numbered-{language}\n{path.read_text(encoding='utf-8').rstrip()}\n~~~~~~\n"
        if path.name == "main.cu" and path.with_name("hints.md").exists():
            body = f"[Back to the description](README.md)\n\n{body}"
    return f"{HEADER}# `{name}`\n\n{body}"


def file_for(name: str, files: Files, config: MkDocsConfig) -> File | None:
    path = Path(config.docs_dir, name)
    deck = name.removesuffix(".md") + ".html"
    if other := files.get_file_from_path(f"{name}/README.md") or files.get_file_from_path(deck):
        file = Alias.generated(config, name, content="", inclusion=InclusionLevel.NOT_IN_NAV)
        file.dest_uri = other.dest_uri
    elif name.startswith("../") or not path.exists():
        return None
    elif path.suffix in PICTURES:
        file = File.generated(config, name, abs_src_path=str(path), inclusion=InclusionLevel.INCLUDED)
    else:
        file = Listing.generated(config, name, content=listing_of(path, name), inclusion=InclusionLevel.NOT_IN_NAV)
        # Web servers hide names that begin with a dot.
        file.dest_uri = f"source/{name}.html".replace("/.", "/")
    return file


def targets_in(page: File) -> list[str]:
    tree = parse(page.content_string)
    urls = [urlsplit(element.get("href") or element.get("src") or "") for element in tree.iter()]
    paths = [unquote(url.path) for url in urls if url.path and not url.scheme and not url.path.startswith("/")]
    return [posixpath.normpath(posixpath.join(posixpath.dirname(page.src_uri), path)) for path in paths]


def on_files(files: Files, config: MkDocsConfig) -> Files:
    starters = [file.src_uri for file in files if file.src_uri.startswith("lessons/") and file.name == "main"]
    files = Files(file for file in files if file.inclusion.is_included())
    wanted = starters + [name for page in files.documentation_pages() for name in targets_in(page)]
    while wanted:
        name = wanted.pop()
        if name not in files.src_uris and (file := file_for(name, files, config)):
            files.append(file)
            if Path(config.docs_dir, name).is_dir():
                wanted += targets_in(file)
    return files
