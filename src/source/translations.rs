//! An app with translations has keys in its templates, and the words in other files.

use std::path::Path;

use super::files::{Kind, kind_of};

pub fn is_catalogue(file: &str) -> bool {
    const FOLDERS: [&str; 5] = ["locale", "i18n", "lang", "messages", "translations"];
    kind_of(Path::new(file)) == Some(Kind::Data) && FOLDERS.iter().any(|name| file.contains(name))
}

/// The keys that a catalogue in JSON, YAML, TOML or Java's format gives to `words`.
pub fn keys_for<'a>(catalogue: &'a str, words: &'a str) -> impl Iterator<Item = &'a str> {
    let bare = |text: &'a str| text.trim_matches(|c: char| c.is_whitespace() || "\"',".contains(c));
    catalogue.match_indices(words).filter_map(move |(at, _)| {
        let start = catalogue[..at].rfind('\n').map_or(0, |end| end + 1);
        let (key, value) = catalogue[start..].lines().next()?.split_once([':', '='])?;
        (bare(value) == words).then(|| bare(key))
    })
}
