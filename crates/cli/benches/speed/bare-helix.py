"""The least that Helix can do for cases.json. Prints the seconds, and the sum of the carets."""

import fcntl
import json
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

# Helix stalls on a flood of input.
BATCH = 8
OPEN = "".join(f'{key} = ":open {index}"\n' for index, key in enumerate("ABCDEFGH"))
# Entering insert mode logs the text and the selections.
CONFIG = f"""[keys.normal]
{OPEN}Z = ["insert_mode", "normal_mode", ":buffer-close!"]
[editor]
auto-completion = false
auto-info = false
editor-config = false
lsp.enable = false
"""
RANGE = re.compile(rb"entering insert mode with sel: .*? anchor: (\d+), head: (\d+).*\n")


def main() -> None:
    starts: list[tuple[str, int]] = json.loads(Path("cases.json").read_text())
    Path("config.toml").write_text(CONFIG)
    Path(".helix").mkdir(exist_ok=True)
    terminal, other_end = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    helix = subprocess.Popen(
        [sys.argv[1], "-c", "config.toml", "-vvv", "--log", "/dev/stderr"],
        stdin=other_end,
        stdout=other_end,
        stderr=subprocess.PIPE,
        env={**os.environ, "TERM": "xterm-256color", "HOME": os.getcwd()},
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )
    os.close(other_end)
    assert helix.stderr
    log = helix.stderr.fileno()

    def receive() -> tuple[bytes, bytes]:
        """What Helix has drawn and logged."""
        ready = select.select([terminal, log], [], [])[0]
        drawn = os.read(terminal, 1 << 16) if terminal in ready else b""
        logged = (os.read(log, 1 << 16) or sys.exit("Helix has died")) if log in ready else b""
        return drawn, logged

    def type_batch(batch: list[tuple[str, int]]) -> list[int]:
        keys, logged = "", b""
        for index, (text, caret) in enumerate(batch):
            Path(str(index)).unlink(missing_ok=True)
            Path(str(index)).write_text(text)
            keys += "ABCDEFGH"[index] + (f"{caret}l" if caret else "") + "wZ"
        os.write(terminal, keys.encode())
        while len(ranges := RANGE.findall(logged)) < len(batch):
            logged += receive()[1]
        # The caret of a selection of one character is written before it.
        ends = [(int(anchor), int(head)) for anchor, head in ranges]
        return [head if head - anchor > 1 else anchor for anchor, head in ends]

    try:
        # Helix asks what the terminal can do, and waits for the answer.
        drawn = b""
        while b"\x1b[c" not in drawn:
            drawn += receive()[0]
        os.write(terminal, b"\x1b[?62c")
        type_batch(starts[:1])
        began = time.perf_counter()
        batches = (starts[at : at + BATCH] for at in range(0, len(starts), BATCH))
        total = sum(sum(type_batch(batch)) for batch in batches)
        print(time.perf_counter() - began, total, end="")
    finally:
        helix.kill()
        helix.wait()


if __name__ == "__main__":
    main()
