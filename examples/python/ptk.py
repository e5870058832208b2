"""The named commands of prompt_toolkit as a target: `caretcheck audit "cmd:python3 ptk.py"`."""

import asyncio
import contextlib
import copy
import inspect
import json
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import prompt_toolkit
from prompt_toolkit.application import Application
from prompt_toolkit.application.current import set_app
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.clipboard import InMemoryClipboard
from prompt_toolkit.document import Document
from prompt_toolkit.input import DummyInput
from prompt_toolkit.key_binding import KeyBindings, KeyPress
from prompt_toolkit.key_binding.bindings.named_commands import get_by_name
from prompt_toolkit.key_binding.emacs_state import EmacsState
from prompt_toolkit.key_binding.key_processor import KeyProcessor
from prompt_toolkit.key_binding.vi_state import ViState
from prompt_toolkit.layout import BufferControl, Layout, Window
from prompt_toolkit.output import DummyOutput

Json = dict[str, Any]

# The others need a history, a completer, a terminal or another program.
COUNTED = """forward-char backward-char forward-word backward-word delete-char backward-delete-char
    uppercase-word downcase-word capitalize-word kill-word unix-word-rubout backward-kill-word
    yank self-insert""".split()
UNCOUNTED = """beginning-of-buffer end-of-buffer beginning-of-line end-of-line transpose-chars
    kill-line delete-horizontal-space unix-line-discard yank-pop undo insert-comment
    quoted-insert""".split()

# Each command is bound to a character of its own, from Unicode's private use area.
KEYS = {name: chr(0xE000 + index) for index, name in enumerate(COUNTED + UNCOUNTED)}
BINDINGS = KeyBindings()
for command, key in KEYS.items():
    BINDINGS.add(key)(get_by_name(command))


class Bell(DummyOutput):
    """prompt_toolkit refuses by ringing the bell."""

    rang = False

    def bell(self) -> None:
        self.rang = True


# An application takes many milliseconds to build, so each case gets a copy with parts of its own.
TEMPLATE: Application[None] = Application(input=DummyInput(), output=DummyOutput())


class Editor:
    """Made anew for each case, so that nothing is left over from the one before."""

    def __init__(self, case: Json) -> None:
        self.buffer = Buffer(document=Document(case["text"], case["caret"]), multiline=True)
        self.app = copy.copy(TEMPLATE)
        self.app.layout = Layout(Window(BufferControl(self.buffer)))
        self.app.clipboard = InMemoryClipboard()
        self.app.output = self.output = Bell()
        self.app.emacs_state, self.app.vi_state = EmacsState(), ViState()
        self.app.timeoutlen = None  # type: ignore[assignment]  # None is allowed, and means never.
        self.app.key_processor = KeyProcessor(BINDINGS)
        if clipboard := case.get("side", {}).get("clipboard"):
            self.app.clipboard.set_text(clipboard)

    def state(self) -> Json:
        """Python indexes strings by Unicode scalar value, as the protocol does."""
        side = {"clipboard": self.app.clipboard.get_data().text}
        return {"text": self.buffer.text, "caret": self.buffer.cursor_position, "side": side}

    def execute(self, code: str) -> None:
        exec(code, {"app": self.app, "buffer": self.buffer})

    def press(self, name: str, args: list[Any]) -> None:
        """The key processor saves undo steps, and tells a command that it is being repeated."""
        typed = args.pop() if name == "self-insert" else KEYS[name]
        self.app.key_processor.arg = str(args[0]) if args else None
        self.app.key_processor.feed(KeyPress(KEYS[name], typed))
        self.app.key_processor.process_keys()

    def take(self, step: Json) -> Json:
        self.output.rang = False
        try:
            if "eval" in step:
                self.execute(step["eval"])
            else:
                self.press(step["run"], list(step.get("args", [])))
        except Exception as error:  # noqa: BLE001 - any exception is the command's bug
            place = traceback.extract_tb(error.__traceback__)[-1]
            return {"crash": f"{error!r}, at {Path(place.filename).name}:{place.lineno}"}
        if self.app.quoted_insert:
            return {"blocked": "it waits for a key"}
        return {**self.state(), "signal": "bell"} if self.output.rang else self.state()


def params(name: str) -> list[str]:
    return ["count"] * (name in COUNTED) + ["char"] * (name == "self-insert")


def describe(name: str) -> Json:
    handler = get_by_name(name).handler
    doc = inspect.getdoc(handler) or ""
    if "char" in params(name):
        doc += "\n@param char char"
    return {"name": name, "doc": doc, "params": params(name), "source": inspect.getsource(handler)}


def objection(index: int, step: Json) -> Json | None:
    """The reply to a case with this step, if it cannot be taken."""
    if "eval" in step:
        return None
    if "run" not in step:
        return {"reject": "this adapter has only `run` and `eval` steps", "step": index}
    if step["run"] not in KEYS:
        return {"unknown": step["run"]}
    names = params(step["run"])
    kinds = [int if name == "count" else str for name in names]
    if [type(arg) for arg in step.get("args", [])] not in (kinds, [k for k in kinds if k is str]):
        return {"reject": f"the arguments are ({', '.join(names)})", "step": index}
    return None


def run(case: Json) -> Json:
    for index, step in enumerate(case["steps"]):
        if reply := objection(index, step):
            return reply
    editor = Editor(case)
    with set_app(editor.app):
        try:
            for code in case.get("setup", []):
                editor.execute(code)
        except Exception as error:  # noqa: BLE001 - a setup that fails is bad input
            return {"reject": f"the setup failed: {error!r}"}
        start, steps = editor.state(), []
        for step in case["steps"]:
            steps.append(editor.take(step))
            if "text" not in steps[-1]:
                break
    return {"start": start, "steps": steps}


def answer(request: Json) -> Iterator[Json]:
    if request["op"] == "run":
        yield from map(run, request["cases"])
    elif request["op"] == "commands":
        yield {"commands": [describe(name) for name in KEYS]}
    elif request["op"] == "hello" and not request["load"] and not request["prelude"]:
        yield {
            "protocol": 1,
            "name": f"prompt_toolkit {prompt_toolkit.__version__}",
            "selections": False,
            "side": {"clipboard": ""},
            "undo": {"run": "undo"},
        }
    else:
        yield {"error": "this adapter takes no `load` or `prelude`"}


async def serve() -> None:
    """A buffer starts background tasks, so it needs an event loop."""
    replies = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):
        for line in sys.stdin.buffer:
            for reply in answer(json.loads(line)):
                print(json.dumps(reply), file=replies, flush=True)
                await asyncio.sleep(0)


if __name__ == "__main__":
    asyncio.run(serve())
