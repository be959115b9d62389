// Real git repositories, served over HTTP on loopback.

import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export class Forge {
  /** While this is a promise, requests wait for it. */
  gate = null;

  constructor(server, url, root) {
    this.url = url;
    this.host = new URL(url).host;
    this.root = root;
    server.on("request", async (request, response) => {
      await this.gate;
      this.#serve(request, response);
    });
  }

  /** Commits `files` to the repository `name`, which is created if need be. */
  push(name, files) {
    const folder = join(this.root, name);
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    for (const command of ["init --initial-branch main", "add --all", "commit --message change"]) {
      execFileSync("git", [...identity, ...command.split(" ")], { cwd: folder, stdio: "pipe" });
    }
  }

  #serve(request, response) {
    const { pathname, search } = new URL(request.url, this.url);
    const backend = spawn("git", ["http-backend"], {
      env: {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: this.root,
        GIT_HTTP_EXPORT_ALL: "1",
        GIT_PROTOCOL: request.headers["git-protocol"] ?? "",
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers["content-type"] ?? "",
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
      },
    });
    request.pipe(backend.stdin);
    const pieces = [];
    backend.stdout.on("data", (piece) => pieces.push(piece));
    backend.on("close", () => {
      const answer = Buffer.concat(pieces);
      const end = answer.indexOf("\r\n\r\n");
      const lines = answer.subarray(0, end).toString().split("\r\n");
      const { Status, ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
      response.writeHead(parseInt(Status ?? "200"), headers).end(answer.subarray(end + 4));
    });
  }
}
