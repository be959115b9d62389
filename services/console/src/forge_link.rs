//! The address at which a forge shows a line of a file.

use smith_config::{Config, ForgeKind};
use smith_finding::Location;
use smith_html::web_address;

/// The address of `location` at `commit`, if `repository` is a web address.
pub(crate) fn to_line(
    config: &Config,
    repository: &str,
    commit: &str,
    location: &Location,
) -> Option<String> {
    let mut url = web_address(repository).filter(|_| !commit.is_empty())?;
    let (path, line) =
        (location.path.as_str(), location.region.as_ref().map(|region| region.start_line));
    let forge = config.forge_at(&url);
    if forge == Some(ForgeKind::AzureDevOps) {
        let mut query = url.query_pairs_mut();
        query.append_pair("path", &format!("/{path}"));
        query.append_pair("version", &format!("GC{commit}"));
        if let Some(line) = line {
            // Azure DevOps marks a range, and ignores one that lacks any of its four ends.
            query.append_pair("line", &line.to_string());
            query.append_pair("lineEnd", &line.saturating_add(1).to_string());
            query.extend_pairs([("lineStartColumn", "1"), ("lineEndColumn", "1")]);
        }
        drop(query);
        return Some(url.into());
    }
    // A forge that the configuration does not know most likely follows GitHub's form.
    let prefix: &[&str] = if forge == Some(ForgeKind::GitLab) { &["-", "blob"] } else { &["blob"] };
    url.path_segments_mut().ok()?.extend(prefix).push(commit).extend(path.split('/'));
    url.set_fragment(line.map(|line| format!("L{line}")).as_deref());
    Some(url.into())
}

#[cfg(test)]
mod tests {
    use smith_finding::RepoPath;

    use super::*;

    #[test]
    fn each_forge_gets_its_own_form_and_a_files_name_stays_a_name() {
        let location = Location::line(RepoPath::new("src/a #1?.py").unwrap(), 7);
        let link = |repository| to_line(&Config::default(), repository, "c0ffee", &location);
        let file = "c0ffee/src/a%20%231%3F.py#L7";
        assert_eq!(
            link("https://github.com/o/r"),
            Some(format!("https://github.com/o/r/blob/{file}"))
        );
        assert_eq!(
            link("https://gitlab.com/o/r"),
            Some(format!("https://gitlab.com/o/r/-/blob/{file}"))
        );
        let azure = link("https://dev.azure.com/o/p/_git/r").unwrap();
        assert!(azure.contains("?path=%2Fsrc%2Fa+%231%3F.py&version=GCc0ffee&line=7&"), "{azure}");
        assert_eq!(link("/srv/r"), None);
        assert_eq!(link("javascript:alert(1)"), None);
    }
}
