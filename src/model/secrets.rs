//! Masks the secrets in addresses, wherever a text has them. The rules are generated into the
//! extension, which applies them too, so they use only syntax that JavaScript reads the same way.

use std::{
    borrow::Cow,
    sync::{LazyLock, OnceLock},
};

use regex_automata::{meta::Regex, util::syntax};
use serde::Serialize;

/// Stands for a secret, and for the end of a text that was cut short.
pub const ELLIPSIS: &str = "…";

/// What comes before a parameter's name, also in an address that is the value of another's.
const SEPARATOR: &str = r"(?:[?&#;\[]|%(?:25)*(?:3F|26|23|5B))";
const EQUALS: &str = r"(?:\]|%5D)?(?:=|%(?:25)*3D)";
const VALUE: &str = r#"[^ \t\r\n&#"'<>\\`]+"#;
/// A name that ends like this always has a secret for its value.
const SECRET_NAME: &str = "(?:token|secret|passw(?:or)?d)(?:[_-]?(?:hash|id|key|value|confirm(?:ation)?|again|[0-9]))?|\
    passcode|passphrase|pwd|signature|hmac|jwt|credentials?|assertion|verifier|authorization|\
    saml(?:response|request|art)|sess(?:ion)?_?id|(?:card|cc)[_-]?(?:number|num|no)|cv[cv]2?|\
    (?:api|access|auth|private|license|subscription|reset|session|activation|confirmation|\
    verification)[_-]?key(?:[_-]?id)?|\
    (?:auth|authorization|access|oob|verification|verify|confirmation|reset|invite|login|otp|\
    device|activation|security)[_-]?code";
const WHOLE_SECRET_NAME: &str = "sig|pass|pw|t?otp|bearer";
/// These are as often ordinary, as in `state=open` or `code=US`, so the value decides.
const DOUBTFUL_NAME: &str = concat!(
    r"code|key|state|session|session_state|sid|auth|hash|invite|invitation|magic|pin|",
    r"\w*(?:nonce|ticket)",
);
/// Long, or digits mixed with letters, or all digits. `pending_approval` and `SHOP-1234` are not.
const RANDOM_VALUE: &str = concat!(
    r"^(?:[\w%./+=~-]{20}|[a-z]{16}|\w*\d\w*[a-z]\w{3}|\w{3,}\d\w*[a-z]|",
    r"[\w%./+=~-]*[%/+=]\w{6}|\d{6})",
);
/// The step of a path after one of these is a token if it looks like one. Elsewhere it is an id.
const TOKEN_STEP: &str = concat!(
    r"(?:[a-z]+[_-])?(?:reset|token|magic|unsubscribe|recover)[\w-]*|[\w-]*password[\w-]*|",
    r"(?:(?:e?mail|account|user|signup|accept)[_-]?)?(?:verif(?:y|ication)|confirm(?:ation)?|",
    r"invit(?:e|ation)|activat(?:e|ion))s?(?:[_-]?(?:e?mail|account|user|link))?|webhooks/\w+",
);

/// How the keys of Stripe, GitHub, GitLab, Slack and Google start.
const KEY_PREFIX: &str = "[sr]k_(?:live|test)_|gh[opsur]_|glpat-|xox[abps]-|AIza";

/// One kind of secret. Patterns ignore case.
#[derive(Serialize)]
pub(crate) struct Rule {
    /// The first group starts the match, and the second is the secret.
    find: String,
    /// What the second group must match as well.
    only: Option<&'static str>,
    /// Rules out most texts, so that reading notes seldom compiles or runs a pattern.
    #[serde(skip)]
    may_apply: fn(&str) -> bool,
    #[serde(skip)]
    compiled: OnceLock<(Regex, Option<Regex>)>,
}

impl Rule {
    fn new(may_apply: fn(&str) -> bool, find: impl Into<String>) -> Self {
        Self { find: find.into(), only: None, may_apply, compiled: OnceLock::new() }
    }

    fn parameter(name: &str) -> Self {
        let find = format!("({SEPARATOR}(?:{name}){EQUALS})({VALUE})");
        Self::new(|text| memchr::memchr2(b'=', b'%', text.as_bytes()).is_some(), find)
    }

    fn only(self, pattern: &'static str) -> Self {
        Self { only: Some(pattern), ..self }
    }

    /// Nothing, unless `text` has such a secret.
    fn mask(&self, text: &str) -> Option<String> {
        let (find, only) = (self.may_apply)(text)
            .then(|| self.compiled.get_or_init(|| (compile(&self.find), self.only.map(compile))))?;
        let (mut masked, mut done) = (String::new(), 0);
        for secret in find.captures_iter(text).filter_map(|found| found.get_group(2)) {
            if only.as_ref().is_none_or(|only| only.is_match(&text[secret])) {
                masked.extend([&text[done..secret.start], ELLIPSIS]);
                done = secret.end;
            }
        }
        (done > 0).then(|| masked + &text[done..])
    }
}

pub(crate) static SECRET_RULES: LazyLock<[Rule; 8]> = LazyLock::new(|| {
    let step = format!(r"/(?:{TOKEN_STEP})/(?:\w{{1,15}}/)?");
    [
        // Parsing an address encodes the mask, and it must still name the same page.
        Rule::new(|text| text.contains('%'), "()(%E2%80%A6)"),
        Rule::new(|text| text.contains('@'), r#"(://)([^ \t\r\n/?#"'<>\\]+)@"#).only(r":|\w{16}"),
        Rule::parameter(&format!(r"[\w.-]*(?:{SECRET_NAME})|{WHOLE_SECRET_NAME}")),
        Rule::parameter(DOUBTFUL_NAME).only(RANDOM_VALUE),
        Rule::parameter("t|k|h").only(r"^[\w.~-]{20}"),
        Rule::new(|text| text.contains('/') && has_token(text), format!(r"({step})([\w-]{{16,}})"))
            .only(r"\d.*\d|[a-z]{32}|\d[a-z_-]{3}"),
        Rule::new(|text| text.contains("eyJ"), r"()(eyJ[\w-]{8,}\.[\w-]*(?:\.[\w-]*)+)"),
        Rule::new(has_token, format!(r"(\b)((?:{KEY_PREFIX})[\w-]{{16,}})")),
    ]
});

fn compile(pattern: &str) -> Regex {
    let ascii = syntax::Config::new().unicode(false).utf8(false).case_insensitive(true);
    Regex::builder().syntax(ascii).build(pattern).expect("a test compiles every rule")
}

/// Whether it has a long word with a digit in it, or a very long one.
fn has_token(text: &str) -> bool {
    let is_gap = |byte: &u8| !byte.is_ascii_alphanumeric() && !matches!(byte, b'_' | b'-');
    let is_token =
        |word: &[u8]| word.len() >= 32 || (word.len() >= 16 && word.iter().any(u8::is_ascii_digit));
    text.len() >= 16 && text.as_bytes().split(is_gap).any(is_token)
}

/// `text` with [`ELLIPSIS`] in place of each secret. Masking it again changes nothing.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    SECRET_RULES
        .iter()
        .fold(text.into(), |text: Cow<str>, rule| rule.mask(&text).map_or(text, Cow::Owned))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The extension's tests read the same cases.
    const CASES: &str = include_str!("../../tests/privacy/addresses.json");

    #[test]
    fn secrets_are_masked_and_ordinary_parameters_stay() {
        let cases: Vec<Vec<String>> = serde_json::from_str(CASES).unwrap();
        for case in cases {
            let expected = case.last().unwrap();
            assert_eq!(mask_secrets(&case[0]), **expected);
            assert_eq!(mask_secrets(expected), **expected);
        }
    }
}
