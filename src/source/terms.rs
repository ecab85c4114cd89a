//! The strings that an element's code is likely to contain.

use crate::model::ElementSketch;

/// Written for one element, and for nothing else.
const IDENTITY: f32 = 4.0;
/// Words may come from a database, but when they are in a file they are rarely there by chance.
const WORDS: f32 = 3.0;
/// A descendant's words are often in a component of their own.
const NESTED: f32 = 0.4;
/// A label, a field's name or a link's target.
const ATTRIBUTE: f32 = 2.0;
/// Several classes in the same order.
const CLASS_LIST: f32 = 3.0;
/// Shared between an element's classes, so that a long list of utilities does not outvote an id.
const CLASSES: f32 = 2.5;
/// Each step up makes it likelier that the ancestor is in a layout's file.
const ANCESTOR: f32 = 0.45;

const SHORTEST: usize = 3;
/// Formatters wrap longer text.
const PHRASE_WORDS: usize = 5;

pub struct SearchTerm {
    pub pattern: String,
    pub weight: f32,
    /// 0 for the element's own, 1 for its parent's, and so on.
    pub depth: usize,
    /// Whether a person reads it, so that it may be in a file of translations.
    pub is_words: bool,
}

pub fn terms_of(lineage: &[ElementSketch]) -> Vec<SearchTerm> {
    let mut terms: Vec<SearchTerm> = Vec::new();
    for (depth, element) in lineage.iter().enumerate() {
        let mut add = |pattern: &str, weight: f32, is_words: bool| {
            if pattern.len() >= SHORTEST && !terms.iter().any(|term| term.pattern == pattern) {
                let weight = weight * ANCESTOR.powi(depth as i32);
                terms.push(SearchTerm { pattern: pattern.to_owned(), weight, depth, is_words });
            }
        };
        if let Some(text) = element.text.as_deref().filter(|_| depth == 0) {
            let weight = if element.nested == Some(true) { WORDS * NESTED } else { WORDS };
            add(text, weight, true);
            let phrases = phrases(text);
            for phrase in &phrases {
                add(phrase, weight / (1 + phrases.len()) as f32, false);
            }
        }
        for (name, value) in &element.attributes {
            match &**name {
                "class" => {
                    let classes: Vec<&str> = value.split(' ').map(written_class).collect();
                    if classes.len() > 1 {
                        add(value, CLASS_LIST, false);
                    }
                    // As an attribute, and not as the name of a variable.
                    add(&format!("=\"{}", classes[0]), CLASSES / 2.0, false);
                    for class in &classes {
                        add(class, CLASSES / (classes.len() as f32).sqrt(), false);
                    }
                }
                "id" | "data-cy" | "data-qa" => add(value, IDENTITY, false),
                name if name.starts_with("data-test") => add(value, IDENTITY, false),
                "alt" | "title" | "placeholder" | "aria-label" => add(value, ATTRIBUTE, true),
                "href" | "src" | "action" => {
                    add(value.split('?').next().unwrap_or(""), ATTRIBUTE, false)
                }
                name => add(&format!("{name}=\"{value}\""), ATTRIBUTE, false),
            }
        }
        if depth == 0 {
            add(&format!("<{}", element.tag), ATTRIBUTE, false);
        }
    }
    terms
}

/// The runs of words that would survive interpolation, escaping and wrapping.
fn phrases(text: &str) -> Vec<String> {
    let runs = text.split(|c: char| !c.is_alphabetic() && c != ' ');
    let phrases = runs.flat_map(|run| {
        let words: Vec<&str> = run.split_whitespace().collect();
        words.chunks(PHRASE_WORDS).map(|chunk| chunk.join(" ")).collect::<Vec<_>>()
    });
    phrases.filter(|phrase| phrase.len() > SHORTEST).take(4).collect()
}

/// A class as its author wrote it, without what CSS modules add.
fn written_class(class: &str) -> &str {
    let is_hash = |part: &str| {
        part.len() >= 5 && part.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
    };
    match class.split('_').collect::<Vec<_>>()[..] {
        // Vite, then webpack, then Turbopack.
        ["", name, _hash, line] if line.parse::<u32>().is_ok() => name,
        [_file, name, "", hash] if is_hash(hash) => name,
        [file, "", _hash, "", name] if file.ends_with("-module") => name,
        _ => class,
    }
}
