//! The values of `--source-type`, which are the same in every command.

use clap::ValueEnum;
use smith_config::ForgeKind;

/// Where a repository is.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum SourceType {
    Local,
    Github,
    Gitlab,
    #[value(aliases = ["azure_devops", "azure-devops", "azuredevops"])]
    Azurerepos,
}

impl SourceType {
    /// `None` for a folder.
    pub(crate) fn forge(self) -> Option<ForgeKind> {
        match self {
            Self::Local => None,
            Self::Github => Some(ForgeKind::GitHub),
            Self::Gitlab => Some(ForgeKind::GitLab),
            Self::Azurerepos => Some(ForgeKind::AzureDevOps),
        }
    }
}
