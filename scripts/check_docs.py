"""Checks that every link, flag and Rust listing in the README and the manual exists.

Usage: python3 scripts/check_docs.py, with `opening` on the path.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

FENCED = re.compile(r"^```(\w*).*\n((?s:.*?))^```$", re.MULTILINE)
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
# A span or a line that starts with any other word is about another program.
OURS = re.compile(r"(\w+=\")?(opening |\$score|\$judge|--)")
ROOT_FOLDERS = (
    "benches/",
    "crates/",
    "examples/",
    "fixtures/",
    "scripts/",
    "tools/",
    ".ci/",
    ".github/",
)


def help_texts(command: list[str]) -> Iterator[str]:
    text = subprocess.check_output([*command, "--help"], text=True)
    yield text
    listing = text.partition("Options:")[0] if "<COMMAND>" in text else ""
    for name in re.findall(r"^  ([a-z]+)  ", listing, re.MULTILINE):
        if name != "help":
            yield from help_texts([*command, name])


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def problems(page: Path, flags: set[str], commands: set[str], examples: list[str]) -> Iterator[str]:
    blocks, prose = FENCED.findall(page.read_text()), FENCED.sub("", page.read_text())
    spans = re.findall(r"`([^`]+)`", prose)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", re.sub(r"`[^`]+`", "", prose)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link {link} leads nowhere"
    for path in (span.split()[0] for span in spans if span.startswith(ROOT_FOLDERS)):
        if not Path(path).exists():
            yield f"there is no {path}"

    shell = "\n".join(code for language, code in blocks if language == "sh").replace("\\\n", "")
    for line in [*spans, *map(str.strip, shell.splitlines())]:
        if OURS.match(line) or line.partition(" ")[0] in commands:
            yield from (f"there is no flag {flag}" for flag in set(FLAG.findall(line)) - flags)
    for code in (code for language, code in blocks if language == "rust"):
        if not any(" ".join(code.split()) in example for example in examples):
            yield f"no example holds the listing that starts with {code.splitlines()[0]!r}"


def main() -> None:
    helps = list(help_texts(["opening"]))
    flags = {flag for text in helps for flag in FLAG.findall(text)}
    commands = set(re.findall(r"^  ([a-z]+)  ", helps[0], re.MULTILINE))
    examples = [" ".join(file.read_text().split()) for file in Path("examples").glob("*.rs")]
    pages = [Path("README.md"), *sorted(Path("docs").rglob("*.md"))]
    found = [
        f"{page}: {one}" for page in pages for one in problems(page, flags, commands, examples)
    ]
    if found:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
