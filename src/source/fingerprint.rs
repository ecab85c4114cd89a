//! Finds a tag or a line again after its file was edited, by what it held and what was around it.
//!
//! The edit is often to that very tag, so one that has changed is accepted where its neighbours
//! agree. One that was in the file before is never taken for it.

use super::markup::{Markup, Tag};
use crate::model::{Fingerprint, now};

/// How many neighbours are kept on each side.
const NEIGHBOURS: usize = 6;
/// How many items an edit may put between them.
const INSERTED: usize = 12;
/// How many items of the same name are kept, from further off.
const NAMESAKES: usize = 12;

struct Item {
    start: usize,
    /// Of its name, its attributes and its words.
    own: [u16; 3],
}

impl Item {
    fn hash(&self) -> u16 {
        self.own.iter().fold(0, |hash: u16, part| hash.wrapping_mul(31).wrapping_add(*part))
    }
}

/// An item that was found again.
pub struct Found {
    pub offset: usize,
    /// The share of its neighbours that are still around it.
    pub agreement: f32,
    /// It has not changed itself.
    pub is_same: bool,
}

/// FNV-1a, without the white space, quotes and commas that a formatter changes.
fn hash(text: &str) -> u32 {
    let kept = text.bytes().filter(|byte| !byte.is_ascii_whitespace() && !b"\"',;".contains(byte));
    kept.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn short(text: &str) -> u16 {
    let hash = hash(text);
    (hash ^ (hash >> 16)) as u16
}

fn items(markup: &Markup, is_line: bool) -> Vec<Item> {
    let text = markup.text;
    if !is_line {
        let of_tag = |tag: &Tag| Item {
            start: tag.opening.start,
            own: [tag.name, &text[tag.opening.clone()], tag.lead].map(short),
        };
        return markup.tags.iter().map(of_tag).collect();
    }
    let mut end = 0;
    let lines = text.split_inclusive('\n').filter_map(|line| {
        end += line.len();
        let line = line.trim_start();
        let key = line.split_once([':', '=']).map_or("", |(key, _)| key);
        let own = [short(key), short(line), short(line)];
        (!line.is_empty()).then(|| Item { start: end - line.len(), own })
    });
    lines.collect()
}

fn hash_of_all(items: &[Item]) -> u32 {
    items
        .iter()
        .fold(0, |hash: u32, item| hash.wrapping_mul(65599).wrapping_add(item.hash().into()))
}

/// The hashes before and after an item, nearest first.
fn around(items: &[Item], index: usize, count: usize) -> [Vec<u16>; 2] {
    [
        items[..index].iter().rev().take(count).map(Item::hash).collect(),
        items[index + 1..].iter().take(count).map(Item::hash).collect(),
    ]
}

/// Of the tag that starts at `offset`, or else of that line.
pub fn take(markup: &Markup, offset: usize, is_line: bool) -> Option<Fingerprint> {
    let tag = markup.tag_at(offset).filter(|_| !is_line);
    let items = items(markup, tag.is_none());
    let line_end = markup.text[offset..].find('\n').map_or(markup.text.len(), |end| offset + end);
    let index = match tag {
        Some(tag) => tag.index,
        None => items.iter().rposition(|item| item.start <= line_end)?,
    };
    let own = items[index].own;
    let [before, after] = around(&items, index, NEIGHBOURS);
    let mut namesakes: Vec<_> =
        items.iter().enumerate().filter(|(_, item)| item.own[0] == own[0]).collect();
    namesakes.retain(|(other, _)| other.abs_diff(index) > NEIGHBOURS);
    namesakes.sort_by_key(|(other, _)| other.abs_diff(index));
    Some(Fingerprint {
        own,
        is_line: tag.is_none(),
        twins: items.iter().filter(|item| item.own == own).count() as u32,
        before,
        after,
        namesakes: namesakes.iter().take(NAMESAKES).map(|(_, item)| item.hash()).collect(),
        unchanged: (hash_of_all(&items), index as u32),
        taken_at: now(),
    })
}

pub fn find(markup: &Markup, old: &Fingerprint) -> Option<Found> {
    let items = items(markup, old.is_line);
    if hash_of_all(&items) == old.unchanged.0 {
        let item = items.get(old.unchanged.1 as usize)?;
        return Some(Found { offset: item.start, agreement: 1.0, is_same: true });
    }
    let twins = items.iter().filter(|item| item.own == old.own).count() as u32;
    let neighbours = old.before.len() + old.after.len();
    let was_there = |item: &Item| {
        [&old.before, &old.after, &old.namesakes].iter().any(|all| all.contains(&item.hash()))
    };
    let is_only = twins == 1 && old.twins == 1;
    let scored = items.iter().enumerate().filter_map(|(index, item)| {
        let is_same = item.own == old.own;
        if !is_same && (is_only || was_there(item)) {
            return None;
        }
        let [before, after] = around(&items, index, NEIGHBOURS + INSERTED);
        let kept = in_common(&old.before, &before) + in_common(&old.after, &after);
        let adjacent = usize::from(before.first() == old.before.first())
            + usize::from(after.first() == old.after.first());
        let agreement = if neighbours == 0 { 0.5 } else { kept as f32 / neighbours as f32 };
        let parts = (1..3).filter(|&part| item.own[part] == old.own[part]).count();
        let is_credible = match (is_same, item.own[0] == old.own[0]) {
            // One of the twins is gone, and it may be ours.
            (true, _) if twins < old.twins => kept == neighbours && adjacent == 2,
            (true, _) => is_only || agreement >= 0.5,
            // With nothing in common, it may be a missing neighbour that was edited.
            (false, _) if parts == 0 && kept < neighbours => false,
            (false, true) => {
                agreement >= if adjacent > 0 { 0.5 } else { 0.75 } && adjacent + parts > 0
            }
            (false, false) => adjacent == 2 && agreement >= 0.75,
        };
        // An inserted tag takes the place next to a neighbour, so likeness counts for more.
        let score = 2 * kept + adjacent + 2 * parts + 2 * usize::from(item.own[0] == old.own[0]);
        is_credible.then_some((score, Found { offset: item.start, agreement, is_same }))
    });
    let mut scored: Vec<_> = scored.collect();
    scored.sort_by_key(|(score, _)| *score);
    let (score, best) = scored.pop()?;
    scored.last().is_none_or(|(second, _)| *second < score).then_some(best)
}

/// The length of the longest common subsequence.
fn in_common(old: &[u16], new: &[u16]) -> usize {
    let mut row = vec![0; new.len() + 1];
    for one in old {
        let mut diagonal = 0;
        for (at, other) in new.iter().enumerate() {
            let best = if one == other { diagonal + 1 } else { row[at].max(row[at + 1]) };
            diagonal = std::mem::replace(&mut row[at + 1], best);
        }
    }
    row[new.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The line, after the edit, of the tag that was on `line`.
    fn followed(old: &str, line: u32, new: &str) -> Option<u32> {
        let (old, new) = (Markup::scan("a.html", old), Markup::scan("a.html", new));
        let fingerprint = take(&old, old.offset(line, 1).unwrap(), false).unwrap();
        find(&new, &fingerprint).map(|found| new.position(found.offset).0)
    }

    const BAR: &str = "<nav>\n<B>Save</B>\n<B>Undo</B>\n<hr>\n</nav>";

    #[test]
    fn a_tag_is_followed_when_it_moves_or_changes() {
        for (new, line) in [
            ("<nav>\n<B>New</B>\n<B>Save</B>\n<B>Undo</B>\n<hr>\n</nav>", 3),
            ("<nav>\n<B>Undo</B>\n<hr>\n<B>Save</B>\n</nav>", 4),
            ("\n<nav>\n<B>Keep</B>\n<B>Undo</B>\n<hr>\n</nav>", 3),
            ("<nav>\n<B a>New</B>\n<B\n  wide\n>\n  Save\n</B>\n<B>Undo</B>\n<hr>\n</nav>", 3),
            ("<nav>\n<A href>Keep</A>\n<B>Undo</B>\n<hr>\n</nav>", 2),
        ] {
            assert_eq!(followed(BAR, 2, new), Some(line), "{new}");
        }
    }

    #[test]
    fn a_neighbour_is_not_taken_for_a_tag_that_was_removed() {
        assert_eq!(followed(BAR, 2, "<nav>\n<B>Undo</B>\n<hr>\n</nav>"), None);
        assert_eq!(followed(BAR, 2, "<nav>\n<B wide>Undo</B>\n<hr>\n</nav>"), None);
        let card = |title| format!("<div>\n<h2>{title}</h2>\n{}</div>\n", "<p>a</p>".repeat(9));
        let cards = ["A", "B", "C"].map(card).concat();
        assert_eq!(followed(&cards, 5, &cards.replace("<h2>B</h2>", "")), None);
        assert_eq!(followed(&cards, 4, &["A", "C"].map(card).concat()), None);
    }

    #[test]
    fn twins_are_told_apart_by_their_neighbours() {
        let old = "<p>a</p>\n<hr>\n<p>b</p>\n<hr>\n<p>c</p>";
        assert_eq!(followed(old, 4, &format!("<h1>T</h1>\n<br>\n{old}")), Some(6));
        assert_eq!(followed(old, 4, "<p>a</p>\n<hr>\n<p>b</p>\n<hr wide>\n<p>c</p>"), Some(4));
    }
}
