//! The manifests and lockfiles that are recognised and not read. Each is a named gap.

use std::sync::LazyLock;

use smith_finding::RepoPath;
use smith_source::Tree;

use super::files::has_sibling;

/// Each package manager with its files' names. A `*` stands for any text.
const NAMES: &[(&str, &str)] = &[
    ("Alire", "alire.toml alire.lock"),
    ("Ansible Galaxy", "requirements.yml requirements.yaml galaxy.yml"),
    ("Bazel", "MODULE.bazel MODULE.bazel.lock WORKSPACE WORKSPACE.bazel maven_install.json"),
    ("Bower", "bower.json"),
    ("Bun", "bun.lockb"),
    ("Bundler", "*.gemspec *.gemfile"),
    ("Cabal", "*.cabal cabal.project cabal.project.freeze cabal.config"),
    ("Carthage", "Cartfile Cartfile.private Cartfile.resolved"),
    ("Chef", "Berksfile Berksfile.lock Policyfile.rb Policyfile.lock.json"),
    ("Clojure", "project.clj deps.edn bb.edn shadow-cljs.edn build.boot"),
    ("CocoaPods", "Podfile Podfile.lock *.podspec *.podspec.json"),
    ("conda", "meta.yaml recipe.yaml"),
    ("CPAN", "cpanfile cpanfile.snapshot Makefile.PL Build.PL dist.ini META.json META.yml"),
    ("Deno", "jsr.json import_map.json"),
    ("Dub", "dub.json dub.sdl dub.selections.json"),
    ("Elm", "elm.json elm-package.json"),
    ("Gleam", "gleam.toml manifest.toml"),
    (
        "Go",
        "go.sum Gopkg.toml Gopkg.lock glide.yaml glide.lock Godeps.json vendor.conf vendor.json",
    ),
    ("Gradle", "verification-metadata.xml versions.lock versions.props"),
    ("Haxelib", "haxelib.json"),
    ("Helm", "Chart.yaml Chart.lock"),
    ("Homebrew", "Brewfile Brewfile.lock.json"),
    ("Ivy", "ivy.xml"),
    ("Julia", "Project.toml Manifest.toml JuliaProject.toml JuliaManifest.toml Manifest-v*.toml"),
    ("LibMan", "libman.json"),
    ("LuaRocks", "*.rockspec luarocks.lock"),
    ("Meson", "*.wrap"),
    ("Mill", "build.sc build.mill"),
    ("Nimble", "*.nimble nimble.lock"),
    ("Nix", "flake.nix flake.lock default.nix shell.nix devbox.json devbox.lock"),
    (
        "NuGet",
        "*.nuspec *.deps.json project.assets.json project.json project.lock.json \
         dotnet-tools.json Directory.Packages.props",
    ),
    ("opam", "opam *.opam *.opam.locked opam.locked dune-project esy.json"),
    ("Paket", "paket.dependencies paket.lock paket.references"),
    ("PlatformIO", "platformio.ini"),
    ("pnpm", "shrinkwrap.yaml"),
    ("pub", "pubspec.yml"),
    ("Puppet", "Puppetfile Puppetfile.lock"),
    ("R", "renv.lock packrat.lock DESCRIPTION"),
    ("rebar", "rebar.config rebar.lock"),
    ("SBOM", "*.syft.json"),
    ("sbt", "build.sbt plugins.sbt build.sbt.lock"),
    ("Shards", "shard.yml shard.lock"),
    ("Soldeer", "soldeer.lock"),
    ("Spack", "spack.yaml spack.lock"),
    ("Spago", "spago.yaml spago.dhall spago.lock"),
    ("SPDX", "*.spdx.yaml *.spdx.yml *.spdx.xml *.spdx.rdf"),
    ("Stack", "stack.yaml stack.yaml.lock package.yaml"),
    ("Swift", "Package@swift*.swift"),
    ("Terraform", ".terraform.lock.hcl"),
    ("Unity", "packages-lock.json"),
    ("vcpkg", "vcpkg.json vcpkg-configuration.json"),
    ("Zig", "build.zig.zon"),
];

/// Other tools use these names too, so such a file counts only if it holds the text beside it.
const COMMON_NAMES: &[(&str, &str)] = &[
    ("Chart.yaml", "dependencies:"),
    ("META.json", "prereqs"),
    ("manifest.toml", "packages"),
    ("meta.yaml", "requirements:"),
    ("package.yaml", "dependencies:"),
    ("project.json", "\"frameworks\""),
    ("recipe.yaml", "requirements:"),
    ("vendor.conf", "github.com/"),
    ("vendor.json", "\"package\""),
];

/// A YAML file with one of these keys is a workflow or a deployment, whatever it is called.
const FOREIGN_KEYS: [&str; 4] = ["jobs:", "services:", "Resources:", "kind:"];

/// What the first name declares is audited through a file of the second name in its folder.
const COVERED_BY: &[(&str, &str)] = &[
    ("go.sum", "go.mod"),
    ("*.gemspec", "Gemfile.lock"),
    ("Package@swift*.swift", "Package.resolved"),
];

/// The package manager or standard that the file at `path` belongs to by its name.
pub(crate) fn manager_by_name(path: &RepoPath) -> Option<&'static str> {
    static PATTERNS: LazyLock<Vec<(Pattern, &str)>> = LazyLock::new(|| {
        let patterns = NAMES.iter().flat_map(|&(manager, names)| {
            names.split(' ').map(move |name| (Pattern::new(name), manager))
        });
        patterns.collect()
    });
    let name = path.file_name();
    PATTERNS.iter().find(|(pattern, _)| pattern.matches(name)).map(|&(_, manager)| manager)
}

/// Whether a file that is named like a manifest is one, and lists packages that nothing else does.
pub(crate) fn hides_packages(tree: &Tree, path: &RepoPath) -> bool {
    let name = path.file_name();

    let is_covered = COVERED_BY
        .iter()
        .any(|(own, other)| Pattern::new(own).matches(name) && has_sibling(tree, path, other))
        || (name.ends_with(".gemfile") && has_sibling(tree, path, &format!("{name}.lock")))
        || (name == "Directory.Packages.props" && has_dotnet_project(tree));
    if is_covered {
        return false;
    }
    // What cannot be read may well be a manifest.
    let Ok(text) = tree.read_text(path) else { return true };
    if let Some((_, marker)) = COMMON_NAMES.iter().find(|(common, _)| *common == name) {
        return text.contains(marker);
    }
    let is_yaml = matches!(path.extension(), Some("yml" | "yaml"));
    !(is_yaml && text.lines().any(|line| FOREIGN_KEYS.iter().any(|key| line.starts_with(key))))
}

fn has_dotnet_project(tree: &Tree) -> bool {
    let mut extensions = tree.files().iter().map(|file| file.path.extension());
    extensions.any(|extension| matches!(extension, Some("csproj" | "fsproj" | "vbproj")))
}

/// A file name with at most one `*`.
enum Pattern {
    Exact(&'static str),
    Around(&'static str, &'static str),
}

impl Pattern {
    fn new(text: &'static str) -> Self {
        text.split_once('*').map_or(Self::Exact(text), |(start, end)| Self::Around(start, end))
    }

    fn matches(&self, name: &str) -> bool {
        match *self {
            Self::Exact(own) => name == own,
            Self::Around(start, end) => {
                name.strip_suffix(end).is_some_and(|rest| rest.starts_with(start))
            }
        }
    }
}
