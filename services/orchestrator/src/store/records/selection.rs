//! The repositories that a question is about.

use smith_config::{Repositories, RepositoryKey, RepositoryPattern};

use crate::record::labels::folded;
use crate::record::tally::ALL;
use crate::store::sql::Bindings;

/// The repositories that a caller may see, narrowed to those that they ask about.
#[derive(Clone)]
pub(crate) struct Selection {
    visible: Repositories,
    key: Option<RepositoryKey>,
    /// A name or the last parts of a key, in lower case. `*` stands for any text.
    name: Option<String>,
}

impl Selection {
    /// `name` is as a person typed it, and empty to ask for none.
    pub(crate) fn new(visible: Repositories, key: Option<String>, name: &str) -> Self {
        let name = folded(RepositoryKey::typed(name).as_str().trim_start_matches('/'));
        Self { visible, key: key.map(Into::into), name: (!name.is_empty()).then_some(name) }
    }

    /// The condition that `column`, a repository's key, is one of them.
    pub(in crate::store) fn condition(&self, column: &str, bindings: &mut Bindings) -> String {
        let mut conditions = vec![self.without_name(column, bindings)];
        if let Some(name) = &self.name {
            let is_named = bindings.matches("repository_names.name", name);
            conditions.push(format!(
                "{column} IN (SELECT repository FROM repository_names WHERE {is_named})"
            ));
        }
        conditions.join(" AND ")
    }

    /// The same for the table `runs`, which also has repositories with no record.
    pub(in crate::store) fn run_condition(&self, bindings: &mut Bindings) -> String {
        let is_visible = self.without_name("runs.repository_key", bindings);
        let Some(name) = &self.name else { return is_visible };
        let ending = format!("*/{name}");
        let by_name = bindings.matches("'/' || runs.repository", &ending);
        let by_key = bindings.matches("'/' || lower(runs.repository_key)", &ending);
        format!("{is_visible} AND ({by_name} OR {by_key})")
    }

    /// The condition for the rows of running counts that add up to theirs. The whole fleet has rows
    /// of its own.
    pub(super) fn counts_condition(&self, bindings: &mut Bindings) -> String {
        if self.is_whole_fleet() {
            return format!("repository = '{ALL}'");
        }
        format!("repository <> '{ALL}' AND {}", self.condition("repository", bindings))
    }

    pub(super) fn is_whole_fleet(&self) -> bool {
        self.visible == Repositories::All && self.key.is_none() && self.name.is_none()
    }

    fn without_name(&self, column: &str, bindings: &mut Bindings) -> String {
        match (&self.key, &self.visible) {
            (Some(key), visible) if visible.contain(key) => {
                format!("{column} = {}", bindings.bind(key.as_str()))
            }
            (Some(_), _) => "FALSE".to_owned(),
            (None, Repositories::All) => "TRUE".to_owned(),
            (None, Repositories::Matching(patterns)) if patterns.is_empty() => "FALSE".to_owned(),
            (None, Repositories::Matching(patterns)) => {
                let covered = patterns.iter().map(|pattern| covers(pattern, column, bindings));
                format!("({})", covered.collect::<Vec<_>>().join(" OR "))
            }
        }
    }
}

/// What [`Repositories::contain`] asks of a key. The first part alone lets an index be used.
fn covers(pattern: &RepositoryPattern, column: &str, bindings: &mut Bindings) -> String {
    let pattern = pattern.as_str();
    if pattern.is_empty() {
        return "FALSE".to_owned();
    }
    let starts_alike = bindings.matches(column, &format!("{pattern}*"));
    let ends_at_a_slash = bindings.matches(&format!("{column} || '/'"), &format!("{pattern}/*"));
    format!("({starts_alike} AND {ends_at_a_slash})")
}
