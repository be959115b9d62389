//! One request of someone who has been let in, and the API as they may use it.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use maud::{Markup, html};
use smith_config::{RepositoryKey, Scope};
use smith_kit::{Principal, gather};
use smith_proto::fleet_client::FleetClient;
use smith_proto::orchestrator_client::OrchestratorClient;
use smith_proto::{
    FindingList, PackageList, PackageQuery, Query, RepositoryList, RepositoryQuery, RunList,
};
use tonic::service::interceptor::InterceptedService;
use tonic::service::{Interceptor, Routes};
use tonic::{Request, Status};

use crate::Console;
use crate::address::Fields;
use crate::layout::Failure;
use crate::sign_in::Secret;

/// The field that shows a form to be from one of the console's own pages.
pub(crate) const FORM_TOKEN: &str = "form_token";

/// The field that names the page to return to after a form.
pub(crate) const BACK: &str = "back";

/// The field that says what a form has just done.
pub(crate) const DONE: &str = "done";

/// One request of someone who has been let in.
#[derive(Clone)]
pub(crate) struct Visit {
    pub(crate) console: Arc<Console>,
    pub(crate) principal: Principal,
    /// Their session's.
    pub(crate) secret: Secret,
    pub(crate) path: String,
    /// The address's query, or the form that was sent.
    pub(crate) fields: Fields,
}

/// Makes each call as one principal. The API is in this process, so no header has to say who that is.
#[derive(Clone)]
pub(crate) struct As(Principal);

impl Interceptor for As {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        request.extensions_mut().insert(self.0.clone());
        Ok(request)
    }
}

type Api = InterceptedService<Routes, As>;

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = Failure;

    async fn from_request_parts(head: &mut Parts, _: &S) -> Result<Self, Failure> {
        head.extensions.remove().ok_or_else(|| Status::unauthenticated("sign in first").into())
    }
}

impl Visit {
    pub(crate) fn fleet(&self) -> FleetClient<Api> {
        FleetClient::new(self.api())
    }

    pub(crate) fn orchestrator(&self) -> OrchestratorClient<Api> {
        OrchestratorClient::new(self.api())
    }

    fn api(&self) -> Api {
        InterceptedService::new(self.console.api.clone(), As(self.principal.clone()))
    }

    pub(crate) async fn findings(&self, query: Query) -> Result<FindingList, Status> {
        let query = Query { skip_counting: true, ..query };
        gather(self.fleet().list_findings(query).await?.into_inner()).await
    }

    pub(crate) async fn runs(&self, query: Query) -> Result<RunList, Status> {
        let query = Query { skip_counting: true, ..query };
        gather(self.fleet().list_runs(query).await?.into_inner()).await
    }

    pub(crate) async fn packages(&self, query: PackageQuery) -> Result<PackageList, Status> {
        gather(self.fleet().list_packages(query).await?.into_inner()).await
    }

    pub(crate) async fn repositories(
        &self,
        query: RepositoryQuery,
    ) -> Result<RepositoryList, Status> {
        Ok(self.fleet().list_repositories(query).await?.into_inner())
    }

    /// Whether to offer a control that needs `scope` on the repository `key`. The API decides again.
    pub(crate) fn may(&self, scope: Scope, key: &str) -> bool {
        let key = RepositoryKey::from(key.to_owned());
        self.principal.repositories(scope).is_ok_and(|allowed| allowed.contain(&key))
    }

    /// Likewise for a control that needs `scope` on any repository.
    pub(crate) fn may_somewhere(&self, scope: Scope) -> bool {
        self.principal.repositories(scope).is_ok()
    }

    /// Likewise for one that needs it on all of them.
    pub(crate) fn may_everywhere(&self, scope: Scope) -> bool {
        self.principal.require_everywhere(scope).is_ok()
    }

    /// The query of this page, to make the address of one like it.
    pub(crate) fn query(&self) -> Fields {
        self.fields.clone().without(DONE)
    }

    /// What every form on this page must hold.
    pub(crate) fn form_fields(&self) -> Markup {
        html! {
            input type="hidden" name=(FORM_TOKEN) value=(self.secret.form_token());
            input type="hidden" name=(BACK) value=(self.query().at(&self.path));
        }
    }
}
