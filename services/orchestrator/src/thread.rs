//! The pull request or ticket that a scan is about.

use smith_config::{Config, TrackerKind, clone_address, web_form};
use smith_finding::error_chain;
use smith_forge::{ForgeError, Subject, Thread};
use smith_proto::source::Kind;
use smith_proto::{Job, Malformed, StoredThread};
use tonic::{Code, Status};

/// What a stored thread calls Jira, beside the forges' own names.
const JIRA: &str = "jira";

/// Points a `job` that names a pull request at its head and base as they are now.
pub(crate) async fn aim_at_pull_request(config: &Config, job: &mut Job) -> Result<(), Status> {
    let request = job.request.as_mut().ok_or(Malformed("request"))?;
    let Some(number) = request.pull_request() else {
        if request.comment && job.thread.is_none() {
            return Err(Status::invalid_argument("a comment needs a pull request: add --pr"));
        }
        return Ok(());
    };
    let Some(Kind::Url(address)) = request.source_kind() else {
        return Err(Status::invalid_argument(
            "a pull request is scanned from its repository's URL: add --source-url",
        ));
    };
    let url = clone_address(address).map_err(Status::invalid_argument)?;
    let forge = config.forge_at(&web_form(&url)).ok_or_else(|| {
        let host = url.host_str().unwrap_or_default();
        Status::invalid_argument(format!(
            "`{host}` is not a known forge: name its kind with --source-type, or in the configuration"
        ))
    })?;
    let thread = Thread::of_pull_request(forge, &url, number);
    let pull = thread.pull_request(config).await.map_err(status)?;
    request.branch = pull.head_ref.strip_prefix("refs/heads/").unwrap_or(&pull.head_ref).to_owned();
    if request.baseline().is_none() {
        request.baseline = pull.base_branch;
    }
    job.commit = pull.head_commit;
    job.thread = Some(stored(&thread));
    Ok(())
}

/// `thread` as the journal keeps it.
pub(crate) fn stored(Thread { service, home, subject }: &Thread) -> StoredThread {
    let service = match service {
        TrackerKind::Forge(forge) => forge.to_string(),
        TrackerKind::Jira => JIRA.to_owned(),
    };
    let (pull_request, ticket) = match subject {
        Subject::PullRequest(number) => (*number, String::new()),
        Subject::Ticket(id) => (0, id.clone()),
    };
    StoredThread { service, home: home.to_string(), pull_request, ticket }
}

/// The thread that `job` is about, if there is one.
pub(crate) fn of_job(job: &Job) -> Result<Option<Thread>, Malformed> {
    let Some(StoredThread { service, home, pull_request, ticket }) = &job.thread else {
        return Ok(None);
    };
    let service = match service.as_str() {
        JIRA => TrackerKind::Jira,
        forge => TrackerKind::Forge(forge.parse().map_err(|_| Malformed("service"))?),
    };
    let subject = match pull_request {
        0 => Subject::Ticket(ticket.clone()),
        number => Subject::PullRequest(*number),
    };
    Ok(Some(Thread { service, home: home.parse().map_err(|_| Malformed("home"))?, subject }))
}

/// The forge's client has already retried what is worth retrying, so no code here is transient.
pub(crate) fn status(error: ForgeError) -> Status {
    let code = match &error {
        ForgeError::Refused { status, .. } if status.as_u16() == 404 => Code::NotFound,
        ForgeError::Address { .. } | ForgeError::ClearText { .. } | ForgeError::Glob(_) => {
            Code::InvalidArgument
        }
        _ => Code::Aborted,
    };
    Status::new(code, error_chain(&error))
}
