//! Edits JSON with comments by splicing text, so that every other byte stays as it was.

use anyhow::{Context, Result, bail};
use jsonc_parser::{
    CollectOptions, CommentCollectionStrategy, ParseOptions,
    ast::{self, Array, Object, ObjectProp},
    common::Ranged,
    tokens::{Token, TokenAndRange},
};
use serde::Serialize;
use serde_json::{Value, ser::PrettyFormatter};

const EMPTY: &str = "{\n}\n";

/// What agents accept: comments and trailing commas, but nothing looser.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn read(text: &str) -> Result<Value> {
    Ok(jsonc_parser::parse_to_serde_value(&without_lone_surrogates(text), &DIALECT)?)
}

pub fn set(text: &str, keys: &[&str], value: &Value) -> Result<String> {
    let parsable = without_lone_surrogates(text);
    let Some((root, _)) = parse(&parsable)? else {
        let line_break = if text.is_empty() || text.ends_with('\n') { "" } else { newline(text) };
        let empty = EMPTY.replace('\n', newline(text));
        return set(&format!("{text}{line_break}{empty}"), keys, value);
    };
    let (object, keys) = descend(&root, keys)?;
    let (start, end, spliced) = match property(object, keys[0]) {
        Some(old) => (old.value.start(), old.value.end(), value.to_string()),
        None => {
            let nest = |inner, key: &&str| serde_json::json!({ *key: inner });
            let value = keys[1..].iter().rev().fold(value.clone(), nest);
            // Inserted first, so that no comma has to be added to one of the user's lines.
            (object.start() + 1, object.start() + 1, render(text, object, keys[0], &value)?)
        }
    };
    Ok([&text[..start], &spliced, &text[end..]].concat())
}

pub fn remove(text: &str, keys: &[&str]) -> Result<String> {
    let parsable = without_lone_surrogates(text);
    let Some((root, tokens)) = parse(&parsable)? else { return Ok(text.to_owned()) };
    let (object, &[key]) = descend(&root, keys)? else { return Ok(text.to_owned()) };
    Ok(property(object, key).map_or(text.to_owned(), |property| cut(text, &tokens, property)))
}

pub fn push(text: &str, keys: &[&str], item: &Value) -> Result<String> {
    let parsable = without_lone_surrogates(text);
    let root = ast::Value::Object(parse(&parsable)?.context("it is empty")?.0);
    let list = list(&root, keys)?;
    let (first, last) = (list.elements.first(), list.elements.last());
    let (at, comma) = last.map_or((list.start() + 1, ""), |last| (last.end(), ","));
    let item = lay_out(text, list, first.map(Ranged::start), "", item)?;
    Ok([&text[..at], comma, &item, &text[at..]].concat())
}

pub fn remove_item(text: &str, keys: &[&str], index: usize) -> Result<String> {
    let parsable = without_lone_surrogates(text);
    let (root, tokens) = parse(&parsable)?.context("it is empty")?;
    let root = ast::Value::Object(root);
    Ok(cut(text, &tokens, list(&root, keys)?.elements.get(index).context("the item is gone")?))
}

fn list<'v, 'a>(root: &'v ast::Value<'a>, keys: &[&str]) -> Result<&'v Array<'a>> {
    let found = keys.iter().try_fold(root, |value, key| match value {
        ast::Value::Array(list) => list.elements.get(key.parse::<usize>().ok()?),
        _ => Some(&property(value.as_object()?, key)?.value),
    });
    found
        .and_then(ast::Value::as_array)
        .with_context(|| format!("{:?} is not a list", keys.join(".")))
}

/// `text` without one property or item, and its comma.
fn cut(text: &str, tokens: &[TokenAndRange<'_>], member: &impl Ranged) -> String {
    let before = tokens.iter().rev().filter(|token| token.end() <= member.start());
    let after = tokens.iter().filter(|token| token.start() >= member.end());
    let previous = before.clone().next().expect("a bracket comes first");
    let comma = comma_first(after).or_else(|| comma_first(before));

    // Its line goes with it, unless what follows would then join a comment.
    let rest_of_line = text[member.end()..].lines().next().unwrap_or_default();
    let alone = matches!(rest_of_line.trim(), "" | ",");
    let joins_comment = !alone && matches!(previous.token, Token::CommentLine(_));
    let start = if joins_comment { member.start() } else { previous.end() };
    let mut cuts = Vec::from_iter(comma.map(|comma| comma.start()..comma.end()));
    cuts.push(start..member.end());
    cuts.sort_by_key(|cut| std::cmp::Reverse(cut.start));
    let mut edited = text.to_owned();
    cuts.into_iter().for_each(|cut| edited.replace_range(cut, ""));
    edited
}

/// JavaScript writes half an emoji as an escape such as `\ud83d`, which the parser refuses. Each
/// becomes `\ufffd`, so offsets in the result hold for `text` too.
fn without_lone_surrogates(text: &str) -> String {
    let unit_at =
        |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix(r"\u")?, 16).ok();
    let (mut result, mut next) = (text.to_owned(), 0);
    for (at, _) in text.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit_at(at), unit_at(at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => next = at + 12,
            (Some(0xd800..=0xdfff), _) => result.replace_range(at..at + 6, r"\ufffd"),
            _ => {}
        }
    }
    result
}

/// The first token that is no comment, if it is a comma.
fn comma_first<'t, 'a>(
    mut tokens: impl Iterator<Item = &'t TokenAndRange<'a>>,
) -> Option<&'t TokenAndRange<'a>> {
    let is_comment =
        |token: &Token| matches!(token, Token::CommentLine(_) | Token::CommentBlock(_));
    tokens.find(|found| !is_comment(&found.token)).filter(|found| found.token == Token::Comma)
}

fn parse(text: &str) -> Result<Option<(Object<'_>, Vec<TokenAndRange<'_>>)>> {
    let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
    let parsed = jsonc_parser::parse_to_ast(text, &collect, &DIALECT)?;
    match parsed.value {
        Some(ast::Value::Object(root)) => Ok(Some((root, parsed.tokens.unwrap_or_default()))),
        Some(_) => bail!("it does not hold an object"),
        None => Ok(None),
    }
}

/// The deepest object that exists on the way to the last key, and the keys that are left.
fn descend<'o, 'a, 'k>(
    object: &'o Object<'a>,
    keys: &'k [&'k str],
) -> Result<(&'o Object<'a>, &'k [&'k str])> {
    match property(object, keys[0]).filter(|_| keys.len() > 1) {
        Some(inner) => {
            let inner = inner.value.as_object();
            descend(inner.with_context(|| format!("{:?} is not an object", keys[0]))?, &keys[1..])
        }
        None => Ok((object, keys)),
    }
}

/// Of two properties with one name, readers take the last.
fn property<'o, 'a>(object: &'o Object<'a>, key: &str) -> Option<&'o ObjectProp<'a>> {
    object.properties.iter().rfind(|property| property.name.as_str() == key)
}

/// A new first property of `object`, laid out like its neighbours.
fn render(text: &str, object: &Object<'_>, key: &str, value: &Value) -> Result<String> {
    let comma = if object.properties.is_empty() { "" } else { "," };
    let first = object.properties.first().map(Ranged::start);
    Ok(lay_out(text, object, first, &format!("{key:?}: "), value)? + comma)
}

/// A new member of an object or a list, whose first member starts at `first`.
fn lay_out(
    text: &str,
    outer: &impl Ranged,
    first: Option<usize>,
    label: &str,
    value: &Value,
) -> Result<String> {
    if !text[outer.start()..outer.end()].contains('\n') {
        return Ok(format!("{label}{value}"));
    }
    let outer = indentation(text, outer.start());
    let inner = first.map(|first| indentation(text, first));
    let step = inner.and_then(|inner| inner.strip_prefix(outer)).unwrap_or("  ");
    let mut pretty = Vec::new();
    let formatter = PrettyFormatter::with_indent(step.as_bytes());
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut pretty, formatter))?;
    let lines = format!("\n{label}{}", String::from_utf8(pretty)?);
    Ok(lines.replace('\n', &format!("{}{outer}{step}", newline(text))))
}

fn indentation(text: &str, at: usize) -> &str {
    let line = text[..at].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start().len()]
}

fn newline(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
