//! The text files inside zip, tar and gzip archives.
//!
//! Nothing is written to disk, so a member's name can do no harm. Every unpacked byte is charged
//! to the outermost archive, so a bomb costs no more than that archive's budget.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;
use smith_finding::{Gap, Location, RepoPath, assign_fingerprints, counted, truncated};
use smith_source::{ArchiveFormat, MAX_FILE_BYTES, decode_file, is_binary, is_source};

use crate::matcher::{MAX_FINDINGS_PER_FILE, Matcher, Matches};

/// A `.tar.gz` file counts twice.
const MAX_NESTING: usize = 5;
const MAX_MEMBERS: usize = 100_000;

/// An archive may unpack to this many times its size, within the bounds below.
const MAX_RATIO: u64 = 100;
const MIN_BUDGET_BYTES: u64 = 16 << 20;
const MAX_BUDGET_BYTES: u64 = 512 << 20;

/// A tar header's length, and enough to tell a compiled class or an image from text.
const HEAD_BYTES: u64 = 512;
const MAX_NAME_CHARACTERS: usize = 300;

impl Matcher<'_> {
    /// The secrets in the texts of an archive, each cited at the archive as a whole: no viewer
    /// could follow a path or a line into it. Other bytes have none.
    pub fn secrets_in_archive(&mut self, path: &RepoPath, bytes: &[u8]) -> Matches {
        let mut all = Matches::default();
        if ArchiveFormat::of(bytes).is_none() {
            return all;
        }
        let skipped = read_texts(path, bytes, &mut |member, text| {
            let name = name_within(path, member);
            let matches = self.secrets_in(member, text);
            all.gaps.extend(
                matches.gaps.iter().map(|gap| Gap::new(path, format!("`{name}`: {}", gap.reason))),
            );
            for mut secret in matches.secrets {
                let finding = &mut secret.finding;
                let line = finding.start_line().unwrap_or(1);
                let place = format!("It is on line {line} of `{name}` in this archive.");
                finding.description =
                    format!("{place} {}", finding.description).trim_end().to_owned();
                finding.location = Some(Location { path: path.clone(), region: None });
                all.secrets.push(secret);
            }
        });
        all.gaps.extend(skipped);
        // All copies of a value have the same location, so only the one that matters most stays.
        all.secrets.sort_by_key(|secret| Reverse(secret.finding.weight()));
        let mut seen = HashSet::new();
        all.secrets.retain(|secret| seen.insert(secret.value.clone()));
        if all.secrets.len() > MAX_FINDINGS_PER_FILE {
            let left = all.secrets.split_off(MAX_FINDINGS_PER_FILE).len();
            all.gaps.push(Gap::new(path, format!("{} not listed", counted(left, "more finding"))));
        }
        assign_fingerprints(&mut Vec::from_iter(
            all.secrets.iter_mut().map(|secret| &mut secret.finding),
        ));
        all.findings = all.secrets.iter().map(|secret| secret.finding.clone()).collect();
        all
    }
}

/// Why some of an archive was not searched.
#[derive(Debug, thiserror::Error)]
enum SkipReason {
    #[error("it unpacks to more than 100 times its size, or to more than 512 MB")]
    Bytes,
    #[error("it has more than 100,000 members")]
    Members,
    #[error("it is nested in more than 5 archives")]
    Nesting,
    #[error("it is larger than 100 MB")]
    Size,
    #[error("it is encrypted, or compressed by another method than deflate")]
    Unsupported,
    #[error("it is damaged")]
    Damaged,
}

/// Hands `visit` each text in the archive at `path`, under the path that it would have if the
/// archive were a folder. Returns what could not be read.
fn read_texts(
    path: &RepoPath,
    bytes: &[u8],
    visit: &mut dyn FnMut(&RepoPath, &str),
) -> Option<Gap> {
    let budget = (bytes.len() as u64 * MAX_RATIO).clamp(MIN_BUDGET_BYTES, MAX_BUDGET_BYTES);
    let budget = Cell::new(budget);
    let mut unpacker = Unpacker { budget: &budget, members: 0, visit, skipped: None };
    unpacker.member(path, &mut Cursor::new(bytes), 0);
    let Skipped { first, reason, count } = unpacker.skipped?;
    let what = match name_within(path, &first) {
        "" => "the archive was not searched to its end".to_owned(),
        name if count == 1 => format!("its member `{name}` was not searched"),
        name => format!("{count} of its members were not searched, first `{name}`"),
    };
    Some(Gap::new(path, format!("{what}: {reason}")))
}

/// What the `archive` calls one of its members.
fn name_within<'m>(archive: &RepoPath, member: &'m RepoPath) -> &'m str {
    member.as_str()[archive.as_str().len()..].trim_start_matches('/')
}

/// The members that were not searched. Only the first is named.
struct Skipped {
    first: RepoPath,
    reason: SkipReason,
    count: usize,
}

struct Unpacker<'a> {
    /// How many more bytes may be unpacked.
    budget: &'a Cell<u64>,
    members: usize,
    visit: &'a mut dyn FnMut(&RepoPath, &str),
    skipped: Option<Skipped>,
}

impl Unpacker<'_> {
    /// `nesting` is the number of archives around it.
    fn member(&mut self, path: &RepoPath, content: &mut dyn Read, nesting: usize) {
        if let Err(reason) = self.read(path, content, nesting) {
            self.skip(path, reason);
        }
    }

    fn skip(&mut self, path: &RepoPath, reason: SkipReason) {
        let skipped =
            self.skipped.get_or_insert_with(|| Skipped { first: path.clone(), reason, count: 0 });
        skipped.count += 1;
        // A limit of the whole archive says more than the fault of any one member.
        if self.members > MAX_MEMBERS {
            (skipped.first, skipped.reason) = (path.clone(), SkipReason::Members);
        } else if self.budget.get() == 0 {
            (skipped.first, skipped.reason) = (path.clone(), SkipReason::Bytes);
        }
    }

    fn read(
        &mut self,
        path: &RepoPath,
        content: &mut dyn Read,
        nesting: usize,
    ) -> Result<(), SkipReason> {
        let mut head = Vec::new();
        content.take(HEAD_BYTES).read_to_end(&mut head)?;
        let format = ArchiveFormat::of(&head);
        if format.is_none() && !is_source(path) && is_binary(&head) {
            return Ok(());
        }
        let mut whole = head.as_slice().chain(content);
        match format {
            Some(_) if nesting == MAX_NESTING => Err(SkipReason::Nesting),
            Some(ArchiveFormat::Zip) => self.zip(path, &read_all(whole)?, nesting + 1),
            Some(ArchiveFormat::Tar) => self.tar(path, &mut whole, nesting + 1),
            Some(ArchiveFormat::Gzip) => {
                let stem = path.file_name().rsplit_once('.').map_or("content", |(stem, _)| stem);
                let mut unpacked =
                    BudgetedReader { inner: MultiGzDecoder::new(whole), budget: self.budget };
                self.read(&member_path(path, stem), &mut unpacked, nesting + 1)
            }
            None => {
                if let Some(text) = decode_file(path, &read_all(whole)?) {
                    (self.visit)(path, &text);
                }
                Ok(())
            }
        }
    }

    fn zip(&mut self, path: &RepoPath, bytes: &[u8], nesting: usize) -> Result<(), SkipReason> {
        let mut archive =
            zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| SkipReason::Damaged)?;
        for index in 0..archive.len() {
            self.count_member()?;
            let name = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default();
            let member = member_path(path, &name);
            match archive.by_index(index) {
                Ok(inner) => self.member(
                    &member,
                    &mut BudgetedReader { inner, budget: self.budget },
                    nesting,
                ),
                Err(zip::result::ZipError::InvalidArchive(_) | zip::result::ZipError::Io(_)) => {
                    self.skip(&member, SkipReason::Damaged);
                }
                Err(_) => self.skip(&member, SkipReason::Unsupported),
            }
        }
        self.check_budget()
    }

    fn tar(
        &mut self,
        path: &RepoPath,
        content: &mut dyn Read,
        nesting: usize,
    ) -> Result<(), SkipReason> {
        for entry in tar::Archive::new(content).entries()? {
            self.count_member()?;
            let mut entry = entry?;
            let member = member_path(path, &String::from_utf8_lossy(&entry.path_bytes()));
            if entry.header().entry_type().is_gnu_sparse() {
                // The holes of a sparse file are unpacked from nothing, so they are charged too.
                let mut unpacked = BudgetedReader { inner: entry, budget: self.budget };
                self.member(&member, &mut unpacked, nesting);
            } else {
                self.member(&member, &mut entry, nesting);
            }
        }
        self.check_budget()
    }

    fn count_member(&mut self) -> Result<(), SkipReason> {
        self.members += 1;
        if self.members > MAX_MEMBERS { Err(SkipReason::Members) } else { self.check_budget() }
    }

    fn check_budget(&self) -> Result<(), SkipReason> {
        if self.budget.get() == 0 { Err(SkipReason::Bytes) } else { Ok(()) }
    }
}

impl From<io::Error> for SkipReason {
    fn from(_: io::Error) -> Self {
        Self::Damaged
    }
}

fn read_all(content: impl Read) -> Result<Vec<u8>, SkipReason> {
    let mut bytes = Vec::new();
    content.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(SkipReason::Size) } else { Ok(bytes) }
}

/// The path of the member `name`, which may be absolute or lead upwards, below its archive.
fn member_path(archive: &RepoPath, name: &str) -> RepoPath {
    let name = truncated(name, MAX_NAME_CHARACTERS);
    let parts: Vec<_> = name.split(['/', '\\', '\0']).filter(|part| *part != "..").collect();
    RepoPath::new(&format!("{archive}/{}", parts.join("/"))).unwrap_or_else(|_| archive.clone())
}

/// A decompressor that fails once the budget is spent.
struct BudgetedReader<'a, R> {
    inner: R,
    budget: &'a Cell<u64>,
}

impl<R: Read> Read for BudgetedReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.budget.get() == 0 {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        let length = self.inner.read(buffer)?;
        self.budget.set(self.budget.get().saturating_sub(length as u64));
        Ok(length)
    }
}
