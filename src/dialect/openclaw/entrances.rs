//! The ways in from outside: a chat channel, the gateway's `/tools/invoke`, and the webhook endpoint.

use serde_json::Value;

use super::OpenClaw;
use super::catalog::{CATALOG, canonical};
use super::channels::{Channel, needs_more_than_a_subject};
use super::config::{Agent, Config, Node, Read};
use super::pipeline::Pipeline;
use super::ruling::{Ruling, check, pass_if};
use super::session::Session;
use crate::model::{Effect, Layer, Subject};

fn text<'a>(input: &'a Value, key: &str) -> Option<&'a str> {
    input.get(key)?.as_str()
}

fn is_set(input: &Value, key: &str) -> bool {
    input.get(key) == Some(&Value::Bool(true))
}

impl Config {
    pub fn webhooks_admit(&self, agent: &str) -> bool {
        let list = self.at("hooks.allowedAgentIds").list();
        list.is_none() || list.holds("*") || list.holds(agent)
    }

    pub fn webhooks_admit_key(&self, key: &str) -> bool {
        let mut prefixes = self.at("hooks.allowedSessionKeyPrefixes").texts().peekable();
        prefixes.peek().is_none() || prefixes.any(|prefix| key.to_lowercase().starts_with(&prefix.to_lowercase()))
    }

    fn addressee(&self, input: &Value) -> Option<Agent<'_>> {
        text(input, "agentId").map_or_else(|| self.fallback_agent(), |id| self.agent(id))
    }
}

impl<'a> Channel<'a> {
    /// Whether a sender gets a message through, and the setting that decides it.
    pub fn admits(&self, group: Option<&str>, sender: Option<&str>) -> (Effect, Option<&'a Node>) {
        let scopes = self.scopes(group, sender);
        if let Some(off) = scopes.first().and_then(|scope| scope.node.get("enabled")).filter(|enabled| enabled.is_off())
        {
            return (Effect::Block, Some(off));
        }
        let set = |key| self.setting(key).map(|block| block.node);
        let own = scopes.iter().find_map(|scope| scope.node.get("allowFrom").or(scope.node.get("users")));
        let senders = own.or(group.and(set("groupAllowFrom"))).or(set("allowFrom")).or(set("dm").get("allowFrom"));
        let listed = senders.holds("*")
            || sender.is_some_and(|id| senders.holds(id) || senders.holds(&format!("{}:{id}", self.id)));
        let unlisted_group = group.is_some() && scopes.is_empty() && set(self.groups_key()).members().next().is_some();
        let policy = self.admission(group);
        let effect = match (policy.text(), group) {
            (Some("disabled"), _) => Effect::Block,
            (Some("open"), _) if own.is_none() && !unlisted_group => Effect::Pass,
            (None | Some("allowlist"), Some(_)) if scopes.is_empty() && (unlisted_group || !listed) => Effect::Block,
            (Some("open"), Some(_)) if unlisted_group => Effect::Unknown,
            _ if listed => Effect::Pass,
            (None | Some("pairing"), None) => Effect::Ask,
            (Some("allowlist"), None) => Effect::Block,
            (_, Some(_)) if own.or(set("groupAllowFrom")).items().iter().next().is_some() => Effect::Block,
            _ => Effect::Unknown,
        };
        (effect, policy.or(senders))
    }
}

impl OpenClaw {
    /// Follows a request, and gives the session that it starts, if it starts one.
    pub(super) fn enter(&self, via: &str, input: &Value, ruling: &mut Ruling) -> Option<Subject> {
        match via {
            "channel" => self.by_channel(input, ruling),
            "webhook" => self.by_webhook(input, ruling),
            "gateway" => self.by_gateway(input, ruling),
            _ => {
                ruling.step(check("way-in", via, Effect::Unknown, msg!("oc-way-unknown", via = via), None));
                None
            }
        }
    }

    fn by_channel(&self, input: &Value, ruling: &mut Ruling) -> Option<Subject> {
        let name = text(input, "channel").unwrap_or_default().to_lowercase();
        let (channel, group, sender) = (Channel::new(&self.config, &name), text(input, "group"), text(input, "sender"));
        let configured = self.config.get("channels").get(&channel.id);
        if configured.is_none() || channel.setting("enabled").is_some_and(|enabled| enabled.node.is_off()) {
            ruling.step(check(
                "way-in",
                "channels",
                Effect::Block,
                msg!("oc-way-no-channel", channel = &name),
                configured,
            ));
            return None;
        }
        if !is_set(input, "admitted") {
            let (effect, cause) = channel.admits(group, sender);
            let id = match effect {
                Effect::Pass => "oc-way-admitted",
                Effect::Ask => "oc-way-pairing",
                Effect::Block => "oc-way-not-admitted",
                _ => "oc-way-admission-unknown",
            };
            let setting = if group.is_some() { "groupPolicy" } else { "dmPolicy" };
            ruling.step(check("way-in", setting, effect, msg!(id), cause)).then_some(())?;
        }
        if let Some(other) =
            channel.bindings().find(|binding| binding.get("match").is_some_and(needs_more_than_a_subject))
        {
            ruling.unless("bindings", msg!("oc-unless-binding"), Some(other));
        }
        let (agent, binding) = channel.route(group, sender);
        let wanted = text(input, "agentId");
        let (passes, detail) = match agent {
            None => (false, msg!("oc-way-no-route")),
            Some(agent) if wanted.is_some_and(|id| id != agent.id) => {
                (false, msg!("oc-way-other-agent", agent = agent.id))
            }
            Some(agent) if binding.is_none() => (true, msg!("oc-way-default-agent", agent = agent.id)),
            Some(agent) => (true, msg!("oc-way-bound", agent = agent.id)),
        };
        ruling.step(check("routing", "bindings", pass_if(passes), detail, binding)).then_some(())?;
        let (group, sender) = (group.map(str::to_owned), sender.map(str::to_owned));
        Some(Subject { channel: Some(name), group, sender, ..Subject::agent(agent?.id) })
    }

    fn by_webhook(&self, input: &Value, ruling: &mut Ruling) -> Option<Subject> {
        let config = &self.config;
        let mut gate = |stage, setting, passes, detail| {
            ruling.step(check(stage, setting, pass_if(passes), detail, config.at(setting))).then_some(())
        };
        let enabled = config.at("hooks.enabled").is_on();
        gate(
            "way-in",
            "hooks.enabled",
            enabled,
            msg!(if enabled { "oc-way-webhooks-on" } else { "oc-way-webhooks-off" }),
        )?;
        let token = is_set(input, "token");
        gate("way-in", "hooks.token", token, msg!(if token { "oc-way-token" } else { "oc-way-no-token" }))?;
        let Some(agent) = config.addressee(input) else {
            return gate("routing", "agents", false, msg!("oc-way-no-route")).and(None);
        };
        let admitted = config.webhooks_admit(agent.id);
        let id = if admitted { "oc-way-agent-allowed" } else { "oc-way-agent-refused" };
        gate("routing", "hooks.allowedAgentIds", admitted, msg!(id, agent = agent.id))?;
        if let Some(key) = text(input, "sessionKey") {
            let may = config.at("hooks.allowRequestSessionKey").is_on();
            gate(
                "routing",
                "hooks.allowRequestSessionKey",
                may,
                msg!(if may { "oc-way-keys" } else { "oc-way-no-keys" }),
            )?;
            let fits = config.webhooks_admit_key(key);
            let id = if fits { "oc-way-key-fits" } else { "oc-way-key-refused" };
            gate("routing", "hooks.allowedSessionKeyPrefixes", fits, msg!(id, key = key))?;
        }
        Some(Subject { session: Some("other".to_owned()), ..Subject::agent(agent.id) })
    }

    /// The endpoint calls one tool and starts no session.
    fn by_gateway(&self, input: &Value, ruling: &mut Ruling) -> Option<Subject> {
        let config = &self.config;
        let mode = config.at("gateway.auth.mode");
        let (effect, id) = match mode.text() {
            Some("none") => (Effect::Pass, "oc-way-no-auth"),
            _ if is_set(input, "token") => (Effect::Pass, "oc-way-token"),
            Some("trusted-proxy") => (Effect::Unknown, "oc-way-proxy"),
            _ => (Effect::Block, "oc-way-no-token"),
        };
        ruling.step(check("way-in", "gateway.auth", effect, msg!(id), mode)).then_some(())?;
        let tool = canonical(text(input, "tool")?);
        let subject = Subject::agent(config.addressee(input).unwrap_or_else(|| config.first_agent()).id);
        let toolbox = self.toolbox_for(&subject, Some(&tool));
        let pipeline = Pipeline::new(&toolbox, Session::new(config, &subject));
        // The endpoint runs on the host, so the sandbox's lists have no say.
        let trace = pipeline.trace(&self.plugins, toolbox.index(&tool)?);
        let mut steps = trace.into_iter().filter(|step| step.layer != Some(Layer::Right));
        steps.all(|step| ruling.step(step)).then_some(())?;
        let named =
            |key| config.at(key).items().iter().find(|entry| entry.text().is_some_and(|name| canonical(name) == tool));
        let (denied, lifted) = (named("gateway.tools.deny"), named("gateway.tools.allow"));
        let banned = CATALOG.gateway_http_default_deny.contains(&&*tool);
        let (effect, id, cause) = match &*tool {
            _ if denied.is_some() => (Effect::Block, "oc-way-http-denied", denied),
            _ if banned && lifted.is_none() => (Effect::Block, "oc-way-http-banned", None),
            "read" => (Effect::Block, "oc-way-http-absent", None),
            "ls" | "write" | "edit" => (Effect::Unknown, "oc-way-http-uncertain", None),
            _ if banned => (Effect::Pass, "oc-way-http-lifted", lifted),
            _ => (Effect::Pass, "oc-way-http-open", None),
        };
        ruling.step(check("tool-checks", "gateway.tools", effect, msg!(id, tool = &tool), cause));
        None
    }
}
