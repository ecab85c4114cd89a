//! The built extension, as this binary carries it.

use base64::prelude::{BASE64_STANDARD, Engine};
use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};

/// One folder for each browser family, and the standalone script.
pub static FILES: Dir<'_> = include_dir!("$BUILT_EXTENSION");

/// The overlay as one script, for a page to load itself.
pub fn standalone_script() -> &'static [u8] {
    FILES.get_file("annotation-overlay.js").expect("the build has the script").contents()
}

/// Names this build of the extension, so that an older one can tell that it should reload.
pub fn build() -> String {
    manifest_text("chromium", "/version_name")
}

/// The id that Chromium derives from the manifest's key.
pub fn chromium_id() -> String {
    let key = BASE64_STANDARD.decode(manifest_text("chromium", "/key")).expect("a key is base64");
    let digits = Sha256::digest(key).into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.take(32).map(|digit| char::from(b'a' + digit)).collect()
}

/// The id that Firefox knows the extension by.
pub fn firefox_id() -> String {
    manifest_text("firefox", "/browser_specific_settings/gecko/id")
}

fn manifest_text(folder: &str, pointer: &str) -> String {
    let file = FILES.get_file(format!("{folder}/manifest.json")).expect("the build has a manifest");
    let manifest: serde_json::Value =
        serde_json::from_slice(file.contents()).expect("the build writes JSON");
    let value = manifest.pointer(pointer).and_then(|value| value.as_str());
    value.unwrap_or_else(|| panic!("the manifest has {pointer}")).to_owned()
}
