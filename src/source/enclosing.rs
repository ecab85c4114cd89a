//! Solid and Astro name only the components around an element, and not which of them wrote it.

use super::{
    files::{self, Files},
    frame::{files_named, is_call_of, support},
    markup::Markup,
    matching::{clear_winner, match_score},
};
use crate::model::{SourceFrame, SourceTrail};

/// Turns the components around an element into a trail. A component's children are written in one
/// of its callers, so each step goes to the file that has the tag.
pub fn authors(files: &Files, trail: &SourceTrail) -> Option<Vec<SourceFrame>> {
    let around = &trail.frames;
    let scanned: Vec<_> = around
        .iter()
        .map(|frame| match &files_named(files, &frame.file)[..] {
            [file] => Some(files.scan(file)),
            _ => None,
        })
        .collect();
    let nothing = Markup::scan("", "");
    let markups: Vec<&Markup> =
        scanned.iter().map(|file| file.as_ref().map_or(&nothing, |file| file.markup())).collect();

    let is_library =
        |frame: &SourceFrame| frame.file.is_empty() || files::is_dependency(&frame.file);
    let in_library = is_library(around.first()?);
    let is_repeat =
        |index: usize| around[..index].iter().any(|frame| frame.file == around[index].file);
    let matches = markups.iter().enumerate().filter_map(|(index, markup)| {
        let best =
            markup.tags.iter().filter_map(|tag| match_score(markup, tag, &trail.lineage)).max()?;
        (!is_repeat(index) && (best > 0 || !in_library)).then_some((index, best))
    });
    let matches: Vec<_> = matches.collect();
    let is_first = around[0].line.is_some() || (in_library && matches.is_empty());
    let mut at = if is_first { 0 } else { clear_winner(matches.into_iter())? };

    let mut frames = vec![SourceFrame { component: None, ..around[at].clone() }];
    while let Some(name) = around.get(at + 1).and_then(|next| next.component.as_ref()) {
        let is_new = |&index: &usize| {
            around[at + 1..index].iter().all(|frame| frame.file != around[index].file)
        };
        let callers = (at + 1..around.len()).filter(is_new).filter_map(|index| {
            let calls = markups[index].tags.iter().filter(|tag| is_call_of(tag, name));
            Some((index, calls.map(|call| support(call, &trail.lineage)).max()?))
        });
        let callers: Vec<_> = callers.collect();
        let within_library = (callers.is_empty() && is_library(&around[at + 1])).then_some(at + 1);
        let Some(caller) = clear_winner(callers.into_iter()).or(within_library) else { break };
        at = caller;
        frames.push(SourceFrame { component: Some(name.clone()), ..around[at].clone() });
    }
    Some(frames)
}
