//! Who is calling, and what they may do.

use std::sync::Arc;

use smith_config::{Grant, Repositories, Scope, ServerToken};
use tonic::Status;

/// The caller of a request. A server's layers put it into the request's extensions, and each
/// handler asks it for the scope that the call needs.
#[derive(Clone, Debug)]
pub struct Principal {
    name: Arc<str>,
    grants: Arc<[Grant]>,
}

impl Principal {
    /// The caller `name`, who may do what any of `grants` allows.
    pub fn new(name: &str, grants: Vec<Grant>) -> Self {
        Self { name: name.into(), grants: grants.into() }
    }

    /// Whoever is at this machine, where nothing asks who they are.
    pub fn local_user() -> Self {
        Self::new("local user", vec![Grant::everything()])
    }

    /// Whoever holds `token`.
    pub fn of_token(token: &ServerToken) -> Self {
        Self::new(&format!("the token `{}`", token.name), vec![token.grant.clone()])
    }

    /// What logs and the audit trail call them.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The repositories on which they have `scope`. It is an error if no grant has that scope.
    pub fn repositories(&self, scope: Scope) -> Result<Repositories, Status> {
        let with_scope = self.grants.iter().filter(|grant| grant.scopes.contains(&scope));
        let granted =
            with_scope.map(|grant| grant.repositories.clone()).reduce(Repositories::union);
        granted.ok_or_else(|| {
            Status::permission_denied(format!("{} lacks the `{scope}` scope", self.name))
        })
    }

    /// Refuses them unless they have `scope` on every repository.
    pub fn require_everywhere(&self, scope: Scope) -> Result<(), Status> {
        match self.repositories(scope)? {
            Repositories::All => Ok(()),
            Repositories::Matching(_) => Err(Status::permission_denied(format!(
                "this needs the `{scope}` scope on every repository, and {} has it only on some",
                self.name
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use smith_config::{RepositoryKey, RepositoryPattern};

    use super::*;

    #[test]
    fn a_scope_holds_only_on_the_repositories_that_it_was_granted_with() {
        let own = Repositories::Matching(vec![RepositoryPattern::new("git.example/pay")]);
        let grants = vec![
            Grant { scopes: vec![Scope::Read], repositories: Repositories::All },
            Grant { scopes: vec![Scope::Read, Scope::Triage], repositories: own },
        ];
        let principal = Principal::new("someone", grants);

        let may_triage = principal.repositories(Scope::Triage).unwrap();

        assert!(may_triage.contain(&RepositoryKey::of("https://git.example/pay/api")));
        assert!(!may_triage.contain(&RepositoryKey::of("https://git.example/shop/api")));
        assert!(principal.require_everywhere(Scope::Read).is_ok());
        assert!(principal.require_everywhere(Scope::Triage).is_err());
        assert!(principal.repositories(Scope::Submit).is_err());
    }
}
