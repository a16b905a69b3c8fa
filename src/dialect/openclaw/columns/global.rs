//! The left column: the rules for every agent, and the ways in.

use std::sync::Arc;

use super::super::config::{Node, Read, below, path};
use super::super::edit::{DEFAULT_AGENT, NEW_BINDING};
use super::form::{Form, Remarked, ask, dialog, field, options, remove_button, section};
use crate::model::{Control, Field, Section, Tone};

const MOST_BINDINGS: usize = 40;

impl Form<'_> {
    pub fn global_sections(self) -> Vec<Section> {
        let tools = path("tools");
        let fields = [self.profile(&tools, msg!("oc-profile-none"))].into_iter().chain(self.rules(&tools));
        let mut sections = vec![Section { fields: fields.collect(), ..Section::default() }];
        sections.extend(self.blocks(&path("tools.byProvider"), "oc-section-provider"));
        let more = vec![
            self.new_block(&path("tools.byProvider"), "add-provider", "provider-key"),
            self.switch(&path("tools.web.search.enabled"), "web-search", true),
            self.switch(&path("tools.web.fetch.enabled"), "web-fetch", true),
            self.switch(&path("tools.exec.applyPatch.enabled"), "apply-patch", true),
        ];
        sections.extend([
            self.commands_and_files(&[]),
            self.between_agents(),
            self.routing(),
            self.gateway(),
            self.webhooks(),
            section(msg!("oc-section-more"), false, more),
        ]);
        sections
    }

    fn between_agents(self) -> Section {
        let fields = vec![
            self.switch(&path("tools.agentToAgent.enabled"), "agent-to-agent", true),
            self.list(&path("tools.agentToAgent.allow"), "peers", "every-agent", self.agent_ids.clone()),
            self.choice(
                &path("tools.sessions.visibility"),
                "visibility",
                "all",
                options(&["self", "tree", "agent", "all"]),
            ),
        ];
        section(msg!("oc-section-between"), false, fields)
    }

    fn routing(self) -> Section {
        let (config, agents) = (self.config, options(self.agent_ids));
        let default = config.default_agent();
        let choice = Control::Choice {
            value: default.map(|agent| agent.id.to_owned()).unwrap_or_default(),
            options: [(String::new(), msg!("oc-default-nobody"))].into_iter().chain(agents.clone()).collect(),
        };
        let mut fields = vec![Field {
            locked: (config.agent_count() == 1).then(|| msg!("oc-default-only-one")),
            ..field(&path(DEFAULT_AGENT), "default-agent", choice)
                .at(default.and_then(|agent| agent.get("default")).place())
        }];
        let bindings = config.get("bindings").items();
        let is_mine = |binding: &Node| binding.get("agentId").text() == Some(self.pipeline.session.agent.id);
        let shown =
            bindings.iter().enumerate().filter(|(_, binding)| bindings.len() <= MOST_BINDINGS || is_mine(binding));
        for (index, binding) in shown.take(MOST_BINDINGS) {
            let place = below(&path("bindings"), &index.to_string());
            let parts = ["channel", "accountId", "guildId", "teamId", "peer.kind", "peer.id"]
                .map(|key| binding.get("match").at(key).written());
            let name = parts.into_iter().filter(|part| !matches!(*part, "" | "*")).collect::<Vec<_>>().join(" · ");
            let route = self.choice(&below(&place, "agentId"), "binding", "", agents.clone());
            fields.push(Field { label: msg!("oc-binding-of", name = &name), ..route });
            fields.push(Field {
                label: msg!("oc-binding-remove", name = name),
                ..remove_button(&place, "remove-binding")
            });
        }
        let kinds =
            [(String::new(), msg!("oc-binding-any-chat"))].into_iter().chain(options(&["direct", "group", "channel"]));
        let asked = vec![
            ask("channel", "channel", ""),
            field(&path("kind"), "peer-kind", Control::Choice { value: String::new(), options: kinds.collect() }),
            ask("peer", "peer-id", ""),
            field(
                &path("agentId"),
                "binding",
                Control::Choice { value: self.pipeline.session.agent.id.to_owned(), options: agents },
            ),
        ];
        fields.push(dialog(&path(NEW_BINDING), "add-binding", asked));
        let cut = (bindings.len() > MOST_BINDINGS).then(|| msg!("oc-remark-own-bindings", count = bindings.len()));
        section(msg!("oc-section-routing"), false, fields).remark(Tone::Muted, cut)
    }

    fn gateway(self) -> Section {
        let by_password = self.config.at("gateway.auth.mode").text() == Some("password");
        let names = &self.pipeline.toolbox.names;
        let fields = vec![
            self.choice(
                &path("gateway.bind"),
                "bind",
                "loopback",
                options(&["loopback", "tailnet", "lan", "auto", "custom"]),
            ),
            self.choice(
                &path("gateway.auth.mode"),
                "auth-mode",
                "token",
                options(&["token", "password", "trusted-proxy", "none"]),
            ),
            match by_password {
                true => self.secret(&path("gateway.auth.password"), "gateway-password"),
                false => self.secret(&path("gateway.auth.token"), "gateway-token"),
            },
            self.list(&path("gateway.tools.deny"), "http-deny", "none", names.clone()),
            self.list(&path("gateway.tools.allow"), "http-allow", "none", names.clone()),
        ];
        section(msg!("oc-section-gateway"), false, fields)
    }

    fn webhooks(self) -> Section {
        let agents = path("hooks.allowedAgentIds");
        let empty = if self.config.lookup(&agents).is_some() { "nobody" } else { "every-agent" };
        let fields = vec![
            self.switch(&path("hooks.enabled"), "webhooks", false),
            self.secret(&path("hooks.token"), "webhook-token"),
            self.text(&path("hooks.path"), "webhook-path", "/hooks"),
            self.list(&agents, "webhook-agents", empty, self.agent_ids.clone()),
            self.text(&path("hooks.defaultSessionKey"), "session-key", ""),
            self.switch(&path("hooks.allowRequestSessionKey"), "request-key", false),
            self.list(&path("hooks.allowedSessionKeyPrefixes"), "key-prefixes", "any-key", Arc::default()),
        ];
        section(msg!("oc-section-webhooks"), false, fields)
    }
}
