//! Having the scanner mask what did not come from it, or came before it knew every secret.

use smith_finding::{Coverage, Finding, mask_addresses, may_hold_a_token};
use smith_kit::{gather, pages};
use smith_proto::source::Kind;
use smith_proto::{CiteRequest, Delivery, Job, MaskRequest, from_wire, to_wire};
use tonic::Status;

use crate::scan::Scan;
use crate::{Peers, submission};

const TEXTS_PER_CALL: usize = 200;

/// Replaces each of `texts` with its masked form. `request` says how, and has no texts of its own.
async fn mask(
    peers: &Peers,
    request: MaskRequest,
    mut texts: Vec<&mut String>,
) -> Result<(), Status> {
    for batch in texts.chunks_mut(TEXTS_PER_CALL) {
        let texts = batch.iter().map(|text| text.to_string()).collect();
        let masked = peers.workspace().mask(MaskRequest { texts, ..request.clone() }).await?;
        for (text, masked) in batch.iter_mut().zip(masked.into_inner().texts) {
            **text = masked;
        }
    }
    Ok(())
}

/// Masks what a model or a person wrote.
pub(crate) async fn prose(scan: &Scan, texts: Vec<&mut String>) -> Result<(), Status> {
    let request = MaskRequest { workspace: scan.workspace(), ..MaskRequest::default() };
    mask(scan.peers(), request, texts).await
}

/// Masks the secrets of `scan` in the names of branches and files.
pub(crate) async fn names(scan: &Scan, names: Vec<&mut String>) -> Result<(), Status> {
    let request = MaskRequest { workspace: scan.workspace(), are_names: true, texts: Vec::new() };
    mask(scan.peers(), request, names).await
}

/// Masks vendors' tokens, which takes no workspace.
pub(crate) async fn tokens(peers: &Peers, mut names: Vec<&mut String>) -> Result<(), Status> {
    names.retain(|name| may_hold_a_token(name));
    mask(peers, MaskRequest { are_names: true, ..MaskRequest::default() }, names).await
}

/// Refuses `urls` if any has a token in it. They must be stored as they are, to be cloned.
pub(crate) async fn refuse_tokens(peers: &Peers, urls: &[String]) -> Result<(), Status> {
    let mut masked = urls.to_vec();
    tokens(peers, masked.iter_mut().collect()).await?;
    if masked != urls {
        return Err(submission::credential_in_url());
    }
    Ok(())
}

/// Makes `job` fit to be stored. The scanner finds a branch by its masked name.
pub(crate) async fn job(peers: &Peers, job: &mut Job) -> Result<(), Status> {
    let request = job.request.get_or_insert_default();
    if let Some(Kind::Url(url)) = request.source_kind() {
        refuse_tokens(peers, std::slice::from_ref(url)).await?;
    }
    let mut names = vec![&mut job.repository, &mut request.branch, &mut request.baseline];
    names.extend(request.policies.iter_mut().map(|layer| &mut layer.text));
    tokens(peers, names).await
}

/// Masks the addresses in what a step says of itself, which may quote any error.
pub(crate) fn addresses(mut coverage: Coverage) -> Coverage {
    coverage.note = mask_addresses(&coverage.note);
    for gap in &mut coverage.gaps {
        gap.reason = mask_addresses(&gap.reason);
        if gap.subject.contains("://") {
            gap.subject = mask_addresses(&gap.subject);
        }
    }
    coverage
}

/// The master's findings about credentials. No rule found those values, so whatever was masked before
/// the review may still show them.
pub(crate) fn late_credentials(scan: &Scan) -> Result<Vec<Finding>, Status> {
    let Some(review) = scan.state.review.response() else { return Ok(Vec::new()) };
    let mut findings: Vec<Finding> = from_wire(review.findings.clone())?;
    findings.retain(Finding::is_about_a_credential);
    Ok(findings)
}

/// Tells a scanner that has rebuilt the workspace of the master's credentials.
pub(crate) async fn remind_scanner(scan: &Scan) -> Result<(), Status> {
    let findings = late_credentials(scan)?;
    if !findings.is_empty() {
        let request = CiteRequest { workspace: scan.workspace(), findings: to_wire(findings) };
        gather(scan.peers().workspace().cite(pages(request)).await?.into_inner()).await?;
    }
    Ok(())
}

/// Masks the master's credentials in the scanners' findings and in the reasons for dismissing any.
pub(crate) async fn delivery(scan: &Scan, delivery: &mut Delivery) -> Result<(), Status> {
    if late_credentials(scan)?.is_empty() {
        return Ok(());
    }
    let dismissed = delivery.dismissed.iter_mut().flat_map(|dismissed| &mut dismissed.finding);
    let all: Vec<_> = delivery.findings.iter_mut().chain(dismissed).collect();
    let findings = all.iter().map(|finding| (**finding).clone()).collect();
    let request = CiteRequest { workspace: scan.workspace(), findings };
    let response = scan.peers().workspace().mask_findings(pages(request)).await?;
    let masked = gather(response.into_inner()).await?.findings;
    for (finding, masked) in all.into_iter().zip(masked) {
        *finding = masked;
    }
    let reasons = delivery.dismissed.iter_mut().map(|dismissed| &mut dismissed.reason);
    prose(scan, reasons.collect()).await
}
