//! Which modules belong to a package.

use crate::Ecosystem;
use crate::advisories::Symbol;
use crate::ecosystem::Release;

/// Well-known distributions whose module cannot be told from their name.
const PYTHON_MODULES: [(&str, &str); 14] = [
    ("attrs", "attr"),
    ("beautifulsoup4", "bs4"),
    ("djangorestframework", "rest_framework"),
    ("dnspython", "dns"),
    ("gitpython", "git"),
    ("grpcio", "grpc"),
    ("opencv-python", "cv2"),
    ("opencv-python-headless", "cv2"),
    ("pillow", "pil"),
    ("protobuf", "google.protobuf"),
    ("psycopg2-binary", "psycopg2"),
    ("pycryptodome", "crypto"),
    ("scikit-image", "skimage"),
    ("scikit-learn", "sklearn"),
];

/// The modules of one package.
pub(super) struct PackageModules {
    ecosystem: Ecosystem,
    /// In lower case. A module belongs to the package if it is one of these, or lies below one.
    roots: Vec<String>,
    /// A word that the module must have too, where one publisher's packages share a root.
    word: Option<String>,
}

impl PackageModules {
    pub(super) fn of(release: &Release, symbols: &[&Symbol]) -> Self {
        let (ecosystem, name) = (release.ecosystem, release.canonical_name().to_lowercase());
        let mut word = None;
        let mut roots = match ecosystem {
            Ecosystem::PyPi => python_modules(&name),
            Ecosystem::Npm => vec![format!("npm:{name}"), name],
            Ecosystem::Cargo => vec![name.replace('-', "_")],
            Ecosystem::Pub => vec![format!("package:{name}")],
            Ecosystem::RubyGems => vec![name.replace('-', "/"), name],
            Ecosystem::Packagist => vec![name.replace('/', "\\").replace('-', "")],
            Ecosystem::Hex => vec![name.replace('_', ""), name.replace('_', ".")],
            Ecosystem::Swift => {
                let repository = name.rsplit('/').next().unwrap_or_default();
                vec![repository.trim_start_matches("swift-").replace('-', "")]
            }
            Ecosystem::Maven => {
                let (group, artifact) = name.split_once(':').unwrap_or((&name, ""));
                word = artifact.rsplit('-').next().map(str::to_owned);
                // `com.fasterxml.jackson.core:jackson-databind` is in `com.fasterxml.jackson.databind`.
                let publisher = group.rsplit_once('.').map(|(parent, _)| parent);
                vec![
                    publisher
                        .filter(|parent| parent.matches('.').count() > 1)
                        .unwrap_or(group)
                        .to_owned(),
                ]
            }
            _ => vec![name],
        };
        let named = symbols.iter().map(|symbol| symbol.module.to_lowercase());
        roots.extend(named.filter(|module| !module.is_empty()));
        Self { ecosystem, roots, word }
    }

    pub(super) fn cover(&self, module: &str) -> bool {
        // To npm and Go a dot is part of a name: `lodash.merge` is not in `lodash`.
        let has_dotted_names = matches!(self.ecosystem, Ecosystem::Npm | Ecosystem::Go);
        let separators = if has_dotted_names { "/@" } else { "/.\\" };
        self.roots.iter().any(|root| is_at_or_below(module, root, separators))
            && self.word.as_ref().is_none_or(|word| module.split('.').any(|part| part == word))
    }

    /// Whether its modules follow from a package's name, so that finding no import means something.
    pub(super) fn are_reliable(&self) -> bool {
        use Ecosystem::{Cargo, Go, Npm, Pub, PyPi};
        matches!(self.ecosystem, Npm | PyPi | Cargo | Go | Pub) && self.roots[0] != "stdlib"
    }
}

fn python_modules(name: &str) -> Vec<String> {
    let known = PYTHON_MODULES.iter().filter(|(distribution, _)| *distribution == name);
    let bare =
        [name.strip_prefix("python-").or(name.strip_prefix("py")), name.strip_suffix("-python")];
    let stems =
        [name].into_iter().chain(bare.into_iter().flatten()).filter(|stem| !stem.is_empty());
    let spellings = stems.flat_map(|stem| [stem.replace('-', "_"), stem.replace('-', ".")]);
    spellings.chain(known.map(|(_, module)| (*module).to_owned())).collect()
}

fn is_at_or_below(module: &str, root: &str, separators: &str) -> bool {
    let Some((start, rest)) = module.split_at_checked(root.len()) else { return false };
    start.eq_ignore_ascii_case(root)
        && rest.chars().next().is_none_or(|next| separators.contains(next))
}
