//! The built extension, as this binary carries it.

use include_dir::{Dir, include_dir};

/// One folder for each browser family, and the standalone script.
pub static FILES: Dir<'_> = include_dir!("$OUT_DIR/extension");

/// Names this build of the extension, so that an older one can tell that it should reload.
pub fn build() -> String {
    let manifest = FILES.get_file("chromium/manifest.json").expect("the build writes a manifest");
    let manifest: serde_json::Value =
        serde_json::from_slice(manifest.contents()).expect("the build writes JSON");
    manifest["version_name"].as_str().expect("the build names itself").to_owned()
}
