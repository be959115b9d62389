//! Checking requests to dismiss and reopen findings.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::civil::Date;
use smith_config::{RepositoryKey, Scope};
use smith_kit::Principal;
use smith_proto::{DismissRequest, DismissalNote, DismissedBy, FindingRef};
use tonic::Status;

use crate::record::Day;
use crate::{Peers, StoreError, masking};

const MAX_FINDINGS: usize = 1000;
const MAX_REASON_CHARACTERS: usize = 2000;

/// The numbers of `findings` by repository, if `principal` may triage them all.
pub(super) fn chosen(
    principal: &Principal,
    findings: &[FindingRef],
) -> Result<BTreeMap<RepositoryKey, BTreeSet<u32>>, Status> {
    let allowed = principal.repositories(Scope::Triage)?;
    if !(1..=MAX_FINDINGS).contains(&findings.len()) {
        return Err(Status::invalid_argument(format!("choose from 1 to {MAX_FINDINGS} findings")));
    }
    let mut chosen: BTreeMap<RepositoryKey, BTreeSet<u32>> = BTreeMap::new();
    for FindingRef { repository_key, number } in findings {
        let key = RepositoryKey::from(repository_key.clone());
        if allowed.contain(&key) {
            chosen.entry(key).or_default().insert(*number);
        } else if principal.repositories(Scope::Read).is_ok_and(|visible| visible.contain(&key)) {
            let name = principal.name();
            return Err(Status::permission_denied(format!("{name} may not triage `{key}`")));
        } else {
            return Err(StoreError::UnknownFinding.into());
        }
    }
    Ok(chosen)
}

/// The dismissal that `request` asks for, fit to be stored.
pub(super) async fn note(
    peers: &Peers,
    principal: &Principal,
    request: &DismissRequest,
) -> Result<DismissalNote, Status> {
    let mut reason = request.reason.split_whitespace().collect::<Vec<_>>().join(" ");
    if !(1..=MAX_REASON_CHARACTERS).contains(&reason.chars().count()) {
        let rule =
            format!("a dismissal needs a reason of up to {MAX_REASON_CHARACTERS} characters");
        return Err(Status::invalid_argument(rule));
    }
    // People quote the key that they have just revoked.
    masking::tokens(peers, vec![&mut reason]).await?;
    let until = request.until.as_deref().map(last_day).transpose()?;
    Ok(DismissalNote {
        by: DismissedBy::Server.into(),
        author: Some(principal.name().to_owned()),
        at_ms: Timestamp::now().as_millisecond(),
        reason,
        until: until.map(|day| day.to_string()),
    })
}

fn last_day(text: &str) -> Result<Date, Status> {
    match text.trim().parse() {
        Ok(day) if Day::of(day) >= Day::today() => Ok(day),
        Ok(day) => {
            Err(Status::invalid_argument(format!("{day} is over, so the dismissal would not hold")))
        }
        Err(_) => Err(Status::invalid_argument("give the dismissal's last day as YYYY-MM-DD")),
    }
}
