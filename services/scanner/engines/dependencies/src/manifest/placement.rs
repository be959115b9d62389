//! Whether a manifest is the project's own.

use smith_finding::RepoPath;
use smith_source::{Role, is_in_installed_package};

/// What a manifest's role in the inventory means for the audit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    /// The project is built from it.
    Project,
    /// An example, test or manual: installed by some, shipped by none.
    Auxiliary,
    /// A test fixture, a project template or a vendored package's own file: nobody installs from it.
    NeverInstalled,
}

impl Placement {
    pub(crate) fn of(path: &RepoPath) -> Self {
        let role = Role::of(path, "");
        // A project's template is filled in before anything is installed from it.
        let has_placeholder = path.folder().contains("{{");
        let is_template =
            path.folder().split('/').any(|name| matches!(name, "template" | "templates"));
        // Copies of packages lie below `vendor`, each in its folder. A manifest in it is a project's.
        let is_project_called_vendor = role == Role::Vendored && path.folder().ends_with("vendor");
        if role == Role::Fixture || has_placeholder || is_in_installed_package(path) {
            Self::NeverInstalled
        } else if (role != Role::Product && !is_project_called_vendor) || is_template {
            Self::Auxiliary
        } else {
            Self::Project
        }
    }
}
