//! The manual's commands and links.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::sandbox::{Sandbox, assert_contains, project_path};

/// A command with one of these needs a server, a model, a forge or files of the reader's.
const NEEDS_MORE: &str = "serve sweep migrate report forget skills update eval doctor --server --source-url \
    --model --agent --project --pr --branch all.zip PROJECT";

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(project_path("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<_> = docs.filter(|path| path.extension().unwrap() == "md").collect();
    pages.sort();
    pages.extend(["README.md", "CHANGELOG.md", "SECURITY.md"].map(project_path));
    pages
}

/// The texts of the elements of `page` that `opens` picks.
fn texts(page: &Path, opens: impl Fn(&Tag) -> bool) -> Vec<String> {
    let (mut texts, mut is_inside) = (Vec::<String>::new(), false);
    for event in Parser::new(&fs::read_to_string(page).unwrap()) {
        match event {
            Event::Start(tag) if opens(&tag) => {
                is_inside = true;
                texts.push(String::new());
            }
            Event::End(TagEnd::CodeBlock | TagEnd::Heading(_)) => is_inside = false,
            Event::Text(text) | Event::Code(text) if is_inside => {
                texts.last_mut().unwrap().push_str(&text);
            }
            _ => {}
        }
    }
    texts
}

fn commands(page: &Path) -> Vec<String> {
    let is_shell =
        |tag: &Tag| matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(name)) if &**name == "sh");
    let script = texts(page, is_shell).concat().replace("\\\n", "");
    let lines = script.lines().filter_map(|line| line.strip_prefix("agent-smith "));
    let plain = lines.filter(|line| !line.contains('['));
    plain.map(|line| line.split(['#', '&']).next().unwrap().trim().to_owned()).collect()
}

#[test]
fn every_command_runs_or_at_least_is_understood() {
    let sandbox = Sandbox::new().with_variable("URL", "http://localhost:50051");
    sandbox.git("update-ref refs/remotes/origin/main HEAD");
    let advisories = project_path("examples/advisories");
    sandbox.configure(&format!("dependencies: {{advisories: '{}'}}", advisories.display()));
    let mut ran = 0;
    for command in pages().iter().flat_map(|page| commands(page)) {
        let needs_more = NEEDS_MORE.split(' ').any(|word| command.split(' ').any(|it| it == word));
        // Flags and their values are checked up to `--help`.
        let script = format!("\"$0\" {command} {}", if needs_more { "--help" } else { "" });
        let mut shell = sandbox.isolated("sh");
        let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_agent-smith")]).output();
        let outcome = sandbox.outcome(output.unwrap());
        assert_eq!(outcome.code, 0, "{command}\n{}{}", outcome.stdout, outcome.stderr);
        ran += usize::from(!needs_more);
    }
    assert!(ran >= 10, "only {ran} commands were run");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: String| {
        let kept = heading.replace(|it: char| !it.is_alphanumeric() && !" -_".contains(it), "");
        kept.to_lowercase().replace(' ', "-")
    };
    for page in pages() {
        for event in Parser::new(&fs::read_to_string(&page).unwrap()) {
            let Event::Start(Tag::Link { dest_url: link, .. }) = event else { continue };
            if link.contains(':') {
                continue;
            }
            let (file, heading) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_there = target.exists()
                && (heading.is_empty()
                    || (texts(&target, |tag| matches!(tag, Tag::Heading { .. })).into_iter())
                        .any(|it| anchor(it) == heading));
            assert!(is_there, "{} links to {link}", page.display());
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(project_path("README.md")).unwrap();
    for page in pages().iter().filter(|page| page.parent().unwrap().ends_with("docs")) {
        assert_contains(&readme, &format!("(docs/{})", page.file_name().unwrap().display()));
    }
}
