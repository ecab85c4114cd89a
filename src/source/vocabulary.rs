//! Whether a file's markup is on a page, judged by the page's ids, classes and texts.

use super::{
    markup::{Markup, Tag},
    matching::is_class,
};

/// The share of a file's words that are on the page, if nothing is known.
const UNKNOWN: f32 = 0.5;

/// The share of the words written in a file that the page has, from 0 to 1. `filter` is the Bloom
/// filter that extension/src/page/source/vocabulary.ts makes.
pub fn presence(filter: &str, markup: &Markup) -> f32 {
    if filter.is_empty() {
        return UNKNOWN;
    }
    let mut words: Vec<String> = Vec::new();
    for tag in markup.tags.iter().filter(|tag| tag.is_element()) {
        for attribute in &tag.attributes {
            if is_class(attribute.name) || matches!(attribute.name, "id" | "name") {
                words.extend(attribute.literal_words().map(String::from));
            }
        }
        words.extend(tag.whole_text().or_else(|| translated_text(tag)));
    }
    words.sort_unstable();
    words.dedup();
    let present = words.iter().filter(|word| has(filter.as_bytes(), word)).count();
    (present as f32 + UNKNOWN) / (words.len() + 1) as f32
}

/// The words of a tag that holds one call such as `{{ _("Save") }}`.
fn translated_text(tag: &Tag) -> Option<String> {
    let [before, words, after] = tag.lead.trim().split(['"', '\'']).collect::<Vec<_>>()[..] else {
        return None;
    };
    let is_call = before.starts_with('{') && after.ends_with('}') && !after.contains('{');
    (is_call && words.starts_with(char::is_uppercase)).then(|| words.to_owned())
}

/// Grows from 0 towards 1 with the number of `strings` that the page has, beyond those that the
/// filter would hold by chance.
pub fn share(filter: &str, strings: &[&str]) -> f32 {
    let Some(bits) = filter
        .chars()
        .map(|digit| digit.to_digit(16).map(u32::count_ones))
        .sum::<Option<u32>>()
        .filter(|_| !filter.is_empty())
    else {
        return 0.0;
    };
    let chance = (bits as f32 / (4 * filter.len()) as f32).powi(2);
    let present = strings.iter().filter(|word| has(filter.as_bytes(), word)).count() as f32;
    let beyond_chance = (present - chance * strings.len() as f32).max(0.0);
    beyond_chance / (beyond_chance + 5.0)
}

/// As in extension/src/page/hash.ts.
pub fn djb2(text: &str) -> u32 {
    text.encode_utf16()
        .fold(5381, |hash: u32, unit| hash.wrapping_mul(33).wrapping_add(unit.into()))
}

fn has(filter: &[u8], word: &str) -> bool {
    let hash = djb2(word);
    [hash, hash >> 13].iter().all(|&half| {
        let bit = half as usize % (4 * filter.len());
        char::from(filter[bit / 4]).to_digit(16).is_some_and(|digit| digit >> (bit % 4) & 1 == 1)
    })
}
