//! Adds and removes list entries so that nothing else changes.
//!
//! Some lists replace another once they exist, and some allow everything once they are empty.

use serde_json::json;

use super::super::catalog::{CATALOG, NO_TOOLS, sandbox_denies};
use super::super::config::{Config, Node, Read, below};
use super::super::toolbox::{Entry, List};
use super::draft::{Draft, shown};
use crate::text::Msg;

fn keys(path: &[String]) -> Vec<&str> {
    path.iter().map(String::as_str).collect()
}

pub fn is_tool_list(path: &[String]) -> bool {
    let in_rules = match keys(path).as_slice() {
        ["tools", "agentToAgent" | "elevated", ..] => false,
        ["tools", ..] | ["agents", "entries", _, "tools", ..] | ["channels", ..] => true,
        _ => false,
    };
    in_rules && path.last().is_some_and(|key| matches!(&**key, "allow" | "alsoAllow" | "deny"))
}

/// The entries that apply while a list is absent, and that writing it would replace.
pub fn inherited<'a>(config: &'a Config, path: &'a [String]) -> Vec<Entry<'a>> {
    let written = |list: Option<&'a Node>| list.list().map(|list| List::Written(list).entries().collect());
    let built_in = |names: &'static [&'static str]| List::BuiltIn(names).entries().collect();
    let all = keys(path);
    let (agent, rest) = match all.as_slice() {
        ["agents", "entries", id, rest @ ..] => (Some(*id), rest),
        rest => (None, rest),
    };
    let global = || config.lookup(&path[3..]);
    match (agent, rest) {
        _ if config.lookup(path).is_some() => Vec::new(),
        (_, ["tools", "sandbox", "tools", key]) => {
            written(config.at("tools.sandbox.tools").get(key)).unwrap_or_else(|| match *key {
                "allow" => built_in(&CATALOG.sandbox_default_allow),
                "deny" => {
                    let own = config.lookup(&path[..path.len() - 1]);
                    let asked = |key| own.get(key).or(config.at("tools.sandbox.tools").get(key));
                    let denied = sandbox_denies(asked("allow").texts().chain(asked("alsoAllow").texts()).collect());
                    denied.map(|text| Entry { text, node: None }).collect()
                }
                _ => Vec::new(),
            })
        }
        (Some(_), ["tools", "alsoAllow"] | ["tools", "byProvider", _, "alsoAllow"]) => {
            written(global()).unwrap_or_default()
        }
        (Some(_), ["subagents", "allowAgents"]) => written(config.at("agents.defaults.subagents.allowAgents"))
            .unwrap_or_else(|| vec![Entry { text: &path[2], node: None }]),
        _ => Vec::new(),
    }
}

/// Why a list cannot take an entry: `allow` and `alsoAllow` may not both have some, except in a channel's block.
pub fn conflict(config: &Config, path: &[String]) -> Option<Msg> {
    let (key, block) = path.split_last().filter(|_| is_tool_list(path) && path[0] != "channels")?;
    let other = match &**key {
        "allow" => "alsoAllow",
        "alsoAllow" => "allow",
        _ => return None,
    };
    let is_filled = |path: &[String]| !config.lookup(path).items().is_empty();
    (is_filled(&below(block, other)) && !is_filled(path))
        .then(|| msg!("oc-edit-other-list", list = &**key, other = other))
}

impl Draft {
    /// Writes out the entries that a list inherits, if it has any.
    fn make_own(&mut self, path: &[String]) -> Result<(), Msg> {
        let entries: Vec<String> =
            inherited(&self.config, path).iter().map(|entry| entry.written().to_owned()).collect();
        if entries.is_empty() {
            return Ok(());
        }
        conflict(&self.config, path).map_or_else(|| self.set(path, &json!(entries)), Err)
    }

    pub fn add(&mut self, path: &[String], entry: &str) -> Result<(), Msg> {
        let entry = entry.trim();
        if entry.is_empty() {
            return Err(msg!("oc-edit-blank"));
        }
        conflict(&self.config, path).map_or(Ok(()), Err)?;
        self.make_own(path)?;
        match self.config.lookup(path).items() {
            [only] if only.text() == Some(NO_TOOLS) => self.respell(std::slice::from_ref(&only.spot.clone()), entry),
            _ if self.written(path).iter().any(|written| written == entry) => Ok(()),
            _ => self.append(path, &json!(entry)),
        }
    }

    pub fn remove(&mut self, path: &[String], entry: &str) -> Result<(), Msg> {
        self.make_own(path)?;
        let items = self.config.lookup(path).items();
        let (going, staying): (Vec<&Node>, Vec<&Node>) =
            items.iter().partition(|item| shown(item).trim() == entry.trim());
        let emptied =
            !going.is_empty() && staying.iter().all(|item| item.text().is_some_and(|text| text.trim().is_empty()));
        let spots: Vec<_> = going.iter().map(|item| item.slot.clone()).collect();
        match keys(path).as_slice() {
            [.., "allow"] if emptied && is_tool_list(path) && entry != NO_TOOLS => self.respell(&spots, NO_TOOLS),
            [.., "allow" | "allowedSessionKeyPrefixes"] if emptied && path[0] != "gateway" => {
                Err(msg!("oc-edit-would-open"))
            }
            _ => self.delete(&spots),
        }
    }
}
