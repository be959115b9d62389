//! Generates the API's Rust code and descriptor set, with no need of `protoc`.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use prost::Message;

const PACKAGE_FOLDER: &str = "agentsmith/v1";

/// The messages that `findings.json` and `sweep.json` hold as they are.
const IN_JSON_REPORTS: [&str; 5] =
    ["Churn", "Measures", "PolicyEffects", "SeverityCounts", "Usage"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={PACKAGE_FOLDER}");
    let entries = fs::read_dir(PACKAGE_FOLDER)?.map(|entry| Ok(entry?.path()));
    let mut files = entries.collect::<std::io::Result<Vec<_>>>()?;
    files.sort();
    let descriptors = protox::compile(files, ["."])?;
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out_dir.join("descriptors.bin"), descriptors.encode_to_vec())?;
    // Default stubs also give every streaming method the same boxed stream type.
    let mut generator = tonic_prost_build::configure().generate_default_stubs(true);
    for message in IN_JSON_REPORTS {
        let path = format!(".agentsmith.v1.{message}");
        generator = generator.message_attribute(path, "#[derive(serde::Serialize)]");
    }
    generator.compile_fds(descriptors)?;
    Ok(())
}
