"""Runs the commands of the README and the manual as they are written, in a fresh clone.

Usage: python3 scripts/run_docs.py [--with TAG ...] [PAGE ...]

A fenced block of `sh` or `python` is run unless a tag follows its language: `builds`, `slow`, or
`needs-` and what it needs. `--with` runs those too. The tag `serves` marks a server, which stays up
to the end of its page. The blocks of a page share one shell, and pages need what the README has
made.
"""

import argparse
import contextlib
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^```(sh|python)\b(.*)\n((?s:.*?))^```$", re.MULTILINE)
SERVES = """log=$(mktemp)
({code}) 2>"$log" &
until grep -q Serving "$log"; do kill -0 $! || {{ cat "$log"; exit 1; }}; sleep 0.2; done
"""


def script_of(page: Path, allowed: set[str]) -> str:
    script = ""
    for language, tags, code in BLOCK.findall(page.read_text()):
        if set(tags.split()) - {"serves"} <= allowed:
            command = f"python -c {shlex.quote(code)}\n" if language == "python" else code
            script += SERVES.format(code=command) if "serves" in tags else command
    return script


def run(script: str) -> bool:
    shell = subprocess.Popen(["bash", "-euxo", "pipefail", "-c", script], start_new_session=True)
    try:
        return shell.wait() == 0
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--with", dest="tags", action="append", default=[], metavar="TAG")
    parser.add_argument("pages", nargs="*", type=Path)
    arguments = parser.parse_args()
    pages = arguments.pages or [Path("README.md"), *sorted(Path("docs").rglob("*.md"))]
    failed = []
    for page in pages:
        print(f"== {page}", flush=True)
        if not run(script_of(page, set(arguments.tags))):
            failed.append(str(page))
    if failed:
        sys.exit(f"commands failed in {', '.join(failed)}")


if __name__ == "__main__":
    main()
