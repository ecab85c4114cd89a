//! What an agent needs of the code at a place, to start without opening the file.

use std::collections::BTreeMap;

use serde_json::Value;

use super::markup::{Attribute, Markup};
use crate::model::{PageText, Source};

pub const LINES: usize = 8;
const BYTES: usize = 600;
const MOST_PROPS: usize = 12;

/// Sets `code` and `props` from the tag or the line at `offset`.
pub fn fill(source: &mut Source, markup: &Markup, offset: usize) {
    let (text, tag) = (markup.text, markup.tag_at(offset));
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    // In a file of few, long lines, the line's start may be far from the tag.
    let start = if offset - start > 120 { offset } else { start };
    let count = tag.map_or(1, |tag| text[tag.span()].lines().count()).clamp(1, LINES);
    let lines: Vec<&str> = text[start..].lines().take(count).collect();
    let indent = lines.first().map_or("", |line| &line[..line.len() - line.trim_start().len()]);
    let mut code = String::new();
    for line in lines {
        let line = line.strip_prefix(indent).unwrap_or(line).trim_end();
        let line = PageText::<240>::from(&line[..line.floor_char_boundary(2000)]);
        if !code.is_empty() && code.len() + line.len() > BYTES {
            break;
        }
        code.extend([if code.is_empty() { "" } else { "\n" }, &line]);
    }
    source.code = Some(code);
    let call = tag.filter(|tag| !tag.is_element());
    let props = call.into_iter().flat_map(|call| &call.attributes).filter_map(literal_prop);
    source.props =
        Some(props.take(MOST_PROPS).collect::<BTreeMap<_, _>>()).filter(|all| !all.is_empty());
}

fn literal_prop(attribute: &Attribute) -> Option<(String, Value)> {
    let Attribute { name, value, is_code } = *attribute;
    let prop = attribute.prop();
    if !prop.starts_with(char::is_alphabetic)
        || name.starts_with('{')
        || prop.starts_with("v-")
        || prop.contains(':')
    {
        return None;
    }
    let string = |text: &str| Value::from(&*PageText::<200>::from(text));
    let value = match (is_code, value) {
        (false, "") => Value::Bool(true),
        (false, _) if value.contains('{') => return None,
        (false, _) => string(value),
        (true, _) => {
            let code =
                value.strip_prefix('{').and_then(|code| code.strip_suffix('}')).unwrap_or(value);
            match serde_json::from_str(&code.replace('\'', "\"")).ok()? {
                Value::String(text) => string(&text),
                plain @ (Value::Bool(_) | Value::Number(_)) => plain,
                _ => return None,
            }
        }
    };
    Some((prop.to_owned(), value))
}
