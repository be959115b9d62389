#!/usr/bin/env python3
"""Runs an image as the Compose file or the Helm chart deploys it, and puts it to work.

It checks each container's confinement, scans an upload, sweeps a git host and signs in to the console.
Then it sweeps again while the scanners, and then the orchestrators, are killed.

Run it as root. It needs Podman, docker-compose, helm, openssl, git and PyYAML. It pulls nothing, so
Podman must have the image, and the PostgreSQL and Temporal images that deploy/compose.yaml names.
"""

from __future__ import annotations

import argparse
import http.client
import json
import secrets
import ssl
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from benchmarks.git_host import LEAKY, generate, serving_git, write_advisories
from containers import compose, pods
from containers.podman import NAME, Installation, crash, inspect, log, podman, run, wait_until

REPOSITORIES = 6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deployment", choices=["compose", "chart"])
    parser.add_argument("image", help="NAME:TAG, built from deploy/Dockerfile")
    options = parser.parse_args()

    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        podman("network", "create", NAME)
        cleanup.callback(podman, "network", "rm", NAME)
        # Containers reach this machine at their network's gateway.
        gateway = json.loads(podman("network", "inspect", NAME))[0]["subnets"][0]["gateway"]
        is_chart = options.deployment == "chart"
        tls = private_tls(folder, gateway) if is_chart else None
        token = secrets.token_hex()
        deployment = pods if is_chart else compose
        installation = cleanup.enter_context(deployment.installed(options.image, folder, gateway, token))

        gate = CloneGate()
        host = cleanup.enter_context(serving_git(folder, gateway, tls, gate.pass_through))
        cleanup.callback(gate.opened.set)
        make_inputs(folder, host)
        trial = Trial(options.image, installation, folder, token, gate)
        try:
            trial.run()
        except SystemExit:
            for container in trial.containers():
                print(f"--- {container}\n{log(container)[-3000:]}")
            raise


def private_tls(folder: Path, address: str) -> ssl.SSLContext:
    """A certificate for the git host, which pods trust only through the chart's `privateCa`."""
    pods.certify(folder / "git", [f"IP:{address}"])
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "git.crt", folder / "git.key")
    return context


def make_inputs(folder: Path, host: str) -> None:
    for number in range(REPOSITORIES):
        # Each has a key in its history.
        generate(folder / f"{number}.git", seed=number * LEAKY)
    urls = [f"{host}/{number}.git\n" for number in range(REPOSITORIES)]
    (folder / "urls.txt").write_text("".join(urls))
    run("git", "clone", "--quiet", folder / "0.git", folder / "checkout")
    write_advisories(folder / "advisories")


class CloneGate:
    """Holds clones at the git host, so that a kill is sure to land in mid-scan."""

    def __init__(self) -> None:
        self.reached = threading.Event()
        self.opened = threading.Event()
        self.opened.set()

    def close(self) -> None:
        self.reached.clear()
        self.opened.clear()

    def pass_through(self) -> None:
        self.reached.set()
        self.opened.wait()


@dataclass(frozen=True)
class Trial:
    """What is asked of an installation."""

    image: str
    installation: Installation
    folder: Path
    token: str
    gate: CloneGate

    def run(self) -> None:
        self.check_confinement()
        self.check_scan()
        undisturbed = self.sweep()
        print(f"A sweep of {REPOSITORIES} repositories is complete.")
        self.check_console()
        for role in ("scanner", "orchestrator"):
            counts = self.sweep_while_killing(role)
            expect(counts == undisturbed, f"the findings changed: {counts}, not {undisturbed}")
            print(f"It finds the same when every {role} is killed in mid-scan.")
        self.check_stopping()

    def containers(self) -> list[str]:
        return [name for names in self.installation.containers.values() for name in names]

    def check_confinement(self) -> None:
        for container in self.containers():
            status = podman("exec", container, "cat", "/proc/1/status")
            for line in ("Uid:\t10001", "CapBnd:\t0000000000000000", "NoNewPrivs:\t1"):
                expect(line in status, f"{container} lacks {line!r}")
            root = podman("exec", container, "findmnt", "--noheadings", "--output=OPTIONS", "/")
            expect(root.startswith("ro,"), f"{container} can write its root")
        for scanner in self.installation.containers["scanner"]:
            limit_mib = inspect(scanner)["HostConfig"]["Memory"] // 2**20
            expect(f'"limit_mib":{limit_mib}' in log(scanner), f"{scanner} missed its memory limit")
        print("Every container runs as user 10001, on a read-only root, with no capabilities.")

    def check_scan(self) -> None:
        self.client("security-scan", "--source-path", "checkout", "--output", "json", "--advisories", "advisories")
        findings = json.loads((self.folder / "out/findings.json").read_text())["findings"]
        origins = {finding["origin"] for finding in findings}
        expect(origins == {"history", "dependency"}, f"the scan found {origins}")
        print("A scan of an upload finds the key in its history and its vulnerable package.")

    def sweep(self) -> dict[str, dict[str, int]]:
        """Each repository's counts of findings."""
        self.client("sweep", "--urls", "urls.txt", "--no-cache", "--checks", "secrets,patterns,flows,history")
        rows = json.loads((self.folder / "out/sweep.json").read_text())["repositories"]
        done = [row for row in rows if row["outcome"] == "complete" and any(row["counts"].values())]
        expect(len(done) == REPOSITORIES, f"the sweep did not do its work: {rows}")
        return {row["repository"]: row["counts"] for row in done}

    def sweep_while_killing(self, role: str) -> dict[str, dict[str, int]]:
        self.gate.close()
        with ThreadPoolExecutor() as background:
            sweep = background.submit(self.sweep)
            try:
                wait_until("a scanner clones", lambda: self.gate.reached.is_set() or sweep.done())
                for container in self.installation.containers[role]:
                    crash(container)
            finally:
                self.gate.opened.set()
            return sweep.result()

    def check_console(self) -> None:
        """Signs in at one orchestrator, and reads the findings at every one."""
        consoles = self.installation.consoles
        form = {"Content-Type": "application/x-www-form-urlencoded", "Sec-Fetch-Site": "same-origin"}
        sign_in = self.connect(consoles[0])
        sign_in.request("POST", "/sign-in", urlencode({"token": self.token}), form)
        cookie = sign_in.getresponse().headers.get("Set-Cookie", "").partition(";")[0]
        for console in consoles:
            for headers, is_shown in (({}, False), ({"Cookie": cookie}, True)):
                connection = self.connect(console)
                connection.request("GET", "/findings", headers=headers)
                page = connection.getresponse().read().decode()
                expect(("deploy.sh" in page) == is_shown, f"with {list(headers)}, {console} gave:\n{page}")
        print("Every console shows the findings after one sign-in, and not before.")

    def connect(self, url: str) -> http.client.HTTPConnection:
        address = urlsplit(url)
        if address.scheme == "http":
            return http.client.HTTPConnection(address.netloc)
        context = ssl.create_default_context(cafile=self.installation.client_variables["AGENTSMITH_CA_CERT"])
        # The certificate names the Services, which only containers can look up.
        context.check_hostname = False
        return http.client.HTTPSConnection(address.netloc, context=context)

    def check_stopping(self) -> None:
        podman("stop", "--time=60", *self.containers())
        for container in self.containers():
            exit_code = inspect(container)["State"]["ExitCode"]
            expect(exit_code == 0, f"{container} stopped with {exit_code}")
        print("Every container ends cleanly on SIGTERM.")

    def client(self, *arguments: str) -> None:
        """Runs the image as a client of the installation, in the trial's folder."""
        variables = {
            "AGENTSMITH_TOKEN": self.token,
            "AGENTSMITH_STATE_DIR": "/tmp",
            **self.installation.client_variables,
        }
        podman(
            *("run", "--rm", "--pull=never", "--user=0", "--network", self.installation.client_network),
            *("--volume", f"{self.folder}:{self.folder}", "--workdir", self.folder),
            *(f"--env={name}={value}" for name, value in variables.items()),
            self.image,
            *arguments,
            *("--server", self.installation.server, "--output-dir", "out", "--offline"),
        )


def expect(holds: bool, complaint: str) -> None:
    if not holds:
        raise SystemExit(complaint)


if __name__ == "__main__":
    main()
