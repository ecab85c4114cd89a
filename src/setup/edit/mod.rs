//! An agent's settings file, which is the person's: we change our own keys and nothing else.

mod json;
mod toml;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde_json::Value;

use super::changes::FileChanges;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A JSON (with comments) or TOML file, by its name. A missing one reads as empty.
#[derive(Debug, Clone, PartialEq)]
pub struct SettingsFile {
    path: PathBuf,
    mark: &'static str,
    text: String,
}

impl SettingsFile {
    pub fn open(path: &Path) -> Result<Self> {
        let text = match fs::read_to_string(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.with_context(|| format!("Cannot read {}", path.display()))?,
        };
        Ok(Self::holding(path, &text))
    }

    fn holding(path: &Path, text: &str) -> Self {
        let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        Self { path: path.to_owned(), mark, text: text[mark.len()..].to_owned() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The value under `keys`, or null.
    pub fn get(&self, keys: &[&str]) -> Result<Value> {
        let read = if self.is_toml() { toml::read } else { json::read };
        let whole = read(&self.text).with_context(|| self.parse_failure())?;
        Ok(keys.iter().fold(&whole, |value, key| &value[key]).clone())
    }

    /// Puts `value` under `keys`. Null removes what is there.
    pub fn set(&mut self, keys: &[&str], value: &Value) -> Result<()> {
        if self.get(keys)? == *value {
            return Ok(());
        }
        let edited = match (self.is_toml(), value) {
            (true, Value::Null) => toml::remove(&self.text, keys),
            (true, _) => toml::set(&self.text, keys, value),
            (false, Value::Null) => json::remove(&self.text, keys),
            (false, _) => json::set(&self.text, keys, value),
        };
        self.text = edited.with_context(|| self.parse_failure())?;
        Ok(())
    }

    /// The items of the list under `keys`, if there is one.
    pub fn list(&self, keys: &[&str]) -> Result<Vec<Value>> {
        Ok(self.get(keys)?.as_array().cloned().unwrap_or_default())
    }

    /// Adds to a list in a JSON file. It goes last, since Codex trusts a hook by its position.
    pub fn push(&mut self, keys: &[&str], item: &Value) -> Result<()> {
        self.text = json::push(&self.text, keys, item).with_context(|| self.parse_failure())?;
        Ok(())
    }

    /// Removes from a list in a JSON file. A number among `keys` names an item of an outer list.
    pub fn remove_item(&mut self, keys: &[&str], index: usize) -> Result<()> {
        let edited = json::remove_item(&self.text, keys, index);
        self.text = edited.with_context(|| self.parse_failure())?;
        Ok(())
    }

    /// Whether it holds neither a setting nor a comment.
    pub fn is_blank(&self) -> bool {
        self.text.chars().all(|c| c.is_whitespace() || "{}".contains(c))
    }

    pub fn save(&self, changes: &mut FileChanges) -> Result<()> {
        changes.write(&self.path, [self.mark, &self.text].concat())
    }

    fn is_toml(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "toml")
    }

    fn parse_failure(&self) -> String {
        format!("Cannot parse {}, so it is left as it is", self.path.display())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const KEYS: [&str; 2] = ["servers", "ours"];

    fn edited(name: &str, text: &str, keys: &[&str], value: &Value) -> Result<String> {
        let mut file = SettingsFile::holding(name.as_ref(), text);
        file.set(keys, value)?;
        assert_eq!(&file.get(keys)?, value, "in {:?}", file.text);
        Ok([file.mark, &file.text].concat())
    }

    fn assert_comes_and_goes(name: &str, sample: &str) {
        let entry = json!({ "command": "C:\\é \"x\"", "args": ["server"], "env": { "A": "b" } });
        let forms = [
            sample.to_owned(),
            sample.replace('\n', "\r\n"),
            sample.replacen('\n', "\r\n", 1),
            sample.replace("  ", "\t"),
            sample.trim_end().to_owned(),
            format!("{BYTE_ORDER_MARK}{sample}"),
        ];
        for text in forms {
            let added = edited(name, &text, &KEYS, &entry).unwrap();
            assert_eq!(edited(name, &added, &KEYS, &Value::Null).unwrap(), text, "via {added:?}");
        }
    }

    #[test]
    fn an_entry_comes_and_goes_in_json_without_touching_another_byte() {
        for sample in [
            "{\"servers\":{}}\n",
            "{ \"servers\": { \"a\": [1,   2] } }\n",
            "// é\n{\n  \"servers\": { // mine\n    /* b */ \"a\": {},\n  },\n}\n",
            "{\n  \"servers\": {\n    // none yet\n  }\n}\n",
            r#"{"a": "\ud83d \\ud83d \udc00\ud83d\ude00\ud83d", "servers": {}}"#,
            "{\n  \"servers\": {},\n  \"servers\": {\n  }\n}\n",
        ] {
            assert_comes_and_goes("a.json", sample);
        }
    }

    #[test]
    fn an_entry_comes_and_goes_in_toml_without_touching_another_byte() {
        for sample in [
            "model   = 'x'  # mine\n",
            "# only a comment\n",
            "# a\n[servers.a]\nargs = [\n  \"x\", # why\n]\n\n# b\n[other]\nkey = 1\n# end\n",
            "[servers]\na = { command = 'a' }\n",
            "servers = { a = { command = 'a' } }\n",
            "servers.a.command = 'a'\n",
        ] {
            assert_comes_and_goes("a.toml", sample);
        }
    }

    #[test]
    fn an_item_comes_and_goes_at_the_end_of_a_list_without_touching_another_byte() {
        for text in [
            "{\"a\":[]}",
            "{\"a\": [ 1,2 ]}",
            "{\r\n\t\"a\": [\r\n\t\t{}, // mine\r\n\t\t2 // too\r\n\t]\r\n}",
            "{\n  \"a\": [\n    1,\n  ],\n}",
            "{\n  \"a\": [\n    // none yet\n  ]\n}",
        ] {
            let (mut file, item) =
                (SettingsFile::holding("a.json".as_ref(), text), json!({"b": [1]}));
            let mut list = file.list(&["a"]).unwrap();
            file.push(&["a"], &item).unwrap();
            list.push(item);
            assert_eq!(file.list(&["a"]).unwrap(), list, "in {:?}", file.text);
            file.remove_item(&["a"], list.len() - 1).unwrap();
            assert_eq!(file.text, text);
        }
    }

    #[test]
    fn an_entry_that_was_moved_is_removed_with_its_comma() {
        for (text, left) in [
            (r#"{"a": 1, "ours": 2}"#, r#"{"a": 1}"#),
            ("{\"a\": 1, // c\n\"ours\": 2}", "{\"a\": 1 // c\n}"),
            ("{// c\n\"ours\": 2, \"a\": 1}", "{// c\n \"a\": 1}"),
            ("{\"ours\": 2 /* c */, \"a\": 1}", "{ /* c */ \"a\": 1}"),
        ] {
            assert_eq!(edited("a.json", text, &["ours"], &Value::Null).unwrap(), left);
        }
    }

    #[test]
    fn a_file_of_another_shape_is_refused() {
        for (name, text) in [
            ("a.json", "{\"a\": 1 \"b\": 2}"),
            ("a.json", "[]"),
            ("a.json", "{\"servers\": []}"),
            ("a.toml", "a = "),
            ("a.toml", "servers = 1"),
        ] {
            let error = edited(name, text, &KEYS, &json!("x")).unwrap_err();
            assert!(error.to_string().contains("left as it is"), "{text}: {error}");
        }
    }
}
