//! Finds which of many strings a file holds.

use aho_corasick::AhoCorasick;
use memchr::memmem::Finder;

/// A vectorised pass for each pattern beats one automaton for all, up to about an element's worth.
const FEW: usize = 64;

pub enum Patterns<'a> {
    Few(Vec<Finder<'a>>),
    Many(AhoCorasick),
}

impl<'a> Patterns<'a> {
    pub fn new(patterns: &[&'a str]) -> Option<Self> {
        if patterns.len() <= FEW {
            return Some(Self::Few(patterns.iter().map(|&pattern| Finder::new(pattern)).collect()));
        }
        AhoCorasick::new(patterns).ok().map(Self::Many)
    }

    /// The indices of the patterns that occur as whole words in `bytes`, in order.
    pub fn found_in(&self, bytes: &[u8]) -> Vec<usize> {
        match self {
            Self::Few(finders) => {
                let is_held = |finder: &Finder| {
                    let length = finder.needle().len();
                    finder.find_iter(bytes).any(|at| is_whole(bytes, at, at + length))
                };
                (0..finders.len()).filter(|&index| is_held(&finders[index])).collect()
            }
            Self::Many(automaton) => {
                let mut held: Vec<usize> = automaton
                    .find_overlapping_iter(bytes)
                    .filter(|found| is_whole(bytes, found.start(), found.end()))
                    .map(|found| found.pattern().as_usize())
                    .collect();
                held.sort_unstable();
                held.dedup();
                held
            }
        }
    }
}

/// Whether a match is not the middle of a longer name.
pub fn is_whole(bytes: &[u8], start: usize, end: usize) -> bool {
    let in_name =
        |at: usize| bytes.get(at).is_some_and(|b| b.is_ascii_alphanumeric() || b"-_".contains(b));
    let joined = |at: usize| at > 0 && in_name(at - 1) && in_name(at);
    !joined(start) && !joined(end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_patterns_and_many_find_the_same_whole_names() {
        let mut patterns = vec!["btn", "btn primary", "primary", "row"];
        let text = br#"<a class="btn primary narrow row-2">"#;
        assert_eq!(Patterns::new(&patterns).unwrap().found_in(text), [0, 1, 2]);
        patterns.extend(["absent"; FEW]);
        assert_eq!(Patterns::new(&patterns).unwrap().found_in(text), [0, 1, 2]);
    }
}
