"""Proves an install of Billow by using it from a new folder, as an artist would. For Linux.

    .venv/bin/python packaging/prove.py FOLDER COMMAND...

COMMAND starts Billow, such as /opt/billow/billow. The editor's part needs Xvfb and xdotool. Screenshots, and
what Billow wrote, stay in FOLDER.
"""

import argparse
import signal
import sys
from pathlib import Path

from proofs import commands, editor
from proofs.install import Install, NotProved

PARTS = {"editor": editor.STEPS, "commands": commands.STEPS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    given = parser.parse_args()
    if given.folder.exists() or not given.command:
        parser.error("expected a folder that does not exist yet, and a command")
    # So that the editor and its screen are ended too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    install = Install(given.command, given.folder.resolve())
    install.folder.mkdir(parents=True)
    for part in [given.only] if given.only else PARTS:
        for step in PARTS[part]:
            print(step.__name__.replace("_", " "), end=": ", flush=True)
            try:
                step(install)
            except NotProved as reason:
                sys.exit(f"NO\n{reason}")
            print("yes")


if __name__ == "__main__":
    main()
