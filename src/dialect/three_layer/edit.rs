//! Turns what the user asks for into the smallest text edits.

use std::sync::Arc;

use serde_json::Value;

use super::access::lists_tools;
use super::config::{rule_path, typed};
use super::form::Form;
use super::rule_file::{self, shown};
use super::session::{Gate, Session};
use super::settings::{self, ALLOWLIST, BLOCKLIST, DELEGATED, GLOBAL_BLOCKLIST, Kind, Setting, WITHHELD};
use super::{ThreeLayer, roster};
use crate::model::{Column, Editing, Intent, Key, Layer, Policy, Subject};
use crate::syntax::markdown::{Document, Editor, Entry};
use crate::syntax::toml;
use crate::text::{Msg, is_invisible, visible};
use crate::workspace::{Change, Edit, FilePath, Location, Snapshot, Source, Splice};

impl Editing for ThreeLayer {
    fn columns(self: Arc<Self>, subject: &Subject) -> [Column; 3] {
        Form::new(&self, subject).columns()
    }

    fn circles(&self, subject: &Subject) -> [Msg; 3] {
        match &subject.parent {
            Some(parent) => {
                [msg!("tl-circle-global"), msg!("tl-circle-parent", agent = parent), msg!("tl-circle-subagent")]
            }
            None => [
                msg!("tl-circle-global-idle"),
                msg!("tl-circle-own", agent = subject.name()),
                msg!("tl-circle-no-subagent"),
            ],
        }
    }

    fn successor(&self, files: &Snapshot) -> Option<Arc<dyn Policy>> {
        Some(Arc::new(Self::following(Some(self), files)))
    }

    fn plan(&self, files: &Snapshot, intent: &Intent) -> Result<Edit, Msg> {
        if let Some(edit) = super::hooks::plan(files, intent) {
            return edit;
        }
        let mut draft = Draft::new(files);
        match intent {
            Intent::Set(key, value) if key.file == self.config.path => self.configure(&mut draft, key, Some(value))?,
            Intent::Unset(key) if key.file == self.config.path => self.configure(&mut draft, key, None)?,
            Intent::Set(key, value) => draft.set(&key.file, setting_of(key)?, value)?,
            Intent::Unset(key) => draft.unset(&key.file, setting_of(key)?)?,
            Intent::Add(key, name) => draft.add(&key.file, setting_of(key)?, &[name.trim()])?,
            Intent::Remove(key, name) => draft.remove(&key.file, setting_of(key)?, name)?,
            Intent::Place { subject, tool, layer, inside: true } => {
                draft.let_in(&self.session(subject), tool, *layer)?
            }
            Intent::Place { subject, tool, layer, .. } => draft.keep_out(&self.session(subject), tool, *layer)?,
            Intent::AddAgent { name, parent } => self.add_agent(&mut draft, name.trim(), parent.as_deref())?,
            Intent::RenameAgent { from, to } => self.rename_agent(&mut draft, from, to.trim())?,
            Intent::RemoveAgent(name) => self.remove_agent(&mut draft, name)?,
            Intent::Text(_) | Intent::All(_) => {}
        }
        Ok(draft.edit)
    }

    fn mentions(&self, subject: &Subject, tool: &str) -> Vec<Location> {
        let session = self.session(subject);
        let mut places = Vec::new();
        for file in [&self.global].into_iter().chain(session.chain().flat_map(|agent| agent.files())) {
            let words = file.entries().iter().filter(|entry| lists_tools(entry)).flat_map(Entry::words);
            places.extend(words.filter(|word| *word.text == *tool).map(|word| file.locate(&word.span)));
        }
        places
    }
}

fn setting_among(mut settings: impl Iterator<Item = &'static Setting>, key: &Key) -> Result<&'static Setting, Msg> {
    let name = key.path.join(".");
    settings.find(|setting| setting.key == name).ok_or_else(|| msg!("tl-no-such-setting", key = name))
}

fn setting_of(key: &Key) -> Result<&'static Setting, Msg> {
    setting_among(settings::in_rule_files(), key)
}

fn checked(setting: &'static Setting, value: &Value) -> Result<settings::Reading, Msg> {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
    let reading = setting.read(&text, None).filter(|_| !text.contains(is_invisible));
    reading.ok_or_else(|| msg!("tl-bad-value", key = setting.key, expected = setting.expected()))
}

impl ThreeLayer {
    fn configure(&self, draft: &mut Draft, key: &Key, value: Option<&Value>) -> Result<(), Msg> {
        let setting = setting_among(settings::in_config(), key)?;
        let source = draft.files.editable(&key.file)?;
        let splices = match value {
            Some(value) => {
                let reading = checked(setting, value)?;
                if setting.kind == Kind::Path {
                    rule_path(setting, &reading.text)
                        .map_err(|cause| msg!("tl-bad-path", key = setting.key, cause = cause))?;
                }
                toml::set(&source, &setting.path(), &typed(&reading))?
            }
            None => toml::unset(&source, &setting.path())?,
        };
        draft.splice(&key.file, splices)?;
        if setting.kind == Kind::Path { self.take_files_along(draft) } else { Ok(()) }
    }

    /// Moves each rule file to where `[rules]` now looks for it, unless a file is there already.
    fn take_files_along(&self, draft: &mut Draft) -> Result<(), Msg> {
        let layout = super::Config::read(&draft.files).layout;
        let of_agents = self.agents.values().flat_map(|agent| {
            agent.files().zip(layout.patterns()).map(|(file, pattern)| (file, pattern.of(&agent.name)))
        });
        for (file, to) in of_agents.chain([(&self.global, layout.global.clone())]) {
            if draft.files.exists(&file.path) && !draft.files.exists(&to) {
                draft.change(Change::Move { from: file.path.clone(), to })?;
            }
        }
        Ok(())
    }
}

/// An edit in the making. Each step is planned on the text that the steps before it left.
pub struct Draft {
    pub files: Snapshot,
    edit: Edit,
}

/// What a file's entries say, apart from those with this key.
fn meaning_without<'a>(document: &'a Document, key: &str) -> Vec<(&'a str, Vec<&'a str>)> {
    let others = document.entries.iter().filter(|entry| *entry.key.text != *key);
    others.map(|entry| (&*entry.key.text, names(entry))).collect()
}

fn names(entry: &Entry) -> Vec<&str> {
    entry.words().map(|word| &*word.text).collect()
}

impl Draft {
    fn new(files: &Snapshot) -> Self {
        Self { files: files.clone(), edit: Edit::default() }
    }

    pub fn change(&mut self, change: Change) -> Result<(), Msg> {
        self.files = self.files.with(&Edit(vec![change.clone()]))?;
        self.edit.0.push(change);
        Ok(())
    }

    pub fn splice(&mut self, file: &FilePath, splices: Vec<Splice>) -> Result<(), Msg> {
        if splices.is_empty() { Ok(()) } else { self.change(Change::Splice(file.clone(), splices)) }
    }

    /// Changes each entry of one setting, or makes one, and then reads the file again to see that it
    /// says what was meant and nothing else. `plan` gives the splices and the names that the entry should
    /// then hold, or `None` if it should be gone.
    fn rewrite(
        &mut self,
        file: &FilePath,
        setting: &Setting,
        plan: impl Fn(&Editor<'_>, Option<&Entry>) -> (Vec<Splice>, Option<Vec<String>>),
    ) -> Result<(), Msg> {
        let source = self.files.editable(file)?;
        let before = rule_file::parse(&source);
        let is_ours = |entry: &&Entry| *entry.key.text == *setting.key;
        let mut entries: Vec<Option<&Entry>> = before.entries.iter().filter(is_ours).map(Some).collect();
        if entries.is_empty() {
            entries.push(None);
        }
        let editor = Editor::new(&source, &before);
        let (splices, wanted): (Vec<_>, Vec<_>) = entries.into_iter().map(|entry| plan(&editor, entry)).unzip();
        let splices = splices.concat();
        let tried = self.files.with(&Edit::splice(file, splices.clone())).and_then(|files| files.editable(file));
        let after = rule_file::parse(&tried.unwrap_or_else(|_| Source::new(file.clone(), "")));
        let is_right = meaning_without(&before, setting.key) == meaning_without(&after, setting.key)
            && after.entries.iter().filter(is_ours).map(names).eq(wanted.into_iter().flatten());
        if is_right { self.splice(file, splices) } else { Err(msg!("edit-needs-source", file = file)) }
    }

    pub fn set(&mut self, file: &FilePath, setting: &'static Setting, value: &Value) -> Result<(), Msg> {
        if let (true, Some(items)) = (setting.is_list(), value.as_array()) {
            self.unset(file, setting)?;
            return self.add(file, setting, &items.iter().filter_map(Value::as_str).collect::<Vec<_>>());
        }
        let text = checked(setting, value)?.text;
        if text.is_empty() {
            return self.unset(file, setting);
        }
        self.rewrite(file, setting, |editor, entry| {
            (editor.set(setting.key, entry, &text), Some(vec![text.to_string()]))
        })
    }

    fn unset(&mut self, file: &FilePath, setting: &Setting) -> Result<(), Msg> {
        self.rewrite(file, setting, |editor, entry| (entry.map(|entry| editor.unset(entry)).unwrap_or_default(), None))
    }

    pub fn add(&mut self, file: &FilePath, setting: &Setting, new: &[&str]) -> Result<(), Msg> {
        let is_bad = |name: &&&str| {
            name.is_empty()
                || name.contains(is_invisible)
                || setting.kind == Kind::Agents && !roster::is_agent_name(name)
        };
        if let Some(name) = new.iter().find(is_bad) {
            return Err(msg!("tl-bad-name", name = visible(name)));
        }
        self.rewrite(file, setting, |editor, entry| {
            let is_new = |name: &&str| entry.is_none_or(|entry| entry.item(name).is_none());
            let new: Vec<&str> = new.iter().copied().filter(is_new).collect();
            let all = entry.into_iter().flat_map(names).chain(new.iter().copied()).map(str::to_owned).collect();
            (editor.add(setting.key, entry, &new), Some(all))
        })
    }

    pub fn remove(&mut self, file: &FilePath, setting: &Setting, name: &str) -> Result<(), Msg> {
        self.rewrite(file, setting, |editor, entry| {
            let Some(entry) = entry else { return (Vec::new(), None) };
            let Some(word) = entry.item(name).or_else(|| entry.words().find(|word| *shown(setting, word) == *name))
            else {
                return (Vec::new(), Some(names(entry).into_iter().map(str::to_owned).collect()));
            };
            let kept = names(entry).into_iter().filter(|kept| **kept != *word.text).map(str::to_owned);
            (editor.remove(entry, &word.text), Some(kept.collect()))
        })
    }

    fn pass(&mut self, gate: &Gate<'_>, tool: &str, passes: bool) -> Result<(), Msg> {
        let (file, setting) = (&gate.list.file.path, gate.list.setting);
        if gate.blocks == passes { self.remove(file, setting, tool) } else { self.add(file, setting, &[tool]) }
    }

    fn let_in(&mut self, session: &Session<'_>, tool: &str, layer: Layer) -> Result<(), Msg> {
        let mut stopping = session.gates.iter().filter(|gate| gate.layer == layer && !gate.passes(tool));
        stopping.try_for_each(|gate| self.pass(gate, tool, true))
    }

    /// Takes the tool out of the layer's own allowlist or, if it has none, puts it in its blocklist.
    fn keep_out(&mut self, session: &Session<'_>, tool: &str, layer: Layer) -> Result<(), Msg> {
        if !session.region(tool).has(layer) {
            return Ok(());
        }
        let Some(parent) = session.above.last() else {
            return match session.gates.iter().find(|gate| gate.layer == layer) {
                Some(gate) => self.pass(gate, tool, false),
                None if layer == Layer::Middle => Err(msg!("tl-place-needs-list", agent = session.name())),
                None => Err(msg!("tl-layer-binds-subagents")),
            };
        };
        let own = &session.agent.as_subagent;
        let (allowlist, files, blocklist) = match layer {
            Layer::Left => (None, std::slice::from_ref(&session.policy.global), &GLOBAL_BLOCKLIST),
            Layer::Middle => (parent.as_parent.list(&DELEGATED), std::slice::from_ref(&parent.as_parent), &WITHHELD),
            Layer::Right => (session.agent.lists(&ALLOWLIST).next(), &own[..], &BLOCKLIST),
        };
        match allowlist {
            Some(list) => self.remove(&list.file.path, list.setting, tool),
            None => {
                let file = files.iter().find(|file| file.list(blocklist).is_some()).unwrap_or(&files[0]);
                self.add(&file.path, blocklist, &[tool])
            }
        }
    }
}
