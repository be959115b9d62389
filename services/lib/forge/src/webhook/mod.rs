//! From a webhook to the scans that it starts.

mod event;
mod signature;

use reqwest::header::{AUTHORIZATION, HeaderMap};
use serde_json::Value;
use smith_config::{
    Config, ForgeKind, Project, Repo, RepoSource, SCAN_LABEL, Tracker, TrackerKind, web_form,
};
use smith_finding::Identity;
use url::Url;

use self::event::{Event, Labels};
use crate::client::Client;
use crate::json::each;
use crate::listing::Selection;
use crate::services::{ancestor, azure, names};
use crate::{ForgeError, Subject, Thread};

/// A webhook, as it was received.
#[derive(Clone, Copy, Debug)]
pub struct Delivery<'a> {
    /// The sender that its path names, such as `github`; `None` for plain `/webhook`.
    pub route: Option<&'a str>,
    /// Its headers.
    pub headers: &'a HeaderMap,
    /// Its body, byte for byte.
    pub body: &'a [u8],
}

/// Why a webhook starts no scan.
#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    /// Its signature is missing or wrong, or there is no secret to check it with.
    #[error("the signature is missing or wrong, or the server has no secret for this sender")]
    Unauthenticated,
    /// It is genuine, and not JSON.
    #[error("the body is not JSON; set the webhook's content type to application/json")]
    Malformed,
    /// It is genuine, and asks for nothing.
    #[error("ignored: {0}")]
    Ignored(&'static str),
    /// The forge had to be asked, and could not be.
    #[error(transparent)]
    Forge(#[from] ForgeError),
}

/// A scan that a webhook asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trigger {
    /// The project to scan.
    pub project: String,
    /// A pull request's repository; `None` for a ticket, which has all of the project's scanned.
    pub repo: Option<Repo>,
    /// Where the conversation is, and where the result goes.
    pub thread: Thread,
    /// The same for every delivery of one event.
    pub key: String,
}

impl Delivery<'_> {
    /// Verifies the webhook, and finds the projects that it concerns. There is at least one.
    pub async fn triggers(&self, config: &Config) -> Result<Vec<Trigger>, Rejection> {
        let sender = self.sender().ok_or(Rejection::Unauthenticated)?;
        let projects = self.vouching_projects(config, sender).ok_or(Rejection::Unauthenticated)?;
        let payload: Value = serde_json::from_slice(self.body).map_err(|_| Rejection::Malformed)?;
        let event = Event::read(sender, self.header("x-github-event"), &payload);
        let event = event.ok_or(Rejection::Ignored("this event starts no scan"))?;

        let mut triggers = Vec::new();
        for project in projects {
            match (&event.subject, sender) {
                (Subject::PullRequest(number), TrackerKind::Forge(forge)) => {
                    let Some((repo, url)) = pulled_repository(project, forge, &event)? else {
                        continue;
                    };
                    let thread = Thread::of_pull_request(forge, &url, *number);
                    if !names_any(&labels(config, &event, &thread).await?, &[SCAN_LABEL]) {
                        return Err(Rejection::Ignored("the `security-review` label was not set"));
                    }
                    // The first project is enough: a second would overwrite its comment.
                    return Ok(vec![trigger(project, Some(repo), thread, &event)]);
                }
                _ => {
                    let thread = ticket(project, sender, &event);
                    triggers.extend(thread.map(|thread| trigger(project, None, thread, &event)));
                }
            }
        }
        if triggers.is_empty() {
            return Err(Rejection::Ignored("no project has this repository, tracker or label"));
        }
        Ok(triggers)
    }

    fn sender(&self) -> Option<TrackerKind> {
        let forge = match self.route {
            Some("jira") => return Some(TrackerKind::Jira),
            Some(name) => name.parse().ok()?,
            None if self.headers.contains_key("x-github-event") => ForgeKind::GitHub,
            None if self.headers.contains_key("x-gitlab-event") => ForgeKind::GitLab,
            // Azure DevOps sends no header of its own unless it is set up to.
            None if self.headers.contains_key(AUTHORIZATION) => ForgeKind::AzureDevOps,
            None => return None,
        };
        Some(TrackerKind::Forge(forge))
    }

    /// The projects that the signature speaks for; `None` if it is not genuine.
    fn vouching_projects<'c>(
        &self,
        config: &'c Config,
        sender: TrackerKind,
    ) -> Option<Vec<&'c Project>> {
        let TrackerKind::Forge(forge) = sender else {
            let is_signed = |secret| self.has_hub_signature("x-hub-signature", secret);
            let own = config
                .projects()
                .filter(|project| project.jira_secret.as_ref().is_some_and(is_signed));
            return Some(own.collect::<Vec<_>>()).filter(|projects| !projects.is_empty());
        };
        self.is_from(forge, &config.environment).then(|| config.projects().collect())
    }

    fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }
}

fn trigger(project: &Project, repo: Option<Repo>, thread: Thread, event: &Event) -> Trigger {
    let parts = [&project.name, thread.home.as_str(), &thread.to_string(), &event.revision];
    let key = format!("webhook-{}", String::from(Identity::of(&parts)));
    Trigger { project: project.name.clone(), repo, thread, key }
}

async fn labels(
    config: &Config,
    event: &Event,
    thread: &Thread,
) -> Result<Vec<String>, ForgeError> {
    match (&event.labels, &thread.subject) {
        (Labels::Set(labels), _) => Ok(labels.clone()),
        (Labels::Untold, Subject::PullRequest(number)) => {
            let url = azure::Pull::new(&thread.home, *number)?.labels();
            let answer = Client::new(config, thread.service, &thread.home)?.get(&url).await?;
            Ok(each(&answer, "/value", "/name"))
        }
        (Labels::Untold, Subject::Ticket(_)) => Ok(Vec::new()),
    }
}

fn names_any(labels: &[String], wanted: &[impl AsRef<str>]) -> bool {
    labels
        .iter()
        .any(|label| wanted.iter().any(|name| name.as_ref().eq_ignore_ascii_case(label.trim())))
}

/// The project's repository that a pull request is in, and its configured address.
fn pulled_repository(
    project: &Project,
    forge: ForgeKind,
    event: &Event,
) -> Result<Option<(Repo, Url)>, ForgeError> {
    let Some(home) = &event.home else { return Ok(None) };
    let mut candidates = project.repos.clone();
    for globs in &project.globs {
        let mut below = names(&web_form(home)).into_iter().skip(names(&globs.connection.url).len());
        let name = match forge {
            ForgeKind::AzureDevOps => below.next_back().unwrap_or_default(),
            _ => below.collect::<Vec<_>>().join("/"),
        };
        candidates.extend(Selection::new(globs)?.repository(&name));
    }
    Ok(candidates.into_iter().find_map(|repo| match repo.source.clone() {
        RepoSource::Remote { url, forge: own } if own == Some(forge) && is_same(&url, home) => {
            Some((repo, url))
        }
        _ => None,
    }))
}

/// The ticket, if it is in the project's tracker and was given one of its labels.
fn ticket(project: &Project, sender: TrackerKind, event: &Event) -> Option<Thread> {
    let Tracker { url, project: key, .. } =
        project.tracker.as_ref().filter(|tracker| tracker.kind == sender)?;
    let url = url.as_ref()?;
    let is_its_own = match sender {
        TrackerKind::Jira => key.as_ref().is_none_or(|key| key.eq_ignore_ascii_case(&event.board)),
        TrackerKind::Forge(ForgeKind::AzureDevOps) => {
            let collection = azure::collection(url);
            let (api, depth) = (event.home.as_ref()?, names(&collection).len());
            is_same(&collection, &ancestor(api, depth))
                && names(url).last()?.to_lowercase() == event.board.to_lowercase()
        }
        TrackerKind::Forge(_) => is_same(url, event.home.as_ref()?),
    };
    let Labels::Set(labels) = &event.labels else { return None };
    let thread = Thread { service: sender, home: web_form(url), subject: event.subject.clone() };
    (is_its_own && names_any(labels, &project.ticket_labels)).then_some(thread)
}

fn is_same(left: &Url, right: &Url) -> bool {
    web_form(left).as_str().eq_ignore_ascii_case(web_form(right).as_str())
}
