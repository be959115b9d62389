//! `agentsmith.v1.Workspace`.

use smith_finding::{Finding, RepoPath};
use smith_kit::{BoxStream, blocking, gather, paged};
use smith_matching::blank_comments;
use smith_proto::workspace_server::Workspace;
use smith_proto::{
    BlankCommentsRequest, BlankCommentsResponse, Bootstrap, Change, ChangedFileCount, Checkout,
    CiteRequest, CiteResponse, CodeMap, Empty, FileText, FindFilesRequest, GrepRequest,
    ListDirectoryRequest, LoadPolicyRequest, LoadPolicyResponse, Malformed, MaskRequest,
    MaskResponse, Matches, Memory, OpenRequest, Paths, ProjectRequest, ProjectText,
    ReadEvidenceRequest, ReadFileRequest, RecallRequest, RememberRequest, Snapshots, SymbolRequest,
    UploadRequest, UploadResponse, WorkspaceRef, WriteSnapshotRequest, WriteSnapshotResponse,
    from_wire, to_wire,
};
use tonic::{Request, Response, Status, Streaming};

use crate::masking::Masker;
use crate::rules::BUILTIN;
use crate::secrets::WaitFor;
use crate::{ScannerService, upload};

type Answer<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl Workspace for ScannerService {
    async fn upload(&self, request: Request<Streaming<UploadRequest>>) -> Answer<UploadResponse> {
        let upload_id =
            self.keep_upload(upload::take_in(&self.host, request.into_inner()).await?).await?;
        Ok(Response::new(UploadResponse { upload_id }))
    }

    async fn open(&self, request: Request<OpenRequest>) -> Answer<Checkout> {
        self.open_workspace(request.into_inner()).await.map(Response::new)
    }

    async fn find(&self, request: Request<WorkspaceRef>) -> Answer<Empty> {
        self.opened(&request.into_inner().workspace).map(|_| Response::new(Empty {}))
    }

    async fn close(&self, request: Request<WorkspaceRef>) -> Answer<Empty> {
        self.close_workspace(&request.into_inner().workspace).await?;
        Ok(Response::new(Empty {}))
    }

    async fn check_bootstrap(&self, request: Request<ProjectRequest>) -> Answer<Bootstrap> {
        let request = request.into_inner();
        self.within(request.workspace.clone(), move |workspace| workspace.bootstrap(&request)).await
    }

    async fn load_context(&self, request: Request<ProjectRequest>) -> Answer<ProjectText> {
        let request = request.into_inner();
        self.within(request.workspace.clone(), move |workspace| workspace.contexts(&request)).await
    }

    async fn load_principles(&self, request: Request<ProjectRequest>) -> Answer<ProjectText> {
        let request = request.into_inner();
        self.within(request.workspace.clone(), move |workspace| workspace.principles(&request))
            .await
    }

    async fn load_memory(&self, request: Request<ProjectRequest>) -> Answer<BoxStream<Memory>> {
        let memory =
            self.within(request.into_inner().workspace, |workspace| workspace.memory()).await?;
        Ok(paged(memory.into_inner()))
    }

    async fn load_policy(&self, request: Request<LoadPolicyRequest>) -> Answer<LoadPolicyResponse> {
        let LoadPolicyRequest { workspace, policies } = request.into_inner();
        self.within(workspace, move |workspace| workspace.policy(&policies)).await
    }

    async fn list_snapshots(&self, request: Request<WorkspaceRef>) -> Answer<BoxStream<Snapshots>> {
        let snapshots =
            self.within(request.into_inner().workspace, |workspace| workspace.snapshots()).await?;
        Ok(paged(snapshots.into_inner()))
    }

    async fn write_snapshot(
        &self,
        request: Request<WriteSnapshotRequest>,
    ) -> Answer<WriteSnapshotResponse> {
        let WriteSnapshotRequest { workspace, snapshot } = request.into_inner();
        let snapshot = snapshot.ok_or(Malformed("snapshot"))?.try_into()?;
        self.within(workspace, move |workspace| {
            Ok(WriteSnapshotResponse { path: workspace.write_snapshot(&snapshot)? })
        })
        .await
    }

    async fn read_file(&self, request: Request<ReadFileRequest>) -> Answer<FileText> {
        let ReadFileRequest { workspace, path, start_line, end_line } = request.into_inner();
        self.within(workspace, move |workspace| workspace.read_file(&path, start_line, end_line))
            .await
    }

    async fn grep(&self, request: Request<GrepRequest>) -> Answer<Matches> {
        let request = request.into_inner();
        self.within(request.workspace.clone(), move |workspace| workspace.grep(&request)).await
    }

    async fn find_files(&self, request: Request<FindFilesRequest>) -> Answer<Paths> {
        let request = request.into_inner();
        self.within(request.workspace.clone(), move |workspace| workspace.find_files(&request))
            .await
    }

    async fn list_directory(&self, request: Request<ListDirectoryRequest>) -> Answer<Paths> {
        let request = request.into_inner();
        self.within(request.workspace.clone(), move |workspace| workspace.list_directory(&request))
            .await
    }

    async fn recall(&self, request: Request<RecallRequest>) -> Answer<ProjectText> {
        let RecallRequest { workspace, query } = request.into_inner();
        self.within(workspace, move |workspace| workspace.recall(&query)).await
    }

    async fn remember(&self, request: Request<RememberRequest>) -> Answer<ProjectText> {
        let request = request.into_inner();
        self.within(request.workspace.clone(), move |workspace| workspace.remember(&request)).await
    }

    async fn map_code(&self, request: Request<WorkspaceRef>) -> Answer<BoxStream<CodeMap>> {
        let map = self
            .within(request.into_inner().workspace, |workspace| Ok(workspace.describe_code()))
            .await?;
        Ok(paged(map.into_inner()))
    }

    async fn describe_change(&self, request: Request<WorkspaceRef>) -> Answer<BoxStream<Change>> {
        let name = request.into_inner().workspace;
        Ok(paged(self.within(name, |workspace| workspace.describe_change()).await?.into_inner()))
    }

    async fn count_changed_files(
        &self,
        request: Request<WorkspaceRef>,
    ) -> Answer<ChangedFileCount> {
        self.within(request.into_inner().workspace, |workspace| {
            Ok(ChangedFileCount { files: workspace.edits()?.file_count() as u32 })
        })
        .await
    }

    async fn find_definition(&self, request: Request<SymbolRequest>) -> Answer<Matches> {
        let SymbolRequest { workspace, name } = request.into_inner();
        self.within(workspace, move |workspace| {
            Ok(workspace.lines_at(&workspace.code_map().find_definition(&name)))
        })
        .await
    }

    async fn find_callers(&self, request: Request<SymbolRequest>) -> Answer<Matches> {
        let SymbolRequest { workspace, name } = request.into_inner();
        self.within(workspace, move |workspace| {
            Ok(workspace.lines_at(&workspace.code_map().find_callers(&name)))
        })
        .await
    }

    async fn read_evidence(&self, request: Request<ReadEvidenceRequest>) -> Answer<FileText> {
        let ReadEvidenceRequest { workspace, location } = request.into_inner();
        let location = location.ok_or(Malformed("location"))?.try_into()?;
        self.within(workspace, move |workspace| workspace.read_evidence(&location)).await
    }

    async fn cite(
        &self,
        request: Request<Streaming<CiteRequest>>,
    ) -> Answer<BoxStream<CiteResponse>> {
        let CiteRequest { workspace, findings } = gather(request.into_inner()).await?;
        let mut findings: Vec<Finding> = from_wire(findings)?;
        let cited = self.within(workspace, move |workspace| {
            workspace.masker(WaitFor::All).restore_paths(&mut findings);
            workspace.cite(workspace.tree(), &mut findings);
            workspace.learn_literals(&findings);
            // This masker is a new one, which knows the literals that were just learnt.
            workspace.masker(WaitFor::All).findings(&mut findings);
            Ok(CiteResponse { findings: to_wire(findings) })
        });
        Ok(paged(cited.await?.into_inner()))
    }

    async fn mask_findings(
        &self,
        request: Request<Streaming<CiteRequest>>,
    ) -> Answer<BoxStream<CiteResponse>> {
        let CiteRequest { workspace, findings } = gather(request.into_inner()).await?;
        let mut findings: Vec<Finding> = from_wire(findings)?;
        let masked = self.within(workspace, move |workspace| {
            let masker = workspace.masker(WaitFor::All);
            masker.restore_paths(&mut findings);
            masker.findings(&mut findings);
            Ok(CiteResponse { findings: to_wire(findings) })
        });
        Ok(paged(masked.await?.into_inner()))
    }

    async fn mask(&self, request: Request<MaskRequest>) -> Answer<MaskResponse> {
        let MaskRequest { workspace, texts, are_names } = request.into_inner();
        if workspace.is_empty() {
            let texts = blocking(move || {
                Ok(texts.iter().map(|text| mask_by_builtin_rules(text, are_names)).collect())
            })
            .await?;
            return Ok(Response::new(MaskResponse { texts }));
        }
        self.within(workspace, move |workspace| {
            let masker = workspace.masker(WaitFor::Planned);
            let mask = if are_names { Masker::name } else { Masker::prose };
            Ok(MaskResponse { texts: texts.iter().map(|text| mask(&masker, text)).collect() })
        })
        .await
    }

    async fn blank_comments(
        &self,
        request: Request<BlankCommentsRequest>,
    ) -> Answer<BlankCommentsResponse> {
        let BlankCommentsRequest { path, text } = request.into_inner();
        let path = RepoPath::new(&path).map_err(|_| Malformed("path"))?;
        Ok(Response::new(BlankCommentsResponse { text: blank_comments(&path, &text) }))
    }
}

fn mask_by_builtin_rules(text: &str, is_name: bool) -> String {
    let rules = &BUILTIN.patterns;
    if is_name { rules.mask_tokens(text).into_owned() } else { rules.mask_prose(text).into_owned() }
}
