//! Why a model gave no reply.

use std::time::Duration;

use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::Value;
use smith_finding::{printable, truncated};

/// Why a model gave no reply.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ModelError {
    /// The scan has spent what it may.
    #[error(
        "the cost cap of {0} was reached: run again to go on, since any cached answers are free, or \
         raise `--max-cost` or `pipeline_cost_cap`"
    )]
    Cap(String),
    /// The model or a content filter declined.
    #[error("the model refused to answer ({0})")]
    Refused(String),
    /// The prompt does not fit the model's window.
    #[error("the prompt is too long for the model ({0})")]
    Overflow(String),
    /// The provider rejected this request; another may do.
    #[error("the provider rejected the request ({0})")]
    Rejected(String),
    /// The provider takes no request from this account: a bad key or model name, or no credit.
    #[error("the provider denied access ({0})")]
    Denied(String),
    /// The provider is failing or busy, and retries did not help.
    #[error("the provider is unavailable ({0})")]
    Unavailable(String),
}

/// One failed attempt.
#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) error: ModelError,
    pub(crate) is_transient: bool,
    /// How long the provider asked us to wait.
    pub(crate) retry_after: Option<Duration>,
}

// Providers mark these cases only in a code or in wording, which differs between them.
const OVERFLOW: &[&str] = &[
    "prompt is too long",
    "context_length_exceeded",
    "exceed_context_size",
    "request_too_large",
    "context length",
    "context window",
    "context limit",
    "input token count",
    "input is too long",
];
/// OpenAI's 429 for one request that exceeds a whole minute's allowance: no wait makes it fit.
const OVER_ALLOWANCE: &[&str] = &["request too large"];
/// Bedrock answers 400 where others answer 404.
const BAD_MODEL: &[&str] = &["model identifier is invalid", "on-demand throughput"];
const NO_CREDIT: &[&str] =
    &["spend_limit_reached", "insufficient_quota", "credit balance", "usage limit"];
const BAD_KEY: &[&str] =
    &["api_key_invalid", "authentication_error", "invalid_api_key", "anthropic-workspace-id"];
const FILTERED: &[&str] = &[
    "cyber_policy",
    "content_filter",
    "content_policy",
    "invalid_prompt",
    "bio_policy",
    "misalignment_policy_violation",
];

impl Failure {
    /// A failure that another attempt may not meet.
    pub(crate) fn transient(message: impl Into<String>) -> Self {
        ModelError::Unavailable(message.into()).into()
    }

    /// The stream ended before the provider's closing event.
    pub(crate) fn cut_short() -> Self {
        Self::transient("the answer ended midway")
    }

    /// An HTTP error.
    pub(crate) fn of_response(status: StatusCode, headers: &HeaderMap, body: &str) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_else(|_| body.into());
        // Google's streaming routes wrap the error in an array.
        let json = json.get(0).unwrap_or(&json);
        let error = json.get("error").unwrap_or(json);
        let mut failure = Self::from(classify(Some(status.as_u16()), error));
        let advice = headers.get("x-should-retry").and_then(|value| value.to_str().ok());
        if let Some(advice) = advice.and_then(|text| text.parse::<bool>().ok()) {
            failure.is_transient = advice && !matches!(failure.error, ModelError::Overflow(_));
        }
        failure.retry_after = smith_http::retry_after(headers).or_else(|| retry_delay(error));
        failure
    }

    /// An error object that arrived inside a successful response.
    pub(crate) fn of_event(error: &Value) -> Self {
        classify(None, error).into()
    }
}

impl From<ModelError> for Failure {
    fn from(error: ModelError) -> Self {
        let is_transient = matches!(error, ModelError::Unavailable(_));
        Self { error, is_transient, retry_after: None }
    }
}

fn classify(status: Option<u16>, error: &Value) -> ModelError {
    let whole = error.to_string();
    let words = error["message"].as_str().or(error.as_str()).unwrap_or(&whole);
    let words = printable(&truncated(words.trim(), 300));
    let message = match status {
        Some(status) if words.is_empty() => format!("HTTP {status}"),
        Some(status) => format!("HTTP {status}: {words}"),
        None => words,
    };
    let lower = whole.to_lowercase();
    match status {
        _ if says(&lower, FILTERED) => ModelError::Refused(message),
        _ if says(&lower, NO_CREDIT) || says(&lower, BAD_KEY) || says(&lower, BAD_MODEL) => {
            ModelError::Denied(message)
        }
        _ if says(&lower, OVER_ALLOWANCE) => ModelError::Overflow(message),
        Some(408 | 409 | 424 | 429) => ModelError::Unavailable(message),
        _ if status == Some(413) || says(&lower, OVERFLOW) => ModelError::Overflow(message),
        Some(300..=399 | 401..=405) => ModelError::Denied(message),
        None if says(&lower, &["validationexception"]) => ModelError::Rejected(message),
        Some(500..) | None => ModelError::Unavailable(message),
        Some(_) => ModelError::Rejected(message),
    }
}

/// Gemini states its wait in the body.
fn retry_delay(error: &Value) -> Option<Duration> {
    let mut details = error["details"].as_array()?.iter();
    let seconds = details.find_map(|detail| detail["retryDelay"].as_str())?.strip_suffix('s')?;
    Duration::try_from_secs_f64(seconds.parse().ok()?).ok()
}

fn says(message: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| message.contains(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(status: u16, headers: &[(&'static str, &str)], body: &str) -> Failure {
        let headers = headers.iter().map(|(name, value)| (name.parse(), value.parse()));
        let headers = headers.map(|(name, value)| (name.unwrap(), value.unwrap())).collect();
        Failure::of_response(StatusCode::from_u16(status).unwrap(), &headers, body)
    }

    #[test]
    fn only_failures_that_may_pass_are_retried() {
        let spent = r#"{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}"#;
        for status in [408, 409, 429, 500, 529] {
            assert!(failure(status, &[], "busy").is_transient, "{status}");
        }
        for (status, body) in [(400, ""), (401, ""), (404, ""), (413, ""), (429, spent)] {
            assert!(!failure(status, &[], body).is_transient, "{status}");
        }
        assert!(!failure(500, &[("x-should-retry", "false")], "").is_transient);
        assert!(failure(400, &[("x-should-retry", "true")], "").is_transient);
    }

    #[test]
    fn googles_wait_is_read_from_the_body() {
        let body = r#"[{"error":{"details":[{"retryDelay":"7s"}]}}]"#;
        assert_eq!(failure(429, &[], body).retry_after, Some(Duration::from_secs(7)));
    }
}
