//! `osv-scanner.toml`, which holds for the lockfiles of its own folder and not for those below it.

use smith_config::AcceptedAdvisory;
use smith_finding::RepoPath;
use toml::{Table, Value};

use super::{Conversion, beside};

pub(super) fn convert(file: &RepoPath, text: &str) -> anyhow::Result<Conversion> {
    let parsed = text.parse::<Table>().map_err(|error| {
        // The whole error would quote the file.
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        anyhow::anyhow!("line {}: {}", before.split('\n').count(), error.message())
    });
    let contents = Value::Table(parsed?);
    let paths = vec![beside(file, "*"), format!("!{}", beside(file, "*/"))];
    let mut conversion = Conversion::default();
    for entry in list(&contents, "IgnoredVulns") {
        let id = text_of(entry, "id").filter(|id| !id.is_empty() && !id.contains('*'));
        let Some(id) = id else {
            conversion.leave_out("IgnoredVulns", "an entry names no advisory");
            continue;
        };
        conversion.accept(accepted(id, entry, &paths), text_of(entry, "ignoreUntil").as_deref());
    }
    for entry in list(&contents, "PackageOverrides") {
        convert_override(&mut conversion, entry, &paths);
    }
    Ok(conversion)
}

fn convert_override(conversion: &mut Conversion, entry: &Value, paths: &[String]) {
    let name = text_of(entry, "name");
    let label = name.clone().unwrap_or_else(|| "PackageOverrides".to_owned());
    let is_ignored = is_set(entry, "ignore")
        || field(entry, "vulnerability").is_some_and(|table| is_set(table, "ignore"));
    if !is_ignored {
        return conversion.leave_out(&label, "it ignores no vulnerability");
    }
    let is_one_package = !is_set(entry, "nameIsRegex") && field(entry, "group").is_none();
    let Some(mut package) = name.filter(|_| is_one_package) else {
        return conversion.leave_out(&label, "it picks packages by group, ecosystem or pattern");
    };
    if let Some(version) = text_of(entry, "version") {
        package += &format!("@{version}");
    }
    let all = AcceptedAdvisory { package: Some(package), ..accepted("*".to_owned(), entry, paths) };
    conversion.accept(all, text_of(entry, "effectiveUntil").as_deref());
}

fn accepted(id: String, entry: &Value, paths: &[String]) -> AcceptedAdvisory {
    AcceptedAdvisory {
        id,
        paths: paths.to_vec(),
        reason: text_of(entry, "reason").unwrap_or_default(),
        ..AcceptedAdvisory::default()
    }
}

/// OSV-Scanner takes keys in any letter case.
fn field<'v>(table: &'v Value, key: &str) -> Option<&'v Value> {
    table
        .as_table()?
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(key))
        .map(|(_, value)| value)
}

fn list<'v>(table: &'v Value, key: &str) -> &'v [Value] {
    field(table, key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn is_set(table: &Value, key: &str) -> bool {
    field(table, key).and_then(Value::as_bool) == Some(true)
}

/// A value of another type reads as empty, so that a malformed date is not taken for no date.
fn text_of(table: &Value, key: &str) -> Option<String> {
    Some(match field(table, key)? {
        Value::Datetime(date) => date.to_string(),
        value => value.as_str().unwrap_or_default().trim().to_owned(),
    })
}
