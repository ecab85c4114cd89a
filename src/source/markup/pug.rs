//! Tags in Pug, where indentation nests them: `button.buy(type="submit") Buy now`.

use std::ops::Range;

use super::{Attribute, Tag, push};
use crate::source::script::{self, Token};

const KEYWORDS: [&str; 17] = [
    "if", "else", "unless", "each", "for", "while", "case", "when", "default", "mixin", "block",
    "extends", "include", "append", "prepend", "doctype", "yield",
];

pub fn scan<'a>(text: &'a str, range: Range<usize>, root: Option<usize>, tags: &mut Vec<Tag<'a>>) {
    let text = &text[..range.end];
    // The tags around the current line, each with its indentation.
    let mut open: Vec<(usize, usize)> = Vec::new();
    // Lines indented further than this are a comment or plain text.
    let mut text_below = usize::MAX;
    let mut at = range.start;
    while at < text.len() {
        let line = &text[at..line_end(text, at)];
        let (indent, words) = (line.len() - line.trim_start().len(), line.trim());
        let mut end = at + line.len();
        if !words.is_empty() && indent <= text_below {
            text_below = if words.starts_with("//") { indent } else { usize::MAX };
            open.retain(|&(outer, _)| outer < indent);
            let mut next = Some(at + indent);
            let mut has_tag = false;
            while let Some(tag) = next.and_then(|start| tag_at(text, start)) {
                let after = &text[tag.opening.end..];
                // `li: a` puts the second tag inside the first.
                next = after.starts_with(": ").then_some(tag.opening.end + 2);
                if after.starts_with('.') {
                    text_below = indent;
                }
                (end, has_tag) = (tag.end, true);
                let parent = open.last().map(|&(_, parent)| parent).or(root);
                open.push((indent, push(tags, Tag { parent, ..tag })));
            }
            if let Some(&(_, parent)) = open.last().filter(|_| !has_tag) {
                tags[parent].children = None;
            }
        }
        if !words.is_empty() {
            open.iter().for_each(|&(_, tag)| tags[tag].end = end);
        }
        at = end + 1;
    }
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length)
}

fn name_at(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c));
    &text[..end.unwrap_or(text.len())]
}

fn tag_at(text: &str, start: usize) -> Option<Tag<'_>> {
    let name = name_at(&text[start..]);
    let mut at = start + name.len();
    let mut attributes = Vec::new();
    loop {
        let rest = &text[at..];
        if rest.starts_with('(') {
            let (_, end) = script::items(text, at)?;
            attributes.extend(attributes_in(&text[at + 1..end - 1]));
            at = end;
        } else if let Some(value) =
            rest.strip_prefix(['.', '#']).map(name_at).filter(|v| !v.is_empty())
        {
            let name = if rest.starts_with('.') { "class" } else { "id" };
            attributes.push(Attribute { name, value, is_code: false });
            at += 1 + value.len();
        } else {
            break;
        }
    }
    if at == start || KEYWORDS.contains(&name) || name.starts_with(|c: char| !c.is_alphabetic()) {
        return None;
    }
    let end = line_end(text, at);
    let lead = text[at..end].strip_prefix(' ').unwrap_or("");
    Some(Tag {
        name: if name.is_empty() { "div" } else { name },
        opening: start..at,
        end,
        attributes,
        // `#{name}` and `#[b word]` are code.
        lead: lead.split('#').next().unwrap_or(lead),
        children: (!lead.contains('#')).then_some(0),
        ..Tag::default()
    })
}

fn attributes_in(list: &str) -> Vec<Attribute<'_>> {
    let mut attributes = Vec::new();
    let mut rest = list;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        let length =
            rest.find(|c: char| c.is_whitespace() || "=,".contains(c)).unwrap_or(rest.len());
        if length == 0 {
            return attributes;
        }
        let name = rest[..length].trim_matches(['"', '\'']);
        rest = &rest[length..];
        let mut value = "";
        if let Some(after) = rest.strip_prefix('=') {
            let mut depth = 0;
            let last = script::tokens(after).find(|token: &Token| {
                depth += token.nesting();
                depth == 0
                    && !after[token.end()..].starts_with(|c: char| !c.is_whitespace() && c != ',')
            });
            (value, rest) = after.split_at(last.map_or(after.len(), |token| token.end()));
        }
        let mut attribute = Attribute::new(name, value.trim());
        // Pug evaluates a value that has no quotes.
        attribute.is_code |= !value.is_empty() && attribute.value == value.trim();
        attributes.push(attribute);
    }
}
