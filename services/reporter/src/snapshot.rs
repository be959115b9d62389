//! The counts in a snapshot, as the trend draws them.

use smith_finding::{Severity, Snapshot};

/// What each of a snapshot's [`bands`] is drawn as. Snapshots do not tell low from info.
pub(crate) const BANDS: [Severity; 4] =
    [Severity::Critical, Severity::High, Severity::Medium, Severity::Low];

/// Critical, high, medium and all lesser findings. Ordered, they rank scans from best to worst.
///
/// Counts come from files in the scanned repository, so they are narrowed until sums and products
/// of them cannot overflow.
pub(crate) fn bands(snapshot: &Snapshot) -> [u64; 4] {
    let named = [snapshot.findings_critical, snapshot.findings_high, snapshot.findings_medium];
    let lesser = named.into_iter().fold(snapshot.findings_retained, usize::saturating_sub);
    let [critical, high, medium] = named;
    [critical, high, medium, lesser].map(|count| u32::try_from(count).unwrap_or(u32::MAX).into())
}

/// The sum of the bands, which is right even for a file that leaves out `findings_retained`.
pub(crate) fn total(snapshot: &Snapshot) -> u64 {
    bands(snapshot).into_iter().sum()
}

/// The last `limit` snapshots.
pub(crate) fn latest(series: &[Snapshot], limit: usize) -> &[Snapshot] {
    &series[series.len().saturating_sub(limit)..]
}
