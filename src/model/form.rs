//! A dialect describes its controls as data, and turns what the user asks of them into text edits.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::{Layer, Policy, Subject};
use crate::text::{Lang, Msg};
use crate::workspace::{Edit, FilePath, Location, Snapshot};

pub trait Editing {
    fn columns(self: Arc<Self>, subject: &Subject) -> [Column; 3];

    /// What each layer's circle holds: "Delegated by main".
    fn circles(&self, subject: &Subject) -> [Msg; 3];

    /// The smallest text edit that does what was asked, or why there is none.
    /// [`Intent::All`] and [`Intent::Text`] never arrive here.
    fn plan(&self, files: &Snapshot, intent: &Intent) -> Result<Edit, Msg>;

    /// The policy of the same project after an edit, if this one has work to hand on to it.
    fn successor(&self, _files: &Snapshot) -> Option<Arc<dyn Policy>> {
        None
    }

    /// Where the tool is named, so that hovering it lights those places in the source.
    fn mentions(&self, subject: &Subject, tool: &str) -> Vec<Location>;

    /// Ways to write a rule for the tool, offered beside its explanation.
    fn rule_builder(&self, _subject: &Subject, _tool: &str) -> Option<Dialog> {
        None
    }

    /// What to show under a dialog's fields while they hold `values`.
    fn preview_dialog(&self, _key: &Key, _values: &Value) -> Vec<Remark> {
        Vec::new()
    }
}

/// Names a setting. Only the dialect that made it reads `path`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key {
    pub file: FilePath,
    pub path: Vec<String>,
}

impl Key {
    pub fn new<T: ToString>(file: &FilePath, path: impl IntoIterator<Item = T>) -> Self {
        Self { file: file.clone(), path: path.into_iter().map(|part| part.to_string()).collect() }
    }
}

/// What the user asks for, before it is text.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    Set(Key, Value),
    Unset(Key),
    /// Adds an entry to a list.
    Add(Key, String),
    /// Removes an entry from a list.
    Remove(Key, String),
    /// Makes one layer let a tool through, or stop it.
    Place {
        subject: Subject,
        tool: String,
        layer: Layer,
        inside: bool,
    },
    AddAgent {
        name: String,
        parent: Option<String>,
    },
    RenameAgent {
        from: String,
        to: String,
    },
    RemoveAgent(String),
    Text(Edit),
    /// In order, each planned on the result of the one before.
    All(Vec<Intent>),
}

/// An edit on offer.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub label: Msg,
    pub intent: Intent,
}

impl Proposal {
    pub fn new(label: Msg, intent: Intent) -> Self {
        Self { label, intent }
    }
}

/// One layer as it stands for a subject.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    /// The layer, then whose it is: "Parent · main".
    pub title: Msg,
    /// The files of its source view, the main one first. They need not exist yet.
    pub files: Vec<FilePath>,
    /// Where this layer overrides another, or does not apply.
    pub remarks: Vec<Remark>,
    pub sections: Vec<Section>,
}

impl Column {
    /// The title without whose it is.
    pub fn layer_name(&self, lang: Lang) -> String {
        self.title.text(lang).split(" · ").next().unwrap_or_default().to_owned()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    /// A section without a title is always open.
    pub title: Option<Msg>,
    pub collapsed: bool,
    pub remarks: Vec<Remark>,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Caution,
    Bad,
    /// Has no effect.
    Muted,
}

/// A line said beside some controls.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub tone: Tone,
    pub text: Msg,
}

impl Remark {
    pub fn new(tone: Tone, text: Msg) -> Self {
        Self { tone, text }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub key: Key,
    pub label: Msg,
    /// One line.
    pub help: Msg,
    pub control: Control,
    /// Where the value is written. `None` if it is not set: the control then shows the default.
    pub location: Option<Location>,
    /// Why it cannot be changed.
    pub locked: Option<Msg>,
}

impl Field {
    /// The label is the message `id`, and the help its attribute `help`.
    pub fn new(key: Key, id: &str, control: Control) -> Self {
        let (label, help) = (msg!(id.to_owned()), msg!(format!("{id}.help")));
        Self { key, label, help, control, location: None, locked: None }
    }

    #[must_use]
    pub fn at(self, location: impl Into<Option<Location>>) -> Self {
        Self { location: location.into(), ..self }
    }
}

/// A list sends [`Intent::Add`] and [`Intent::Remove`], the others [`Intent::Set`]; any can be [`Intent::Unset`].
#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    List(List),
    Number {
        value: i64,
        min: i64,
        max: i64,
    },
    /// Each option is the value to write, with its label. No option is marked if `value` is none of them.
    Choice {
        value: String,
        options: Vec<(String, Msg)>,
    },
    Switch(bool),
    Text(String),
    /// Text that is masked, and whose value never enters the form.
    Secret,
    Button(Intent),
    /// A button that opens a dialog.
    Dialog(Box<Dialog>),
    /// Prose to read, not a setting.
    Prose(Msg),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct List {
    pub items: Items,
    /// Offered while an entry is typed.
    pub completions: Arc<[Arc<str>]>,
    /// What having no entries means here: "Not set: does not narrow".
    pub when_empty: Option<Msg>,
    /// The lists to which an entry can be moved.
    pub move_to: Vec<(Msg, Key)>,
}

/// The entries of a list. Of thousands only a few are in sight, so all but an entry's text can wait until it is.
#[derive(Clone)]
pub struct Items {
    texts: Arc<[Arc<str>]>,
    make: Arc<dyn Fn(usize) -> Item + Send + Sync>,
}

impl Items {
    pub fn lazy(texts: Arc<[Arc<str>]>, make: impl Fn(usize) -> Item + Send + Sync + 'static) -> Self {
        Self { texts, make: Arc::new(make) }
    }

    pub fn texts(&self) -> &[Arc<str>] {
        &self.texts
    }

    pub fn get(&self, index: usize) -> Item {
        (self.make)(index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Item> {
        (0..self.texts.len()).map(|index| self.get(index))
    }
}

impl FromIterator<Item> for Items {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        let items = Vec::from_iter(items);
        Self::lazy(items.iter().map(|item| item.text.clone()).collect(), move |index| items[index].clone())
    }
}

impl Default for Items {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl PartialEq for Items {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Items {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Item {
    pub text: Arc<str>,
    pub tone: Tone,
    /// The tools that it stands for: itself, or the members of a group or glob.
    pub tools: Vec<Arc<str>>,
    pub note: Option<Msg>,
    pub location: Option<Location>,
}

/// Several values asked for at once. They come back as `Intent::Set(key, object)`, each under the
/// last part of its field's key.
#[derive(Clone, Debug, PartialEq)]
pub struct Dialog {
    pub key: Key,
    pub title: Msg,
    pub fields: Vec<Field>,
}
