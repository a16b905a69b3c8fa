//! The sections that exist both globally and for each agent.

use std::sync::Arc;

use super::super::config::{Read, below};
use super::super::edit::{NEW_BLOCK, NEW_SENDERS};
use super::super::exec::{ExecPolicy, MODES};
use super::super::session::Block;
use super::form::{Form, Remarked, ask, dialog, field, options, remove_button, section};
use crate::model::{Control, Field, Section, Tone};
use crate::text::Msg;

/// Of many blocks, only this many and the one that applies get a section. The context bar leads to the rest.
const MOST_BLOCKS: usize = 8;

pub fn joined(base: &[String], dotted: &str) -> Vec<String> {
    base.iter().cloned().chain(dotted.split('.').map(str::to_owned)).collect()
}

fn action(name: &str, target: &[String]) -> Vec<String> {
    [name.to_owned()].into_iter().chain(target.iter().cloned()).collect()
}

impl Form<'_> {
    pub fn applies(self, block: &[String]) -> bool {
        self.pipeline.gates.iter().any(|gate| gate.path == block)
    }

    pub fn block_section(self, title: Msg, block: &[String], with_profile: bool) -> Section {
        let profile = with_profile.then(|| self.profile(block, msg!("oc-profile-none")));
        let fields = profile.into_iter().chain(self.rules(block)).chain([remove_button(block, "remove-block")]);
        let applies = self.applies(block);
        section(title, applies, fields.collect())
            .remark(Tone::Muted, (!applies).then(|| msg!("oc-remark-other-context")))
    }

    /// A section for each block of a `byProvider` or `toolsBySender` map. `title` is a message that takes the key.
    pub fn blocks(self, map: &[String], title: &'static str) -> Vec<Section> {
        let with_profile = map.last().is_some_and(|key| key == "byProvider");
        let map = Block::at(self.config, map.to_vec());
        let shown = map
            .iter()
            .flat_map(Block::children)
            .enumerate()
            .filter(|(at, block)| *at < MOST_BLOCKS || self.applies(&block.path));
        shown.map(|(_, block)| self.block_section(msg!(title, key = block.key()), &block.path, with_profile)).collect()
    }

    pub fn new_block(self, map: &[String], id: &str, key_id: &str) -> Field {
        dialog(&action(NEW_BLOCK, map), id, vec![ask("key", key_id, "")])
    }

    /// `owner` is empty for the global settings, or the agent's path.
    pub fn commands_and_files(self, owner: &[String]) -> Section {
        let at = |dotted| joined(owner, dotted);
        let global = |dotted| self.config.at(dotted).filter(|_| !owner.is_empty());
        let own = self.config.lookup(&at("tools.exec"));
        let policy = ExecPolicy::of(&[global("tools.exec"), own]);
        let mode = Control::Choice { value: policy.mode().to_owned(), options: options(&MODES) };
        let hosts = options(&["auto", "sandbox", "gateway", "node"]);
        let senders = at("tools.elevated.allowFrom");
        let mut fields = vec![
            field(&at("tools.exec.mode"), "exec-mode", mode).at(ExecPolicy::of(&[own]).cause.place()),
            self.choice(&at("tools.exec.host"), "exec-host", global("tools.exec.host").text().unwrap_or("auto"), hosts),
            self.switch(&at("tools.fs.workspaceOnly"), "workspace-only", global("tools.fs.workspaceOnly").is_on()),
            self.switch(&at("tools.elevated.enabled"), "elevated", !global("tools.elevated.enabled").is_off()),
        ];
        fields.extend(self.config.lookup(&senders).members().map(|(channel, _)| Field {
            label: msg!("oc-elevated-on", channel = channel),
            ..self.list(&below(&senders, channel), "elevated-from", "nobody", Arc::default())
        }));
        let asked = vec![
            ask("channel", "channel", self.pipeline.session.channel().unwrap_or_default()),
            ask("sender", "sender-id", ""),
        ];
        fields.push(dialog(&action(NEW_SENDERS, &senders), "add-elevated", asked));
        let idle = (!self.pipeline.has("exec")).then(|| msg!("oc-remark-no-exec"));
        section(msg!("oc-section-commands"), false, fields).remark(Tone::Muted, idle)
    }

    /// `owner` is `agents.defaults` or the agent's path.
    pub fn sandbox_fields(self, owner: &[String]) -> Vec<Field> {
        let at = |key| joined(&below(owner, "sandbox"), key);
        let shared = |key, default| self.config.at("agents.defaults.sandbox").at(key).text().unwrap_or(default);
        let choice =
            |key, id, default, values: &[&str]| self.choice(&at(key), id, shared(key, default), options(values));
        vec![
            choice("mode", "sandbox-mode", "off", &["off", "non-main", "all"]),
            choice("workspaceAccess", "workspace-access", "none", &["none", "ro", "rw"]),
            choice("scope", "sandbox-scope", "agent", &["session", "agent", "shared"]),
            choice("sessionToolsVisibility", "sandbox-visibility", "spawned", &["spawned", "all"]),
            self.text(
                &at("docker.network"),
                "network",
                self.config.at("agents.defaults.sandbox.docker.network").map_or("none", Read::written),
            ),
            self.list(&at("docker.binds"), "binds", "none", Arc::default()),
        ]
    }

    pub fn spawn_fields(self, owner: &[String]) -> Vec<Field> {
        let required = self.config.at("agents.defaults.subagents.requireAgentId").is_on();
        let list = joined(owner, "subagents.allowAgents");
        let empty = if self.config.lookup(&list).is_some() { "nobody" } else { "itself" };
        vec![
            self.list(&list, "allow-agents", empty, self.agent_ids.clone()),
            self.switch(&joined(owner, "subagents.requireAgentId"), "require-agent-id", required),
        ]
    }
}
