//! What the repository keeps under `.agentsmith/`, masked for prompts.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use smith_finding::{Gap, RepoPath, Snapshot};
use smith_kit::OrStatus;
use smith_project::{Documents, ProjectFiles, Proposal};
use smith_proto::{
    Bootstrap, Dismissal, Memory, ProjectRequest, ProjectText, RememberRequest, Snapshots, to_wire,
};
use tonic::{Code, Status};

use crate::files::project_files;
use crate::masking::Masker;
use crate::secrets::WaitFor;
use crate::workspace::Workspace;

/// The newest this many of a repository's snapshots are read.
const MAX_SNAPSHOTS: usize = 100;

fn masked_gaps(masker: &Masker<'_>, mut gaps: Vec<Gap>) -> Vec<smith_proto::Gap> {
    masker.gaps(&mut gaps);
    to_wire(gaps)
}

fn masked_dismissal(masker: &Masker<'_>, dismissal: &smith_project::Dismissal) -> Dismissal {
    let sighting = &dismissal.sighting;
    Dismissal {
        fingerprint: dismissal.fingerprint.to_string(),
        file: sighting.file.as_ref().map(|path| masker.path(path).to_string()).unwrap_or_default(),
        context: sighting.context.map(String::from).unwrap_or_default(),
        scope: sighting.scope.map(String::from).unwrap_or_default(),
        copies: sighting.copies.unwrap_or_default(),
        advisories: sighting.advisories.clone(),
        reason: masker.prose(&dismissal.reason),
        author: dismissal.signature.author.as_ref().map(|author| masker.name(author)),
        made_ms: dismissal.signature.date.as_deref().and_then(start_of_day_ms),
        is_kept_by_server: false,
        expires: dismissal.expires.map(|day| day.to_string()).unwrap_or_default(),
    }
}

impl Workspace {
    /// The project files that are obeyed: the baseline's, if there is one.
    pub(crate) fn obeyed(&self) -> Result<ProjectFiles, Status> {
        project_files(
            self.baseline.as_ref().map_or(self.tree().root(), |baseline| baseline.project_root()),
        )
    }

    fn remembered(&self) -> Result<smith_project::Memory, Status> {
        let today = Timestamp::now().to_zoned_datetime(TimeZone::UTC).date();
        let mut memory = self.obeyed()?.memory(today);
        if self.own_dismissals {
            let own = project_files(self.tree().root())?.memory(today);
            (memory.dismissals, memory.gaps) = (own.dismissals, own.gaps);
        }
        Ok(memory)
    }

    /// These files are read before the checks run. Waiting for those is needed only if something
    /// `is_shown` in a report, or a model will read it.
    fn masker_for_notes(&self, is_shown: bool) -> Masker<'_> {
        let is_needed = is_shown || self.secrets.is_reviewed;
        self.masker(if is_needed { WaitFor::Planned } else { WaitFor::Nothing })
    }

    fn masked(&self, documents: Documents) -> ProjectText {
        if documents.paths().is_empty() && documents.gaps.is_empty() {
            return ProjectText::default();
        }
        let masker = self.masker_for_notes(!documents.gaps.is_empty());
        ProjectText {
            text: documents.joined(|file| masker.source(&file.path, &file.text)),
            files: documents.paths().iter().map(|path| masker.name(path)).collect(),
            gaps: masked_gaps(&masker, documents.gaps),
        }
    }

    pub(crate) fn bootstrap(&self, request: &ProjectRequest) -> Result<Bootstrap, Status> {
        Ok(Bootstrap { missing: self.obeyed()?.missing(request.context()) })
    }

    pub(crate) fn contexts(&self, request: &ProjectRequest) -> Result<ProjectText, Status> {
        Ok(self.masked(self.obeyed()?.contexts(request.context()).or_status(Code::NotFound)?))
    }

    pub(crate) fn principles(&self, request: &ProjectRequest) -> Result<ProjectText, Status> {
        let configured = RepoPath::new(&request.principles_path).ok();
        if let (Some(path), Ok((baseline, repository))) = (&configured, self.baseline()) {
            baseline.bring(repository, path)?;
        }
        let principles = self.obeyed()?.principles(request.context(), configured.as_ref());
        Ok(self.masked(principles.or_status(Code::NotFound)?))
    }

    pub(crate) fn memory(&self) -> Result<Memory, Status> {
        let memory = self.remembered()?;
        if memory.index.is_empty() && memory.dismissals.is_empty() && memory.gaps.is_empty() {
            return Ok(Memory::default());
        }
        let masker =
            self.masker_for_notes(!memory.dismissals.is_empty() || !memory.gaps.is_empty());
        let dismissals = memory.dismissals.iter().map(|one| masked_dismissal(&masker, one));
        let index = masker.prose(&memory.index);
        Ok(Memory {
            index,
            dismissals: dismissals.collect(),
            gaps: masked_gaps(&masker, memory.gaps),
        })
    }

    pub(crate) fn recall(&self, query: &str) -> Result<ProjectText, Status> {
        Ok(self.masked(self.remembered()?.recall(query)))
    }

    /// The answer names no file, so that a rescan's requests stay the same and are found cached.
    pub(crate) fn remember(&self, request: &RememberRequest) -> Result<ProjectText, Status> {
        let Ok(kind) = request.r#type.parse() else {
            return Err(Status::invalid_argument("the type is feedback, project or reference"));
        };
        let masker = self.masker(WaitFor::All);
        let proposal = Proposal {
            kind,
            name: masker.prose(&request.name),
            description: masker.prose(&request.description),
            body: masker.prose(&request.body),
        };
        let text = if self.is_writable {
            project_files(self.tree().root())?
                .remember(&proposal)
                .or_status(Code::InvalidArgument)?;
            "Proposed. It has no effect until a person ratifies it."
        } else {
            "Not kept: this scan has no checkout to write to."
        };
        Ok(ProjectText { text: text.to_owned(), ..ProjectText::default() })
    }

    pub(crate) fn snapshots(&self) -> Result<Snapshots, Status> {
        let mut snapshots = project_files(self.tree().root())?.snapshots(MAX_SNAPSHOTS);
        let masker = self.masker(WaitFor::Planned);
        for snapshot in &mut snapshots.found {
            snapshot.branch = masker.name(&snapshot.branch);
        }
        Ok(Snapshots {
            snapshots: to_wire(snapshots.found),
            unreadable: masked_gaps(&masker, snapshots.gaps),
        })
    }

    pub(crate) fn write_snapshot(&self, snapshot: &Snapshot) -> Result<String, Status> {
        if !self.checkout.keeps_snapshots {
            return Err(Status::permission_denied("this checkout keeps no snapshots"));
        }
        project_files(self.tree().root())?.write_snapshot(snapshot).or_status(Code::Internal)
    }
}

/// When the day `YYYY-MM-DD` begins in UTC.
fn start_of_day_ms(day: &str) -> Option<i64> {
    let start = day.parse::<jiff::civil::Date>().ok()?.to_zoned_datetime(TimeZone::UTC).ok()?;
    Some(start.timestamp().as_millisecond())
}
