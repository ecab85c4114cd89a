//! Bounds on what a page supplies. A page may be huge or hostile, and the person's note must
//! still arrive, so its share is cut short on the way in and never refused.

use std::{fmt, ops::Deref};

use serde::{Deserialize, Deserializer, Serialize};

/// Text from a page, at most `N` characters long. It is data, never an instruction.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct PageText<const N: usize>(String);

/// A name: a tag, a class, a role, a CSS property.
pub type PageWord = PageText<100>;
/// A line of a page's text, or a CSS value.
pub type PageLine = PageText<300>;
/// A selector, a path, a quote or a DOM excerpt.
pub type PagePassage = PageText<2000>;

impl<const N: usize> PageText<N> {
    fn cut(mut text: String) -> Self {
        if let Some((end, _)) = text.char_indices().nth(N) {
            text.truncate(end);
        }
        Self(text)
    }
}

impl<const N: usize> From<String> for PageText<N> {
    fn from(text: String) -> Self {
        Self::cut(text)
    }
}

impl<const N: usize> From<&str> for PageText<N> {
    fn from(text: &str) -> Self {
        Self::cut(text.into())
    }
}

impl<'de, const N: usize> Deserialize<'de> for PageText<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::cut)
    }
}

impl<const N: usize> Deref for PageText<N> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<const N: usize> fmt::Display for PageText<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Whether a character could steer a terminal, forge a line, or turn the text around it.
pub(crate) fn is_steering(letter: char) -> bool {
    let turns = matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    turns || (letter.is_control() && !matches!(letter, '\n' | '\t'))
}

/// Keeps the first `N` items of a list from a page: `deserialize_with = "first::<20, _, _>"`.
pub(crate) fn first<'de, const N: usize, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    let mut items = Vec::deserialize(deserializer)?;
    items.truncate(N);
    Ok(items)
}

#[cfg(test)]
impl<const N: usize> ts_rs::TS for PageText<N> {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(config: &ts_rs::Config) -> String {
        String::name(config)
    }

    fn inline(config: &ts_rs::Config) -> String {
        String::inline(config)
    }
}
