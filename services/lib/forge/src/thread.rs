//! Reading a pull request or ticket, and keeping our comment on it.

use serde_json::json;
use smith_config::{Config, ForgeKind, TrackerKind, web_form};
use smith_finding::Identity;
use url::Url;

use crate::client::Client;
use crate::json::text;
use crate::review;
use crate::services::{self, Comment, ThreadApi};
use crate::{ForgeError, Message, PullRequest, Subject, Thread, conversation};

/// Room for the marker that ends our comment.
const MARKER_ROOM: usize = 100;

impl Thread {
    /// Pull request `number` of the repository that is cloned from `url`.
    pub fn of_pull_request(forge: ForgeKind, url: &Url, number: u64) -> Self {
        let subject = Subject::PullRequest(number);
        Self { service: TrackerKind::Forge(forge), home: web_form(url), subject }
    }

    /// The head and base of a pull request, as they are now.
    pub async fn pull_request(&self, config: &Config) -> Result<PullRequest, ForgeError> {
        let (client, api) = self.connect(config)?;
        api.read_pull_request(&client.get(&api.thread()).await?)
    }

    /// The title and description, then the newest comments, oldest first.
    pub async fn conversation(&self, config: &Config) -> Result<Vec<Message>, ForgeError> {
        let (client, api) = self.connect(config)?;
        let opening = api.read_opening(&client.get(&api.thread()).await?);
        let mut comments = comments(&client, &*api).await?;
        // A review could repeat an internal note where everyone can read it.
        comments.retain(|comment| !comment.is_internal);
        let messages = comments.into_iter().map(|comment| comment.message);
        Ok(conversation::select(opening, messages.collect()))
    }

    /// The most characters that [`Self::comment`] takes.
    pub fn comment_limit(&self) -> u32 {
        let limit = match self.service {
            TrackerKind::Forge(_) => 65_536,
            // Of 32,767, as Jira Cloud also counts the JSON around the text.
            TrackerKind::Jira => 10_000,
        };
        limit - MARKER_ROOM as u32
    }

    /// Posts `markdown` as our comment on `topic`, in place of the one that is there.
    pub async fn comment(
        &self,
        config: &Config,
        topic: &str,
        markdown: &str,
    ) -> Result<(), ForgeError> {
        let (client, api) = self.connect(config)?;
        let marker = format!("agent-smith:{}", String::from(Identity::of(&[topic])));
        let text = format!("{}\n\n{}", markdown.trim_end(), api.footer(&marker));
        if let Some(ours) = our_comment(&client, &*api, &marker).await? {
            match client.change(&api.update(&ours.id, &text)).await {
                // It was deleted meanwhile, or is another app's.
                Err(error) if error.is_denial() => {}
                outcome => return outcome,
            }
        }
        client.change(&api.create(&text)).await
    }

    fn connect(&self, config: &Config) -> Result<(Client, Box<dyn ThreadApi>), ForgeError> {
        let api = services::thread_api(self, &config.environment)?;
        Ok((Client::new(config, self.service, &self.home)?, api))
    }
}

/// Every comment but ours on lines, which GitLab and Azure DevOps list with the others.
async fn comments(client: &Client, api: &dyn ThreadApi) -> Result<Vec<Comment>, ForgeError> {
    let mut comments = client
        .gather(api.comments(), |page| api.read_comments(page), |page| api.next_page(page))
        .await?;
    comments.retain(|comment| review::marker::read(&comment.message.text).is_none());
    Ok(comments)
}

/// Anyone can copy the marker, and whoever wrote a comment can edit the result in it afterwards.
async fn our_comment(
    client: &Client,
    api: &dyn ThreadApi,
    marker: &str,
) -> Result<Option<Comment>, ForgeError> {
    let mut marked = comments(client, api).await?;
    marked.retain(|comment| comment.message.text.contains(marker));
    if marked.is_empty() {
        return Ok(None);
    }
    let myself = match own_id(client, api).await {
        Ok(id) => id,
        Err(error) if error.is_denial() => return Ok(None),
        Err(error) => return Err(error),
    };
    Ok(marked.into_iter().rfind(|comment| comment.author_id == myself))
}

/// Who the token belongs to, as the service names a comment's author.
pub(crate) async fn own_id(client: &Client, api: &dyn ThreadApi) -> Result<String, ForgeError> {
    let id = match (client.get(&api.myself()).await, api.graphql()) {
        (Err(error), Some(graphql)) if error.is_denial() => {
            let request = json!({ "query": "{ viewer { login } }" });
            text(&client.query(&graphql, &request).await?, "/data/viewer/login")
        }
        (account, _) => api.read_myself(&account?),
    };
    if id.is_empty() {
        return Err(ForgeError::Unexpected("it does not say whose the token is".to_owned()));
    }
    Ok(id)
}
