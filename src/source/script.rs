//! Reads just enough JavaScript to follow names: tokens, brackets and declarations.
//!
//! The code may be embedded in a template or be half written, so nothing here ever fails.

use std::ops::Range;

/// An expression that runs on for longer is not read to its end.
const LONGEST_EXPRESSION: usize = 32 << 10;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
    /// A name, a keyword or a number.
    Word,
    /// A string, with its quotes.
    Quoted,
    Sign,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Without the quotes of a string.
    pub fn bare(&self) -> &'a str {
        if self.kind == Kind::Quoted { &self.text[1..self.text.len() - 1] } else { self.text }
    }

    /// 1 for an opening bracket, -1 for a closing one.
    pub fn nesting(&self) -> i32 {
        i32::from(matches!(self.text, "(" | "[" | "{"))
            - i32::from(matches!(self.text, ")" | "]" | "}"))
    }
}

pub fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

/// Skips white space and comments.
pub fn tokens(code: &str) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = code[at..].trim_start();
            let start = code.len() - rest.len();
            let first = rest.chars().next()?;
            // In markup, an apostrophe or an address can follow a word directly.
            let is_joined = code[..start].ends_with(|c: char| c.is_alphanumeric() || c == ':');
            let comment_end = [("//", "\n"), ("/*", "*/"), ("<!--", "-->")]
                .into_iter()
                .find(|(opening, _)| !is_joined && rest.starts_with(opening));
            if let Some((_, closing)) = comment_end {
                at = rest[2..]
                    .find(closing)
                    .map_or(code.len(), |end| start + 2 + end + closing.len());
                continue;
            }
            let is_apostrophe = first == '\'' && code[..start].ends_with(char::is_alphanumeric);
            let (kind, length) = if is_name_letter(first) {
                (Kind::Word, rest.find(|c| !is_name_letter(c)).unwrap_or(rest.len()))
            } else if let Some(length) = string_length(rest).filter(|_| !is_apostrophe) {
                (Kind::Quoted, length)
            } else {
                let signs = ["...", "===", "!==", "=>", "==", "!=", "?.", "??", "||"];
                let long = signs.into_iter().find(|sign| rest.starts_with(sign));
                (Kind::Sign, long.map_or(first.len_utf8(), str::len))
            };
            at = start + length;
            return Some(Token { kind, text: &rest[..length], start });
        }
    })
}

fn string_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let quote = *bytes.first().filter(|first| b"\"'`".contains(first))?;
    let mut at = 1;
    while *bytes.get(at)? != quote {
        if (bytes[at] == b'\n' && quote != b'`') || at > LONGEST_EXPRESSION {
            return None;
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// The tokens of `code`, with those of the `${…}` in its template strings.
pub fn all_tokens(code: &str) -> Vec<Token<'_>> {
    let mut all = Vec::new();
    for token in tokens(code) {
        all.push(token);
        if token.text.starts_with('`') {
            let inserts = token.bare().split("${").skip(1);
            all.extend(inserts.flat_map(|insert| tokens(insert.split('}').next().unwrap_or(""))));
        }
    }
    all
}

/// The items between the bracket at `open` and its partner, and the offset after that.
pub fn items(code: &str, open: usize) -> Option<(Vec<Range<usize>>, usize)> {
    let window = &code[open..code.floor_char_boundary(open + LONGEST_EXPRESSION)];
    let (mut depth, mut items, mut item) = (0, Vec::new(), None::<Range<usize>>);
    for token in tokens(window) {
        depth += token.nesting();
        if depth == 0 || (depth == 1 && token.text == ",") {
            items.extend(item.take());
            if depth == 0 {
                return Some((items, open + token.end()));
            }
        } else if token.start > 0 {
            item = Some(item.map_or(open + token.start, |item| item.start)..open + token.end());
        }
    }
    None
}

/// The expression that `const name = …` gives, also where `name` is one of a pattern's.
pub fn definition<'a>(code: &'a str, name: &str) -> Option<&'a str> {
    let keywords = ["const ", "let ", "var ", "$: "];
    let starts = keywords.iter().flat_map(|keyword| {
        code.match_indices(keyword).map(|(at, keyword)| &code[at + keyword.len()..])
    });
    starts.into_iter().find_map(|rest| {
        let rest = &rest[..rest.floor_char_boundary(LONGEST_EXPRESSION)];
        let mut all = tokens(rest);
        let first = all.next()?;
        let mut depth = first.nesting();
        let mut is_bound = first.text == name;
        while depth > 0 {
            let token = all.next()?;
            depth += token.nesting();
            is_bound |= token.text == name;
        }
        if !is_bound {
            return None;
        }
        let sign = all.take_while(|token| token.text != "of").take(200).find(|t| t.text == "=")?;
        Some(expression(&rest[sign.end()..]))
    })
}

/// Up to a semicolon, or to a line's end that neither a bracket nor an operator bridges.
fn expression(code: &str) -> &str {
    let (mut depth, mut last) = (0, None::<Token>);
    for token in tokens(code) {
        let is_new_statement = last.is_some_and(|last| {
            let is_complete = last.kind != Kind::Sign || last.nesting() < 0;
            is_complete && token.kind == Kind::Word && code[last.end()..token.start].contains('\n')
        });
        if depth == 0 && (is_new_statement || matches!(token.text, ";" | "<" | "}")) {
            return &code[..token.start];
        }
        depth += token.nesting();
        last = Some(token);
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_leads_to_the_expression_that_defines_it() {
        let code =
            "const a = f(1,\n2)\nlet { b, ...c }: Props = $props();\n$: d = a\n  ? 'x;' : b\n";
        let found = |name| definition(code, name).map(str::trim);
        assert_eq!(found("a"), Some("f(1,\n2)"));
        assert_eq!(found("c"), Some("$props()"));
        assert_eq!(found("d"), Some("a\n  ? 'x;' : b"));
        assert_eq!(found("f"), None);
    }
}
