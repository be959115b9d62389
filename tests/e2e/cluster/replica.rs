//! One process of a cluster, which shares no folder with another.

use std::fs::{self, File};
use std::process::{Child, Command};

use smith_kit::{Channel, Credentials};
use tempfile::TempDir;
use tonic::transport::Endpoint;

use super::wait_until;
use crate::sandbox::Sandbox;

/// A running replica, killed when dropped.
pub(super) struct Replica {
    process: Child,
    folder: TempDir,
    pub(super) url: String,
}

impl Replica {
    /// Starts `serve ARGUMENTS`, and waits until it listens.
    pub(super) fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command =
            sandbox.command(&format!("serve {arguments} --verbose --listen 127.0.0.1:0"));
        command.env("AGENTSMITH_STATE_DIR", folder.path().join("state")).env("NO_COLOR", "1");
        let process = command.stderr(File::create(folder.path().join("log")).unwrap()).spawn();
        let mut replica = Self { process: process.unwrap(), folder, url: String::new() };
        replica.url = wait_until("a replica listens", || {
            assert!(replica.process.try_wait().unwrap().is_none(), "serve {arguments} ended");
            let log = replica.log();
            Some(log.split_once("Listening on ")?.1.split_once('\n')?.0.to_owned())
        });
        replica
    }

    pub(super) fn channel(&self) -> Channel {
        smith_kit::connect(Endpoint::from_shared(self.url.clone()).unwrap(), Credentials::default())
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path().join("log")).unwrap()).into()
    }

    /// Whether a line of its log has all of `words`.
    pub(super) fn has_logged(&self, words: [&str; 2]) -> bool {
        self.log().lines().any(|line| words.iter().all(|word| line.contains(word)))
    }

    /// Asks it to stop, and waits until it has.
    pub(super) fn stop(&self) {
        self.signal("TERM");
        let stat = format!("/proc/{}/stat", self.process.id());
        // It stays a zombie until it is dropped.
        wait_until("a replica ends", || {
            fs::read_to_string(&stat).unwrap().contains(") Z ").then_some(())
        });
    }

    /// Sends a signal, by its name.
    pub(super) fn signal(&self, name: &str) {
        let mut kill = Command::new("kill");
        assert!(
            kill.args(["-s", name, &self.process.id().to_string()]).status().unwrap().success()
        );
    }
}

impl Drop for Replica {
    #[expect(clippy::print_stderr, reason = "a failed test shows what each replica said")]
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        if std::thread::panicking() {
            eprintln!("--- {}\n{}", self.url, self.log());
        }
    }
}

/// The two replicas of one service.
pub(super) struct Pair(pub(super) [Replica; 2]);

impl Pair {
    pub(super) fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        Self([(); 2].map(|()| Replica::start(sandbox, arguments)))
    }

    pub(super) fn urls(&self) -> String {
        format!("{},{}", self.0[0].url, self.0[1].url)
    }

    pub(super) fn other_than(&self, one: &Replica) -> &Replica {
        self.0.iter().find(|replica| replica.url != one.url).unwrap()
    }

    #[track_caller]
    pub(super) fn that_logged(&self, words: [&str; 2]) -> &Replica {
        self.0.iter().find(|replica| replica.has_logged(words)).expect("neither logged that")
    }
}
