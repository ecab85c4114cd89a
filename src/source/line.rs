//! Reads one file closely, for the place that is most like an element.

use super::{
    clues::Clue,
    fit::{fit, fit_alone, unexplained},
    markup::{Markup, Tag},
    needles::is_whole,
    vocabulary::presence,
};
use crate::model::SourceTrail;

/// The distance in bytes at which a clue counts half.
const NEAR: f32 = 300.0;
/// What a clue counts for anywhere in the file.
const FAR: f32 = 0.25;
/// What a tag that could have made the element counts for, before any clue.
const FITS: f32 = 0.5;
/// What each enclosing tag adds that fits the element's ancestor.
const ANCESTOR_FITS: f32 = 0.15;
/// Scripts add attributes too, so one that the tag lacks only lowers its score by this factor.
const UNEXPLAINED: f32 = 0.8;
/// A component's call, or a tag that the element contradicts, has this share of its clues.
const DOUBTFUL: f32 = 0.55;
/// So has a string in code, where no tag is.
const UNTAGGED: f32 = 0.5;
/// What a file counts for though none of its other markup is on the page.
const ABSENT: f32 = 0.4;

/// The place in a file that has the most for it: a tag, or else one of the element's own clues.
pub fn best_line(
    markup: &Markup,
    trail: &SourceTrail,
    clues: &[(&Clue, f32)],
) -> Option<(f32, u32)> {
    let lineage = &trail.lineage;
    let element = lineage.first()?;
    let text = markup.text;
    let places = |needle: &str| -> Vec<usize> {
        let starts = text.match_indices(needle).map(|(at, _)| at);
        starts.filter(|&at| is_whole(text.as_bytes(), at, at + needle.len())).take(200).collect()
    };
    let found: Vec<_> =
        clues.iter().map(|(clue, weight)| (clue, weight, places(&clue.needle))).collect();
    let support = |start: usize, end: usize| -> f32 {
        let each = found.iter().map(|(clue, weight, places)| {
            let distance = |&at: &usize| start.saturating_sub(at).max(at.saturating_sub(end));
            let nearest = places.iter().map(distance).min().unwrap_or(usize::MAX) as f32;
            // An ancestor's clues are expected further off.
            let near = NEAR * (0.2 + clue.generation as f32);
            *weight * (FAR + (1.0 - FAR) / (1.0 + nearest / near))
        });
        each.sum()
    };
    let of_tag = |tag: &Tag| {
        let is_namesake = tag.name == &*element.tag;
        if !is_namesake && tag.is_element() {
            return None;
        }
        let clues = support(tag.opening.start, tag.opening.end + tag.lead.len());
        let score = if fit(markup, tag, lineage).is_some() {
            let enclosing = std::iter::successors(markup.parent(tag), |tag| markup.parent(tag));
            let fitting = enclosing
                .zip(&lineage[1..])
                .take_while(|(tag, element)| fit_alone(tag, element).is_some());
            clues + FITS + ANCESTOR_FITS * fitting.count() as f32
        } else if fit_alone(tag, element).is_some() {
            clues * DOUBTFUL.sqrt()
        } else {
            clues * DOUBTFUL
        };
        let missing = if is_namesake { unexplained(tag, element) } else { 0 };
        Some((score * UNEXPLAINED.powi(missing as i32), tag.opening.start))
    };
    let own =
        found.iter().filter(|(clue, ..)| clue.generation == 0).flat_map(|(.., places)| places);
    let spots = own.map(|&at| (UNTAGGED * support(at, at), at));
    let best = markup.tags.iter().filter_map(of_tag).chain(spots);
    let (score, offset) = best.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    let presence = presence(trail.vocabulary.as_deref().unwrap_or(""), markup);
    Some((score * (ABSENT + presence), markup.position(offset).0))
}
