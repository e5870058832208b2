#!/usr/bin/env python3
"""Score caretcheck on bugs that real packages once had. docs/real-bugs.md explains the measures."""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

HERE = Path(__file__).resolve().parent
MEASURES = ("stated", "found", "shown", "differs")
# A judge's prompts must be the same in each round, so its search is never limited by time.
JUDGED_CASES = 1000

Report = dict[str, Any]


def refuse(why: str) -> NoReturn:
    print(f"error: {why}", file=sys.stderr)
    sys.exit(2)


@dataclass
class Bug:
    """One file of a set."""

    name: str
    repo: str
    buggy: str
    fixed: str
    kind: str
    commands: list[str]
    test: str
    report: int | None = None
    needs: list[str] = field(default_factory=list)
    load: str = ""
    prelude: str = ""
    setup: str = ""
    new_nvim: bool = False

    @staticmethod
    def read(path: Path) -> "Bug":
        try:
            return Bug(name=path.stem, **tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except (OSError, ValueError, TypeError) as error:
            refuse(f"{path} is no entry of a set: {error}")

    def commits(self) -> list[tuple[str, str]]:
        """Each repository that it needs, with a commit."""
        own = [(self.repo, self.buggy), (self.repo, self.fixed)]
        return own + [(repo, "HEAD") for repo in self.needs]


def clone_of(repo: str, clones: Path) -> Path:
    return clones / repo.split("/")[-1]


def why_missing(repo: str, commit: str, clones: Path) -> str | None:
    clone = clone_of(repo, clones)
    if not clone.is_dir():
        return f"there is no clone of {repo} at {clone}"
    ask = ["git", "-C", str(clone), "cat-file", "-e", "--end-of-options", f"{commit}^{{commit}}"]
    if subprocess.run(ask, capture_output=True).returncode != 0:
        return f"the clone of {repo} at {clone} has no commit {commit}"
    return None


class Trial:
    """One bug, with its faulty and fixed commits as the targets `buggy` and `fixed`."""

    def __init__(self, bug: Bug, folder: Path, options: argparse.Namespace) -> None:
        self.bug, self.folder, self.options = bug, folder, options
        self.other_findings = self.errors = self.tokens = 0
        self.waiting: list[str] = []
        folder.mkdir(parents=True, exist_ok=True)
        config = self.target("buggy", bug.buggy) + self.target("fixed", bug.fixed)
        (folder / "caretcheck.toml").write_text(config, encoding="utf-8")
        (folder / "bug.caret").write_text(bug.test, encoding="utf-8")

    def check_out(self, repo: str, commit: str, name: str) -> Path:
        """Copies a commit's files. An index of its own leaves the clone as it is."""
        place = self.folder / name
        if not place.exists():
            git = ["git", "-C", str(clone_of(repo, self.options.clones))]
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                env = os.environ | {"GIT_INDEX_FILE": f"{scratch}/index"}
                subprocess.run([*git, "read-tree", commit], env=env, check=True)
                copy = ["checkout-index", "--all", f"--prefix={scratch}/files/"]
                subprocess.run([*git, *copy], env=env, check=True)
                Path(scratch, "files").rename(place)
        return place

    def target(self, side: str, commit: str) -> str:
        bug = self.bug
        loads = [self.check_out(repo, "HEAD", repo.split("/")[-1]) for repo in bug.needs]
        loads.append(self.check_out(bug.repo, commit, side) / bug.load)
        keys = {
            "kind": bug.kind,
            "load": [str(path) for path in loads],
            "prelude": bug.prelude,
            "setup": bug.setup,
            "program": bug.new_nvim and self.options.new_nvim,
        }
        lines = [f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in keys.items() if v]
        return f"[targets.{side}]\n" + "".join(lines)

    def run(self, *args: object) -> Report:
        words = [*map(str, args), "--json", "--jobs", str(self.options.jobs)]
        done = subprocess.run([self.options.binary, *words], cwd=self.folder, capture_output=True)
        try:
            report: Report = json.loads(done.stdout)
        except ValueError:
            report = {"error": f"no report; exit status {done.returncode}"}
        if "error" in report:
            self.errors += 1
            print(f"  {self.bug.name}: {shlex.join(words)}: {report['error']}", file=sys.stderr)
        return report

    def search(self, verb: str, *args: object) -> Report:
        return self.run(verb, "buggy", *self.bug.commands, "--seed", self.options.seed, *args)

    def findings(self, verb: str, out: str, *args: object) -> Report:
        """A search that no earlier finding helps. A judge's later rounds go on with it."""
        is_later_round = verb == "audit" and self.last_round().get("waiting")
        if (self.folder / out).exists() and not is_later_round:
            shutil.rmtree(self.folder / out)
        cases = self.options.cases or self.options.judge and verb == "audit" and JUDGED_CASES
        budget = ["--cases", cases] if cases else ["--time", self.options.time]
        return self.search(verb, *budget, *args, "--out", out)

    def verdicts(self, file: str) -> tuple[list[str], list[str]]:
        """Of each test in the file, before the fix and after it."""
        buggy, fixed = (
            [test["status"] for test in self.run("test", file, "--target", side).get("tests", [])]
            for side in ("buggy", "fixed")
        )
        return buggy, fixed

    def tells_apart(self, file: str) -> bool:
        buggy, fixed = self.verdicts(file)
        return bool(buggy and fixed) and buggy != fixed

    def stated(self) -> bool:
        buggy, fixed = self.verdicts("bug.caret")
        return "failed" in buggy and set(fixed) == {"passed"}

    def found(self) -> bool:
        judge = ["--judge", f"dir:{self.options.judge}"] if self.options.judge else []
        report = self.findings("audit", "found", *judge)
        if report.get("judge"):
            self.note_round(report["judge"])
        hits = [self.tells_apart(finding["file"]) for finding in report.get("findings", [])]
        self.other_findings = hits.count(False)
        return any(hits)

    def last_round(self) -> Report:
        file = self.folder / "judged.json"
        return json.loads(file.read_bytes()) if self.options.judge and file.exists() else {}

    def note_round(self, judge: Report) -> None:
        """A report has the tokens of only the replies that are new, so they are added up here."""
        spent = judge["usage"]["input_tokens"] + judge["usage"]["output_tokens"]
        self.tokens, self.waiting = self.last_round().get("tokens", 0) + spent, judge["waiting"]
        for unjudged in judge["unjudged_reasons"] if not self.waiting else []:
            self.errors += 1
            print(f"  {self.bug.name}: {unjudged['reason']}", file=sys.stderr)
        noted = json.dumps(judge | {"tokens": self.tokens})
        (self.folder / "judged.json").write_text(noted, encoding="utf-8")

    def shown(self) -> bool:
        file = self.folder / "shown.caret"
        file.unlink(missing_ok=True)
        self.search("gen", "--cases", 30, "--search", 1000, "-o", file.name)
        return file.exists() and self.tells_apart(file.name)

    def differs(self) -> bool:
        report = self.findings("fuzz", "differs", "--against", "fixed")
        return any(self.tells_apart(finding["file"]) for finding in report.get("findings", []))


def absolute(written: str) -> Path:
    return Path(written).resolve()


def program(written: str) -> str:
    """A bare name is left for the PATH."""
    return os.path.abspath(written) if "/" in written else written


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("clones", type=absolute, help="a folder with a git clone of each repository")
    add("--set", default="tuning", help="a set beside this script, or a folder of entries")
    add("--bug", nargs="+", metavar="NAME", help="only these entries of the set")
    add("--measure", nargs="+", choices=MEASURES, default=MEASURES)
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument("--time", default="20s", help="for each search (default: 20s)")
    budget.add_argument("--cases", type=int, help="for each command, in place of a time")
    add("--seed", type=int, default=1)
    add("--jobs", type=int, default=1)
    add("--binary", type=program, default="caretcheck", help="the caretcheck to score")
    add("--new-nvim", type=program, default="nvim", help="Neovim 0.12, for entries that need it")
    add("--judge", type=absolute, metavar="DIR", help="audit with this dir: judge; needs --keep")
    add("--keep", type=absolute, metavar="DIR", help="work here, and keep the files")
    options = parser.parse_args()
    if options.judge and not options.keep:
        parser.error("--judge needs --keep, so that each round asks the same questions")
    if options.cases is not None and options.cases < 1:
        parser.error("--cases must be 1 or more")
    return options


def read_set(options: argparse.Namespace) -> list[Bug]:
    folder = HERE / options.set if (HERE / options.set).is_dir() else Path(options.set)
    paths = {path.stem: path for path in sorted(folder.glob("*.toml"))}
    if not paths:
        known = ", ".join(sorted({path.parent.name for path in HERE.glob("*/*.toml")}))
        refuse(f"there is no set `{options.set}`; name a folder of entries, or one of: {known}")
    for name in set(options.bug or []) - set(paths):
        refuse(f"the set `{options.set}` has no entry `{name}`")
    return [Bug.read(paths[name]) for name in options.bug or paths]


def main() -> int:
    options = read_options()
    bugs = read_set(options)
    for name in (options.binary, "git"):
        if not shutil.which(name):
            refuse(f"there is no program `{name}`")
    missing = {why_missing(*commit, options.clones) for bug in bugs for commit in bug.commits()}
    if reasons := sorted(why for why in missing if why):
        refuse("nothing was measured:\n  " + "\n  ".join(reasons))

    totals = dict.fromkeys([*options.measure, "other findings", "waiting", "errors"], 0)
    tokens = 0
    with tempfile.TemporaryDirectory() as scratch:
        for bug in bugs:
            trial = Trial(bug, (options.keep or Path(scratch).resolve()) / bug.name, options)
            met = [measure for measure in options.measure if getattr(trial, measure)()]
            for measure in met:
                totals[measure] += 1
            totals["other findings"] += trial.other_findings
            totals["waiting"] += len(trial.waiting)
            tokens += trial.tokens
            totals["errors"] += trial.errors
            others = f"other findings: {trial.other_findings}" if "found" in totals else ""
            others += f", tokens: {trial.tokens}" if trial.tokens else ""
            print(f"{bug.name:28} {' '.join(met):28} {others}".rstrip(), flush=True)
    if options.judge:
        totals["tokens a command"] = tokens // sum(len(bug.commands) for bug in bugs)
    print(json.dumps({"set": options.set, "bugs": len(bugs), **totals}))
    return 3 if totals["errors"] or totals["waiting"] else 0


if __name__ == "__main__":
    sys.exit(main())
