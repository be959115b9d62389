//! The configuration, as the dependency audit takes it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use smith_config::{AuditTools, Config, Registry};
use smith_dependencies::{AuditSettings, Ecosystem, RegistryCredential, ToolPolicy};

/// The audit's settings under `config`, with its caches in `state_dir`.
pub fn audit_settings(config: &Config, state_dir: &Path) -> AuditSettings {
    let stated = config.dependencies.clone();
    let defaults = AuditSettings::new(state_dir);
    let environment = &config.environment;
    let maven_local_repository = match environment.get("AGENTSMITH_MAVEN_LOCAL") {
        Some(folder) => Some(PathBuf::from(folder)),
        None => environment.home().map(|home| home.join(".m2/repository")),
    };
    let registries = [
        (Ecosystem::Npm, stated.npm_registry),
        (Ecosystem::PyPi, stated.pypi_index),
        (Ecosystem::NuGet, stated.nuget_source),
        (Ecosystem::Maven, stated.maven_repository),
    ];

    let timeout =
        stated.tool_timeout_seconds.map(|seconds| Duration::from_secs(seconds.get().into()));
    AuditSettings {
        advisories: stated.advisories,
        osv_url: environment.get("AGENTSMITH_OSV_URL").or(stated.osv_url.map(String::from)),
        dumps_url: environment
            .get("AGENTSMITH_OSV_DUMPS_URL")
            .or(stated.dumps_url.map(String::from)),
        kev_url: environment.get("AGENTSMITH_KEV_URL").or(stated.kev_url.map(String::from)),
        default_registries: (registries.into_iter())
            .filter_map(|(ecosystem, url)| Some((ecosystem, url?)))
            .collect(),
        maven_local_repository,
        credentials: config.registries.iter().filter_map(credential).collect(),
        deprecations: stated.deprecations.unwrap_or(defaults.deprecations),
        tools: match stated.tools {
            None | Some(AuditTools::Auto) => ToolPolicy::Auto,
            Some(AuditTools::Always) => ToolPolicy::Always,
            Some(AuditTools::Never) => ToolPolicy::Never,
        },
        tool_timeout: timeout.unwrap_or(defaults.tool_timeout),
        ..defaults
    }
}

/// `None` if the variable that holds the registry's token is not set.
fn credential(Registry { host, username, token }: &Registry) -> Option<RegistryCredential> {
    let token = token.as_ref()?.expose().to_owned();
    Some(RegistryCredential { host: host.clone(), username: Some(username.clone()), token })
}
