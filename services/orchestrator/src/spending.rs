//! What a scan's model calls have used, over all its attempts.
//!
//! An agent reports its use as it goes, and each report is stored at once. So an attempt that fails,
//! is cancelled or dies with its process has still spent, and the next gets only the rest of the cap.

use std::sync::{Mutex, MutexGuard, PoisonError};

use smith_proto::Usage;

/// The total for each role and model, in the order of their first use.
#[derive(Default)]
pub(crate) struct Spending(Mutex<Vec<Usage>>);

impl Spending {
    fn lock(&self) -> MutexGuard<'_, Vec<Usage>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn add(&self, usage: Usage) {
        let mut totals = self.lock();
        let known =
            totals.iter_mut().find(|total| total.role == usage.role && total.model == usage.model);
        let Some(total) = known else {
            totals.push(usage);
            return;
        };
        total.calls += usage.calls;
        total.cached_calls += usage.cached_calls;
        total.input_tokens += usage.input_tokens;
        total.output_tokens += usage.output_tokens;
        total.cache_read_tokens += usage.cache_read_tokens;
        total.cache_write_tokens += usage.cache_write_tokens;
        total.cost_usd = total.cost_usd.zip(usage.cost_usd).map(|(before, more)| before + more);
    }

    pub(crate) fn totals(&self) -> Vec<Usage> {
        self.lock().clone()
    }
}

/// What `usage` cost; `None` if a model that was called has no known price.
pub(crate) fn cost_usd(usage: &[Usage]) -> Option<f64> {
    let mut paid = usage.iter().filter(|usage| usage.calls > 0);
    paid.try_fold(0.0, |total, usage| Some(total + usage.cost_usd?))
}
