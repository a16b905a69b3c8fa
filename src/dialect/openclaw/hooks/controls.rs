//! A hook as the window shows it, with the switches that decide whether it fires.

use super::OpenClaw;
use super::owners::{Owner, Standing};
use super::registry::{matcher, typed};
use crate::dialect::openclaw::config::{Read, path};
use crate::dialect::openclaw::validate::key;
use crate::model::{Control, Field, Handler, OnFailure};
use crate::script::Hook;

/// Between the tools of a matcher.
pub const SEPARATOR: &str = ", ";

impl OpenClaw {
    pub(super) fn handler(&self, hook: &Hook) -> Handler {
        let (registry, typed) = (self.registry(), typed(hook));
        let ordered = typed.is_some_and(|typed| typed.flow().is_ordered());
        let on_failure = typed.map_or(OnFailure::GoesOn, |typed| typed.on_failure());
        let mut handler = registry.scripts.handler(hook, ordered, on_failure, registry.death(&self.config, hook));
        handler.matcher = matcher(hook).map(|names| names.join(SEPARATOR));
        let owner = registry.owner(hook.script);
        handler.fields.push(self.enablement(owner));
        if typed.is_some_and(|typed| typed.needs_conversation_access) {
            handler.fields.push(self.switch(&owner.path("hooks.allowConversationAccess"), "hook-access", false));
        }
        if typed.is_some_and(|typed| typed.prompt_injection) {
            handler.fields.push(self.switch(&owner.path("hooks.allowPromptInjection"), "hook-injection", true));
        }
        handler
    }

    pub(super) fn switches(&self) -> Vec<Field> {
        let owners = &self.registry().owners;
        let of_kind =
            |is_plugin| owners.iter().filter(move |it| it.is_plugin == is_plugin).map(|it| self.enablement(it));
        let loads_folders = owners.iter().any(|owner| !owner.is_plugin && owner.standing == Standing::Loaded);
        let mut fields = vec![self.switch(&path("plugins.enabled"), "hook-plugins", true)];
        fields.extend(of_kind(true));
        fields.push(self.switch(&path("hooks.internal.enabled"), "hook-internal", loads_folders));
        fields.extend(of_kind(false));
        fields
    }

    fn switch(&self, path: &[String], id: &str, default: bool) -> Field {
        let node = self.config.lookup(path);
        Field::new(key(path), id, Control::Switch(node.flag().unwrap_or(default))).at(node.place())
    }

    /// Locked where the owner's own `enabled` would change nothing.
    fn enablement(&self, owner: &Owner) -> Field {
        let id = if owner.is_plugin { "hook-plugin-on" } else { "hook-folder-on" };
        let master = if owner.is_plugin { "plugins.enabled" } else { "hooks.internal.enabled" };
        let is_denied = owner.is_plugin && self.config.at("plugins.deny").holds(&owner.id);
        let is_moot = is_denied || self.config.at(master).is_off();
        let is_futile = owner.standing == Standing::Overlooked && !owner.can_be_enabled;
        let (path, help) = (owner.path("enabled"), msg!(format!("{id}.help")));
        Field {
            key: key(&path),
            label: msg!(id, name = &owner.id),
            help,
            control: Control::Switch(owner.standing == Standing::Loaded),
            location: self.config.lookup(&path).place(),
            locked: owner.silence().filter(|_| is_moot || is_futile),
        }
    }
}
