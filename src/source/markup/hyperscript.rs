//! Tags that are written as calls: `h("p", { class: "note" }, "Hello")`.

use super::{Attribute, Tag, angle_brackets::after_type_arguments, push};
use crate::source::script::{self, Kind, is_name_letter};

/// Bounds the work on a file of calls that never close.
const MOST_CALLS: usize = 2000;

pub fn scan<'a>(text: &'a str, tags: &mut Vec<Tag<'a>>) {
    let mut open: Vec<usize> = Vec::new();
    let is_call = |at: &usize| !text[..*at].ends_with(|c| is_name_letter(c) || c == '.');
    for start in text.match_indices("h(").map(|(at, _)| at).filter(is_call).take(MOST_CALLS) {
        let Some(tag) = call_at(text, start) else { continue };
        open.retain(|&outer| tags[outer].end > start);
        let index = push(tags, Tag { parent: open.last().copied(), ..tag });
        open.push(index);
    }
}

fn call_at(text: &str, start: usize) -> Option<Tag<'_>> {
    let (arguments, end) = script::items(text, start + 1)?;
    let first = arguments.first()?;
    let written = &text[first.clone()];
    let name = match written.find('<') {
        Some(types) => after_type_arguments(&written[types..]).map(|_| &written[..types])?,
        None => written.split(" as ").next()?.trim_matches(['"', '\'']),
    };
    let props = arguments.get(1).filter(|props| text[props.start..].starts_with('{'));
    let entries = props.and_then(|props| script::items(text, props.start)).unwrap_or_default().0;
    let last = arguments[1..].last().map_or("", |last| &text[last.clone()]);
    Some(Tag {
        name,
        opening: start..props.unwrap_or(first).end,
        end,
        is_scripted: true,
        attributes: entries.into_iter().filter_map(|entry| attribute(&text[entry])).collect(),
        lead: string(last.trim_start_matches("() => ")).unwrap_or(""),
        ..Tag::default()
    })
}

fn attribute(entry: &str) -> Option<Attribute<'_>> {
    let key = script::tokens(entry).next()?;
    if key.text == "..." {
        return Some(Attribute { name: "v-bind", value: &entry[key.end()..], is_code: true });
    }
    let value = entry[key.end()..].trim_start().strip_prefix(':').map_or(key.text, str::trim);
    let literal = string(value);
    Some(Attribute {
        name: key.bare(),
        value: literal.unwrap_or(value),
        is_code: literal.is_none(),
    })
}

/// The text of `code`, if it is one plain string.
fn string(code: &str) -> Option<&str> {
    let token = script::tokens(code).next()?;
    (token.kind == Kind::Quoted && token.text == code && !code.contains("${")).then(|| token.bare())
}
