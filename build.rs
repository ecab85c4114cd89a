//! Builds the extension, and tells the binary where to embed it from.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

fn main() {
    // The packaged crate holds the extension built, in place of its source, so it needs no Node.
    let built = if Path::new("extension/build.mjs").exists() { build() } else { packaged() };
    println!("cargo::rustc-env=BUILT_EXTENSION={}", built.display());
}

fn packaged() -> PathBuf {
    println!("cargo::rerun-if-changed=extension/dist");
    assert!(Path::new("extension/dist").exists(), "Package the crate with install/package.sh");
    directory("CARGO_MANIFEST_DIR").join("extension/dist")
}

fn build() -> PathBuf {
    for input in ["src", "static", "build.mjs", "package-lock.json"] {
        println!("cargo::rerun-if-changed=extension/{input}");
    }
    println!("cargo::rerun-if-changed=skills");
    let modified = |path| fs::metadata(path).and_then(|file| file.modified()).ok();
    if modified("extension/node_modules/.package-lock.json")
        < modified("extension/package-lock.json")
    {
        let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
        run(Command::new(npm).args(["ci", "--include=dev", "--no-audit"]));
    }
    let out = directory("OUT_DIR").join("extension");
    run(Command::new("node").arg("build.mjs").arg(&out));
    out
}

fn directory(variable: &str) -> PathBuf {
    env::var_os(variable).expect("cargo sets it").into()
}

fn run(command: &mut Command) {
    let status = command.current_dir("extension").status().unwrap_or_else(|error| {
        panic!("Building the extension needs Node.js 20 or later on PATH: {command:?}: {error}")
    });
    assert!(status.success(), "{command:?} failed");
}
