//! What a sweep asks about a repository in order not to clone it again.

use std::io::{self, BufReader, BufWriter, Write};
use std::sync::atomic::AtomicBool;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use smith_dependencies::{AuditSettings, Pins};
use smith_finding::{Finding, Identity, assign_fingerprints};
use smith_git::{CloneOptions, Reference};
use smith_kit::{OrStatus, PAGE_BYTES, blocking};
use smith_proto::Remote;
use smith_proto::source::Kind;
use tonic::{Code, Status};

use crate::host::Host;
use crate::rules::{BUILTIN, Rules};
use crate::{audit_settings, source};

/// Asks the remote at `url` for its branches and tags.
pub(crate) fn describe_remote(host: &Host, url: &str) -> Result<Remote, Status> {
    source::admit(host, &Kind::Url(url.to_owned()))?;
    let options = CloneOptions {
        reference: Reference::DefaultBranch,
        extra_refs: Vec::new(),
        credentials: source::credentials(&host.config, url),
        interrupt: &AtomicBool::new(false),
    };
    let tips = smith_git::remote_tips(url, &options).or_status(Code::NotFound)?;
    let digest = digest(&BUILTIN, &tips);
    Ok(Remote { digest, is_empty: tips.is_empty() })
}

/// Changes with the rules of either engine, and with any of a remote's `tips`.
fn digest(rules: &Rules, tips: &[String]) -> String {
    let infrastructure = smith_infrastructure::rules_digest();
    Identity::of(&[
        &rules.patterns.digest(),
        &rules.flows.digest(),
        &infrastructure,
        &tips.join("\n"),
    ])
    .into()
}

/// `pins` as gzipped JSON, in pieces that can be paged.
pub(crate) fn packed(pins: &Pins) -> io::Result<Vec<Vec<u8>>> {
    let mut json = BufWriter::new(GzEncoder::new(Vec::new(), Compression::fast()));
    serde_json::to_writer(&mut json, pins)?;
    json.flush()?;
    Ok(json.into_inner()?.finish()?.chunks(PAGE_BYTES).map(Vec::from).collect())
}

/// The vulnerable packages among [`packed`] pins, by today's advisories.
pub(crate) async fn recheck(
    host: &Host,
    pieces: Vec<Vec<u8>>,
    offline: bool,
) -> Result<Vec<Finding>, Status> {
    let pins: Pins = blocking(move || {
        let gzipped = pieces.concat();
        let json = BufReader::new(GzDecoder::new(gzipped.as_slice()));
        serde_json::from_reader(json).or_status(Code::InvalidArgument)
    })
    .await?;
    let settings = AuditSettings { offline, ..audit_settings(&host.config, &host.state_dir) };
    let mut findings = pins.recheck(&settings).await.or_status(Code::Aborted)?;
    blocking(move || {
        for finding in &mut findings {
            crate::cite::mask_prose(&BUILTIN.patterns, finding);
        }
        assign_fingerprints(&mut findings);
        Ok(findings)
    })
    .await
}

#[cfg(test)]
mod tests {
    use smith_proto::RuleFile;

    use super::*;

    #[test]
    fn a_change_to_the_flow_rules_alone_changes_the_digest() {
        let file = RuleFile { name: "more.yaml".into(), text: "languages: [python]".into() };
        let changed = Rules::custom(Vec::new(), vec![file]).expect("the file is valid");
        assert_eq!(changed.patterns.digest(), BUILTIN.patterns.digest());
        assert_ne!(digest(&changed, &[]), digest(&BUILTIN, &[]));
    }
}
