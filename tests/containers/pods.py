"""Renders the Helm chart, and runs its pods with `podman kube play`.

Podman has no controllers, so this makes the pods of each Deployment and of the Job itself, and gives
them the names that their Services would. Their specifications are the chart's, but for the list of
ports, and where the files of Secrets and ConfigMaps come from.
"""

from __future__ import annotations

import base64
import json
import secrets
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import yaml
from containers.podman import (
    DEPLOY,
    NAME,
    ROLES,
    Installation,
    inspect,
    log,
    podman,
    run,
    wait_for_listening,
    wait_until,
)

NAMESPACE = "scans"
REPLICAS = 2

Manifest = dict[str, Any]


def certify(stem: Path, names: list[str]) -> None:
    """Writes STEM.crt and STEM.key for `names`, signed by a new authority in STEM-ca.crt."""
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-days", "1"]
    authority, authority_key = f"{stem}-ca.crt", f"{stem}-ca.key"
    run(*request, "-subj", f"/CN={stem.name} authority", "-out", authority, "-keyout", authority_key)
    run(
        *request,
        *("-subj", f"/CN={stem.name}", "-out", f"{stem}.crt", "-keyout", f"{stem}.key"),
        *("-CA", authority, "-CAkey", authority_key),
        *("-addext", f"subjectAltName={','.join(names)}", "-addext", "basicConstraints=CA:false"),
    )


def service_name(role: str) -> str:
    return f"{NAME}-{role}.{NAMESPACE}.svc"


@contextmanager
def installed(image: str, folder: Path, git_host: str, token: str) -> Iterator[Installation]:
    """The git host's certificate must be signed by `git-ca.crt` in `folder`."""
    certify(folder / "tls", [f"DNS:{service_name(role)}" for role in ROLES])
    password = secrets.token_hex()
    held = secret_data(folder, token, password)
    rendered = render(image, folder, git_host, list(held))
    authority = {"ca.crt": (folder / "git-ca.crt").read_text()}
    config_maps = [manifest("ConfigMap", f"{NAME}-ca", data=authority), *of_kind(rendered, "ConfigMap")]
    files = {config_map["metadata"]["name"]: config_map["data"] for config_map in config_maps}
    files[f"{NAME}-tls"] = held.pop("tls")
    for name, data in files.items():
        (folder / name).mkdir()
        for key, text in data.items():
            (folder / name / key).write_text(text)

    with ExitStack() as cleanup:
        cleanup.callback(remove_all, "secret")
        cleanup.callback(remove_all, "volume")
        # Podman 4.3 takes variables only from a secret of its own that holds JSON.
        for key, data in held.items():
            (folder / "secret.json").write_text(json.dumps(encoded(data)))
            podman("secret", "create", f"{NAME}-{key}", folder / "secret.json")
        start_backends(cleanup, password)

        def play(template: Manifest, name: str, role: str) -> str:
            file = folder / f"{name}.yaml"
            pod = manifest("Pod", name, spec=template["spec"])
            for volume in pod["spec"].get("volumes", []):
                adapt_volume(volume, folder)
            # Podman would publish them on this machine, where the replicas' would clash.
            pod["spec"]["containers"][0].pop("ports", None)
            file.write_text(yaml.safe_dump(pod))
            cleanup.callback(podman, "pod", "rm", "--force", "--ignore", "--time=0", name)
            podman("kube", "play", "--network", f"{NAME}:alias={service_name(role)}", file)
            return f"{name}-{role}"

        [job] = of_kind(rendered, "Job")
        migration = play(job["spec"]["template"], f"{NAME}-migration", "migration")
        if podman("wait", migration) != "0":
            raise SystemExit(log(migration))

        containers: dict[str, list[str]] = {}
        for deployment in of_kind(rendered, "Deployment"):
            role = deployment["metadata"]["labels"]["app.kubernetes.io/component"]
            names = [f"{NAME}-{role}-{replica}" for replica in range(REPLICAS)]
            containers[role] = [play(deployment["spec"]["template"], name, role) for name in names]
            for container in containers[role]:
                wait_for_listening(container)

        orchestrator = service_name("orchestrator")
        yield Installation(
            containers,
            server=f"https://{orchestrator}:50051",
            consoles=[f"https://{address_of(name)}:8080" for name in containers["orchestrator"]],
            client_network=NAME,
            client_variables={"AGENTSMITH_CA_CERT": str(folder / "tls-ca.crt")},
        )


def adapt_volume(volume: Manifest, folder: Path) -> None:
    """Mounts a Secret or a ConfigMap from its files, as a kubelet does. Podman 4.3 has only part of that."""
    source = volume.pop("secret", None) or volume.pop("configMap", None)
    if source:
        volume["hostPath"] = {"path": str(folder / (source.get("secretName") or source["name"]))}


def secret_data(folder: Path, token: str, password: str) -> dict[str, dict[str, str]]:
    """The content of each Secret, by its key in the chart's `secrets`."""
    files = {"tls.crt": "tls.crt", "tls.key": "tls.key", "ca.crt": "tls-ca.crt"}
    database = f"postgres://agentsmith:{password}@{NAME}-postgres/agentsmith"
    return {
        "services": {"AGENTSMITH_SERVICE_TOKEN": secrets.token_hex()},
        "clients": {"AGENTSMITH_TOKEN": token},
        "database": {"AGENTSMITH_DATABASE_URL": database},
        "tls": {key: (folder / file).read_text() for key, file in files.items()},
    }


def render(image: str, folder: Path, git_host: str, secret_keys: list[str]) -> list[Manifest]:
    uploads = folder / "uploads"
    uploads.mkdir()
    uploads.chmod(0o777)
    repository, _, tag = image.rpartition(":")
    values = {
        "image": {"repository": repository, "tag": tag},
        "config": {"server": {"git_hosts": [git_host]}},
        "secrets": {key: f"{NAME}-{key}" for key in secret_keys},
        "privateCa": f"{NAME}-ca",
        "temporal": {"url": f"http://{NAME}-temporal:7233"},
        "uploads": {"url": "file:///uploads"},
        "console": {"enabled": True},
        # Podman enforces none.
        "networkPolicy": {"enabled": False},
        "services": {
            "scanner": {
                "volumes": [{"name": "uploads", "hostPath": {"path": str(uploads)}}],
                "volumeMounts": [{"name": "uploads", "mountPath": "/uploads"}],
            }
        },
    }
    file = folder / "values.json"
    file.write_text(json.dumps(values))
    chart = DEPLOY / "helm/agent-smith"
    text = run("helm", "template", NAME, chart, "--namespace", NAMESPACE, "--values", file)
    return [document for document in yaml.safe_load_all(text) if document]


def start_backends(cleanup: ExitStack, password: str) -> None:
    """Starts the PostgreSQL and Temporal of the Compose file, which the chart expects to exist."""
    services = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
    login = ["--env", "POSTGRES_USER=agentsmith", "--env", f"POSTGRES_PASSWORD={password}"]
    for backend, flags in (("postgres", login), ("temporal", [])):
        name, service = f"{NAME}-{backend}", services[backend]
        cleanup.callback(podman, "rm", "--force", "--ignore", "--volumes", "--time=0", name)
        start = ["run", "--detach", "--pull=never", "--name", name, "--network", NAME, *flags]
        podman(*start, service["image"], *service.get("command", []))
        check = ["podman", "exec", name, *service["healthcheck"]["test"][1:]]
        wait_until(f"{backend} is healthy", lambda check=check: succeeds(check))


def succeeds(command: list[str]) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def remove_all(kind: str) -> None:
    for name in podman(kind, "ls", "--format", "{{.Name}}").split():
        if name.startswith(NAME):
            podman(kind, "rm", name)


def address_of(container: str) -> str:
    return inspect(container)["NetworkSettings"]["Networks"][NAME]["IPAddress"]


def manifest(kind: str, name: str, **fields: object) -> Manifest:
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, **fields}


def of_kind(manifests: list[Manifest], kind: str) -> list[Manifest]:
    return [candidate for candidate in manifests if candidate["kind"] == kind]


def encoded(data: Mapping[str, str]) -> dict[str, str]:
    return {key: base64.b64encode(value.encode()).decode() for key, value in data.items()}
