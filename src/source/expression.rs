//! What the code that shows an element's words says about where they are stored.

use super::{
    chain::Step,
    component::{Component, is_style},
    literals::TRANSLATORS,
    script::{self, Kind, Token},
};

/// Components that show a catalogue's message.
const MESSAGES: [&str; 4] = ["FormattedMessage", "Trans", "i18n-t", "T"];

/// Gathered from the tag, and from the props that its callers pass on to it.
#[derive(Default)]
pub struct Expression<'a> {
    /// The last name of each chain such as `item.title`.
    pub properties: Vec<&'a str>,
    /// Every name in it.
    pub names: Vec<&'a str>,
    /// The tag shows nothing but such properties.
    pub is_property: bool,
    pub is_translated: bool,
    /// The keys that it translates. One that is built at run time is given up to its first `${`.
    pub translation_keys: Vec<&'a str>,
}

impl<'a> Expression<'a> {
    /// `steps` run outwards from the tag that shows the words.
    pub fn of(steps: &'a [Step]) -> Self {
        let mut expression = Self::default();
        for (index, step) in steps.iter().enumerate() {
            let (markup, Some(tag)) = (step.markup(), step.tag()) else { continue };
            let is_passed = |prop: &str| {
                let prop = prop.replace('-', "");
                expression.names.iter().any(|name| name.eq_ignore_ascii_case(&prop))
            };
            let content = markup.content(tag).into_iter().map(|range| &markup.text[range]);
            let mut code: Vec<&str> =
                content.filter(|_| index == 0 || is_passed("children")).collect();
            if index == 0 && code.is_empty() {
                let inner =
                    markup.subtree(tag).skip(1).take(8).flat_map(|inner| markup.content(inner));
                code.extend(inner.map(|range| &markup.text[range]));
            }
            let is_content = !code.is_empty();
            let given = tag.attributes.iter().filter(|attribute| match index {
                0 => !is_content && !is_style(attribute),
                _ => is_passed(attribute.prop()),
            });
            code.extend(given.map(|attribute| attribute.code()));
            if index == 0 && markup.subtree(tag).any(|inner| inner.name == "slot") {
                expression.names.push("children");
            }
            if let Some(message) =
                markup.subtree(tag).take(2).find(|tag| MESSAGES.contains(&tag.name))
            {
                expression.is_translated = true;
                expression.translation_keys.extend(message.attributes.iter().map(|one| one.value));
            }
            let component = Component::around(&step.file, markup, tag.opening.start);
            let known = expression.names.len();
            code.iter().for_each(|code| expression.read(code));
            expression.is_property |= (is_content || index > 0)
                && code.iter().all(|code| is_chain(code))
                && code.iter().any(|code| code.contains('.') && !code.contains("props."));
            let defined: Vec<_> = expression.names[known..]
                .iter()
                .take(12)
                .filter_map(|name| script::definition(component.code(), name))
                .collect();
            // A long definition is the data itself, and its names say nothing.
            defined
                .into_iter()
                .filter(|code| code.len() < 160)
                .for_each(|code| expression.read(code));
        }
        expression
    }

    fn read(&mut self, code: &'a str) {
        let tokens = script::all_tokens(code);
        let text = |at: usize| tokens.get(at).map_or("", |token: &Token| token.text);
        for (at, token) in tokens.iter().enumerate() {
            let is_translator = TRANSLATORS.contains(&token.text)
                && (text(at + 1) == "(" || (at > 0 && text(at - 1) == "|"));
            // Paraglide and typesafe-i18n make a function of each message.
            let is_catalogue = matches!(token.text, "m" | "$LL" | "LL")
                && text(at + 1) == "."
                && code.contains('(');
            self.is_translated |= is_translator || is_catalogue;
            let argument =
                tokens.get(at + 2).filter(|key| is_translator && key.kind == Kind::Quoted);
            self.translation_keys.extend(argument.map(Token::bare));
            if token.kind != Kind::Sign {
                self.names.push(token.bare());
                if !matches!(text(at + 1), "." | "?.") {
                    self.properties.push(token.bare());
                }
            }
        }
    }
}

/// Whether `code` is nothing but names, dots and a template's braces.
fn is_chain(code: &str) -> bool {
    script::tokens(code).all(|token| {
        token.kind == Kind::Word || matches!(token.text, "." | "?." | "{" | "}" | "," | ")")
    })
}
