//! Small edits to a settings file or an agent's front matter, each planned on the result of the one before.

use serde_json::Value;

use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::agents::names_in;
use crate::dialect::claude_code::settings::shown_text;
use crate::model::Key;
use crate::syntax::front_matter;
use crate::syntax::json::{self, Flavour, Kind, Node};
use crate::text::Msg;
use crate::workspace::{Change, Edit, FilePath, Snapshot, Splice};

pub struct Writer<'a> {
    policy: &'a ClaudeCode,
    files: Snapshot,
    pub edit: Edit,
}

/// Calls the same method on the editor that suits the file.
macro_rules! with_editor {
    ($writer:ident, $key:ident, |$json:ident| $of_json:expr, |$yaml:ident| $of_yaml:expr) => {{
        let source = $writer.files.editable(&$key.file)?;
        if $key.file.extension() == "md" {
            let $yaml = front_matter::Editor::new(&source)?;
            $of_yaml
        } else {
            let $json = json::Editor::new(&source, Flavour::Strict)?;
            $of_json
        }
    }};
}

impl<'a> Writer<'a> {
    pub fn new(policy: &'a ClaudeCode, files: &Snapshot) -> Self {
        Self { policy, files: files.clone(), edit: Edit::default() }
    }

    pub fn change(&mut self, file: &FilePath, change: Change) -> Result<(), Msg> {
        if let Some(why) = self.policy.locked(file) {
            return Err(why);
        }
        let edit = Edit(vec![change]);
        self.files = self.files.with(&edit)?;
        self.edit.0.extend(edit.0);
        Ok(())
    }

    fn splice(&mut self, key: &Key, splices: Vec<Splice>) -> Result<(), Msg> {
        if splices.is_empty() { Ok(()) } else { self.change(&key.file, Change::Splice(key.file.clone(), splices)) }
    }

    fn get(&self, key: &Key) -> Result<Option<Node>, Msg> {
        Ok(with_editor!(self, key, |json| json.get(&key.path).cloned(), |yaml| yaml.get(&key.path).cloned()))
    }

    /// The key, with a rule that it names by its text named by its place.
    pub fn numbered(&self, key: &Key) -> Result<Key, Msg> {
        let [_, list, text] = key.path.as_slice() else { return Ok(key.clone()) };
        if key.path[0] != "permissions" {
            return Ok(key.clone());
        }
        let rules = self.get(&Key::new(&key.file, &key.path[..2]))?;
        let index = rules.and_then(|rules| rules.items().iter().rposition(|item| *shown_text(item) == **text));
        let index = index.ok_or_else(|| msg!("edit-does-not-fit", file = &key.file))?;
        Ok(Key::new(&key.file, ["permissions", list, &index.to_string()]))
    }

    pub fn set(&mut self, key: &Key, value: &Value) -> Result<(), Msg> {
        let splices = with_editor!(self, key, |json| json.set(&key.path, value)?, |yaml| yaml.set(&key.path, value)?);
        self.splice(key, splices)
    }

    pub fn unset(&mut self, key: &Key) -> Result<(), Msg> {
        let splices = with_editor!(self, key, |json| json.unset(&key.path), |yaml| yaml.unset(&key.path)?);
        self.splice(key, splices)
    }

    /// In front matter, a key whose last entry has gone would be left with no value.
    pub fn drop_if_empty(&mut self, key: &Key) -> Result<(), Msg> {
        let is_left_empty = key.file.extension() == "md" && self.get(key)?.is_some_and(|node| node.kind == Kind::Null);
        if is_left_empty { self.unset(key) } else { Ok(()) }
    }

    pub fn append(&mut self, key: &Key, item: &Value) -> Result<(), Msg> {
        let splices =
            with_editor!(self, key, |json| json.append(&key.path, item)?, |yaml| yaml.append(&key.path, item)?);
        self.splice(key, splices)
    }

    /// Adds an entry to a list that lacks it. An agent's list may be written as one text.
    pub fn add(&mut self, key: &Key, entry: &str) -> Result<(), Msg> {
        let list = self.get(key)?;
        match list.as_ref().map(|list| &list.kind) {
            Some(Kind::Array(items)) if items.iter().any(|item| item.as_str() == Some(entry)) => Ok(()),
            Some(Kind::String(text)) if key.file.extension() == "md" => {
                let names = names_in(text);
                if names.iter().any(|name| &text[name.clone()] == entry) {
                    return Ok(());
                }
                let separator = match names.as_slice() {
                    [] => "",
                    [.., before, last] => &text[before.end..last.start],
                    [_] => ", ",
                };
                self.set(key, &format!("{}{separator}{entry}", text.trim_end_matches([' ', ',', '\n'])).into())
            }
            None | Some(Kind::Null) if key.file.extension() == "md" => self.set(key, &entry.into()),
            _ => self.append(key, &entry.into()),
        }
    }

    pub fn remove(&mut self, key: &Key, entry: &str) -> Result<(), Msg> {
        if key.file.extension() != "md" {
            let source = self.files.editable(&key.file)?;
            let is_entry = |item: &Node| *shown_text(item) == *entry;
            return self.splice(key, json::Editor::new(&source, Flavour::Strict)?.remove(&key.path, is_entry));
        }
        let Some(list) = self.get(key)? else { return Ok(()) };
        let texts = if list.is_array() { list.items() } else { std::slice::from_ref(&list) };
        let rests: Vec<Option<String>> = texts.iter().map(|item| without(item.as_str()?, entry)).collect();
        if !rests.is_empty() && rests.iter().all(|rest| rest.as_deref() == Some("")) {
            // Without its `tools` key an agent would get every tool.
            let is_allow_list = key.path == ["tools"];
            return if is_allow_list { self.set(key, &Value::Array(Vec::new())) } else { self.unset(key) };
        }
        for (index, rest) in rests.into_iter().enumerate().rev() {
            let item = Key::new(&key.file, key.path.iter().cloned().chain(list.is_array().then(|| index.to_string())));
            match rest {
                Some(rest) if rest.is_empty() => self.unset(&item)?,
                Some(rest) => self.set(&item, &rest.into())?,
                None => {}
            }
        }
        Ok(())
    }
}

/// The text without the entry; `None` if it does not hold it.
fn without(text: &str, entry: &str) -> Option<String> {
    let names = names_in(text);
    let mut kept = names.iter().enumerate().filter(|(_, name)| &text[(*name).clone()] != entry).peekable();
    let mut rest = String::new();
    let mut count = 0;
    while let Some((index, name)) = kept.next() {
        let end = kept.peek().and(names.get(index + 1)).map_or(name.end, |next| next.start);
        rest.push_str(&text[name.start..end]);
        count += 1;
    }
    (count < names.len()).then_some(rest)
}
