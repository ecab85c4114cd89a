//! A proof in plain sentences. They quote nothing from the page, so an agent may trust them.

use crate::model::*;

/// Below this, the matcher had a close second or little to go on.
const LOW_CONFIDENCE: f64 = 0.5;

/// `is_described` says whether text, attributes, styles and box were compared. `others` are the
/// verdicts on the note's other elements.
pub fn summary(proof: &Proof, is_described: bool, others: &[Verdict]) -> String {
    let verdict = match proof.verdict {
        Verdict::Unchanged if proof.changed_pixels.is_none() => {
            "Its text, attributes, styles and box are the same. Its pixels were not compared."
                .to_owned()
        }
        Verdict::Unchanged if is_described => "Nothing changed.".to_owned(),
        Verdict::Unchanged => "It looks the same. Only its pixels were compared.".to_owned(),
        Verdict::NotCompared => {
            "Nothing could be compared, so it may or may not have changed.".to_owned()
        }
        Verdict::Gone => "The element is gone from the page.".to_owned(),
        Verdict::NotShown => {
            "The element is not shown now. It will be checked when it is back.".to_owned()
        }
        Verdict::Changed if is_described => what_changed(&proof.changes),
        Verdict::Changed => "It looks different. Only its pixels were compared.".to_owned(),
    };
    let tweak = proof.tweaks_hold.map(|holds| match holds {
        true => "The tweak that was asked for now holds.".to_owned(),
        false => "The tweak that was asked for does not hold yet.".to_owned(),
    });
    let errors = match proof.new_errors.len() {
        0 => None,
        1 => Some("There is 1 new console error.".to_owned()),
        count => Some(format!("There are {count} new console errors.")),
    };
    [Some(verdict), tweak, of_others(others), errors]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

fn what_changed(changes: &[Change]) -> String {
    let mut aspects: Vec<_> = changes
        .iter()
        .map(|change| match (change.kind, &*change.property) {
            (ChangeKind::Text, _) => "text",
            (ChangeKind::Tag, _) => "tag",
            (ChangeKind::Attribute, _) => "attributes",
            (ChangeKind::Style, _) => "styles",
            (ChangeKind::Box, "x" | "y") => "position",
            (ChangeKind::Box, _) => "size",
        })
        .collect();
    aspects.dedup();
    match aspects[..] {
        [] => "It looks different, with the same text, attributes, styles and box.".to_owned(),
        ["position"] => "Only its position changed.".to_owned(),
        _ => format!("Its {} changed.", listed(&aspects)),
    }
}

fn of_others(others: &[Verdict]) -> Option<String> {
    let tallies: Vec<_> = [
        (Verdict::Changed, "changed"),
        (Verdict::Unchanged, "unchanged"),
        (Verdict::NotCompared, "not compared"),
        (Verdict::NotShown, "not shown"),
        (Verdict::Gone, "gone"),
    ]
    .into_iter()
    .map(|(verdict, word)| (others.iter().filter(|other| **other == verdict).count(), word))
    .filter(|(count, _)| *count > 0)
    .map(|(count, word)| format!("{count} {word}"))
    .collect();
    (!tallies.is_empty()).then(|| {
        format!(
            "The note's other elements: {}. Their pixels were not compared.",
            tallies.join(", ")
        )
    })
}

fn listed(words: &[&str]) -> String {
    match words {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => words.concat(),
    }
}

pub fn caveats(note: &Note, inspection: &Inspection) -> Vec<String> {
    let mut caveats: Vec<_> = inspection.caveats.iter().map(ToString::to_string).collect();
    let (then, now) = (note.draft.viewport, inspection.viewport);
    if then.width != now.width {
        caveats.push(format!(
            "Checked at a viewport width of {} px, but marked at {} px.",
            now.width, then.width
        ));
    }
    if then.color_scheme != now.color_scheme {
        caveats.push("Checked in another colour scheme than it was marked in.".to_owned());
    }
    if then.pixel_ratio != now.pixel_ratio {
        caveats.push("Checked at another zoom or pixel density than it was marked at.".to_owned());
    }
    if inspection.findings[0].confidence.is_some_and(|confidence| confidence < LOW_CONFIDENCE) {
        caveats.push("This is the closest match, and may be another element.".to_owned());
    }
    caveats
}
