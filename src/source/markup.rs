//! Finds the tags in a file of any template language, JSX included.
//!
//! No parser reads them all, so this one knows only what they share, and treats whatever it does
//! not understand as unknown.

use std::ops::Range;

/// Bounds the work on a `<` that opens no tag.
const LONGEST_OPENING: usize = 4000;
const VOID: [&str; 13] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];
/// Lower-case tags that put no element of their own name on the page.
const PLACEHOLDERS: [&str; 7] =
    ["template", "slot", "component", "transition", "teleport", "suspense", "block"];
/// Attributes that repeat or leave out their element.
const CONTROLS: [&str; 8] = ["v-if", "v-else", "v-for", "*", "x-if", "x-for", "th:if", "th:each"];
/// In text, these may start code, an escape or the end of a string.
const CODE_SIGNS: [char; 10] = ['{', '}', '@', '&', '$', '%', '\\', '"', '\'', '`'];

pub struct Attribute<'a> {
    pub name: &'a str,
    /// Without its quotes, or with its braces.
    pub value: &'a str,
}

impl Attribute<'_> {
    /// The whole words that the value starts with, before any code.
    pub fn literal_words(&self) -> impl Iterator<Item = &str> {
        let words = self.value.split_whitespace();
        words.take_while(|word| !word.contains(CODE_SIGNS) && !word.contains('<'))
    }

    /// Whether the page has the value just as it is written.
    pub fn is_literal(&self) -> bool {
        !self.value.contains(['{', '<', '$', '@', '&', '%', '\\', '\'', '"'])
    }
}

pub struct Tag<'a> {
    pub name: &'a str,
    /// From `<` to after `>`.
    pub opening: Range<usize>,
    pub attributes: Vec<Attribute<'a>>,
    /// What follows the opening, up to the next tag.
    pub lead: &'a str,
    pub parent: Option<usize>,
    /// How many tags come before it in its parent.
    pub place: u32,
    /// How many children it has, if no loop, condition or component can change that.
    pub children: Option<u32>,
}

impl Tag<'_> {
    /// Whether it makes an element of its own name, and is no component.
    pub fn is_element(&self) -> bool {
        self.name.starts_with(|first: char| first.is_ascii_lowercase())
            && !self.name.contains(['-', '.', ':'])
            && !PLACEHOLDERS.contains(&self.name)
    }

    /// The words that it surely starts with.
    pub fn literal_text(&self) -> String {
        let literal = self.lead.split(CODE_SIGNS).next();
        literal.unwrap_or("").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Its words, if it has nothing else inside.
    pub fn whole_text(&self) -> Option<String> {
        let is_whole = self.children == Some(0) && !self.lead.contains(CODE_SIGNS);
        is_whole.then(|| self.literal_text()).filter(|text| !text.is_empty())
    }

    fn is_conditional(&self) -> bool {
        let controls = |name: &str| CONTROLS.iter().any(|control| name.starts_with(control));
        self.attributes.iter().any(|attribute| controls(attribute.name))
    }
}

pub struct Markup<'a> {
    pub text: &'a str,
    pub tags: Vec<Tag<'a>>,
}

impl<'a> Markup<'a> {
    pub fn scan(text: &'a str) -> Self {
        let mut tags: Vec<Tag> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        let mut at = 0;
        while let Some(start) = text[at..].find('<').map(|found| at + found) {
            let rest = &text[start + 1..];
            let parent = open.last().copied();
            if let Some(parent) = parent
                && has_logic(text.get(at..=start + 1).unwrap_or("{"))
            {
                tags[parent].children = None;
            }
            at = start + 1;
            if rest.starts_with("!--") {
                at += rest.find("-->").unwrap_or(0);
            } else if let Some(name) = rest.strip_prefix('/').map(name_at) {
                if let Some(depth) = open.iter().rposition(|&tag| tags[tag].name == name) {
                    open.truncate(depth);
                }
            } else if let Some(mut tag) = opening_at(text, start) {
                tag.parent = parent;
                if let Some(parent) = parent.map(|parent| &mut tags[parent]) {
                    tag.place = parent.children.unwrap_or(0);
                    let is_plain = tag.is_element() && !tag.is_conditional();
                    parent.children = parent.children.filter(|_| is_plain).map(|count| count + 1);
                }
                let written = &text[tag.opening.clone()];
                if written.ends_with("/>") || VOID.contains(&tag.name) {
                    tag.lead = "";
                } else {
                    open.push(tags.len());
                }
                // JSX can have tags in its attributes.
                if !written[1..].contains('<') {
                    at = tag.opening.end;
                }
                tags.push(tag);
            }
        }
        Self { text, tags }
    }

    pub fn parent(&self, tag: &Tag) -> Option<&Tag<'a>> {
        tag.parent.map(|parent| &self.tags[parent])
    }

    /// The line and column of an offset, from 1. Columns are UTF-16 units, as editors count.
    pub fn position(&self, offset: usize) -> (u32, u32) {
        let before = &self.text[..offset];
        let line = before.rsplit('\n').next().unwrap_or(before);
        (before.matches('\n').count() as u32 + 1, line.encode_utf16().count() as u32 + 1)
    }

    /// The inverse of [`Self::position`]. A column past the line's end gives the end.
    pub fn offset(&self, line: u32, column: u32) -> Option<usize> {
        let mut lines = self.text.split('\n');
        let above = lines.by_ref().take(line.checked_sub(1)? as usize);
        let start: usize = above.map(|line| line.len() + 1).sum();
        let line = lines.next()?;
        let mut units = 0;
        let within = line.char_indices().find(|(_, character)| {
            units += character.len_utf16() as u32;
            units >= column
        });
        Some(start + within.map_or(line.len(), |(at, _)| at))
    }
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

fn opening_at(text: &str, start: usize) -> Option<Tag<'_>> {
    let window = &text[start + 1..text.floor_char_boundary(start + LONGEST_OPENING)];
    let name = name_at(window);
    let mut rest = &window[name.len()..];
    if !name.starts_with(|first: char| first.is_ascii_alphabetic())
        || !rest.starts_with(|next: char| next.is_whitespace() || "/>{<".contains(next))
    {
        return None;
    }
    let mut attributes = Vec::new();
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '/');
        if let Some(after) = rest.strip_prefix('>') {
            let end = start + 1 + window.len() - after.len();
            let lead = text[end..].split('<').next().unwrap_or("");
            let opening = start..end;
            let children = Some(0);
            return Some(Tag { name, opening, attributes, lead, parent: None, place: 0, children });
        }
        let (name, after) = rest.split_at(token_length(rest)?);
        rest = after;
        let mut value = "";
        if let Some(after) = rest.strip_prefix('=') {
            (value, rest) = after.split_at(token_length(after)?);
            if value.starts_with(['"', '\'']) {
                value = &value[1..value.len() - 1];
            }
        }
        attributes.push(Attribute { name, value });
    }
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

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn code_inside_a_tag_does_not_end_it() {
        for text in [
            r#"<a onClick={() => go(a > b)} id="x">Go</a>"#,
            r#"<a href="{% url "home" %}" {% if a > b %}hidden{% endif %} id="x">Go</a>"#,
            r#"<a href="<%= path("a") %>" <?php echo $a->b ?> id="x">Go</a>"#,
            "<a\r\n  v-if=\"a > b\"\r\n  id=x\r\n>Go</a>",
        ] {
            let markup = Markup::scan(text);
            let [tag] = &markup.tags[..] else { panic!("{text}") };
            let id = tag.attributes.iter().find(|attribute| attribute.name == "id");
            assert_eq!((id.map(|id| id.value), tag.lead), (Some("x"), "Go"), "{text}");
        }
    }

    #[test]
    fn children_are_counted_only_where_nothing_can_change_their_number() {
        let children = |text| Markup::scan(text).tags[0].children;
        assert_eq!(children("<tr><td>{{ a }}</td><!-- <td> --><td>{b}</td></tr>"), Some(2));
        assert_eq!(children("<tr><td v-if=\"a\"></td><td></td></tr>"), None);
        assert_eq!(children("<tr>@if (a) {<td></td>}<td></td></tr>"), None);
        assert_eq!(children("<tr><Cell /><td></td></tr>"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..<_>::default() })]

        #[test]
        fn any_text_is_scanned_and_its_positions_lead_back(
            text in r#"(<a|</a|<|>|/|=|"|'|\{|\}|%|\?|!--| |\n|é|😀|b){0,60}"#
        ) {
            let markup = Markup::scan(&text);
            for tag in &markup.tags {
                let (line, column) = markup.position(tag.opening.start);
                prop_assert_eq!(markup.offset(line, column), Some(tag.opening.start));
            }
        }
    }
}
