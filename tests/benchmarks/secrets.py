#!/usr/bin/env python3
"""Times the secret and history scans against Kingfisher, ripgrep and `git log -p`.

Each input is optional, may be repeated, and gives one row. Exits with 1 if a target is missed.
"""

from __future__ import annotations

import subprocess
from pathlib import Path
from typing import Any

from timing import Command, Comparison, Timing, argument_parser, measure, report

# Kingfisher exits with 200 when it has findings.
KINGFISHER_EXIT_CODES = (0, 200)

# The secret scan may take this many times as long as ripgrep needs to read the same tree.
MAX_RATIO_TO_RIPGREP = 2.5


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--kingfisher", type=Path, default=Path("kingfisher"))
    parser.add_argument("--ripgrep", type=Path, default=Path("rg"))
    repeatable: dict[str, Any] = {"type": Path, "action": "append", "default": []}
    parser.add_argument("--small", **repeatable, help="a tree of about 2 MB")
    parser.add_argument("--medium", **repeatable, help="a tree of about 45 MB")
    parser.add_argument("--large", **repeatable, help="the tree of Linux 6.1")
    parser.add_argument("--recent", **repeatable, help="a repository of 500 commits or more")
    parser.add_argument("--whole", **repeatable, help="a repository of 5,000 commits or more")
    options = parser.parse_args()

    def ours(path: Path, *flags: str) -> Command:
        return Command([options.binary, "security-scan", "--source-path", path, "--offline", *flags])

    def kingfisher(path: Path, history: str) -> Command:
        flags = ["--no-validate", "--no-update-check", "--git-history", history]
        return Command([options.kingfisher, "scan", path, *flags], KINGFISHER_EXIT_CODES)

    def ripgrep(path: Path) -> Command:
        # No file holds this word, so ripgrep reads each to its end and exits with 1.
        flags: list[str] = ["--no-config", "--hidden", "--glob", "!.git", "--count", "zq7-absent"]
        if not (path / ".git").exists():
            flags.append("--no-ignore")
        return Command([options.ripgrep, *flags, path], exit_codes=(1,))

    rows: list[Comparison] = []
    reading_rows: list[tuple[str, Timing, Timing]] = []
    for trees, target, max_mib in [
        (options.small, 10, None),
        (options.medium, 6, None),
        (options.large, 4, 100),
    ]:
        for tree in trees:
            commands = [ours(tree, "--checks", "secrets"), kingfisher(tree, "none"), ripgrep(tree)]
            own, peer, reading = measure(commands, options.runs)
            reading_rows.append((tree.name, own, reading))
            rows.append(Comparison(f"Tree of {tree.name}", "Kingfisher", own, peer, target, max_mib))
    for repository in options.recent:
        log = Command(["git", "-C", repository, "log", "-p", "-500"])
        recent = ours(repository, "--checks", "history", "--history-depth", "500")
        own, peer = measure([recent, log], options.runs)
        rows.append(Comparison(f"500 commits of {repository.name}", "`git log -p`", own, peer, 2))
    for repository in options.whole:
        everything = ours(repository, "--checks", "history")
        own, peer = measure([everything, kingfisher(repository, "full")], options.runs)
        work = f"All {commit_count(repository):,} commits of {repository.name}"
        rows.append(Comparison(work, "Kingfisher", own, peer, 2))
    if not rows:
        parser.error("name at least one input")
    return max(report(rows), report_ripgrep(reading_rows))


def report_ripgrep(rows: list[tuple[str, Timing, Timing]]) -> int:
    """Prints how many times longer than ripgrep each scan took. Returns 1 if one took too long."""
    if not rows:
        return 0
    exit_code = 0
    print("\n| Tree | Agent Smith | ripgrep | Times as long | In CPU time | Target |")
    print("|---|---|---|---|---|---|")
    for name, own, reading in rows:
        ratio = own.wall_seconds / reading.wall_seconds
        target = f"At most {MAX_RATIO_TO_RIPGREP}"
        if ratio > MAX_RATIO_TO_RIPGREP:
            target += ": **missed**"
            exit_code = 1
        print(
            f"| {name} | {own.wall_seconds:.3f} s | {reading.wall_seconds:.3f} s "
            f"| {ratio:.1f} | {own.cpu_seconds / reading.cpu_seconds:.1f} | {target} |"
        )
    return exit_code


def commit_count(repository: Path) -> int:
    return int(subprocess.check_output(["git", "-C", repository, "rev-list", "--count", "HEAD"]))


if __name__ == "__main__":
    raise SystemExit(main())
