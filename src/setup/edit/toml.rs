//! Edits TOML, and keeps its comments and layout.

use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use similar::{Algorithm, DiffTag};
use toml_edit::{DocumentMut, Item, Table, TableLike};

pub fn read(text: &str) -> Result<Value> {
    toml::from_str(text).map_err(|error| {
        // Its own report quotes the line, which may hold a token.
        let before = &text[..error.span().map_or(0, |span| span.start)];
        anyhow!("{} on line {}", error.message(), before.split('\n').count())
    })
}

pub fn set(text: &str, keys: &[&str], value: &Value) -> Result<String> {
    edit(text, keys, |table, key| {
        let mut new = item(value);
        // Keeps the comment at the end of the line.
        if let Some((old, new)) = table.get(key).and_then(Item::as_value).zip(new.as_value_mut()) {
            *new.decor_mut() = old.decor().clone();
        }
        *table.entry(key).or_insert(Item::None) = new;
    })
}

pub fn remove(text: &str, keys: &[&str]) -> Result<String> {
    edit(text, keys, |table, key| drop(table.remove(key)))
}

fn edit(text: &str, keys: &[&str], change: impl Fn(&mut dyn TableLike, &str)) -> Result<String> {
    let mut document: DocumentMut = text.parse()?;
    let (last, parents) = keys.split_last().expect("a setting has a name");
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for key in parents {
        if !table.contains_key(key) {
            let mut unwritten = Table::new();
            unwritten.set_implicit(true);
            table.insert(key, Item::Table(unwritten));
        }
        let inner = table.get_mut(key).and_then(Item::as_table_like_mut);
        table = inner.with_context(|| format!("{key:?} is not a table"))?;
    }
    change(table, last);
    Ok(restore_layout(text, &document.to_string()))
}

fn item(value: &Value) -> Item {
    match value {
        Value::Object(fields) => {
            Item::Table(fields.iter().map(|(key, value)| (key, item(value))).collect())
        }
        Value::Array(words) => {
            toml_edit::value(words.iter().filter_map(Value::as_str).collect::<toml_edit::Array>())
        }
        word => toml_edit::value(word.as_str().expect("a registration holds only text")),
    }
}

/// toml_edit drops the comments above whatever it removes, and ends every line, the last too, with a
/// bare line feed. This restores both, and gives new lines the ending of the first.
fn restore_layout(original: &str, edited: &str) -> String {
    let is_crlf = original.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    let usual_end = if is_crlf { "\r\n" } else { "\n" };
    let old_with_ends = blocks(original.split_inclusive('\n'));
    let [old, new] = [original, edited].map(|text| blocks(text.lines()));
    let is_comment = |at: usize| old[at].iter().any(|line| line.trim_start().starts_with('#'));
    let mut lines = Vec::new();
    for change in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, from, to) = change.as_tag_tuple();
        for at in from.filter(|&at| tag == DiffTag::Equal || is_comment(at)) {
            lines.extend(&old_with_ends[at]);
        }
        if tag != DiffTag::Equal {
            lines.extend(new[to].concat());
        }
    }
    let ended = |line| [line, if str::ends_with(line, '\n') { "" } else { usual_end }];
    let mut text: String = lines.into_iter().flat_map(ended).collect();
    if !original.is_empty() && !original.ends_with('\n') {
        text.truncate(text.trim_end_matches(['\r', '\n']).len());
    }
    text
}

/// Each line that is not blank, with the blank lines before it.
fn blocks<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Vec<&'a str>> {
    Vec::from_iter(lines).split_inclusive(|line| !line.trim().is_empty()).map(Vec::from).collect()
}
