//! The read-only tools on the source.

use std::fmt::Write;

use smith_finding::printable;
use smith_model::{Tool, ToolCall};
use smith_proto::{
    FileText, FindFilesRequest, GrepRequest, ListDirectoryRequest, Matches, Paths, SymbolRequest,
};
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::{Arguments, Output, Parameter, Passage, SeenBy, Source, ToolError, Toolbox, tool};

const DEFAULT_TREE_DEPTH: u32 = 3;
/// What a line's number and line end add to it.
const LINE_OVERHEAD: usize = 9;
/// Kept free for the words around a tool's lines.
const FRAME_BYTES: usize = 100;
const INCOMPLETE: &str = "[there is more: narrow the request]";

#[derive(Clone, Copy, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
enum SourceTool {
    ReadFile,
    GrepInFile,
    GrepInTree,
    FindFiles,
    ListDirectory,
    DirectoryTree,
    FindDefinition,
    FindCallers,
}

impl SourceTool {
    fn declaration(self) -> Tool {
        let file = Parameter::text("path", "A file, from the repository's root").required();
        let folder = Parameter::text("path", "A folder; the root if left out");
        let regex =
            Parameter::text("pattern", "A regular expression, without look-around").required();
        let name = Parameter::text("name", "A function, method or type").required();
        let (description, parameters) = match self {
            Self::ReadFile => (
                "Read a file, with line numbers. A long one comes in parts.",
                vec![
                    file,
                    Parameter::number("start_line", "The first line, from 1"),
                    Parameter::number("end_line", "The last line"),
                ],
            ),
            Self::GrepInFile => ("Find the matching lines of one file.", vec![file, regex]),
            Self::GrepInTree => (
                "Find the matching lines of every file.",
                vec![regex, folder, Parameter::text("glob", "Only files such as *.py")],
            ),
            Self::FindFiles => (
                "List the files whose name matches a glob.",
                vec![
                    Parameter::text("pattern", "Such as *.yml or src/**/auth*").required(),
                    folder,
                ],
            ),
            Self::ListDirectory => ("List what one folder holds.", vec![folder]),
            Self::DirectoryTree => (
                "List a folder and those below it.",
                vec![folder, Parameter::number("depth", "How many levels; 3 if left out")],
            ),
            Self::FindDefinition => ("Find where a name is defined.", vec![name]),
            Self::FindCallers => ("Find where a name is called.", vec![name]),
        };
        tool(self.into(), description, parameters)
    }
}

/// The tools that read, search and list the source.
pub struct SourceTools<'a>(pub &'a Source);

impl SourceTools<'_> {
    /// The tools that can work. Two of them look names up, and need a code map that `has_definitions`.
    pub fn offered(&self, has_definitions: bool) -> Vec<Tool> {
        let mut tools = SourceTool::VARIANTS.to_vec();
        if !has_definitions {
            tools.retain(|tool| {
                !matches!(tool, SourceTool::FindDefinition | SourceTool::FindCallers)
            });
        }
        tools.into_iter().map(SourceTool::declaration).collect()
    }
}

impl Toolbox for SourceTools<'_> {
    fn tools(&self) -> Vec<Tool> {
        self.offered(true)
    }

    async fn run(&mut self, call: &ToolCall, room: usize) -> Result<Output, ToolError> {
        let tool = call.name.parse().map_err(|_| ToolError::unknown(call))?;
        let arguments = Arguments(&call.arguments);
        let (mut client, workspace) = self.0.client();
        let path = match tool {
            SourceTool::ReadFile | SourceTool::GrepInFile => arguments.required("path")?,
            _ if matches!(arguments.text("path"), "." | "./") => "",
            _ => arguments.text("path"),
        };
        let (path, room) = (path.to_owned(), room.saturating_sub(FRAME_BYTES));
        Ok(match tool {
            SourceTool::ReadFile => {
                let (start, end) = (arguments.number("start_line"), arguments.number("end_line"));
                show_file(self.0.read(&path, start, end).await?, room)?
            }
            SourceTool::GrepInFile | SourceTool::GrepInTree => {
                let pattern = arguments.required("pattern")?.to_owned();
                let glob = arguments.text("glob").to_owned();
                let request = GrepRequest { workspace, pattern, path, glob, limit: 0 };
                show_matches(client.grep(request).await?.into_inner(), room)
            }
            SourceTool::FindFiles => {
                // Models also call it `glob`, as `grep_in_tree` does.
                let glob = arguments.required("glob").or(arguments.required("pattern"))?.to_owned();
                let request = FindFilesRequest { workspace, glob, path, limit: 0 };
                show_paths(client.find_files(request).await?.into_inner())
            }
            SourceTool::ListDirectory | SourceTool::DirectoryTree => {
                let depth = match (tool, arguments.number("depth")) {
                    (SourceTool::ListDirectory, _) => 1,
                    (_, 0) => DEFAULT_TREE_DEPTH,
                    (_, depth) => depth,
                };
                let request = ListDirectoryRequest { workspace, path, depth, limit: 0 };
                show_paths(client.list_directory(request).await?.into_inner())
            }
            SourceTool::FindDefinition => {
                show_matches(self.0.definitions(arguments.required("name")?).await?, room)
            }
            SourceTool::FindCallers => {
                let request = SymbolRequest { workspace, name: arguments.required("name")?.into() };
                show_matches(client.find_callers(request).await?.into_inner(), room)
            }
        })
    }
}

/// How many of the items of these `sizes` fit in `room`.
fn fitting(sizes: impl Iterator<Item = usize>, mut room: usize) -> usize {
    let mut count = 0;
    for size in sizes {
        let Some(left) = room.checked_sub(size + LINE_OVERHEAD) else { break };
        room = left;
        count += 1;
    }
    count
}

fn show_file(file: FileText, room: usize) -> Result<Output, ToolError> {
    let (total, path) = (file.total_lines, printable(&file.path));
    let mut passage = Passage::from(file);
    if passage.lines.is_empty() && total > 0 {
        return Err(ToolError::Failed(format!("{path} has {total} lines")));
    }
    let count = fitting(passage.lines.iter().map(String::len), room.saturating_sub(path.len()));
    if count == 0 && total > 0 {
        return Err(ToolError::Failed("this turn's results are full: ask again".to_owned()));
    }
    passage.lines.truncate(count);
    let (first, next) = (passage.first_line, passage.next_line());
    let mut text = format!("{path}, lines {first}-{} of {total}\n{}", next - 1, passage.numbered());
    if next <= total {
        let _ = write!(text, "[go on with start_line {next}]");
    }
    Ok(Output { text, passages: vec![passage] })
}

fn show_matches(found: Matches, room: usize) -> Output {
    if found.matches.is_empty() {
        return "No line matches.".to_owned().into();
    }
    let count = fitting(found.matches.iter().map(|hit| hit.path.len() + hit.text.len()), room);
    let is_incomplete = found.truncated || count < found.matches.len();
    let mut output = Output::default();
    for hit in found.matches.into_iter().take(count) {
        let _ = writeln!(output.text, "{}:{}| {}", printable(&hit.path), hit.line, hit.text);
        let (path, first_line, lines) = (hit.path, hit.line, vec![hit.text]);
        output.passages.push(Passage {
            path,
            first_line,
            lines,
            masks: Vec::new(),
            seen_by: SeenBy::Search,
        });
    }
    if is_incomplete {
        output.text.push_str(INCOMPLETE);
    }
    output
}

fn show_paths(found: Paths) -> Output {
    let mut lines: Vec<_> = found.paths.iter().map(|path| printable(path)).collect();
    lines.extend(found.truncated.then(|| INCOMPLETE.to_owned()));
    if lines.is_empty() { "Nothing found.".to_owned() } else { lines.join("\n") }.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lines_that_fit_count_as_shown() {
        let lines = vec!["x".repeat(91); 10];
        let text = FileText {
            path: "a.py".into(),
            first_line: 1,
            lines,
            total_lines: 10,
            masks: Vec::new(),
        };

        let output = show_file(text, 350).unwrap();

        assert_eq!(output.passages[0].lines.len(), 3);
        assert!(output.text.ends_with("[go on with start_line 4]"));
    }
}
