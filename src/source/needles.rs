//! Finds which of many strings a file holds.

use aho_corasick::AhoCorasick;
use memchr::memmem::Finder;

/// A vectorised pass for each needle beats one automaton for all, up to about an element's worth.
const FEW: usize = 64;

pub enum Needles<'a> {
    Few(Vec<Finder<'a>>),
    Many(AhoCorasick),
}

impl<'a> Needles<'a> {
    pub fn new(needles: &[&'a str]) -> Option<Self> {
        if needles.len() <= FEW {
            return Some(Self::Few(needles.iter().map(|&needle| Finder::new(needle)).collect()));
        }
        AhoCorasick::new(needles).ok().map(Self::Many)
    }

    /// The indices of the needles that stand whole in `bytes`, in order.
    pub fn held_by(&self, bytes: &[u8]) -> Vec<usize> {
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
    fn few_needles_and_many_find_the_same_whole_names() {
        let mut needles = vec!["btn", "btn primary", "primary", "row"];
        let text = br#"<a class="btn primary narrow row-2">"#;
        assert_eq!(Needles::new(&needles).unwrap().held_by(text), [0, 1, 2]);
        needles.extend(["absent"; FEW]);
        assert_eq!(Needles::new(&needles).unwrap().held_by(text), [0, 1, 2]);
    }
}
