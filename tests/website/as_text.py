"""usage: as_text.py SITE FOLDER

Writes the text of each file of a site to FOLDER, without the markup and the escapes that would hide a
line of code from a search.
"""

import json
import re
import sys
from html.parser import HTMLParser
from pathlib import Path


def without_json_escapes(text: str) -> str:
    return re.sub(r'\\(u[0-9a-fA-F]{4}|["\\/nt])', lambda escape: json.loads(f'"{escape[0]}"'), text)


class Text(HTMLParser):
    """What a page shows, then what it holds in attributes and comments."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.shown: list[str] = []
        self.hidden: dict[str, None] = {}
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.hidden |= {value: None for name, value in attrs if value and name != "class"}

    def handle_comment(self, data: str) -> None:
        self.hidden[data] = None

    def handle_data(self, data: str) -> None:
        self.shown.append(without_json_escapes(data) if self.cdata_elem == "script" else data)

    def __str__(self) -> str:
        return "\n".join(["".join(self.shown), *self.hidden])


def text_of(file: Path) -> str:
    text = re.sub(r"base64,[\w+/=]+", "", file.read_text(encoding="utf-8", errors="ignore"))
    if file.suffix == ".json":
        return str(Text(without_json_escapes(text)))
    return str(Text(text)) if file.suffix in (".html", ".svg") else text


def main(site: Path, folder: Path) -> None:
    for file in site.rglob("*"):
        if file.is_file() and file.suffix not in (".png", ".woff2", ".gz"):
            copy = folder / f"{file.relative_to(site)}.txt"
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text_of(file), encoding="utf-8", errors="ignore")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
