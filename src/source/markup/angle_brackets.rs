//! Tags in angle brackets: HTML, the template languages built on it, and JSX.

use super::{Attribute, Tag, push};

/// An inline drawing or a render prop can make an opening this long.
const LONGEST_OPENING: usize = 256 << 10;
/// The limit once a file has used up its share of work on `<` signs that open no tag.
const USUAL_OPENING: usize = 4000;
const VOID: [&str; 13] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];

pub fn scan<'a>(text: &'a str, tags: &mut Vec<Tag<'a>>) {
    let mut open: Vec<usize> = Vec::new();
    let mut work = 64 * text.len();
    let mut at = 0;
    while let Some(start) = text[at..].find('<').map(|found| at + found) {
        let rest = &text[start + 1..];
        let parent = open.last().copied();
        if let Some(parent) = parent
            && has_logic(text.get(at..=start + 1).unwrap_or("{"))
        {
            tags[parent].children = None;
        }
        let comment = comment_end(text, at, start);
        at = start + 1;
        if let Some(end) = comment {
            at = end;
        } else if let Some(name) = rest.strip_prefix('/').map(name_at) {
            if let Some(depth) = open.iter().rposition(|&tag| tags[tag].name == name) {
                let closing = rest[1 + name.len()..].trim_start();
                let end = text.len() - closing.strip_prefix('>').unwrap_or(closing).len();
                // Those inside it that HTML lets go unclosed end here too.
                open.drain(depth + 1..).for_each(|inner| tags[inner].end = start);
                open.drain(depth..).for_each(|tag| tags[tag].end = end);
            }
        } else {
            let limit = if work > 0 { LONGEST_OPENING } else { USUAL_OPENING };
            let found = opening_at(text, start, limit);
            let read = found.as_ref().map_or(limit.min(rest.len()) / 8, |tag| tag.opening.len());
            work = work.saturating_sub(read);
            let Some(mut tag) = found.filter(|tag| !is_type_argument(text, tag)) else { continue };
            let written = &text[tag.opening.clone()];
            let is_empty = written.ends_with("/>") || VOID.contains(&tag.name);
            // JSX can have tags in its attributes.
            if !written[1..].contains('<') {
                at = tag.opening.end;
            }
            if is_empty {
                (tag.lead, tag.end) = ("", tag.opening.end);
            }
            let index = push(tags, Tag { parent, ..tag });
            open.extend((!is_empty).then_some(index));
        }
    }
}

/// The end of the comment that the `<` at `start` opens or lies in. `from` is outside any comment.
fn comment_end(text: &str, from: usize, start: usize) -> Option<usize> {
    let (before, rest) = (&text[from..start], &text[start..]);
    let is_block = before.rfind("/*").is_some_and(|at| {
        let lead = before[..at].trim_end_matches([' ', '\t']);
        !before[at..].contains("*/") && lead.ends_with(['{', '\n'])
    });
    let line = before.rsplit_once('\n').map(|(_, line)| line).or((from == 0).then_some(before));
    let end = if rest.starts_with("<!--") {
        "-->"
    } else if is_block {
        "*/"
    } else if line.is_some_and(|line| line.trim_start().starts_with("//")) {
        "\n"
    } else {
        return None;
    };
    rest.find(end).map(|length| start + length)
}

/// TypeScript's `useState<Row>()` follows a name directly, and is never closed.
fn is_type_argument(text: &str, tag: &Tag) -> bool {
    let is_type = tag.name.starts_with(char::is_uppercase)
        || ["string", "number", "boolean", "any", "unknown", "void", "typeof"].contains(&tag.name);
    let after = &text[tag.opening.end..];
    is_type
        && text[..tag.opening.start].ends_with(|c: char| c.is_ascii_alphanumeric())
        && !text[tag.opening.clone()].ends_with("/>")
        && (after.starts_with('(') || !after.contains(&format!("</{}", tag.name)))
}

/// Whether the text between two tags may add or remove elements. `{{ words }}` does not.
fn has_logic(between: &str) -> bool {
    let plain = between.replace("{{ ", "").replace(" }}", "");
    plain.contains(['{', '}', '@']) || plain.ends_with(['%', '?'])
}

fn name_at(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.:".contains(c));
    &text[..end.unwrap_or(text.len())]
}

fn opening_at(text: &str, start: usize, limit: usize) -> Option<Tag<'_>> {
    let window = &text[start + 1..text.floor_char_boundary(start + limit)];
    let name = name_at(window);
    let mut rest = &window[name.len()..];
    if !name.starts_with(|first: char| first.is_ascii_alphabetic())
        || !rest.starts_with(|next: char| next.is_whitespace() || "/>{<".contains(next))
    {
        return None;
    }
    if rest.strip_prefix('<').is_some_and(|types| types.starts_with(char::is_alphabetic)) {
        rest = after_type_arguments(rest)?;
    }
    let mut attributes = Vec::new();
    loop {
        rest = rest.trim_start();
        if rest.starts_with("// ") {
            rest = rest.split_once('\n')?.1;
            continue;
        }
        if let Some(after) = rest.strip_prefix('/') {
            rest = after;
            continue;
        }
        if let Some(after) = rest.strip_prefix('>') {
            let end = start + 1 + window.len() - after.len();
            let lead = text[end..].split('<').next().unwrap_or("");
            let (opening, end, children) = (start..end, end + lead.len(), Some(0));
            return Some(Tag { name, opening, end, attributes, lead, children, ..Tag::default() });
        }
        let (name, after) = rest.split_at(token_length(rest)?);
        rest = after;
        let mut value = "";
        if let Some(after) = rest.strip_prefix('=') {
            (value, rest) = after.split_at(token_length(after)?);
        }
        attributes.push(Attribute::new(name, value));
    }
}

/// What follows the `<Row>` that `text` starts with.
pub fn after_type_arguments(text: &str) -> Option<&str> {
    let mut depth = 0;
    let end = text.bytes().take(USUAL_OPENING).position(|byte| {
        depth += i32::from(byte == b'<') - i32::from(byte == b'>');
        depth == 0
    });
    text.get(end? + 1..)
}

/// The length of the name, quoted value or embedded code that `text` starts with.
fn token_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    match bytes {
        [b'{', ..] => {
            let mut depth = 0;
            let end = bytes.iter().position(|byte| {
                depth += i32::from(*byte == b'{') - i32::from(*byte == b'}');
                depth == 0
            });
            end.map(|end| end + 1)
        }
        [b'<', b'%', ..] => text.find("%>").map(|end| end + 2),
        [b'<', b'?', ..] => text.find("?>").map(|end| end + 2),
        [b'<', ..] | [] => None,
        [quote @ (b'"' | b'\''), ..] => {
            let mut at = 1;
            while bytes.get(at)? != quote {
                // Code in a value has quotes of its own.
                let is_code =
                    matches!(bytes[at..], [b'{', b'{' | b'%', ..] | [b'<', b'%' | b'?', ..]);
                at += if is_code { token_length(&text[at..])? } else { 1 };
            }
            Some(at + 1)
        }
        _ => {
            let ends = |byte: &u8| byte.is_ascii_whitespace() || b"=><{".contains(byte);
            bytes[1..].iter().position(ends).map(|end| end + 1)
        }
    }
}
