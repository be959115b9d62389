#!/usr/bin/env python3
"""Times each page of the console with a million findings, and with a hundredth of that.

Run it under tests/with-cluster, with a binary that has the `cluster` feature. One team's ten
generated repositories are really swept. Their rows in PostgreSQL are then copied for each further
team, and spread over half a year. Exits with 1 if a page takes more than twice as long.
"""

from __future__ import annotations

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path

from git_host import serving_git, write_advisories
from servers import Servers
from timing import argument_parser

REPOSITORIES_OF_A_TEAM = 10
FLAWS_OF_A_REPOSITORY = 98
MAX_RATIO = 2
SEED = "team000"

# Each flaw is a line of code. With a secret and a vulnerable package, a repository has 100 findings.
FLAWS = [
    'os.system(request.args["{}"])',
    'db.cursor().execute("SELECT " + request.args["{}"])',
    'open(request.args["{}"])',
    'redirect(request.args["{}"])',
]

# The tables to copy, with the columns that need more than another team's name in them.
COPIED: dict[str, dict[str, str]] = {
    "repositories": {"reuse_key": "NULL"},
    "repository_names": {},
    "tracked_findings": {},
    "finding_labels": {},
    "packages": {},
    "audit": {},
    "runs": {"id": "id || team", "idempotency_key": "NULL"},
    "sweep_members": {"position": f"position + {REPOSITORIES_OF_A_TEAM} * copy"},
    "totals": {},
    "daily_counts": {},
}

SPREAD_OVER_TIME = """
UPDATE finding_labels SET first_seen_ms = first_seen_ms - (number * 37 % 180) * 86400000;
INSERT INTO daily_counts
    SELECT owner, repository, day - age, 1, 1, 0 FROM daily_counts, generate_series(3, 180, 3) age
    ON CONFLICT DO NOTHING;
"""


def main() -> int:
    parser = argument_parser(__doc__)
    parser.set_defaults(runs=31)
    parser.add_argument("--teams", type=int, default=1000, help="in the large store; at most 1,000")
    options = parser.parse_args()
    binary = options.binary.resolve()

    with tempfile.TemporaryDirectory() as scratch, serving_git(Path(scratch)) as host:
        folder = Path(scratch)
        # The team in the middle, which is neither the first nor the last in any index.
        team = f"{host.removeprefix('http://')}/team{options.teams // 200:03}"
        config = configure(folder, team)
        os.environ["AGENTSMITH_TOKEN"] = "everything"
        sweep_one_team(binary, config, folder, host)
        stores = [copy_store(name, options.teams // share) for name, share in [("small", 100), ("large", 1)]]
        with Servers(config, Path(tempfile.mkdtemp(dir=folder))) as servers:
            consoles = [start_console(servers, binary, store) for store in stores]
            return compare(consoles, team, options.runs)


def configure(folder: Path, team: str) -> Path:
    write_advisories(folder / "advisories")
    token = {"name": "team", "token": "team", "scopes": ["read"], "repositories": [team]}
    config = {
        "server": {"git_hosts": ["127.0.0.1"], "tokens": [token]},
        "policy": {"deadlines": {"critical": 7, "high": 30, "medium": 90}},
        "dependencies": {"advisories": str(folder / "advisories")},
    }
    path = folder / "config.json"
    path.write_text(json.dumps(config))
    return path


def generate(repository: Path) -> None:
    source = "import os\nfrom flask import Flask, redirect, request\napp = Flask(__name__)\n"
    for number in range(FLAWS_OF_A_REPOSITORY):
        flaw = FLAWS[number % len(FLAWS)].format(f"value{number}")
        source += f'\n@app.route("/{number}")\ndef page{number}():\n    return {flaw}\n'
    files = {
        "app.py": source,
        "deploy.sh": "TOKEN=glpat-" + "k3Zq" * 2 + "X9vB7mTn2Lc5\n",
        "requirements.txt": "".join(f"example-{index}==1.0.0\n" for index in range(30)),
        "CODEOWNERS": f"* @acme/{SEED}\n",
    }
    repository.mkdir(parents=True)
    for name, text in files.items():
        (repository / name).write_text(text)
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com"]
    for command in ("init --quiet --initial-branch=main", "add --all", "commit --quiet -m change"):
        subprocess.run([*git, *command.split()], cwd=repository, check=True)


def sweep_one_team(binary: Path, config: Path, folder: Path, host: str) -> None:
    names = [f"{SEED}/service{number}" for number in range(REPOSITORIES_OF_A_TEAM)]
    for name in names:
        generate(folder / name)
    with Servers(config, Path(tempfile.mkdtemp(dir=folder))) as servers:
        flags = ["--server", servers.cluster(binary), "--offline", "--output-dir", folder / "out"]
        urls = [f"{host}/{name}" for name in names]
        subprocess.run([binary, "sweep", *flags, *urls], check=True, capture_output=True)


def sql(database: str, statement: str) -> str:
    command = ["psql", "--no-align", "--tuples-only", "--dbname", database, "--command", statement]
    return subprocess.check_output(command, text=True).strip()


def copy_store(name: str, teams: int) -> str:
    """Makes a database in which `teams` teams have what the swept one has, and gives its URL."""
    subprocess.run(["createdb", "--template", os.environ["PGDATABASE"], name], check=True)
    sql(name, SPREAD_OVER_TIME)
    for table, special in COPIED.items():
        columns = sql(
            name,
            "SELECT column_name, data_type FROM information_schema.columns"
            f" WHERE table_name = '{table}' ORDER BY ordinal_position",
        )
        values = [renamed(*row.split("|"), special) for row in columns.splitlines()]
        # The fleet's own counts are not any team's, and are multiplied below.
        of_team = "WHERE owner || repository <> ''" if table in ("totals", "daily_counts") else ""
        sql(
            name,
            f"INSERT INTO {table} SELECT {', '.join(values)} FROM {table}, (SELECT copy,"
            f" 'team' || lpad(copy::text, 3, '0') AS team FROM generate_series(1, {teams - 1}) copy)"
            f" AS teams {of_team}",
        )
    totals = ["critical", "high", "medium", "low", "info", "repositories", "incomplete"]
    for table, counts in [("totals", totals), ("daily_counts", ["found", "fixed", "overdue"])]:
        products = ", ".join(f"{count} = {count} * {teams}" for count in counts)
        sql(name, f"UPDATE {table} SET {products} WHERE owner || repository = ''")
    sql(name, "VACUUM ANALYZE")
    sizes = sql(name, "SELECT (SELECT COUNT(*) FROM repositories), COUNT(*) FROM tracked_findings")
    print("The {} store has {} repositories and {} findings.".format(name, *sizes.split("|")))
    return "postgres://{PGUSER}:{PGPASSWORD}@localhost:{PGPORT}/".format_map(os.environ) + name


def renamed(column: str, kind: str, special: dict[str, str]) -> str:
    """What a copy has in `column`. Teams' names are of one length, so messages stay valid."""
    if column in special:
        return special[column]
    if kind == "text":
        return f"replace({column}, '{SEED}', team)"
    if kind == "bytea":
        return f"decode(replace(encode({column}, 'escape'), '{SEED}', team), 'escape')"
    return column


def start_console(servers: Servers, binary: Path, store: str) -> HTTPConnection:
    temporal = os.environ["TEMPORAL_ADDRESS"]
    flags = ["--database", store, "--temporal", temporal, "--web", "127.0.0.1:0"]
    servers.start(binary, "orchestrator", *flags)
    log = (servers.folder / f"{len(servers.processes) - 1}.log").read_text()
    [address] = re.findall(r"The console is at http://(\S+)", log)
    return HTTPConnection(address)


def fetch(console: HTTPConnection, path: str, token: str) -> str:
    console.request("GET", path, headers={"Authorization": f"Bearer {token}"})
    response = console.getresponse()
    page = response.read().decode()
    if response.status != 200:
        raise SystemExit(f"{path} gave {response.status}: {page}")
    return page


def pages(console: HTTPConnection, team: str) -> dict[str, str]:
    def link(path: str, start: str) -> str:
        page = fetch(console, path, "everything")
        return re.findall(f'href="({re.escape(start)}[^"]*)"', page)[0].replace("&amp;", "&")

    key, name = f"{team}/service3", team.split("/")[1]
    week_ago = time.strftime("%Y-%m-%d", time.gmtime(time.time() - 6 * 86400))
    return {
        "Overview": "/",
        "Findings": "/findings",
        "Findings, next page": link("/findings", "/findings?after="),
        "Findings of an owner": f"/findings?owner={name}",
        "Findings of a rule": "/findings?rule=path-traversal",
        "Findings of an owner and a rule": f"/findings?owner={name}&rule=path-traversal",
        "Findings by a repository's name": f"/findings?repository={name}/service3",
        "Findings by a glob on repositories": f"/findings?repository={name}/*",
        "Findings by a glob on rules": "/findings?rule=sql-*",
        "Findings of this week": f"/findings?since={week_ago}&state=all",
        "Overdue findings": "/findings?overdue=1",
        "A flow": link(f"/findings?key={key}&rule=path-traversal", "/finding?"),
        "A secret": link(f"/findings?key={key}&rule=gitlab*", "/finding?"),
        "Repositories": "/repositories",
        "Incomplete repositories": "/repositories?view=incomplete",
        "A repository": f"/repository?key={key}",
        "Packages": "/packages",
        "A package": "/packages?package=example-0",
        "An advisory": "/advisory?advisory=EXAMPLE-1",
        "Runs": "/runs",
        "A run": link("/runs", "/run?"),
        "Sweeps": "/sweeps",
        "A sweep": link("/sweeps", "/sweep?"),
    }


def compare(consoles: list[HTTPConnection], team: str, runs: int) -> int:
    """Prints the median time of each page in both stores, which are asked in turns."""
    has_missed = False
    print("\n| Page | Seen by | Small | Large | Ratio |\n|---|---|---|---|---|")
    for token in ("everything", "team"):
        for name, path in pages(consoles[0], team).items():
            # A team sees no sweep, and the copies of a run have no events.
            if token == "team" and path.startswith(("/sweep", "/run?")):
                continue
            samples: list[list[float]] = [[], []]
            for _ in range(runs):
                for console, times in zip(consoles, samples, strict=True):
                    started = time.perf_counter()
                    fetch(console, path, token)
                    times.append((time.perf_counter() - started) * 1000)
            small, large = map(statistics.median, samples)
            is_missed = large > small * MAX_RATIO
            has_missed |= is_missed
            ratio = f"{large / small:.2f}{': **missed**' if is_missed else ''}"
            print(f"| {name} | {token} | {small:.1f} ms | {large:.1f} ms | {ratio} |", flush=True)
    return int(has_missed)


if __name__ == "__main__":
    raise SystemExit(main())
