"""Generates small repositories, and serves them as a forge would."""

from __future__ import annotations

import json
import os
import random
import ssl
import string
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer

COMMITS = 5
FILES_PER_COMMIT = 4
# One repository in this many has a key in its history.
LEAKY = 10


def generate(repository: Path, seed: int) -> None:
    """Creates a bare repository: 20 source files and 30 pinned packages, in a few commits."""
    chance = random.Random(seed)

    def word(letters: str = string.ascii_lowercase, length: int = 8) -> str:
        return "".join(chance.choices(letters, k=length))

    def module() -> str:
        function = "def {0}({1}):\n    {2} = {1}.get('{3}')\n    return sorted({2})\n\n\n"
        return "".join(function.format(word(), word(), word(), word()) for _ in range(30))

    stream = ""
    for commit in range(COMMITS):
        files = {f"src/{word()}.py": module() for _ in range(FILES_PER_COMMIT)}
        if commit == 0:
            files["requirements.txt"] = "".join(f"example-{index}==1.0.0\n" for index in range(30))
        if seed % LEAKY == 0 and commit in (1, 2):
            key = "glpat-" + word(string.ascii_letters + string.digits, 20)
            files["deploy.sh"] = f"TOKEN={key if commit == 1 else '$1'}\n"
        stream += f"commit refs/heads/main\ncommitter A <a@example.com> {1_700_000_000 + commit} +0000\n"
        stream += "data 6\nchange\n"
        for path, text in files.items():
            stream += f"M 644 inline {path}\ndata {len(text)}\n{text}\n"
    init = ["git", "init", "--quiet", "--bare", "--template=", "--initial-branch=main"]
    subprocess.run([*init, repository], check=True)
    load = ["git", "-C", str(repository), "-c", "fastimport.unpackLimit=0", "fast-import", "--quiet"]
    subprocess.run(load, input=stream, text=True, check=True)


def write_advisories(folder: Path) -> None:
    """Creates `folder` with one advisory, against a package of every generated repository."""
    package = {"ecosystem": "PyPI", "name": "example-0"}
    record = {"id": "EXAMPLE-1", "affected": [{"package": package, "versions": ["1.0.0"]}]}
    folder.mkdir()
    (folder / "1.json").write_text(json.dumps(record))


@contextmanager
def serving_git(
    root: Path,
    address: str = "127.0.0.1",
    tls: ssl.SSLContext | None = None,
    before_clone: Callable[[], None] = lambda: None,
) -> Iterator[str]:
    """Serves the repositories in `root` over HTTP, and gives their base URL."""

    class Backend(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            path, _, query = self.path.partition("?")
            variables = {
                "PATH": os.environ["PATH"],
                "GIT_PROJECT_ROOT": str(root),
                "GIT_HTTP_EXPORT_ALL": "1",
                "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
                "REQUEST_METHOD": self.command,
                "PATH_INFO": path,
                "QUERY_STRING": query,
            }
            request = self.body()
            if b"want " in request:
                before_clone()
            output = subprocess.check_output(["git", "http-backend"], input=request, env=variables)
            head, _, content = output.partition(b"\r\n\r\n")
            self.send_response(200)
            for line in head.decode().splitlines():
                self.send_header(*line.split(": ", 1))
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        do_POST = do_GET

        def body(self) -> bytes:
            if "Transfer-Encoding" not in self.headers:
                return self.rfile.read(int(self.headers.get("Content-Length", 0)))
            chunks = b""
            while size := int(self.rfile.readline(), 16):
                chunks += self.rfile.read(size + 2)[:size]
            self.rfile.readline()
            return chunks

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

        def server_bind(self) -> None:
            # The inherited one also asks DNS for the address's name.
            TCPServer.server_bind(self)
            self.server_port = self.server_address[1]

        def handle_error(self, request: object, client_address: object) -> None:
            # A client may be killed in mid-request.
            if not isinstance(sys.exception(), OSError):
                super().handle_error(request, client_address)

    with Server((address, 0), Backend) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://{address}:{server.server_port}"
        finally:
            server.shutdown()
