//! One step's access to its model and its source.

use std::iter;
use std::sync::Arc;

use futures::future::join_all;
use smith_config::{Agent, AgentChoice, Config};
use smith_finding::{Coverage, Finding, Gap};
use smith_kit::{Channel, OrStatus};
use smith_model::{
    Answer, Model, ModelError, RequestCache, Role, Spend, Tokens, fit_windows, input_window, price,
};
use smith_proto::agent_choice::Choice;
use smith_proto::{Malformed, ModelAccess, Usage};
use tokio::sync::Semaphore;
use tonic::{Code, Status};

use crate::Source;

/// Why a model's work ended with no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Halt {
    /// The provider or the cap stopped it.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The model replied, but not with what was asked for.
    #[error("{0}")]
    Unusable(String),
    /// The source could not be reached. The whole call fails, so that its caller can try again.
    #[error(transparent)]
    Workspace(#[from] Status),
}

impl Halt {
    /// The coverage of a step that did what `note` says, left out `gaps`, and met `halts`.
    ///
    /// Work that a cap or a provider cut short is outstanding. An unusable answer is only a gap.
    pub fn coverage(note: String, gaps: Vec<Gap>, halts: &[Self]) -> Coverage {
        // The cap is named before any other cause, since it is the one that the user can raise.
        let cap = halts.iter().find(|halt| matches!(halt, Self::Model(ModelError::Cap(_))));
        let any_error = halts.iter().find(|halt| matches!(halt, Self::Model(_)));
        match cap.or(any_error) {
            Some(cause) => Coverage { gaps, ..Coverage::outstanding(format!("{cause}; {note}")) },
            None => Coverage::done(note, gaps),
        }
    }

    /// The cause in a few words, for a list that may repeat it a thousand times.
    pub fn brief(&self) -> String {
        match self {
            Self::Model(ModelError::Cap(_)) => "the cost cap was reached".to_owned(),
            other => other.to_string(),
        }
    }

    /// The halt, unless it must fail the call.
    pub fn unless_fatal(self) -> Result<Self, Status> {
        match self {
            Self::Workspace(status) => Err(status),
            other => Ok(other),
        }
    }
}

/// The agent that a request names.
pub fn agent_choice(choice: Option<smith_proto::AgentChoice>) -> Result<AgentChoice, Malformed> {
    match choice.and_then(|choice| choice.choice).ok_or(Malformed("agent"))? {
        Choice::Name(name) => Ok(AgentChoice::Name(name)),
        Choice::Model(model) => Ok(AgentChoice::Model(model)),
    }
}

/// What every step of one agent service shares.
pub struct Host {
    /// The configuration, which names the agents.
    pub config: Arc<Config>,
    /// Serves the source.
    pub scanner: Channel,
    /// The replies of earlier calls, unless caching is off.
    pub cache: Option<RequestCache>,
}

/// One step's access to its model and its source.
pub struct Step {
    /// The agent's settings.
    pub agent: Agent,
    /// The scanned source.
    pub source: Source,
    /// The model, under what is left of the scan's cap.
    pub model: Model,
    /// Reads the findings out of an answer, for a role that reports any.
    pub findings_in: fn(&str) -> Vec<Finding>,
    role: Role,
}

impl Step {
    /// Prepares the agent's model for `role` to work on `workspace`. No prompt is sent yet.
    pub async fn open(
        Host { config, scanner, cache }: &Host,
        workspace: String,
        access: Option<ModelAccess>,
        role: Role,
    ) -> Result<Self, Status> {
        let access = access.ok_or(Malformed("access"))?;
        if access.max_cost_usd.is_some_and(|usd| usd.is_nan() || usd < 0.0) {
            return Err(Malformed("cost cap").into());
        }
        let mut agent =
            config.agent(&agent_choice(access.agent)?).or_status(Code::FailedPrecondition)?;
        fit_windows(&mut agent).await;
        let spent = access.spent.iter().fold(Spend::default(), |sum, usage| sum + spend(usage));
        tracing::debug!(workspace, %role, "model step");
        let cache = cache.clone().filter(|_| !access.no_cache);
        let model = Model::new(&agent, role, access.max_cost_usd, spent, cache);
        let source = Source::new(scanner.clone(), workspace);
        Ok(Self { agent, source, model, findings_in: |_| Vec::new(), role })
    }

    /// The model's input window, in tokens.
    pub fn window(&self) -> u32 {
        input_window(self.role.model(&self.agent))
    }

    /// Caches a usable answer, unless the model has written a secret into it.
    pub async fn cache_answer(&self, answer: &Answer) -> Result<(), Status> {
        if !answer.is_new() {
            return Ok(());
        }
        // The answer may be the first to tell that a value is a credential, and quote it.
        self.source.mask_credentials((self.findings_in)(&answer.reply.text)).await?;
        let arguments = answer.reply.calls.iter().map(|call| call.arguments.to_string());
        let written: Vec<_> = iter::once(answer.reply.text.clone()).chain(arguments).collect();
        if self.source.is_free_of_secrets(&written.join("\n")).await? {
            self.model.keep(answer).await;
        }
        Ok(())
    }

    /// What each role has used since this was last asked.
    pub(crate) fn take_usage(&self) -> Vec<Usage> {
        let by_role = self.model.take_usage().into_iter();
        by_role.map(|(role, usage)| usage_message(&self.agent, role, usage)).collect()
    }
}

/// What `role` used, priced, as the API reports it.
pub fn usage_message(agent: &Agent, role: Role, usage: smith_model::Usage) -> Usage {
    let (model, tokens) = (role.model(agent), usage.tokens);
    Usage {
        role: role.to_string(),
        model: model.model.clone(),
        calls: usage.calls,
        cached_calls: usage.cached_calls,
        input_tokens: tokens.input,
        output_tokens: tokens.output,
        cache_read_tokens: tokens.cache_read,
        cache_write_tokens: tokens.cache_write,
        cost_usd: price(agent, model).map(|price| tokens.cost(price)),
    }
}

fn spend(usage: &Usage) -> Spend {
    let tokens = Tokens {
        input: usage.input_tokens,
        output: usage.output_tokens,
        cache_read: usage.cache_read_tokens,
        cache_write: usage.cache_write_tokens,
    };
    Spend::of(tokens, usage.cost_usd)
}

/// The results of `work` in its order, which is also the order of starting, `limit` at a time.
pub async fn concurrently<F: Future>(limit: u32, work: Vec<F>) -> Vec<F::Output> {
    let slots = Semaphore::new(limit.max(1) as usize);
    join_all(work.into_iter().map(|task| in_slot(&slots, task))).await
}

async fn in_slot<F: Future>(slots: &Semaphore, task: F) -> F::Output {
    let _slot = slots.acquire().await;
    task.await
}
