"""Podman, and what the two ways of deploying have in common."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

DEPLOY = Path(__file__).resolve().parents[2] / "deploy"
ROLES = ("orchestrator", "scanner", "master-agent", "refuter", "reporter")
# Every container, pod, network and secret of a run has a name that starts with this.
NAME = "smith-trial"
# Only a run that has failed waits this long.
DEADLINE_SECONDS = 300


@dataclass(frozen=True)
class Installation:
    """Running services, and how to reach them."""

    containers: Mapping[str, list[str]]
    """The names of each role's containers."""
    server: str
    consoles: list[str]
    """The address of each orchestrator's web console."""
    client_network: str
    client_variables: Mapping[str, str] = field(default_factory=dict)


def run(*command: str | Path, env: Mapping[str, str] | None = None) -> str:
    """What `command` prints. If it fails, the trial ends with its message."""
    variables = {**os.environ, **(env or {})}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout.strip()


def podman(*arguments: str | Path) -> str:
    return run("podman", *arguments)


def inspect(container: str) -> dict[str, Any]:
    return json.loads(podman("container", "inspect", container))[0]


def log(container: str) -> str:
    return subprocess.check_output(["podman", "logs", container], stderr=subprocess.STDOUT, text=True)


def wait_until(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + DEADLINE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit(f"gave up waiting until {what}")
        time.sleep(1)


def wait_for_listening(container: str) -> None:
    wait_until(f"{container} listens", lambda: "Listening on" in log(container))


def crash(container: str) -> None:
    """Kills its process as the kernel would. After `podman kill`, no restart policy applies."""
    pid = inspect(container)["State"]["Pid"]
    if pid <= 0:
        raise SystemExit(f"{container} is not running:\n{log(container)}")
    os.kill(pid, signal.SIGKILL)
