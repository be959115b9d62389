//! One step's use of one model.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use smith_config::{Agent, RateLimit, Retry};

use crate::budget::Budget;
use crate::cache::Key;
use crate::error::Failure;
use crate::pace::Pace;
use crate::transport::{Fault, Transport};
use crate::wire::{Decoded, Target};
use crate::{
    BYTES_PER_TOKEN, Cap, ModelError, Prompt, Reply, RequestCache, Role, Spend, Tokens, Usage,
    price,
};

/// A provider that asks for a longer wait is treated as down.
const LONGEST_WAIT: Duration = Duration::from_secs(10 * 60);
/// After this many calls in a row have run out of retries, the rest fail at once.
const OUTAGE_CALLS: u32 = 4;

/// A reply, which is cached only once the caller has found it usable: see [`Model::keep`].
#[derive(Debug)]
pub struct Answer {
    /// What the model said.
    pub reply: Reply,
    /// Where it would be kept; absent if it came from the cache, or there is none.
    key: Option<Key>,
}

impl Answer {
    /// Whether [`Model::keep`] would write anything.
    pub fn is_new(&self) -> bool {
        self.key.is_some()
    }
}

/// A model, with the budget and cache of one step of one scan.
pub struct Model {
    target: Target,
    transport: Transport,
    retry: Retry,
    rate_limit: RateLimit,
    pace: Arc<Pace>,
    budget: Budget,
    cache: Option<RequestCache>,
    /// Something has answered at the address.
    reached: AtomicBool,
    failed_in_a_row: AtomicU32,
    /// Why no further call is worth making.
    halted: OnceLock<ModelError>,
}

impl Model {
    /// The agent's model for `role`. `spent` is what the scan's earlier steps have used.
    pub fn new(
        agent: &Agent,
        role: Role,
        max_cost_usd: Option<f64>,
        spent: Spend,
        cache: Option<RequestCache>,
    ) -> Self {
        let (model, target) = (role.model(agent), Target::new(agent, role));
        Self {
            transport: Transport::new(model, agent.network_timeout),
            retry: agent.retry,
            rate_limit: agent.rate_limit,
            pace: Pace::of(target.url.as_str(), &model.model),
            budget: Budget::new(Cap::new(agent, model, max_cost_usd), price(agent, model), spent),
            target,
            cache,
            reached: AtomicBool::new(false),
            failed_in_a_row: AtomicU32::new(0),
            halted: OnceLock::new(),
        }
    }

    /// The reply to `prompt`, charged to `role`. The cache answers even at the cap or in an outage.
    pub async fn ask(&self, role: Role, prompt: &Prompt) -> Result<Answer, ModelError> {
        let body = self.target.body(prompt).to_string().into_bytes();
        let key = Key::of(self.target.url.as_str(), &body);
        if let Some(cache) = &self.cache
            && let Some(reply) = cache.get(&key).await
        {
            self.budget.count_cached(role);
            return Ok(Answer { reply, key: None });
        }

        let size = prompt.tokens();
        let _admission = self.budget.admit(size).await?;
        if let Some(error) = self.halted.get() {
            return Err(error.clone());
        }
        let outcome = (|| self.attempt(role, &body, size))
            .retry(self.backoff())
            .when(|failure| failure.is_transient)
            .adjust(|failure, wait| {
                let wait = wait?;
                failure
                    .retry_after
                    .map_or(Some(wait), |asked| (asked <= LONGEST_WAIT).then_some(asked))
            })
            .notify(|failure, wait| tracing::info!(error = %failure.error, ?wait, "retrying"))
            .await;
        let reply = self.watch_for_outage(outcome.map_err(|failure| failure.error))?;
        Ok(Answer { reply, key: self.cache.as_ref().map(|_| key) })
    }

    /// Caches a usable answer.
    pub async fn keep(&self, answer: &Answer) {
        if let (Some(cache), Some(key)) = (&self.cache, &answer.key) {
            cache.put(key, &answer.reply).await;
        }
    }

    /// What each role has used since this was last asked.
    pub fn take_usage(&self) -> BTreeMap<Role, Usage> {
        self.budget.take_usage()
    }

    /// Ends when [`Self::take_usage`] has a paid call to tell of.
    pub async fn charged(&self) {
        self.budget.charged().await;
    }

    async fn attempt(&self, role: Role, body: &[u8], size: u64) -> Result<Reply, Failure> {
        self.pace.wait(self.rate_limit, size).await;
        let prompt_alone = Tokens { input: size, ..Tokens::default() };
        let exchanged = self.transport.exchange(&self.target, body).await;
        // An address that has never answered is more likely wrong than busy: it gets one retry.
        let was_reached = !matches!(exchanged, Err(Fault::Unreachable(_)));
        let reached = self.reached.fetch_or(was_reached, Relaxed) || was_reached;
        let decoded = match exchanged {
            Ok(events) => self.target.decode(events),
            Err(Fault::Interrupted(failure)) => Err(failure),
            Err(Fault::Unreachable(mut failure) | Fault::Declined(mut failure)) => {
                failure.is_transient &= reached || self.failed_in_a_row.fetch_add(1, Relaxed) == 0;
                return Err(failure);
            }
        };
        let Decoded { mut reply, failure } =
            decoded.inspect_err(|_| self.budget.charge(role, prompt_alone))?;
        if reply.tokens.total() == 0 {
            // A server that reports no usage must not escape the cap.
            let output = (reply.native.to_string().len() / BYTES_PER_TOKEN) as u64;
            reply.tokens = Tokens { output, ..prompt_alone };
        }
        self.budget.charge(role, reply.tokens);
        failure.map_or(Ok(reply), |error| Err(error.into()))
    }

    fn backoff(&self) -> ExponentialBuilder {
        ExponentialBuilder::new()
            .with_max_times(self.retry.max_retries as usize)
            .with_min_delay(Duration::from_millis(self.retry.initial_delay_ms))
            .with_factor(self.retry.backoff_multiplier as f32)
            .with_max_delay(Duration::from_millis(self.retry.max_delay_ms))
    }

    /// Stops hundreds of waiting calls from each sitting through the same hopeless retries.
    fn watch_for_outage(&self, outcome: Result<Reply, ModelError>) -> Result<Reply, ModelError> {
        match outcome {
            Err(error @ ModelError::Denied(_)) => Err(self.halted.get_or_init(|| error).clone()),
            Err(error @ ModelError::Unavailable(_)) => {
                if self.failed_in_a_row.fetch_add(1, Relaxed) + 1 >= OUTAGE_CALLS {
                    self.halted.get_or_init(|| error.clone());
                }
                Err(error)
            }
            answered => {
                self.failed_in_a_row.store(0, Relaxed);
                answered
            }
        }
    }
}
