//! Edits TOML, and keeps its comments and layout.

use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

pub fn read(text: &str) -> Result<Value> {
    toml::from_str(text).map_err(|error| {
        // Its own report quotes the line, which may hold a token.
        let before = &text[..error.span().map_or(0, |span| span.start)];
        anyhow!("{} on line {}", error.message(), before.split('\n').count())
    })
}

pub fn set(text: &str, keys: &[&str], value: &Value) -> Result<String> {
    edit(text, keys, |table, key| drop(table.insert(key, item(value))))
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
    Ok(with_line_ends_of(text, &document.to_string()))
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

/// toml_edit ends every line, the last too, with a bare line feed. This gives each line that was
/// there before its own ending back, and new lines that of the first.
fn with_line_ends_of(original: &str, edited: &str) -> String {
    let first = original.split_inclusive('\n').next().unwrap_or_default();
    let usual = if first.ends_with("\r\n") { "\r\n" } else { "\n" };
    let mut old_lines = original.split_inclusive('\n');
    let mut text = String::new();
    for line in edited.lines() {
        let mut ahead = old_lines.clone();
        let same = |old: &&str| old.ends_with('\n') && old.lines().next() == Some(line);
        // A blank line would match too far ahead.
        let old = if line.is_empty() { ahead.next().filter(same) } else { ahead.find(same) };
        match old {
            Some(old) => {
                text.push_str(old);
                old_lines = ahead;
            }
            None => text.extend([line, usual]),
        }
    }
    if !original.is_empty() && !original.ends_with('\n') {
        text.truncate(text.trim_end_matches(['\r', '\n']).len());
    }
    text
}
