//! The rules in force, pooled from every source and arranged for look-ups.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::index::Index;
use super::{Form, List, Pattern, Rule, host_matches};
use crate::dialect::claude_code::catalog::mcp_server;
use crate::dialect::claude_code::places::Places;

#[derive(Default)]
pub struct Book {
    /// Those that the runtime accepts, from the strongest source down.
    pub rules: Vec<Arc<Rule>>,
    /// For each list, by tool. A rule for several tools of one MCP server lies under that server.
    shelves: [FxHashMap<Arc<str>, Shelf>; 3],
    /// For each list, the other rules with a `*` in the tool's name.
    globs: [Vec<Arc<Rule>>; 3],
    glob_indexes: [OnceLock<Index>; 3],
    has_exceptions: [bool; 3],
}

#[derive(Default)]
struct Shelf {
    whole: Vec<Arc<Rule>>,
    scoped: Vec<Arc<Rule>>,
    index: OnceLock<Box<Index>>,
}

fn indexed_text(rule: &Rule) -> &str {
    match rule.pattern() {
        Some(Pattern::Command(pattern)) => &pattern.glob,
        Some(Pattern::Path(pattern)) => &pattern.glob,
        Some(Pattern::Host(pattern)) => pattern,
        _ => rule.specifier().unwrap_or_default(),
    }
}

impl Book {
    pub fn new<'a>(rules: impl Iterator<Item = &'a Arc<Rule>>) -> Self {
        let mut book = Self::default();
        for rule in rules.filter(|rule| matches!(rule.form, Form::Whole | Form::Scoped(_))) {
            book.rules.push(rule.clone());
            book.has_exceptions[rule.list as usize] |= rule.is_exception();
            let key = match mcp_server(&rule.tool) {
                _ if !rule.tool.as_bytes().contains(&b'*') => &rule.tool,
                Some(server) if !server.contains('*') => &server.into(),
                _ => {
                    book.globs[rule.list as usize].push(rule.clone());
                    continue;
                }
            };
            let shelves = &mut book.shelves[rule.list as usize];
            let shelf = match shelves.get_mut(key) {
                Some(shelf) => shelf,
                None => shelves.entry(key.clone()).or_default(),
            };
            if rule.is_whole() { &mut shelf.whole } else { &mut shelf.scoped }.push(rule.clone());
        }
        book
    }

    pub fn has_exceptions(&self, list: List) -> bool {
        self.has_exceptions[list as usize]
    }

    /// The rules of a list that take in every call of the tool.
    pub fn whole<'a, 't>(&'a self, list: List, tool: &'t str) -> impl Iterator<Item = &'a Rule> + use<'a, 't> {
        let keys = [Some(tool), mcp_server(tool).filter(|server| *server != tool)].into_iter().flatten();
        let shelved = keys.filter_map(move |key| self.shelves[list as usize].get(key)).flat_map(|shelf| &shelf.whole);
        let globs = &self.globs[list as usize];
        let index = self.glob_indexes[list as usize].get_or_init(|| Index::new(globs.iter().map(|rule| &*rule.tool)));
        shelved
            .chain(index.candidates(tool).into_iter().map(|number| &globs[number]))
            .map(Arc::as_ref)
            .filter(move |rule| rule.names(tool))
    }

    /// The rules of a list that are written `tool(…)`.
    pub fn scoped(&self, list: List, tool: &str) -> &[Arc<Rule>] {
        self.shelves[list as usize].get(tool).map_or(&[], |shelf| &shelf.scoped)
    }

    /// Those of [`Self::scoped`] that could match the text, in order. A path is given in lower case.
    pub fn near(&self, list: List, tool: &str, text: &str) -> Vec<&Rule> {
        let Some(shelf) = self.shelves[list as usize].get(tool) else { return Vec::new() };
        let index = shelf.index.get_or_init(|| Index::new(shelf.scoped.iter().map(|rule| indexed_text(rule))).into());
        index.candidates(text).into_iter().map(|number| &*shelf.scoped[number]).collect()
    }

    pub fn command(&self, list: List, command: &str) -> impl Iterator<Item = &Rule> + use<'_> {
        let mut rules = self.near(list, "Bash", command);
        rules.retain(|rule| rule.command().is_some_and(|pattern| pattern.matches(command)));
        rules.into_iter()
    }

    pub fn host(&self, list: List, host: &str) -> Option<&Rule> {
        let matches =
            |rule: &&Rule| matches!(rule.pattern(), Some(Pattern::Host(pattern)) if host_matches(pattern, host));
        self.near(list, "WebFetch", host).into_iter().find(matches)
    }

    /// The deny rule that names this agent or skill.
    pub fn denies_name(&self, tool: &str, name: &str) -> Option<&Rule> {
        self.near(List::Deny, tool, name).into_iter().find(|rule| rule.specifier() == Some(name))
    }

    /// The first `Read(…)` or `Edit(…)` rule that matches the path, and that no later exception takes back.
    pub fn path(&self, list: List, tool: &str, path: &str, places: &Places) -> Option<&Rule> {
        let near = self.near(list, tool, &path.to_lowercase()).into_iter();
        let matching = near.filter_map(|rule| Some((rule, rule.depth_in(path, places)?)));
        let (exceptions, plain): (Vec<_>, Vec<_>) = matching.partition(|(rule, _)| rule.is_exception());
        // As in gitignore, an exception cannot reopen what lies in a folder that is matched whole.
        let is_taken_back = |(rule, depth): &(&Rule, usize)| {
            exceptions.iter().any(|(exception, at)| exception.follows(rule) && at <= depth)
        };
        plain.into_iter().find(|found| !is_taken_back(found)).map(|(rule, _)| rule)
    }
}

impl Rule {
    /// See [`super::PathPattern::depth_in`].
    pub fn depth_in(&self, path: &str, places: &Places) -> Option<usize> {
        let pattern = self.path()?;
        pattern.folders(self.list, self.scope, places).iter().filter_map(|folder| pattern.depth_in(folder, path)).min()
    }

    pub fn is_exception(&self) -> bool {
        self.text.as_bytes().contains(&b'!') && self.path().is_some_and(|pattern| pattern.is_exception)
    }

    /// It comes later in the same list of the same file.
    pub fn follows(&self, other: &Self) -> bool {
        self.list == other.list && self.location.file == other.location.file && self.index > other.index
    }
}
