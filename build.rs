//! Builds the extension into `OUT_DIR`, from where the binary embeds it.

use std::{env, fs, path::Path, process::Command};

fn main() {
    for input in ["src", "static", "build.mjs", "package-lock.json"] {
        println!("cargo::rerun-if-changed=extension/{input}");
    }
    let modified = |path| fs::metadata(path).and_then(|file| file.modified()).ok();
    if modified("extension/node_modules/.package-lock.json")
        < modified("extension/package-lock.json")
    {
        run(Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" }).arg("ci"));
    }
    let out = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("extension");
    run(Command::new("node").arg("build.mjs").arg(out));
}

fn run(command: &mut Command) {
    let status = command.current_dir("extension").status().unwrap_or_else(|error| {
        panic!("Building the extension needs Node.js 20 or later on PATH: {command:?}: {error}")
    });
    assert!(status.success(), "{command:?} failed");
}
