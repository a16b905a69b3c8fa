//! Turns an intent into text edits. A key's path is that of the merged config, with the roster as a map.

mod agents;
mod draft;
mod lists;
mod place;

use serde_json::{Value, json};

pub use draft::{rewrite, shown};
pub use lists::{conflict, inherited};

use super::OpenClaw;
use super::channels::Channel;
use super::config::{Read, below, path};
use super::session::Block;
use crate::model::Intent;
use crate::text::Msg;
use crate::workspace::{Edit, Snapshot};
use draft::Draft;

/// The first parts of keys that name no setting, but something to do.
pub const NEW_BLOCK: &str = "+block";
pub const NEW_GROUP: &str = "+group";
pub const NEW_BINDING: &str = "+binding";
pub const NEW_SENDERS: &str = "+senders";
pub const DEFAULT_AGENT: &str = "+default";

pub(super) fn plan(policy: &OpenClaw, files: &Snapshot, intent: &Intent) -> Result<Edit, Msg> {
    if let Some(edit) = crate::script::plan(files, intent) {
        return edit;
    }
    files.editable(&super::config::main_file())?;
    let is_own = policy.files.differing(files).is_some_and(|mut paths| paths.next().is_none());
    let mut draft = Draft::new(files, is_own.then(|| policy.config.clone()));
    match intent {
        Intent::Set(key, value) => draft.choose(&key.path, value),
        Intent::Unset(key) => draft.reset(&key.path),
        Intent::Add(key, entry) => draft.add(&key.path, entry),
        Intent::Remove(key, entry) => draft.remove(&key.path, entry),
        Intent::Place { subject, tool, layer, inside } => draft.place(subject, tool, *layer, *inside),
        Intent::AddAgent { name, parent } => draft.add_agent(name.trim(), parent.as_deref()),
        Intent::RenameAgent { from, to } => draft.rename_agent(from, to.trim()),
        Intent::RemoveAgent(name) => draft.remove_agent(name),
        Intent::Text(_) | Intent::All(_) => Ok(()),
    }?;
    Ok(draft.edit)
}

impl Draft {
    fn choose(&mut self, key: &[String], value: &Value) -> Result<(), Msg> {
        let optional = |name: &str| value[name].as_str().map(str::trim).filter(|text| !text.is_empty());
        let field = |name: &str| optional(name).ok_or_else(|| msg!("oc-edit-blank"));
        let rest = key.get(1..).unwrap_or_default();
        match key.first().map_or("", String::as_str) {
            NEW_BLOCK => self.add_block(rest, field("key")?),
            NEW_GROUP => self.add_group(&field("channel")?.to_lowercase(), field("group")?),
            NEW_SENDERS => self.add(&below(rest, &field("channel")?.to_lowercase()), field("sender")?),
            NEW_BINDING => {
                let mut wanted = json!({ "channel": field("channel")?.to_lowercase(), "accountId": "*" });
                if let Some(kind) = optional("kind") {
                    wanted["peer"] = json!({ "kind": kind, "id": optional("peer").unwrap_or("*") });
                }
                self.append(&path("bindings"), &json!({ "agentId": field("agentId")?, "match": wanted }))
            }
            DEFAULT_AGENT => self.set_default_agent(value.as_str().unwrap_or_default()),
            _ if value == "" => self.reset(key),
            _ => self.drop_older_exec_keys(key).and_then(|()| self.set(key, value)),
        }
    }

    fn reset(&mut self, key: &[String]) -> Result<(), Msg> {
        match key.first().map(String::as_str) {
            Some(DEFAULT_AGENT) => self.set_default_agent(""),
            _ => self.drop_older_exec_keys(key).and_then(|()| self.unset(key)),
        }
    }

    /// `exec.mode` takes the place of `security` and `ask`, and may not stand beside them.
    fn drop_older_exec_keys(&mut self, key: &[String]) -> Result<(), Msg> {
        match key.strip_suffix(path("tools.exec.mode").as_slice()) {
            Some(_) => {
                ["security", "ask"].iter().try_for_each(|older| self.unset(&below(&key[..key.len() - 1], older)))
            }
            None => Ok(()),
        }
    }

    /// A block replaces the more general one, so it starts as a copy of it.
    fn add_copy(&mut self, place: &[String], replaced: Option<Value>) -> Result<(), Msg> {
        match self.config.lookup(place) {
            Some(taken) => Err(msg!("json-key-taken", key = place.join("."), place = &taken.key_location())),
            None => self.set(place, &replaced.unwrap_or_else(|| json!({}))),
        }
    }

    fn add_block(&mut self, map: &[String], key: &str) -> Result<(), Msg> {
        let (channel, sender) = match key.strip_prefix("channel:").and_then(|rest| rest.split_once(':')) {
            Some((channel, id)) => (channel, id),
            None => ("", key.strip_prefix("id:").unwrap_or(key)),
        };
        let config = &self.config;
        let own = Block::at(config, map.to_vec());
        let replaced = if map.last().is_some_and(|last| last == "byProvider") {
            own.map(|own| own.for_model(key)).unwrap_or_default()
        } else if map[0] == "channels" {
            let scope = Block::at(config, map[..map.len() - 1].to_vec());
            let group = scope.as_ref().map(|scope| scope.key());
            let matching = own.iter().flat_map(|own| own.for_sender(channel, Some(sender)));
            let general = Channel::new(config, &map[1]).rules(group, Some(sender));
            matching.chain(scope.as_ref().and_then(|scope| scope.child("tools"))).chain(general).collect()
        } else {
            let global = Block::at(config, path("tools.toolsBySender"));
            own.iter().chain(&global).flat_map(|map| map.for_sender(channel, Some(sender))).collect()
        };
        self.add_copy(&below(map, key), replaced.first().map(|block| block.node.to_value()))
    }

    fn add_group(&mut self, channel: &str, group: &str) -> Result<(), Msg> {
        let channel = Channel::new(&self.config, channel);
        let groups = channel
            .setting(channel.groups_key())
            .map_or_else(|| below(&channel.path(), channel.groups_key()), |map| map.path);
        let place = match group.split_once('/') {
            Some((guild, room)) => below(&below(&below(&groups, guild), "channels"), room),
            None => below(&groups, group),
        };
        if !super::validate::has_place(&below(&place, "tools")) {
            return Err(msg!("oc-edit-no-groups", channel = &channel.id));
        }
        // The group's own `tools` would hide the sender rules of the general scope too.
        let general =
            channel.scopes(Some(group), None).into_iter().find(|scope| scope.path != place).map(|scope| scope.node);
        let senders =
            general.get("toolsBySender").filter(|_| self.config.lookup(&below(&place, "toolsBySender")).is_none());
        let (senders, tools) = (senders.map(|node| node.to_value()), general.get("tools").map(|node| node.to_value()));
        self.add_copy(&below(&place, "tools"), tools)?;
        senders.map_or(Ok(()), |senders| self.set(&below(&place, "toolsBySender"), &senders))
    }
}
