//! Running a tool under bubblewrap.
//!
//! Inside are the system's programs and the tool, read-only, and a scratch folder. There is no
//! environment, home or network: the only way out is the [`relay`]'s socket. Results come back on
//! standard output, so nothing that the tool leaves on disk is ever opened.

mod relay;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

pub(super) use relay::Routes;
use relay::{PROXY_PORT, Relay};
use smith_finding::{printable, truncated};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Command;

use super::ToolError;

const MAX_OUTPUT_BYTES: u64 = 64 * 1024 * 1024;

/// Not all of `/usr` or `/etc`: container images keep the application and its keys there.
const SYSTEM_PATHS: [&str; 22] = [
    "/bin",
    "/etc/alternatives",
    "/etc/ca-certificates",
    "/etc/ld.so.cache",
    "/etc/pki/ca-trust",
    "/etc/pki/tls/certs",
    "/etc/ssl/cert.pem",
    "/etc/ssl/certs",
    "/etc/ssl/openssl.cnf",
    "/lib",
    "/lib64",
    "/sbin",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/share/ca-certificates",
    "/usr/sbin",
    "/usr/share",
];

/// One run of a tool.
#[derive(Default)]
pub(super) struct Job {
    /// The scratch folder's files, by relative path.
    pub(super) files: Vec<(String, String)>,
    /// Fixed shell text. Whatever comes from the repository goes in `arguments` or `files`.
    pub(super) script: &'static str,
    pub(super) arguments: Vec<String>,
    pub(super) environment: Vec<(&'static str, OsString)>,
    /// The tool's own folders. They are mounted read-only and put on the path.
    pub(super) installation: Vec<PathBuf>,
    pub(super) routes: Routes,
}

pub(super) struct Output {
    pub(super) succeeded: bool,
    pub(super) stdout: String,
    stderr: String,
}

impl Output {
    /// Why the tool failed, as far as it says.
    pub(super) fn failure(&self) -> ToolError {
        ToolError::Failed(error_summary(&self.stderr))
    }
}

/// The lines of a tool's output that say what went wrong.
pub(super) fn error_summary(output: &str) -> String {
    let lines: Vec<_> = output.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let errors: Vec<_> = lines
        .iter()
        .copied()
        .filter(|line| line.to_lowercase().contains("error"))
        .take(2)
        .collect();
    let text = if errors.is_empty() {
        lines.last().copied().unwrap_or("it gave no usable answer").to_owned()
    } else {
        errors.join(" ")
    };
    truncated(&printable(&text), 240).into_owned()
}

pub(super) struct Sandbox {
    bubblewrap: PathBuf,
    /// Runs the port forwarder, and pip.
    pub(super) python: PathBuf,
    time_limit: Duration,
}

impl Sandbox {
    /// A sandbox that has been seen to work.
    pub(super) async fn new(time_limit: Duration) -> Result<Self, ToolError> {
        let unavailable = |error| ToolError::Unavailable(format!("no working sandbox: {error}"));
        let bubblewrap = find_program("bwrap").map_err(unavailable)?;
        let python =
            interpreter("python3", ["-I", "-c", "import sys; print(sys.executable)"]).await;
        let sandbox = Self { bubblewrap, python: python.map_err(unavailable)?, time_limit };
        match sandbox.run(Job { script: "true", ..Job::default() }).await.map_err(unavailable)? {
            output if output.succeeded => Ok(sandbox),
            output => Err(unavailable(output.failure())),
        }
    }

    pub(super) async fn run(&self, job: Job) -> Result<Output, ToolError> {
        let folder = tempfile::tempdir()?;
        let [scratch, relay_folder] = ["scratch", "door"].map(|name| folder.path().join(name));
        for folder in
            [scratch.join("work"), scratch.join("home"), scratch.join("tmp"), relay_folder.clone()]
        {
            std::fs::create_dir_all(folder)?;
        }
        for (name, text) in &job.files {
            let path = scratch.join("work").join(name);
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            std::fs::write(path, text)?;
        }
        // NuGet waits for ever if its user has no name.
        std::fs::write(relay_folder.join("passwd"), "audit:x:1000:1000::/scratch/home:/bin/sh\n")?;
        let mut command = self.command(&job, &scratch, &relay_folder)?;
        let relay = Relay::bind(&relay_folder.join("relay"), job.routes)?;
        let mut child = command.spawn()?;
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let finished = async { tokio::try_join!(bounded(stdout), bounded(stderr), child.wait()) };
        let outcome = tokio::select! {
            finished = finished => finished.map_err(ToolError::from),
            error = relay.serve() => Err(error.into()),
            () = tokio::time::sleep(self.time_limit) => Err(ToolError::TimedOut(self.time_limit)),
        };
        // Everything inside dies with bubblewrap, and must be gone before its folder is removed.
        child.kill().await.ok();
        let (stdout, stderr, status) = outcome?;
        Ok(Output { succeeded: status.success(), stdout, stderr })
    }

    fn command(
        &self,
        job: &Job,
        scratch: &Path,
        relay_folder: &Path,
    ) -> Result<Command, ToolError> {
        let mut command = Command::new(&self.bubblewrap);
        command.args(["--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000"]);
        command.args(["--cap-drop", "ALL", "--die-with-parent", "--new-session"]);
        command.args(["--proc", "/proc", "--dev", "/dev"]);
        command.arg("--bind").arg(scratch).arg("/scratch");
        command.arg("--bind").arg(scratch.join("tmp")).arg("/tmp");
        command.arg("--ro-bind").arg(relay_folder).arg("/door");
        command.arg("--ro-bind").arg(relay_folder.join("passwd")).arg("/etc/passwd");
        let installation = [job.installation.clone(), installation_of(&self.python)].concat();
        for path in
            SYSTEM_PATHS.iter().map(Path::new).chain(installation.iter().map(PathBuf::as_path))
        {
            command.arg("--ro-bind-try").args([path, path]);
        }
        command.args(["--remount-ro", "/", "--chdir", "/scratch/work", "--"]);
        command.arg(&self.python).args(["-I", "-c", include_str!("forward.py"), "/door/relay"]);
        command.arg(job.routes.ports().map(|port| port.to_string()).collect::<Vec<_>>().join(","));
        command.args(["/bin/sh", "-c", job.script, "sh"]).args(&job.arguments);

        let path = installation.into_iter().chain(["/usr/bin", "/bin"].map(PathBuf::from));
        let proxy = format!("http://127.0.0.1:{PROXY_PORT}");
        command.env_clear().env("HOME", "/scratch/home").env("LANG", "C.UTF-8");
        command.env("PATH", std::env::join_paths(path).map_err(std::io::Error::other)?);
        command.env("https_proxy", &proxy).env("http_proxy", &proxy).env("no_proxy", "127.0.0.1");
        command.envs(job.environment.iter().cloned());
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        Ok(command)
    }
}

async fn bounded(pipe: Option<impl AsyncRead + Unpin>) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    let pipe = pipe.ok_or(std::io::ErrorKind::BrokenPipe)?;
    if pipe.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes).await? as u64 == MAX_OUTPUT_BYTES {
        return Err(std::io::Error::other("it printed more than 64 MiB"));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The program on the path. A relative entry is passed over, as it may lead into the scanned tree.
pub(super) fn find_program(name: &str) -> Result<PathBuf, ToolError> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates = std::env::split_paths(&path).map(|folder| folder.join(name));
    let found = candidates.find(|file| file.is_absolute() && file.is_file());
    found.ok_or_else(|| ToolError::Unavailable(format!("{name} is not installed")))
}

/// The real interpreter behind `name`, which may be a version manager's shim. `arguments` make it
/// print its own path. It runs at the root, where no repository's settings can reach the shim.
pub(super) async fn interpreter<const N: usize>(
    name: &str,
    arguments: [&str; N],
) -> Result<PathBuf, ToolError> {
    let output =
        Command::new(find_program(name)?).args(arguments).current_dir("/").output().await?;
    let path = Path::new(String::from_utf8_lossy(&output.stdout).trim()).canonicalize();
    path.map_err(|_| ToolError::Unavailable(format!("{name} does not start")))
}

/// The `bin` folder of `program`, and the `lib` and `include` folders beside it. A program in any
/// other folder stands alone, as that folder may be someone's home.
pub(super) fn installation_of(program: &Path) -> Vec<PathBuf> {
    match program.parent().filter(|folder| folder.ends_with("bin")) {
        Some(bin) => ["bin", "lib", "include"].map(|name| bin.with_file_name(name)).into(),
        None => vec![program.to_owned()],
    }
}
