//! Whether a function, and what runs before it, is still the code that it was.

use std::collections::{HashMap, HashSet};

use smith_finding::Identity;

use super::statements::StatementId;
use super::{MAX_STATEMENT_TOKENS, Outline, Position, layout};

/// A statement that starts with one of these only makes a name available.
const IMPORT_WORDS: [&str; 5] = ["import", "from", "using", "use", "package"];

/// The head of a block that holds members, and no code that runs in order, has one of these.
const TYPE_WORDS: [&str; 4] = ["class", "enum", "namespace", "struct"];

/// The function around a line, or the line's top-level statement if no function is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Definition {
    /// A hash of its code with its annotations, and of the heads of the blocks around it.
    pub digest: Identity,
    statement: StatementId,
}

/// The definitions of one file.
pub struct Definitions<'t> {
    outline: Outline<'t>,
    /// The digest of each statement that is a definition.
    digests: HashMap<StatementId, Identity>,
    /// The definitions that have each digest.
    by_digest: HashMap<Identity, Vec<StatementId>>,
}

impl<'t> Outline<'t> {
    /// Hashes every definition.
    pub fn definitions(self) -> Definitions<'t> {
        let mut digests = HashMap::new();
        let mut by_digest: HashMap<_, Vec<_>> = HashMap::new();
        for id in 0..self.statements.all.len() {
            if self.is_definition(id) {
                let digest = self.digest_of(id);
                digests.insert(id, digest);
                by_digest.entry(digest).or_default().push(id);
            }
        }
        Definitions { outline: self, digests, by_digest }
    }

    /// A hash of all of the file's code.
    pub fn digest(&self) -> Identity {
        Identity::of(&[&self.nested_code(0, self.tokens.len())])
    }

    fn is_definition(&self, id: StatementId) -> bool {
        self.names_a_scope(id) || self.statements.all[id].parent.is_none()
    }

    fn digest_of(&self, id: StatementId) -> Identity {
        let around = self.with_ancestors(id).skip(1);
        let heads: String = around.filter_map(|id| self.short_statement(id)).collect();
        Identity::of(&[&heads, &self.code_of(id)])
    }

    /// A statement's code, with all that is nested in it.
    fn code_of(&self, id: StatementId) -> String {
        let statement = &self.statements.all[id];
        self.nested_code(statement.first, statement.end + 1)
    }

    /// The code of the tokens from `first` up to `end`. The end of each block is marked, since
    /// indentation alone can take a statement out from under its check.
    fn nested_code(&self, first: usize, end: usize) -> String {
        let mut pieces = Vec::new();
        for index in first..end {
            if !self.optional[index] {
                pieces.push(&*self.tokens[index].spelling);
            }
            let around = self.with_ancestors(self.statements.of_token[index]);
            let ended = around
                .map(|id| &self.statements.all[id])
                .take_while(|around| around.end == index && around.first >= first);
            pieces.extend(ended.filter(|statement| statement.has_block).map(|_| "}"));
        }
        layout::canonical(pieces)
    }

    fn is_type(&self, id: StatementId) -> bool {
        self.own_tokens(id).take(MAX_STATEMENT_TOKENS).any(|token| TYPE_WORDS.contains(&token.text))
    }

    /// Whether the statement, as it runs before a definition, could be what protects it.
    fn may_guard(&self, id: StatementId) -> bool {
        let is_top_level = self.statements.all[id].parent.is_none();
        let is_constant = is_top_level && self.own_tokens(id).any(|token| token.text == "=");
        !(self.names_a_scope(id) || self.is_import(id) || is_constant)
    }

    fn is_import(&self, id: StatementId) -> bool {
        IMPORT_WORDS.contains(&self.tokens[self.statements.all[id].first].text)
    }
}

impl Definitions<'_> {
    /// The innermost definition that has code on `line`.
    pub fn at(&self, line: u32) -> Option<Definition> {
        let token = self.outline.token_at(Position::Line(line))?;
        let mut around = self.outline.with_ancestors(self.outline.statements.of_token[token]);
        around.find_map(|statement| {
            Some(Definition { digest: *self.digests.get(&statement)?, statement })
        })
    }

    /// The definitions whose code has this digest.
    pub fn with_digest(&self, digest: Identity) -> impl ExactSizeIterator<Item = Definition> {
        let statements = self.by_digest.get(&digest).map_or(&[][..], Vec::as_slice);
        statements.iter().map(move |&statement| Definition { digest, statement })
    }

    /// The digest of every definition.
    pub fn digests(&self) -> impl Iterator<Item = Identity> {
        self.by_digest.keys().copied()
    }

    /// The statements outside every function, but for imports: constants, fields and set-up.
    pub fn settings(&self) -> HashSet<String> {
        let outline = &self.outline;
        let mut settings = HashSet::new();
        for (id, statement) in outline.statements.all.iter().enumerate() {
            let is_outside_functions =
                statement.parent.is_none_or(|parent| outline.is_type(parent));
            if is_outside_functions && !outline.names_a_scope(id) && !outline.is_import(id) {
                settings.insert(outline.code_of(id));
            }
        }
        settings
    }

    /// The code that precedes `definition` in the blocks around it and may protect it: checks in an
    /// outer function, a class's attributes and filters, middleware at the top of the file.
    pub fn preamble(&self, definition: Definition) -> HashSet<String> {
        let outline = &self.outline;
        let mut preamble = HashSet::new();
        for mut id in outline.with_ancestors(definition.statement) {
            while let Some(previous) = outline.statements.all[id].previous {
                if outline.may_guard(previous) {
                    preamble.insert(outline.code_of(previous));
                }
                id = previous;
            }
        }
        preamble
    }
}
