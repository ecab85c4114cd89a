//! An app with translations has keys in its templates, and the words in other files.

use std::path::Path;

use super::files::{Kind, kind_of};

pub fn is_catalogue(file: &str) -> bool {
    const FOLDERS: [&str; 6] =
        ["locale", "i18n", "lang", "messages", "translations", "dictionaries"];
    let is_language = |name: &str| matches!(name.split(['-', '_']).next().map(str::len), Some(2));
    let is_in_folder = |(_, inside): (&str, &str)| match kind_of(Path::new(file)) {
        Some(Kind::Data) => true,
        // Such a folder also has the code that loads the catalogues.
        Some(Kind::Code) => inside
            .rsplit_once('.')
            .is_some_and(|(path, _)| path.split('/').skip(1).any(is_language)),
        _ => false,
    };
    FOLDERS.iter().filter_map(|name| file.split_once(name)).any(is_in_folder)
}

/// 1 if a catalogue is named for `language`, such as `en-GB`, and a half if only for `en`.
pub fn language_match(file: &str, language: &str) -> f32 {
    let plain = |name: &str| name.to_lowercase().replace('_', "-");
    let (file, language) = (plain(file), plain(language));
    let main = |name: &'_ str| name.split('-').next().map(str::to_owned);
    let rate = |name: &str| match name {
        "" => 0.0,
        _ if name == language => 1.0,
        _ if main(name) == main(&language) => 0.5,
        _ => 0.0,
    };
    file.split(['/', '.']).map(rate).fold(0.0, f32::max)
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
