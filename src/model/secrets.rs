//! Masks the secrets in addresses, wherever a text has them. The rules are generated into the
//! extension, which applies them too, so they use only syntax that JavaScript reads the same way.

use std::{borrow::Cow, sync::LazyLock};

use regex_automata::{meta::Regex, util::syntax};
use serde::Serialize;

/// Stands for a secret, and for the end of a text that was cut short.
pub const ELLIPSIS: &str = "…";

/// What comes before a parameter's name, also in an address that is the value of another's.
const SEPARATOR: &str = r"(?:[?&#;\[]|%(?:25)*(?:3F|26|23|5B))";
const EQUALS: &str = r"(?:\]|%5D)?(?:=|%(?:25)*3D)";
const VALUE: &str = r#"[^ \t\r\n&#"'<>\\`]+"#;
/// A name that ends like this always has a secret for its value.
const SECRET_NAME: &str = "token|secret|passw(?:or)?d|passcode|passphrase|pwd|signature|hmac|jwt|\
    credentials?|assertion|verifier|authorization|saml(?:response|request|art)|sess(?:ion)?_?id|\
    (?:api|access|auth|private|secret|license|subscription|reset|session)[_-]?key(?:[_-]?id)?|\
    (?:auth|authorization|access|oob|verification|verify|confirmation|reset|invite|login|otp|\
    device|activation|security)[_-]?code";
const WHOLE_SECRET_NAME: &str = "sig|pass|pw|t?otp|bearer";
/// These are as often ordinary, as in `state=open` or `code=US`, so the value decides.
const DOUBTFUL_NAME: &str =
    "code|key|state|session|session_state|sid|auth|nonce|ticket|hash|invite|invitation|magic|pin";
const RANDOM_VALUE: &str = r"^(?:[\w%./+=~-]{16}|\w{5,}\d|\w*\d\w{5}|\w{3,}\d\w{2}|[\w-]{9,}\d)";
/// The step of a path after one of these is a token if it looks like one. Elsewhere it is an id.
const TOKEN_STEP: &str = "reset|token|verify|verification|confirm|confirmation|invite|invitation|\
    magic|activate|activation|unsubscribe|recover|recovery|webhook";

/// One kind of secret. Patterns ignore case.
#[derive(Serialize)]
pub(crate) struct Rule {
    /// The first group starts the match, and the second is the secret.
    find: String,
    /// What the second group must match as well.
    only: Option<&'static str>,
}

pub(crate) fn rules() -> Vec<Rule> {
    let rule =
        |before: &str, secret: &str, only| Rule { find: format!("({before})({secret})"), only };
    let parameter = |name: &str, only| rule(&format!("{SEPARATOR}(?:{name}){EQUALS}"), VALUE, only);
    let step = format!(r"/(?:[a-z]+[_-])?(?:{TOKEN_STEP})s?(?:[_-][a-z]+)?/(?:\w{{1,15}}/)?");
    vec![
        // Parsing an address encodes the mask, and it must still name the same page.
        rule("", "%E2%80%A6", None),
        Rule { find: r#"(://)([^ \t\r\n/?#"'<>\\]+)@"#.into(), only: Some(r":|\w{16}") },
        parameter(&format!(r"[\w.-]*(?:{SECRET_NAME})|{WHOLE_SECRET_NAME}"), None),
        parameter(DOUBTFUL_NAME, Some(RANDOM_VALUE)),
        parameter("t|k|h", Some(r"^[\w.~-]{20}")),
        rule(&step, r"[\w-]{16,}", Some(r"\d.*\d|[a-z]{32}|\d[a-z_-]{3}")),
        rule("", r"eyJ[\w-]{8,}\.[\w-]*(?:\.[\w-]*)+", None),
        // The prefixes that Stripe, GitHub, GitLab, Slack and Google give their keys.
        rule(r"\b", r"(?:[sr]k_(?:live|test)_|gh[opsur]_|glpat-|xox[abps]-|AIza)[\w-]{16,}", None),
    ]
}

static COMPILED: LazyLock<Vec<(Regex, Option<Regex>)>> = LazyLock::new(|| {
    let compile = |pattern: &str| {
        let ascii = syntax::Config::new().unicode(false).utf8(false).case_insensitive(true);
        Regex::builder().syntax(ascii).build(pattern).expect("a test compiles every rule")
    };
    rules().iter().map(|rule| (compile(&rule.find), rule.only.map(compile))).collect()
});

/// Most texts have none of these, and then no process needs to compile the rules.
fn may_hold_secret(text: &str) -> bool {
    let mut words = text.as_bytes().split(|&b| !b.is_ascii_alphanumeric() && !b"_-.".contains(&b));
    text.contains(['=', '%', '@']) || words.any(|word| word.len() >= 13)
}

/// `text` with [`ELLIPSIS`] in place of each secret. Masking it again changes nothing.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if !may_hold_secret(&text) {
        return text;
    }
    for (find, only) in COMPILED.iter() {
        let (mut masked, mut done) = (String::new(), 0);
        for secret in find.captures_iter(&*text).filter_map(|found| found.get_group(2)) {
            if only.as_ref().is_none_or(|only| only.is_match(&text[secret])) {
                masked.extend([&text[done..secret.start], ELLIPSIS]);
                done = secret.end;
            }
        }
        if done > 0 {
            text = (masked + &text[done..]).into();
        }
    }
    text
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
