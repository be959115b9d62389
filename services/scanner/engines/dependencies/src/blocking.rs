//! Running file and CPU work from async code.

/// Runs `work` off the async threads, as if it had been called in place.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let error = match tokio::task::spawn_blocking(work).await {
        Ok(value) => return value,
        Err(error) => error,
    };
    match error.try_into_panic() {
        Ok(panic) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and is about to drop this future too.
        Err(_cancelled) => std::future::pending().await,
    }
}
