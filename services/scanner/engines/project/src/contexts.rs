//! Contexts and principles: what a repository says about itself.

use smith_finding::{Gap, RepoPath};

use crate::{FOLDER, ProjectError, ProjectFiles};

/// The most text that one kind of document adds to a prompt.
const MAX_TOTAL_BYTES: usize = 256 * 1024;

/// The largest file that is read at all.
const MAX_FILE_BYTES: u64 = 16 * 1024 * 1024;

/// The names of a context's principles, the current one first.
const PRINCIPLES: [&str; 2] = ["principles.md", "coding-principles.md"];

/// One file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    /// The file.
    pub path: RepoPath,
    /// Its text, unmasked.
    pub text: String,
}

/// Files for a prompt.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Documents {
    /// Those that were read.
    pub found: Vec<Document>,
    /// Those that could not be, or of which a prompt gets only the start.
    pub gaps: Vec<Gap>,
}

impl Documents {
    /// The texts, each passed through `mask` and headed by its path. A text is masked before it is
    /// cut, so that no secret loses what gives it away.
    pub fn joined(&self, mask: impl Fn(&Document) -> String) -> String {
        let max_text_bytes = self.max_text_bytes();
        let mut sections = Vec::new();
        for document in &self.found {
            let mut text = mask(document);
            if document.text.len() > max_text_bytes {
                let start = &text[..text.floor_char_boundary(max_text_bytes)];
                let kept = start.rsplit_once('\n').map_or(start, |(lines, _)| lines);
                text = format!("{kept}\n\n[The file goes on after line {}.]", kept.lines().count());
            }
            sections.push(format!("### {}\n\n{}\n", document.path, text.trim_end()));
        }
        sections.join("\n")
    }

    /// The most that one text may add: the short ones are whole, and the long ones share the rest.
    fn max_text_bytes(&self) -> usize {
        let mut lengths: Vec<_> = self.found.iter().map(|document| document.text.len()).collect();
        lengths.sort_unstable();
        let mut room = MAX_TOTAL_BYTES;
        for (index, &length) in lengths.iter().enumerate() {
            let even_share = room / (lengths.len() - index);
            if length > even_share {
                return even_share;
            }
            room -= length;
        }
        MAX_TOTAL_BYTES
    }

    /// Adds a gap for each text that [`Self::joined`] cuts.
    fn with_gaps_for_cuts(mut self) -> Self {
        let max_text_bytes = self.max_text_bytes();
        for document in self.found.iter().filter(|document| document.text.len() > max_text_bytes) {
            let reason = format!("the prompt holds only its first {} KiB", max_text_bytes / 1024);
            self.gaps.push(Gap::new(&document.path, reason));
        }
        self
    }

    /// The paths of the files that were read.
    pub fn paths(&self) -> Vec<String> {
        self.found.iter().map(|document| document.path.to_string()).collect()
    }

    /// Adds the file at `path`, and says whether there was one to read.
    fn add(&mut self, files: &ProjectFiles, path: &str) -> bool {
        let text = files.read(path, MAX_FILE_BYTES, &mut self.gaps);
        let (Some(text), Ok(path)) = (text, RepoPath::new(path)) else { return false };
        self.found.push(Document { path, text });
        true
    }
}

impl ProjectFiles {
    /// The files that `init` would have to add to one `context`, or to all of them.
    pub fn missing(&self, context: Option<&str>) -> Vec<String> {
        let mut folders = match context {
            Some(name) => vec![context_folder(name)],
            None => self.context_folders(&mut Vec::new()),
        };
        if folders.is_empty() {
            folders.push(context_folder("default"));
        }
        let mut missing = Vec::new();
        for folder in folders {
            for names in [&["context.yaml"][..], &PRINCIPLES] {
                if !names.iter().any(|name| self.is_file(&format!("{folder}/{name}"))) {
                    missing.push(format!("{folder}/{}", names[0]));
                }
            }
        }
        missing
    }

    /// The `context.yaml` of one `context`, or of all.
    pub fn contexts(&self, context: Option<&str>) -> Result<Documents, ProjectError> {
        let mut documents = Documents::default();
        for folder in self.chosen_folders(context, &mut documents.gaps)? {
            documents.add(self, &format!("{folder}/context.yaml"));
        }
        Ok(documents.with_gaps_for_cuts())
    }

    /// The `configured` principles alone, or else the repository's and its contexts'.
    pub fn principles(
        &self,
        context: Option<&str>,
        configured: Option<&RepoPath>,
    ) -> Result<Documents, ProjectError> {
        let mut documents = Documents::default();
        if let Some(path) = configured.map(RepoPath::as_str) {
            if !documents.add(self, path) && documents.gaps.is_empty() {
                documents.gaps.push(Gap::new(path, "`coding_principles_path` names no file"));
            }
            return Ok(documents.with_gaps_for_cuts());
        }
        documents.add(self, &format!("{FOLDER}/coding-principles.md"));
        for folder in self.chosen_folders(context, &mut documents.gaps)? {
            for name in PRINCIPLES {
                if documents.add(self, &format!("{folder}/{name}")) {
                    break;
                }
            }
        }
        Ok(documents.with_gaps_for_cuts())
    }

    fn chosen_folders(
        &self,
        context: Option<&str>,
        gaps: &mut Vec<Gap>,
    ) -> Result<Vec<String>, ProjectError> {
        let folders = self.context_folders(gaps);
        match context {
            None => Ok(folders),
            Some(name) if folders.contains(&context_folder(name)) => Ok(vec![context_folder(name)]),
            Some(name) => Err(ProjectError::UnknownContext(name.to_owned())),
        }
    }

    fn context_folders(&self, gaps: &mut Vec<Gap>) -> Vec<String> {
        let names = self.list(&context_folder(""), gaps);
        names.iter().map(|name| context_folder(name)).filter(|path| self.is_folder(path)).collect()
    }
}

fn context_folder(name: &str) -> String {
    format!("{FOLDER}/contexts/{name}")
}
