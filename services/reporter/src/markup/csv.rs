//! CSV in which no cell can be a formula.

use std::fmt::Display;

use smith_finding::printable;

/// What makes a spreadsheet compute a cell. In East Asian locales the full-width forms do too.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// A CSV document. Rows are the only way in, so no cell reaches it unguarded.
pub(crate) struct Table(csv::Writer<Vec<u8>>);

impl Table {
    /// A table with these column names in its first row.
    pub(crate) fn new(header: impl IntoIterator<Item: Display>) -> Self {
        let mut table = Self(csv::Writer::from_writer(Vec::new()));
        table.row(header);
        table
    }

    /// Adds a row, which must have as many cells as the header.
    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item: Display>) {
        let cells = cells.into_iter().map(|cell| guarded(&cell.to_string()));
        self.0.write_record(cells).expect("a row has as many cells as the header");
    }

    pub(crate) fn finish(self) -> String {
        let bytes = self.0.into_inner().expect("memory takes any bytes");
        String::from_utf8(bytes).expect("every cell was text")
    }
}

/// `text` on one line, with an apostrophe before whatever a spreadsheet could take for a formula.
fn guarded(text: &str) -> String {
    let mut parts = Vec::new();
    // Where the decimal sign is a comma, a spreadsheet starts a new cell at each semicolon.
    for part in printable(text).split(';') {
        let start = part.trim_start_matches(|next: char| next.is_whitespace() || next == '"');
        let guard = if start.starts_with(FORMULA_SIGNS) { "'" } else { "" };
        parts.push(format!("{guard}{part}"));
    }
    parts.join(";")
}
