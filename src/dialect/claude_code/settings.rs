//! One settings file, and how much of it the runtime takes.

use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use super::hooks::{self, Hook};
use super::rules::{Form, List, Rule};
use super::session::Mode;
use crate::model::Layer;
use crate::syntax::json::{Document, Flavour, Kind, Node};
use crate::text::{Msg, nearest};
use crate::workspace::{FilePath, Location, ReadError, Root, Snapshot, Source};

/// Strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Managed,
    Local,
    Project,
    User,
}

impl Scope {
    pub const ALL: [Self; 4] = [Self::Project, Self::Local, Self::User, Self::Managed];

    pub fn id(self) -> &'static str {
        match self {
            Self::Managed => "managed",
            Self::Local => "local",
            Self::Project => "project",
            Self::User => "user",
        }
    }

    pub fn label(self) -> Msg {
        msg!(format!("cc-scope-{}", self.id()))
    }

    pub fn layer(self) -> Layer {
        match self {
            Self::Managed | Self::User => Layer::Left,
            Self::Local | Self::Project => Layer::Middle,
        }
    }

    pub fn file(self, managed_root: Root) -> FilePath {
        match self {
            Self::Managed => FilePath::new(managed_root, "managed-settings.json"),
            Self::Local => FilePath::project(".claude/settings.local.json"),
            Self::Project => FilePath::project(".claude/settings.json"),
            Self::User => FilePath::new(Root::Home, ".claude/settings.json"),
        }
    }
}

/// Something in a file that the runtime refuses.
pub struct Defect {
    pub location: Location,
    /// Empty for the file as a whole.
    pub path: Vec<String>,
    pub problem: Msg,
    /// What was probably meant.
    pub repair: Option<Value>,
    /// More than this value is lost: the file, or in managed settings the key.
    pub spreads: bool,
}

pub struct Settings {
    pub scope: Scope,
    pub source: Arc<Source>,
    pub document: Arc<Document>,
    /// Its text cannot be read, or is not a JSON object.
    pub is_broken: bool,
    pub defects: Vec<Defect>,
    /// As written, list by list, whether or not they are read.
    pub rules: Vec<Arc<Rule>>,
    hooks: OnceLock<Vec<Arc<Hook>>>,
}

impl Settings {
    pub fn read(files: &Snapshot, scope: Scope, path: &FilePath) -> Option<Arc<Self>> {
        match files.read(path) {
            // The result keeps a copy of the text: one that pointed back at its owner would never be freed.
            Ok(source) => Some(source.parsed(|source| Self::parse(scope, Source::new(path.clone(), &source.text)))),
            Err(ReadError::Missing) => None,
            Err(ReadError::Unreadable(why)) => {
                let mut settings = Self::parse(scope, Source::new(path.clone(), ""));
                settings.break_at(0..0, why);
                Some(Arc::new(settings))
            }
        }
    }

    fn parse(scope: Scope, source: Arc<Source>) -> Self {
        let is_blank = source.text.trim_start_matches('\u{feff}').trim().is_empty();
        let document = if is_blank { Arc::default() } else { Document::of(&source, Flavour::Strict) };
        let (defects, rules, hooks) = Default::default();
        let mut settings = Self { scope, source, document: document.clone(), is_broken: false, defects, rules, hooks };
        if let Some(error) = &document.error {
            settings.break_at(error.range.clone(), error.message.clone());
        }
        match &document.root {
            Some(root) if root.is_object() => settings.take(root),
            Some(root) if !settings.is_broken => settings.break_at(root.range.clone(), msg!("cc-not-an-object")),
            _ => {}
        }
        settings
    }

    fn break_at(&mut self, range: std::ops::Range<usize>, problem: Msg) {
        self.is_broken = true;
        let location = self.source.locate(range);
        self.defects.push(Defect { location, path: Vec::new(), problem, repair: None, spreads: true });
    }

    fn take(&mut self, root: &Node) {
        for (key, shape) in KNOWN {
            let path: Vec<&str> = key.split('.').collect();
            if let Some(node) = root.at(&path) {
                self.defects
                    .extend(shape.check(&self.source, &path, node).map(|defect| Defect { spreads: true, ..defect }));
            }
        }
        for list in List::ALL {
            let items = root.at(&list.path()).map_or(&[][..], Node::items);
            for (index, item) in items.iter().enumerate() {
                let mut rule =
                    Rule::new(shown_text(item), list, self.scope, self.source.locate(item.range.clone()), index);
                if item.as_str().is_none() {
                    rule.form = Form::Malformed;
                }
                self.rules.push(Arc::new(rule));
            }
        }
        hooks::check(&self.source, root, self.scope, &mut self.defects);
    }

    pub fn hooks(&self) -> &[Arc<Hook>] {
        let read = |root| hooks::read(&self.source, root, self.scope, None, &mut Vec::new());
        self.hooks.get_or_init(|| self.document.root.as_ref().map(read).unwrap_or_default())
    }

    /// Why the runtime skips the whole file, if it does.
    pub fn ignored(&self) -> Option<&Defect> {
        self.defects.iter().find(|defect| defect.spreads && (self.scope != Scope::Managed || self.is_broken))
    }

    pub fn written(&self, path: &[impl AsRef<str>]) -> Option<&Node> {
        self.document.root.as_ref()?.at(path)
    }

    /// The value that the runtime takes from this file.
    pub fn value(&self, path: &[&str]) -> Option<&Node> {
        let overlaps = |defect: &Defect| defect.path.iter().zip(path).all(|(bad, part)| bad == part);
        let is_lost = self.ignored().is_some() || self.defects.iter().any(|defect| defect.spreads && overlaps(defect));
        self.written(path).filter(|_| !is_lost)
    }

    pub fn rules_of(&self, list: List) -> &[Arc<Rule>] {
        let later = &self.rules[self.rules.partition_point(|rule| rule.list < list)..];
        &later[..later.partition_point(|rule| rule.list == list)]
    }

    pub fn rules_read(&self) -> &[Arc<Rule>] {
        if self.ignored().is_some() { &[] } else { &self.rules }
    }
}

/// An entry of a list as text, even if it is none.
pub fn shown_text(item: &Node) -> Arc<str> {
    match &item.kind {
        Kind::String(text) => text.clone(),
        _ => item.to_value().to_string().into(),
    }
}

/// The type that the runtime demands of a value.
#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    Switch,
    Count,
    Seconds,
    Object,
    List,
    Texts,
    Mode,
    Word(&'static [&'static str]),
}

const KNOWN: [(&str, Shape); 36] = [
    ("permissions", Shape::Object),
    ("permissions.allow", Shape::List),
    ("permissions.ask", Shape::List),
    ("permissions.deny", Shape::List),
    ("permissions.additionalDirectories", Shape::Texts),
    ("permissions.defaultMode", Shape::Mode),
    ("permissions.disableBypassPermissionsMode", Shape::Word(&["disable"])),
    ("agent", Shape::Text),
    ("allowManagedHooksOnly", Shape::Switch),
    ("allowManagedPermissionRulesOnly", Shape::Switch),
    ("alwaysThinkingEnabled", Shape::Switch),
    ("apiKeyHelper", Shape::Text),
    ("availableModels", Shape::Texts),
    ("awsAuthRefresh", Shape::Text),
    ("awsCredentialExport", Shape::Text),
    ("cleanupPeriodDays", Shape::Count),
    ("companyAnnouncements", Shape::Texts),
    ("disableAllHooks", Shape::Switch),
    ("disabledMcpjsonServers", Shape::Texts),
    ("enableAllProjectMcpServers", Shape::Switch),
    ("enabledMcpjsonServers", Shape::Texts),
    ("enabledPlugins", Shape::Object),
    ("env", Shape::Object),
    ("fileSuggestion", Shape::Object),
    ("includeCoAuthoredBy", Shape::Switch),
    ("language", Shape::Text),
    ("model", Shape::Text),
    ("outputStyle", Shape::Text),
    ("plansDirectory", Shape::Text),
    ("respectGitignore", Shape::Switch),
    ("sandbox", Shape::Object),
    ("sandbox.autoAllowBashIfSandboxed", Shape::Switch),
    ("sandbox.enabled", Shape::Switch),
    ("spinnerTipsEnabled", Shape::Switch),
    ("statusLine", Shape::Object),
    ("useAutoModeDuringPlan", Shape::Switch),
];

impl Shape {
    pub fn check(self, source: &Source, path: &[impl AsRef<str>], node: &Node) -> Option<Defect> {
        let text = node.as_str();
        let listed = || text.map(|text| json!([text]));
        let number = || text?.parse::<u32>().ok().map(Value::from);
        let closest = |words: &[&str]| text.and_then(|text| nearest(text, words.iter().copied())).map(Value::from);
        let modes = Mode::ALL.map(Mode::id);
        let (wanted, repair) = match self {
            Self::Text if text.is_none() => (msg!("cc-shape-text"), None),
            Self::Switch if node.as_bool().is_none() => {
                (msg!("cc-shape-switch"), text.and_then(|text| text.parse::<bool>().ok()).map(Value::from))
            }
            Self::Count if !node.as_f64().is_some_and(|count| count >= 0.0 && count.fract() == 0.0) => {
                (msg!("cc-shape-count"), number())
            }
            Self::Seconds if !node.as_f64().is_some_and(|seconds| seconds > 0.0) => {
                (msg!("cc-shape-seconds"), number())
            }
            Self::Object if !node.is_object() => (msg!("cc-shape-object"), None),
            Self::List | Self::Texts if !node.is_array() => (msg!("cc-shape-list"), listed()),
            Self::Texts if node.items().iter().any(|item| item.as_str().is_none()) => (msg!("cc-shape-texts"), None),
            Self::Mode if text.and_then(Mode::named).is_none() => {
                (msg!("cc-shape-word", words = modes.join(", ")), closest(&modes))
            }
            Self::Word(words) if !text.is_some_and(|text| words.contains(&text)) => {
                let only = <[&str; 1]>::try_from(words).ok().filter(|_| node.as_bool() == Some(true));
                (msg!("cc-shape-word", words = words.join(", ")), closest(words).or(only.map(|[word]| word.into())))
            }
            _ => return None,
        };
        let path: Vec<String> = path.iter().map(|part| part.as_ref().to_owned()).collect();
        let problem = msg!("cc-bad-value", key = path.join("."), wanted = wanted);
        Some(Defect { location: source.locate(node.range.clone()), path, problem, repair, spreads: false })
    }
}
