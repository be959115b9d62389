//! The scanned source, as the scanner's Workspace service serves it: confined and masked.

use smith_finding::{Finding, Location, truncated};
use smith_kit::{Channel, gather, pages};
use smith_proto::workspace_client::WorkspaceClient;
use smith_proto::{
    BlankCommentsRequest, Change, CiteRequest, CodeMap, FileText, MaskRequest, Matches,
    ReadEvidenceRequest, ReadFileRequest, SymbolRequest, WorkspaceRef, to_wire,
};
use tonic::Status;

/// The characters that are masked in one call: more than any answer, and inside gRPC's size limit.
const MAX_TEXT: usize = 900_000;

/// One workspace of a scanner.
#[derive(Clone)]
pub struct Source {
    client: WorkspaceClient<Channel>,
    workspace: String,
}

impl Source {
    /// The checkout named `workspace` on `scanner`.
    pub fn new(scanner: Channel, workspace: String) -> Self {
        Self { client: WorkspaceClient::new(scanner.for_workspace(&workspace)), workspace }
    }

    /// A client, and the name that its requests need.
    pub fn client(&self) -> (WorkspaceClient<Channel>, String) {
        (self.client.clone(), self.workspace.clone())
    }

    /// Lines of a file, as many as one call gives; 0 leaves an end open.
    pub async fn read(
        &self,
        path: &str,
        start_line: u32,
        end_line: u32,
    ) -> Result<FileText, Status> {
        let (mut client, workspace) = self.client();
        let request = ReadFileRequest { workspace, path: path.to_owned(), start_line, end_line };
        Ok(client.read_file(request).await?.into_inner())
    }

    /// The function that encloses `location`, or else the lines around it.
    pub async fn evidence(&self, location: Location) -> Result<FileText, Status> {
        let (mut client, workspace) = self.client();
        let request = ReadEvidenceRequest { workspace, location: Some(location.into()) };
        Ok(client.read_evidence(request).await?.into_inner())
    }

    /// What differs from the merge base.
    pub async fn change(&self) -> Result<Change, Status> {
        let (mut client, workspace) = self.client();
        gather(client.describe_change(WorkspaceRef { workspace }).await?.into_inner()).await
    }

    /// Where `name` is defined.
    pub async fn definitions(&self, name: &str) -> Result<Matches, Status> {
        let (mut client, workspace) = self.client();
        Ok(client
            .find_definition(SymbolRequest { workspace, name: name.into() })
            .await?
            .into_inner())
    }

    /// The code map.
    pub async fn map(&self) -> Result<CodeMap, Status> {
        let (mut client, workspace) = self.client();
        gather(client.map_code(WorkspaceRef { workspace }).await?.into_inner()).await
    }

    /// Has the scanner mask from now on the credentials that any of `findings` reports.
    pub(crate) async fn mask_credentials(&self, mut findings: Vec<Finding>) -> Result<(), Status> {
        findings.retain(Finding::is_about_a_credential);
        if findings.is_empty() {
            return Ok(());
        }
        let (mut client, workspace) = self.client();
        let request = CiteRequest { workspace, findings: to_wire(findings) };
        gather(client.cite(pages(request)).await?.into_inner()).await.map(drop)
    }

    /// Whether `text` holds no secret. One too long to check may.
    pub async fn is_free_of_secrets(&self, text: &str) -> Result<bool, Status> {
        let masked = match self.masked(text, MAX_TEXT).await {
            Ok(masked) => masked,
            // An answer that is paid for should outlive its scanner: any other has the built-in rules.
            Err(_) => {
                let anywhere = Self { workspace: String::new(), ..self.clone() };
                anywhere.masked(text, MAX_TEXT).await?
            }
        };
        Ok(masked == text.trim())
    }

    /// Untrusted `text`, masked and then cut to `limit` characters.
    pub async fn masked(&self, text: &str, limit: usize) -> Result<String, Status> {
        let (mut client, workspace) = self.client();
        let request = MaskRequest {
            workspace,
            texts: vec![truncated(text, MAX_TEXT).into_owned()],
            are_names: false,
        };
        let masked = client.mask(request).await?.into_inner().texts.concat();
        Ok(truncated(masked.trim(), limit).into_owned())
    }

    /// `text`, which is written as the file `path` would be, with its comments blanked.
    pub async fn without_comments(&self, path: &str, text: String) -> Result<String, Status> {
        let request = BlankCommentsRequest { path: path.to_owned(), text };
        Ok(self.client.clone().blank_comments(request).await?.into_inner().text)
    }
}
