#!/usr/bin/env python3
"""Times a sweep of small generated repositories against a loop of `git clone` and Kingfisher.

The repositories are served on loopback by `git http-backend`, so both sides really clone. No model
takes part. A cluster's sweep is also held against the embedded one.
Exits with 1 if a target is missed.
"""

from __future__ import annotations

import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from git_host import generate, serving_git, write_advisories
from servers import Servers
from timing import Command, Comparison, Timing, argument_parser, measure, report, run

# A sweep through a cluster may take this many times as long as an embedded one.
CLUSTER_SLOWDOWN = 2

PEER_LOOP = """
while read -r url; do
    git clone --quiet "$url" "$2/clone" || exit 1
    "$3" scan "$2/clone" --no-validate --no-update-check
    case $? in 0 | 200) ;; *) exit 1 ;; esac
    rm -rf "$2/clone"
done < "$1"
"""


def main() -> int:
    parser = argument_parser(__doc__)
    parser.set_defaults(runs=1)
    parser.add_argument("--kingfisher", type=Path, default=Path("kingfisher"))
    parser.add_argument("--no-peer", action="store_true", help="leave Kingfisher out")
    parser.add_argument("--repositories", type=int, default=500)
    parser.add_argument("--watchers", type=int, default=100)
    parser.add_argument(
        "--cluster", type=Path, help="a binary with that feature; run this under tests/with-cluster"
    )
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch, serving_git(Path(scratch)) as host:
        folder = Path(scratch)
        for number in range(options.repositories):
            generate(folder / f"{number}.git", number)
        bench = Bench(options.binary.resolve(), folder, options.repositories)
        bench.urls.write_text("".join(f"{host}/{number}.git\n" for number in range(bench.size)))
        bench.configure()

        [first] = measure([Command(bench.sweep("--urls", bench.urls))], options.runs)
        bench.check(unchanged=0)
        kept = {"AGENTSMITH_STATE_DIR": str(folder / "state")}
        [again] = measure([Command(bench.sweep("--urls", bench.urls), env=kept)], options.runs)
        bench.check(unchanged=bench.size)
        served = {"`serve all`": bench.on_server(options.watchers)}
        if options.cluster:
            served["a cluster"] = bench.on_server(options.watchers, options.cluster)
        peer = None
        if not options.no_peer:
            loop = ["sh", "-c", PEER_LOOP, "loop", bench.urls, folder, options.kingfisher]
            peer = run(Command(loop))

    rows = []
    if peer:
        name = "`git clone` and Kingfisher"
        rows.append(Comparison(f"Sweep of {bench.size} repositories", name, first, peer, 4))
        rows.append(Comparison("The same again, all unchanged", name, again, peer, 4))
    for place, timing in served.items():
        work = f"On {place}, {options.watchers} clients watching"
        if peer:
            rows.append(Comparison(work, name, timing, peer, 1))
        rows.append(Comparison(work, "embedded", timing, first, 1 / CLUSTER_SLOWDOWN))
    return report(rows)


@dataclass(frozen=True)
class Bench:
    """The files that the sweeps share."""

    binary: Path
    folder: Path
    size: int

    @property
    def urls(self) -> Path:
        return self.folder / "urls.txt"

    @property
    def config(self) -> Path:
        return self.folder / "config.json"

    def configure(self) -> None:
        advisories = self.folder / "advisories"
        write_advisories(advisories)
        server = {"git_hosts": ["127.0.0.1"], "max_concurrent_scans": 8}
        config = {"server": server, "dependencies": {"advisories": str(advisories)}}
        self.config.write_text(json.dumps(config))

    def sweep(self, *flags: str | Path, output: str = "out") -> list[str | Path]:
        fixed = ["--config", self.config, "--offline", "--output-dir", self.folder / output]
        return [self.binary, "sweep", *fixed, *flags]

    def check(self, unchanged: int, output: str = "out") -> None:
        """Ends the benchmark unless the sweep found something in every repository."""
        rows = json.loads((self.folder / output / "sweep.json").read_text())["repositories"]
        done = [row for row in rows if row["outcome"] == "complete" and any(row["counts"].values())]
        if len(done) != self.size or sum(row["unchanged"] for row in rows) != unchanged:
            raise SystemExit(f"the sweep did not do its work: {rows[0]}")

    def watched(self, server: str, watchers: int) -> float:
        """The seconds from submitting a sweep until the last of its watchers has the summary."""
        started = time.perf_counter()
        submit = self.sweep("--server", server, "--urls", self.urls, "--detach")
        follow = ["--server", server, "--follow", subprocess.check_output(submit, text=True).strip()]
        clients = [
            subprocess.Popen(
                self.sweep(*follow, output=f"watcher-{number}"),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            for number in range(watchers)
        ]
        exit_codes = [client.wait() for client in clients]
        seconds = time.perf_counter() - started
        for number in range(watchers):
            self.check(unchanged=0, output=f"watcher-{number}")
        if any(exit_codes):
            raise SystemExit(f"watchers exited with {set(exit_codes)}")
        return seconds

    def on_server(self, watchers: int, cluster: Path | None = None) -> Timing:
        """Times `watched` on `serve all` or on a cluster, and prints how their memory went."""
        with Servers(self.config, Path(tempfile.mkdtemp(dir=self.folder))) as servers:
            address = servers.cluster(cluster) if cluster else servers.all(self.binary)
            with servers.sampling_memory() as samples:
                seconds = self.watched(address, watchers)
        quarters = (samples[(len(samples) - 1) * part // 4] for part in range(1, 5))
        print(f"The servers' MiB after each quarter: {', '.join(f'{mib:.0f}' for mib in quarters)}\n")
        return Timing(seconds, servers.cpu_seconds, max(samples))


if __name__ == "__main__":
    raise SystemExit(main())
