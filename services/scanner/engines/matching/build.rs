//! Parses the built-in pattern files, so that a scan parses neither YAML nor a regex to start.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{env, fs};

#[allow(unreachable_pub, dead_code, reason = "the library uses the rest")]
#[path = "src/rules/definition.rs"]
mod definition;
#[path = "src/rules/dialect.rs"]
mod dialect;
#[path = "src/rules/literals.rs"]
mod literals;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "src/rules/requirements.rs"]
mod requirements;

const CATALOG: &str = "../../../../catalog/patterns";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={CATALOG}");
    let mut names = Vec::new();
    for entry in fs::read_dir(CATALOG)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| name.ends_with(".yaml"));
    names.sort();

    let mut rules = Vec::new();
    for name in names {
        let text = fs::read_to_string(Path::new(CATALOG).join(&name))?;
        let file = definition::parse(&name, &text).map_err(|error| error.to_string())?;
        rules.extend(file.rules);
    }
    let encoded = postcard::to_stdvec(&rules)?;
    let mut hasher = DefaultHasher::new();
    hasher.write(&encoded);
    println!("cargo::rustc-env=BUILTIN_RULES_HASH={:016x}", hasher.finish());
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("rules.bin"), encoded)?)
}
