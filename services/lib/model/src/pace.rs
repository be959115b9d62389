//! The configured rate limit.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use smith_config::RateLimit;
use tokio::time::{Instant, sleep_until};

const MINUTE: Duration = Duration::from_secs(60);

/// A limit belongs to the provider's account, so every step and scan in the process shares it.
static PACES: LazyLock<Mutex<HashMap<String, Arc<Pace>>>> = LazyLock::new(Mutex::default);

/// The last minute's requests to one model, with their input tokens.
#[derive(Default)]
pub(crate) struct Pace(tokio::sync::Mutex<VecDeque<(Instant, u64)>>);

impl Pace {
    pub(crate) fn of(url: &str, model: &str) -> Arc<Self> {
        let mut paces = PACES.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(paces.entry(format!("{url} {model}")).or_default())
    }

    /// Waits until a request of `tokens` is within `limit`. One that never could be goes alone.
    pub(crate) async fn wait(&self, limit: RateLimit, tokens: u64) {
        if limit == RateLimit::default() {
            return;
        }
        let most_requests =
            limit.requests_per_minute.map_or(usize::MAX, |most| most.get() as usize);
        let most_tokens = limit.input_tokens_per_minute.map_or(u64::MAX, |most| most.get().into());
        // Held while sleeping, so that requests leave in the order that they came.
        let mut recent = self.0.lock().await;
        while let Some(&(sent, _)) = recent.front() {
            let used: u64 = recent.iter().map(|(_, tokens)| tokens).sum();
            let fits = recent.len() < most_requests && used + tokens <= most_tokens;
            if fits && sent.elapsed() < MINUTE {
                break;
            }
            sleep_until(sent + MINUTE).await;
            recent.pop_front();
        }
        recent.push_back((Instant::now(), tokens));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn minutes_to_send(limit: RateLimit, requests: &[u64]) -> u64 {
        let (pace, start) = (Pace::default(), Instant::now());
        for &tokens in requests {
            pace.wait(limit, tokens).await;
        }
        start.elapsed().as_secs() / 60
    }

    #[tokio::test(start_paused = true)]
    async fn requests_past_either_limit_wait_for_the_next_minute() {
        let limit = RateLimit {
            requests_per_minute: 3.try_into().ok(),
            input_tokens_per_minute: 100.try_into().ok(),
        };
        assert_eq!(minutes_to_send(limit, &[1, 1, 1]).await, 0);
        assert_eq!(minutes_to_send(limit, &[1; 7]).await, 2);
        assert_eq!(minutes_to_send(limit, &[60, 60]).await, 1);
        assert_eq!(minutes_to_send(limit, &[500]).await, 0);
    }
}
