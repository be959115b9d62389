"""Brings `deploy/compose.yaml` up, with Docker Compose on Podman's socket."""

from __future__ import annotations

import json
import secrets
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from containers.podman import (
    DEPLOY,
    NAME,
    ROLES,
    Installation,
    podman,
    run,
    wait_for_listening,
    wait_until,
)


@contextmanager
def installed(image: str, folder: Path, git_host: str, token: str) -> Iterator[Installation]:
    socket, config, override = folder / "podman.sock", folder / "config.json", folder / "network.json"
    config.write_text(json.dumps({"server": {"git_hosts": [git_host]}}))
    # The one change to the file: its way out is the network that the git host is on.
    override.write_text(json.dumps({"networks": {"outside": {"external": True, "name": NAME}}}))
    variables = {
        "DOCKER_HOST": f"unix://{socket}",
        "AGENTSMITH_IMAGE": image,
        "AGENTSMITH_CONFIG": str(config),
        "AGENTSMITH_TOKEN": token,
        "AGENTSMITH_SERVICE_TOKEN": secrets.token_hex(),
        "POSTGRES_PASSWORD": secrets.token_hex(),
    }

    def compose(*arguments: str) -> str:
        files = ["--file", DEPLOY / "compose.yaml", "--file", override]
        return run("docker-compose", "--project-name", NAME, *files, *arguments, env=variables)

    with ExitStack() as cleanup:
        service = subprocess.Popen(["podman", "system", "service", "--time=0", f"unix://{socket}"])
        cleanup.enter_context(service)
        cleanup.callback(service.terminate)
        wait_until("Podman listens", socket.exists)
        cleanup.callback(compose, "down", "--volumes")
        with ThreadPoolExecutor() as background:
            starting = background.submit(compose, "up", "--detach", "--no-build", "--pull=never")
            wait_until("Compose is up", lambda: starting.done() or run_health_checks())
            starting.result()
        containers = {role: [f"{NAME}-{role}-1"] for role in ROLES}
        for [container] in containers.values():
            wait_for_listening(container)
        yield Installation(containers, "http://127.0.0.1:50051", ["http://127.0.0.1:8080"], "host")


def run_health_checks() -> None:
    """Podman leaves their timing to systemd, which not every machine runs."""
    for container in podman("ps", "--quiet", "--filter", f"name={NAME}-(postgres|temporal)").split():
        subprocess.run(["podman", "healthcheck", "run", container], capture_output=True, check=False)
