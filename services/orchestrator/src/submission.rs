//! From a request to one job for each repository that it names.

use smith_config::{
    Agent, AgentChoice, Config, ForgeKind, Project, Repo, RepoSource, RepositoryKey,
};
use smith_finding::mask_address;
use smith_kit::{Caller, OrStatus};
use smith_proto::agent_choice::Choice;
use smith_proto::source::Kind;
use smith_proto::{self as proto, Format, Job, ReviewScope, ScanRequest, Source};
use strum::VariantArray;
use tonic::{Code, Status};
use url::Url;

use crate::thread;

/// The repositories of the project that `request` names. The forge is asked only for a glob's.
pub(crate) async fn repositories(
    config: &Config,
    request: &ScanRequest,
) -> Result<Vec<Repo>, Status> {
    let Some(name) = request.project() else { return Ok(Vec::new()) };
    let project = config.project(name).or_status(Code::NotFound)?;
    if project.repos.iter().any(|repo| repo.name.eq_ignore_ascii_case(&request.repo)) {
        return Ok(project.repos.clone());
    }
    smith_forge::repositories(config, project).await.map_err(thread::status)
}

/// Checks `request` and applies the configuration to it. `repos` are its project's.
pub(crate) fn jobs(
    config: &Config,
    caller: Caller,
    mut request: ScanRequest,
    repos: &[Repo],
) -> Result<Vec<Job>, Status> {
    check_cap(request.max_cost_usd)?;
    let has_base = request.baseline().is_some() || request.pull_request().is_some();
    if request.review() == ReviewScope::Changes && !has_base {
        return Err(Status::invalid_argument("a review of the changes needs --baseline or --pr"));
    }
    request.formats = proto::to_wire(formats_to_deliver(&request));

    let source = request.source_kind();
    if matches!(source, Some(Kind::Url(url)) if holds_credential(url)) {
        return Err(credential_in_url());
    }
    if let (Some(source), Caller::Client) = (source, caller) {
        admit(config, source)?;
    }
    if let Some(name) = request.project() {
        let project = config.project(name).or_status(Code::NotFound)?;
        return project_jobs(project, repos, request);
    }
    let Some(source) = source else {
        return Err(Status::invalid_argument("name a source or a project to scan"));
    };
    let repository = source_name(source);
    Ok(vec![Job { request: Some(request), repository, ..Job::default() }])
}

/// Each requested format once, or else the console. `result.md` has a step of its own.
fn formats_to_deliver(request: &ScanRequest) -> Vec<Format> {
    let mut formats: Vec<_> = request.formats().collect();
    formats.retain(|format| !matches!(format, Format::Unspecified | Format::Result));
    formats.sort();
    formats.dedup();
    if formats.is_empty() { vec![Format::Console] } else { formats }
}

pub(crate) fn check_cap(usd: Option<f64>) -> Result<(), Status> {
    if usd.is_some_and(|cap| !cap.is_finite() || cap < 0.0) {
        return Err(Status::invalid_argument("the cost cap must be a number of dollars, from 0"));
    }
    Ok(())
}

/// Whether `url` has a login or a query, well-formed or not. Git has no use for a query.
pub(crate) fn holds_credential(url: &str) -> bool {
    let has_login = Url::parse(url).is_ok_and(|url| {
        url.password().is_some() || (url.scheme() != "ssh" && !url.username().is_empty())
    });
    has_login || mask_address(url) != url
}

pub(crate) fn credential_in_url() -> Status {
    Status::invalid_argument(
        "a URL holds a credential or a query, which would be stored: take it out, and pass the \
         forge's token in its variable",
    )
}

/// Keeps a server's clients from its files, and from hosts that its operator has not named.
pub(crate) fn admit(config: &Config, source: &Kind) -> Result<(), Status> {
    let url = match source {
        Kind::Upload(_) => return Ok(()),
        Kind::Url(text) => Url::parse(text).ok().filter(|url| is_plain(text, url)),
        Kind::LocalPath(_) => None,
    };
    let Some(url) = url.filter(|url| matches!(url.scheme(), "https" | "http" | "ssh")) else {
        return Err(Status::permission_denied(
            "a server scans an upload, a project, or a plain https, http or ssh URL",
        ));
    };
    let host = url.host_str().unwrap_or_default();
    let address = url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"));
    let listed = &config.server.git_hosts;
    let is_public = ForgeKind::VARIANTS.iter().any(|forge| forge.public_host() == address);
    let is_configured = config.forge_addresses().any(|(_, known)| known.origin() == url.origin());
    let is_listed = listed.iter().any(|allowed| *allowed == address || allowed == host);
    if is_listed || is_configured || (is_public && listed.is_empty()) {
        return Ok(());
    }
    Err(Status::permission_denied(format!(
        "`{address}` is not in the server's `server.git_hosts`: have its operator add it, or scan \
         a local checkout"
    )))
}

/// Whether `text` spells out the host that it was parsed to. Parsers differ over the rest, so git
/// could be sent to another host than the one that was checked.
fn is_plain(text: &str, url: &Url) -> bool {
    let start = format!("{}://{}", url.scheme(), url.authority()).to_lowercase();
    let default_port = format!(":{}/", url.port_or_known_default().unwrap_or_default());
    let text = text.to_lowercase();
    text.strip_prefix(&start)
        .is_some_and(|rest| rest.starts_with('/') || rest.starts_with(&default_port))
}

/// The URL or folder of the repository that `job` scans.
pub(crate) fn address(job: &Job) -> String {
    let source = job.request.as_ref().and_then(ScanRequest::source_kind);
    source.map_or_else(|| job.repository.clone(), source_name)
}

pub(crate) fn repository_key(job: &Job) -> RepositoryKey {
    RepositoryKey::of(&address(job))
}

pub(crate) fn source_name(source: &Kind) -> String {
    match source {
        Kind::LocalPath(path) => path.clone(),
        Kind::Url(url) => url.clone(),
        Kind::Upload(upload) => upload.repository.clone(),
    }
}

fn project_jobs(project: &Project, all: &[Repo], request: ScanRequest) -> Result<Vec<Job>, Status> {
    if all.is_empty() {
        let project = &project.name;
        return Err(Status::not_found(format!(
            "the globs of the project `{project}` match nothing"
        )));
    }
    let mut repos: Vec<&Repo> = all.iter().collect();
    if let Some(name) = request.repo() {
        repos.retain(|repo| repo.name.eq_ignore_ascii_case(name));
    }
    if repos.is_empty() {
        return Err(Status::not_found(format!(
            "the project `{}` has no repository `{}`; it has {}",
            project.name,
            request.repo,
            names_of(all)
        )));
    }
    let is_about_one = request.source.is_some() || request.pull_request().is_some();
    if is_about_one && repos.len() > 1 {
        return Err(Status::invalid_argument(format!(
            "say with --repo which of the project's repositories this is: {}",
            names_of(all)
        )));
    }
    Ok(repos.into_iter().map(|repo| project_job(project, repo, request.clone())).collect())
}

fn names_of(repos: &[Repo]) -> String {
    let names: Vec<_> = repos.iter().map(|repo| repo.name.as_str()).collect();
    names.join(", ")
}

fn project_job(project: &Project, repo: &Repo, mut request: ScanRequest) -> Job {
    request.agent = request.agent.or_else(|| project.agent.clone().map(agent_message));
    request.require_init |= project.require_init;
    if request.source.is_none() {
        let kind = match &repo.source {
            RepoSource::Local(path) => Kind::LocalPath(path.to_string_lossy().into_owned()),
            RepoSource::Remote { url, .. } => {
                if request.branch().is_none() {
                    request.branch = repo.default_branch.clone().unwrap_or_default();
                }
                Kind::Url(url.to_string())
            }
        };
        request.source = Some(Source { kind: Some(kind) });
    }
    let principles_path = project.principles_path.as_ref().map(ToString::to_string);
    Job {
        request: Some(request),
        repository: repo.name.clone(),
        principles_path: principles_path.unwrap_or_default(),
        default_branch: repo.default_branch.clone().unwrap_or_default(),
        ..Job::default()
    }
}

/// The settings of the chosen agent, if this process's configuration has them.
pub(crate) fn agent_settings(config: &Config, choice: &proto::AgentChoice) -> Option<Agent> {
    let choice = match choice.choice.clone()? {
        Choice::Name(name) => AgentChoice::Name(name),
        Choice::Model(model) => AgentChoice::Model(model),
    };
    config.agent_settings(&choice).ok()
}

fn agent_message(choice: AgentChoice) -> proto::AgentChoice {
    let choice = match choice {
        AgentChoice::Name(name) => Choice::Name(name),
        AgentChoice::Model(model) => Choice::Model(model),
    };
    proto::AgentChoice { choice: Some(choice) }
}

#[cfg(test)]
mod tests {
    use smith_config::{Environment, Trust};

    use super::*;

    fn config() -> Config {
        let text = "server: {git_hosts: [git.example]}
repos: {api: {path: /srv/api}, web: {url: 'https://code.example/o/web', type: gitlab, default_branch: live}}
projects: {shop: {repos: [api, web]}}";
        Config::parse(text, "test.yml", Trust::Operator, &Environment::of([])).unwrap()
    }

    fn from_client(kind: Kind) -> Result<Vec<Job>, Code> {
        let request =
            ScanRequest { source: Some(Source { kind: Some(kind) }), ..Default::default() };
        jobs(&config(), Caller::Client, request, &[]).map_err(|status| status.code())
    }

    #[test]
    fn a_client_reaches_only_listed_and_configured_hosts() {
        for url in [
            "https://git.example/o/r",
            "https://GIT.example:443/o/r",
            "ssh://git@git.example/o/r",
            "https://code.example/o/other",
        ] {
            assert!(from_client(Kind::Url(url.into())).is_ok(), "{url}");
        }
        for url in [
            "https://other.example/r",
            "file:///srv/api",
            "/srv/api",
            "https://git.example.test/",
            "https:git.example/r",
        ] {
            assert_eq!(from_client(Kind::Url(url.into())), Err(Code::PermissionDenied), "{url}");
        }
        for url in [r"https://git.example\@other.example/r", "ssh://git.example#@other.example/r"] {
            assert!(from_client(Kind::Url(url.into())).is_err(), "{url}");
        }
        assert_eq!(from_client(Kind::LocalPath("/srv/api".into())), Err(Code::PermissionDenied));
    }

    #[test]
    fn a_project_gives_a_job_for_each_repository_unless_one_is_named() {
        let summary = |repo: &str| {
            let request =
                ScanRequest { project: "Shop".into(), repo: repo.into(), ..Default::default() };
            let repos = config().project("shop").unwrap().repos.clone();
            let jobs = jobs(&config(), Caller::Client, request, &repos).unwrap().into_iter();
            jobs.map(|job| format!("{}@{}", job.repository, job.request.unwrap().branch))
                .collect::<Vec<_>>()
        };
        assert_eq!(summary(""), ["api@", "web@live"]);
        assert_eq!(summary("web"), ["web@live"]);
    }
}
