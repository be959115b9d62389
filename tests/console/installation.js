// The real binary as a server, beside a forge and an OpenID provider. With CONSOLE_STORE=postgres,
// under tests/with-cluster, it is the five services on PostgreSQL and Temporal.

import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

import { Forge } from "./forge.js";
import { startProvider } from "./provider.js";

const BINARY = process.env.AGENT_SMITH ?? join(import.meta.dirname, "../../target/debug/agent-smith");

/** Advisories come from a folder of the test's, so no scan asks another host. */
const ADVISORY = {
  id: "EXAMPLE-7",
  aliases: ["CVE-0000-0007"],
  summary: "Mail headers can be forged",
  database_specific: { severity: "HIGH" },
  affected: [
    {
      package: { ecosystem: "PyPI", name: "shop-mail" },
      ranges: [{ type: "ECOSYSTEM", events: [{ introduced: "0" }, { fixed: "2.0" }] }],
    },
  ],
};

async function listen() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return [server, `http://127.0.0.1:${server.address().port}`];
}

export class Installation {
  tokens = { everything: randomUUID(), pay: randomUUID() };
  #folder = mkdtempSync(join(tmpdir(), "console-"));
  #processes = [];
  #listeners = [];

  async start() {
    const [[forge, forgeUrl], [provider, issuer], [placeholder, consoleUrl]] = await Promise.all(
      [1, 2, 3].map(listen),
    );
    this.#listeners = [forge, provider];
    this.forge = new Forge(forge, forgeUrl, join(this.#folder, "git"));
    // Another site than the provider's, as in real use.
    this.url = consoleUrl.replace("127.0.0.1", "localhost");
    this.#configure(issuer, await startProvider(provider, issuer, this.url));

    let role = ["all"];
    if (process.env.CONSOLE_STORE === "postgres") role = await this.#startCluster();
    await promisify(placeholder.close.bind(placeholder))();
    this.api = await this.#serve([...role, "--web", new URL(consoleUrl).host]);
  }

  #configure(issuer, clientSecret) {
    mkdirSync(join(this.#folder, "osv"));
    writeFileSync(join(this.#folder, "osv/1.json"), JSON.stringify(ADVISORY));
    const repositories = [`${this.forge.host}/pay`];
    const groups = [
      { name: "security", role: "administrator" },
      { name: "pay-leads", role: "triager", repositories },
      { name: "pay", role: "viewer", repositories },
    ];
    const oidc = { issuer, client_id: "console", client_secret: clientSecret, scopes: ["email", "groups"], groups };
    const scopes = ["read", "submit", "triage", "admin"];
    const configuration = {
      policy: { deadlines: { critical: 0, high: 0, medium: 30 } },
      dependencies: { advisories: join(this.#folder, "osv"), deprecations: false, tools: "never" },
      server: {
        git_hosts: [this.forge.host],
        tokens: [{ name: "pay", token: this.tokens.pay, scopes, repositories }],
        web: { url: this.url, oidc },
      },
    };
    writeFileSync(join(this.#folder, "agentsmith.yml"), JSON.stringify(configuration));
  }

  /** Starts the other four services, and returns the orchestrator's arguments. */
  async #startCluster() {
    const { PGUSER, PGPASSWORD, PGPORT, TEMPORAL_ADDRESS } = process.env;
    const name = `console_${randomUUID().slice(0, 8)}`;
    await promisify(execFile)("createdb", [name]);
    const database = ["--database", `postgres://${PGUSER}:${PGPASSWORD}@127.0.0.1:${PGPORT}/${name}`];
    await this.run(["migrate", ...database]);
    const addresses = ["--scanner", await this.#serve(["scanner"])];
    for (const role of ["master-agent", "refuter", "reporter"]) {
      addresses.push(`--${role}`, await this.#serve([role, ...addresses.slice(0, 2)]));
    }
    return ["orchestrator", ...addresses, ...database, "--temporal", TEMPORAL_ADDRESS];
  }

  #options(token) {
    const state = join(this.#folder, "state");
    const env = { PATH: process.env.PATH, HOME: this.#folder, AGENTSMITH_STATE_DIR: state };
    return { cwd: this.#folder, env: { ...env, AGENTSMITH_TOKEN: token } };
  }

  /** Starts one role, and returns its address once it listens. */
  #serve(args) {
    const all = ["serve", ...args, "--listen", "127.0.0.1:0", "--config", "agentsmith.yml"];
    const server = spawn(BINARY, all, this.#options(this.tokens.everything));
    this.#processes.push(server);
    let log = "";
    return new Promise((resolve, reject) => {
      server.on("exit", () => reject(new Error(`the server ended: ${log}`)));
      server.stderr.on("data", (piece) => {
        log += piece;
        const listening = log.match(/Listening on (\S+)\n/);
        if (listening) resolve(listening[1]);
      });
    });
  }

  /** Runs a command to its end, and returns its exit code and what it printed. */
  run(args, token = this.tokens.everything) {
    return new Promise((resolve) => {
      execFile(BINARY, args, this.#options(token), (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  }

  /** The same for a command that asks the server. */
  ask(args, token) {
    return this.run([...args, "--server", this.api], token);
  }

  sweep(names) {
    const urls = names.map((name) => `${this.forge.url}/${name}`);
    return this.ask(["sweep", "--offline", "--output-dir", "out", ...urls]);
  }

  async stop() {
    for (const server of this.#processes.filter((one) => one.exitCode === null)) {
      server.kill("SIGKILL");
      await once(server, "exit");
    }
    for (const listener of this.#listeners) listener.close().closeAllConnections();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
