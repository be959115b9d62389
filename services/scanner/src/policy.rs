//! The policy that a scan obeys: the given layers, and then the repository's own.

use std::cell::LazyCell;

use smith_config::{Policy, PolicyError};
use smith_finding::{Gap, MASK, RepoPath, RuleId, error_chain};
use smith_kit::OrStatus;
use smith_policy::{Layer, Policies};
use smith_project::{POLICY_PATHS, PolicyText};
use smith_proto::{LoadPolicyResponse, PolicyFile, to_wire};
use tonic::{Code, Status};

use crate::known_rules;
use crate::masking::Masker;
use crate::secrets::WaitFor;
use crate::workspace::Workspace;

impl Workspace {
    pub(crate) fn policy(&self, given: &[PolicyFile]) -> Result<LoadPolicyResponse, Status> {
        let known = LazyCell::new(|| known_rules(self.rules(), self.flow_rules()));

        let mut layers = Policies::read(given).or_status(Code::InvalidArgument)?.layers;
        for layer in &layers {
            layer.check(&known).or_status(Code::InvalidArgument)?;
        }
        // The branch's version is not obeyed, but a mistake in it would fail every scan once merged.
        let proposed = self.proposed_policy().map(|file| checked_layer(file, &known)).transpose();
        let proposed = proposed.or_status(Code::InvalidArgument)?;

        let mut gaps = Vec::new();
        match self
            .obeyed()?
            .policy()
            .or_status(Code::InvalidArgument)?
            .map(|file| checked_layer(file, &known))
            .transpose()
        {
            Ok(own) => layers.extend(own),
            // Otherwise the very branch that corrects the baseline's file could never pass.
            Err(error) if proposed.is_some() => {
                gaps.push(Gap::new("the baseline", error_chain(&error)))
            }
            Err(error) => return Err(error).or_status(Code::InvalidArgument),
        }
        if layers.is_empty() && gaps.is_empty() {
            return Ok(LoadPolicyResponse::default());
        }
        let masker = self.masker(WaitFor::Planned);
        masker.gaps(&mut gaps);
        let policies = layers.iter().map(|layer| masked(&masker, layer)).collect();
        Ok(LoadPolicyResponse { policies, gaps: to_wire(gaps) })
    }

    /// The branch's policy file, if it differs from the baseline's.
    fn proposed_policy(&self) -> Option<PolicyText> {
        let (baseline, repository) = self.baseline().ok()?;
        POLICY_PATHS.into_iter().find_map(|name| {
            let path = RepoPath::new(name).ok().filter(|path| self.tree().contains(path))?;
            let text = self.tree().read_text(&path).ok()?;
            baseline.lacks(repository, &path, &text).then_some(PolicyText { path: name, text })
        })
    }
}

/// The repository's policy file, once it is known to name only rules that exist.
fn checked_layer(
    PolicyText { path, text }: PolicyText,
    known: &[RuleId],
) -> Result<Layer, PolicyError> {
    let layer = Layer::new(path, Policy::parse_own(path, &text)?)?;
    layer.check(known)?;
    Ok(layer)
}

/// A reason may quote the very key that it excuses. Paths are masked as the findings' own are.
fn masked(masker: &Masker<'_>, layer: &Layer) -> PolicyFile {
    let mut policy = layer.policy().clone();
    let settings = policy.rules.iter_mut().map(|setting| (&mut setting.reason, &mut setting.paths));
    let accepted = policy.advisories.iter_mut().map(|entry| (&mut entry.reason, &mut entry.paths));
    for (reason, paths) in settings.chain(accepted) {
        *reason = masker.prose(reason);
        for glob in paths {
            // In a glob, the brackets of a mask would read as a choice of one letter.
            *glob = masker.name(glob).replace(MASK, &format!("\\{MASK}"));
        }
    }
    PolicyFile { name: layer.name.clone(), text: policy.to_json() }
}
