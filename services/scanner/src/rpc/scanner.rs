//! `agentsmith.v1.Scanner`.

use smith_dependencies::{Audit, AuditSettings};
use smith_finding::{Finding, RepoPath};
use smith_kit::{BoxStream, blocking, gather, paged};
use smith_proto::scanner_server::Scanner;
use smith_proto::{
    AuditDependenciesRequest, CheckFixesRequest, CheckFixesResponse, CompareWithBaseRequest,
    CompareWithBaseResponse, Coverage, FindUnseenRequest, FixRuling, LoadRulesRequest,
    LoadRulesResponse, Malformed, RecheckRequest, RecheckResponse, Remote, RemoteRequest,
    ScanHistoryRequest, ScanResponse, ScanTreeRequest, UnseenPaths, WorkspaceRef, from_wire,
    to_wire,
};
use tonic::{Request, Response, Status, Streaming};

use super::scan_response;
use crate::check_result::CheckResult;
use crate::rules::Rules;
use crate::secrets::{WaitFor, depth_of};
use crate::workspace::Side;
use crate::{ScannerService, reuse};

#[tonic::async_trait]
impl Scanner for ScannerService {
    async fn load_rules(
        &self,
        request: Request<Streaming<LoadRulesRequest>>,
    ) -> Result<Response<LoadRulesResponse>, Status> {
        let LoadRulesRequest { workspace, patterns, flows } = gather(request.into_inner()).await?;
        let workspace = (!workspace.is_empty()).then(|| self.opened(&workspace)).transpose()?;
        blocking(move || {
            let rules = Rules::custom(patterns, flows)?;
            let replaced = rules.replaced();
            if let Some(workspace) = workspace {
                // A scan sends the same rules each time, so the first set stays.
                workspace.custom_rules.get_or_init(|| rules);
            }
            Ok(Response::new(LoadRulesResponse { replaced }))
        })
        .await
    }

    async fn stage_registries(
        &self,
        request: Request<WorkspaceRef>,
    ) -> Result<Response<Coverage>, Status> {
        self.within(request.into_inner().workspace, |workspace| {
            let settings = workspace.audit_settings(false);
            let mut coverage = smith_dependencies::stage_registries(workspace.tree(), &settings);
            let searches =
                if coverage.gaps.is_empty() { WaitFor::Nothing } else { WaitFor::Planned };
            workspace.masker(searches).coverage(&mut coverage);
            Ok(coverage.into())
        })
        .await
    }

    async fn scan_tree(
        &self,
        request: Request<ScanTreeRequest>,
    ) -> Result<Response<BoxStream<ScanResponse>>, Status> {
        let request = request.into_inner();
        let (sides, checks) = (request.side(), from_wire(request.checks())?);
        let response = self.within(request.workspace, move |workspace| {
            scan_response::run(workspace, sides, |side| workspace.tree_result(side, &checks))
        });
        Ok(paged(response.await?.into_inner()))
    }

    async fn scan_history(
        &self,
        request: Request<ScanHistoryRequest>,
    ) -> Result<Response<BoxStream<ScanResponse>>, Status> {
        let request = request.into_inner();
        let (sides, depth) = (request.side(), depth_of(request.depth));
        let response = self.within(request.workspace, move |workspace| {
            scan_response::run(workspace, sides, |side| workspace.history_result(side, depth))
        });
        Ok(paged(response.await?.into_inner()))
    }

    async fn audit_dependencies(
        &self,
        request: Request<AuditDependenciesRequest>,
    ) -> Result<Response<BoxStream<ScanResponse>>, Status> {
        let request = request.into_inner();
        let workspace = self.workspace(&request.workspace)?;
        let side = scan_response::first_side(request.side());
        let settings = AuditSettings {
            finds_usage: side == Side::Head,
            lists_packages: request.list_packages,
            ..workspace.audit_settings(request.offline)
        };
        let Audit { findings, coverage, pins, mut packages } =
            workspace.clone().audit(side, settings).await?;
        let result = CheckResult { findings, coverage };

        let mut base = None;
        if scan_response::needs_base(request.side(), &result) {
            // The merge base is audited only to learn which advisories it had.
            let settings = AuditSettings {
                finds_usage: false,
                lists_packages: false,
                ..workspace.audit_settings(request.offline)
            };
            let Audit { findings, coverage, .. } = workspace.audit(Side::Base, settings).await?;
            base = Some(CheckResult { findings, coverage });
        }

        let pins = pins.filter(|_| request.keep_pins);
        let response = self.within(request.workspace, move |workspace| {
            if !packages.is_empty() {
                workspace.masker(WaitFor::All).packages(&mut packages);
            }
            Ok(ScanResponse {
                pins: pins.as_ref().map(reuse::packed).transpose()?.unwrap_or_default(),
                packages: to_wire(packages),
                ..scan_response::of(workspace, result, base)?
            })
        });
        Ok(paged(response.await?.into_inner()))
    }

    async fn find_unseen(
        &self,
        request: Request<Streaming<FindUnseenRequest>>,
    ) -> Result<Response<BoxStream<UnseenPaths>>, Status> {
        let FindUnseenRequest { workspace, paths, rules } = gather(request.into_inner()).await?;
        let unseen =
            self.within(workspace, move |workspace| workspace.unseen(paths, rules)).await?;
        Ok(paged(unseen.into_inner()))
    }

    async fn check_fixes(
        &self,
        request: Request<Streaming<CheckFixesRequest>>,
    ) -> Result<Response<BoxStream<CheckFixesResponse>>, Status> {
        let CheckFixesRequest { workspace, findings } = gather(request.into_inner()).await?;
        let findings: Vec<Finding> = from_wire(findings)?;
        let rulings = self.within(workspace, move |workspace| workspace.check_fixes(&findings));
        let rulings = rulings.await?.into_inner().into_iter().map(|ruling| match ruling {
            Ok(fix) => FixRuling { fix: Some(fix.into()), refusal: String::new() },
            Err(refusal) => FixRuling { fix: None, refusal: refusal.to_string() },
        });
        Ok(paged(CheckFixesResponse { rulings: rulings.collect() }))
    }

    async fn describe_remote(
        &self,
        request: Request<RemoteRequest>,
    ) -> Result<Response<Remote>, Status> {
        let (host, url) = (self.host.clone(), request.into_inner().url);
        blocking(move || reuse::describe_remote(&host, &url)).await.map(Response::new)
    }

    async fn recheck_advisories(
        &self,
        request: Request<Streaming<RecheckRequest>>,
    ) -> Result<Response<BoxStream<RecheckResponse>>, Status> {
        let RecheckRequest { pins, offline } = gather(request.into_inner()).await?;
        let findings = to_wire(reuse::recheck(&self.host, pins, offline).await?);
        Ok(paged(RecheckResponse { findings }))
    }

    async fn compare_with_base(
        &self,
        request: Request<Streaming<CompareWithBaseRequest>>,
    ) -> Result<Response<BoxStream<CompareWithBaseResponse>>, Status> {
        let request = gather(request.into_inner()).await?;
        let mut findings: Vec<Finding> = from_wire(request.findings)?;
        let mut base_findings: Vec<Finding> = from_wire(request.base_findings)?;
        let paths: Result<Vec<_>, _> =
            request.paths.iter().map(|path| RepoPath::new(path)).collect();
        let paths = paths.map_err(|_| Malformed("path"))?;
        let compared = self.within(request.workspace, move |workspace| {
            let masker = workspace.masker(WaitFor::Planned);
            masker.restore_paths(&mut findings);
            masker.restore_paths(&mut base_findings);
            let paths: Vec<_> = paths.iter().map(|path| masker.real_path(path)).collect();
            let mut response = workspace.compare_with_base(&findings, &base_findings, &paths)?;
            scan_response::mask_comparison(&masker, &mut response);
            Ok(response)
        });
        Ok(paged(compared.await?.into_inner()))
    }
}
