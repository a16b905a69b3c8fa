//! Risks at the ways in: the gateway, the webhook endpoint and the channels.

use serde_json::json;

use super::super::catalog::{CATALOG, canonical};
use super::super::config::{Config, Node, Read, below, path};
use super::super::secrets::{is_literal, names_a_secret};
use super::super::validate::{key, set};
use super::super::{OpenClaw, channels};
use super::{Found, add_to};
use crate::finding;
use crate::model::{Effect, Intent, Proposal, Subject};
use crate::text::Msg;

const SHORTEST_TOKEN: usize = 24;
const INTERPRETERS: [&str; 9] = ["python", "node", "ruby", "perl", "php", "bash", "sh", "zsh", "deno"];

pub fn check(policy: &OpenClaw, found: &mut Found) {
    gateway(&policy.config, found);
    webhooks(&policy.config, found);
    tokens(&policy.config, found);
    everywhere(&policy.config, found);
    open_channels(policy, found);
}

fn is_placeholder(text: &str) -> bool {
    let text = text.to_lowercase();
    text.starts_with('<')
        || ["changeme", "change-me", "change_me", "your", "dummy", "placeholder", "xxxx", "replace"]
            .iter()
            .any(|word| text.contains(word))
}

fn gateway(config: &Config, found: &mut Found) {
    let (bind, mode) = (config.at("gateway.bind"), config.at("gateway.auth.mode"));
    let fix = || set(&path("gateway.auth.mode"), json!("token"));
    match (mode, mode.text(), bind.text().filter(|bind| *bind != "loopback")) {
        (Some(mode), Some("none"), Some(_)) => {
            found.add(finding!(Error, "oc-open-gateway", mode.location(), bind = bind.written()).with_fix(fix()));
        }
        (Some(mode), Some("none"), None) => {
            found.add(finding!(Warning, "oc-no-gateway-auth", mode.location()).with_fix(fix()))
        }
        (Some(mode), Some("trusted-proxy"), _) if config.at("gateway.trustedProxies").items().is_empty() => {
            found.add(finding!(Warning, "oc-no-trusted-proxy", mode.location()));
        }
        _ => {}
    }
    if let Some(funnel) = config.at("gateway.tailscale.mode").filter(|mode| mode.text() == Some("funnel")) {
        found.add(
            finding!(Warning, "oc-public-gateway", funnel.location())
                .with_fix(set(&path("gateway.tailscale.mode"), json!("serve"))),
        );
    }
    for entry in config.at("gateway.tools.allow").items() {
        let (tool, written) = (canonical(entry.text().unwrap_or_default()), entry.written());
        let lifts =
            CATALOG.gateway_http_default_deny.contains(&&*tool) && !config.at("gateway.tools.deny").holds(&tool);
        let finding = match lifts {
            true => finding!(Warning, "oc-http-ban-lifted", entry.location(), tool = written),
            false => finding!(Note, "oc-http-allow-idle", entry.location(), tool = written),
        };
        let remove = Intent::Remove(key(&path("gateway.tools.allow")), written.to_owned());
        found.add(finding.with_fix(Proposal::new(msg!("oc-fix-remove", entry = written), remove)));
    }
    for entry in config.at("gateway.tools.deny").items() {
        if entry.text().is_some_and(|name| name.contains('*') || name.starts_with("group:")) {
            found.add(finding!(Warning, "oc-http-deny-idle", entry.location(), entry = entry.written()));
        }
    }
}

fn webhooks(config: &Config, found: &mut Found) {
    let Some(enabled) = config.at("hooks.enabled").filter(|enabled| enabled.is_on()) else { return };
    let (prefixes, default_key) = (config.at("hooks.allowedSessionKeyPrefixes"), config.at("hooks.defaultSessionKey"));
    let unfit = !config.webhooks_admit_key(default_key.text().unwrap_or("hook:"));
    for (node, cause) in [
        (Some(enabled).filter(|_| config.at("hooks.token").written().trim().is_empty()), "oc-webhooks-need-token"),
        (
            config.at("hooks.path").filter(|path| path.text().is_some_and(|path| path.trim() == "/")),
            "oc-webhooks-at-root",
        ),
        (default_key.filter(|_| unfit), "oc-webhooks-default-key"),
        (prefixes.filter(|_| unfit && default_key.is_none()), "oc-webhooks-own-keys"),
    ] {
        node.into_iter()
            .for_each(|node| found.add(finding!(Error, "oc-webhooks-refused", node.location(), cause = msg!(cause))));
    }
    let agents = config.at("hooks.allowedAgentIds");
    if config.agent_count() > 1 && (agents.is_none() || agents.holds("*")) {
        found.add(finding!(Warning, "oc-webhooks-any-agent", agents.unwrap_or(enabled).key_location()));
    }
    let chosen = config.at("hooks.allowRequestSessionKey").filter(|allowed| allowed.is_on());
    if let Some(chosen) = chosen.filter(|_| config.webhooks_admit_key("agent:")) {
        let fix = prefixes.is_none().then(|| add_to(&path("hooks.allowedSessionKeyPrefixes"), &["hook:"]));
        found.add(finding!(Warning, "oc-webhooks-any-session", chosen.key_location()).with_fix(fix));
    }
}

fn tokens(config: &Config, found: &mut Found) {
    for dotted in ["gateway.auth.token", "gateway.auth.password", "hooks.token"] {
        let Some(node) = config.at(dotted) else { continue };
        let known = node.string().filter(|text| text.unset.is_none() && !text.value.is_empty());
        if known.is_some_and(|text| text.value.chars().count() < SHORTEST_TOKEN || is_placeholder(&text.value)) {
            found.add(finding!(Warning, "oc-weak-token", node.key_location(), key = dotted, least = SHORTEST_TOKEN));
        }
        let same = |own: &&Node| dotted != "hooks.token" && own.text().is_some_and(|token| Some(token) == node.text());
        if let Some(reused) = config.at("hooks.token").filter(same) {
            let finding = finding!(Warning, "oc-reused-token", reused.key_location());
            found.add(finding.also_at(node.key_location(), msg!("oc-label-gateway-token")));
        }
    }
}

/// Settings that are risky wherever they stand.
fn everywhere(config: &Config, found: &mut Found) {
    config.root.walk(&mut Vec::new(), &mut |keys, node| match keys {
        [.., flag] if node.is_on() && (flag.starts_with("dangerously") || flag.starts_with("allowUnsafe")) => {
            found.add(finding!(Warning, "oc-dangerous-flag", node.key_location(), key = *flag));
        }
        ["tools", "elevated", "allowFrom", channel]
            if node.text() == Some("*") && !config.at("tools.elevated.enabled").is_off() =>
        {
            found.add(finding!(Warning, "oc-anyone-elevated", node.location(), channel = *channel));
        }
        [.., "tools", "exec"] => {
            let is_interpreter =
                |name: &str| INTERPRETERS.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
            let has_profile = |name: &str| {
                [Some(node), config.at("tools.exec")].iter().any(|exec| exec.get("safeBinProfiles").get(name).is_some())
            };
            for bin in node
                .get("safeBins")
                .items()
                .iter()
                .filter(|bin| bin.text().is_some_and(|name| is_interpreter(name) && !has_profile(name)))
            {
                found.add(finding!(Warning, "oc-safe-interpreter", bin.location(), name = bin.written()));
            }
        }
        [.., name] if is_literal(node.written()) && names_a_secret(name) && !is_placeholder(node.written()) => {
            found.add(finding!(Warning, "oc-plain-secret", node.key_location(), key = keys.join(".")));
        }
        _ => {}
    });
}

fn open_channels(policy: &OpenClaw, found: &mut Found) {
    let config = &policy.config;
    for channel in channels::configured(config) {
        let own = config.lookup(&channel.path());
        if let Some(own) = own.filter(|_| config.fallback_agent().is_none() && channel.bindings().next().is_none()) {
            found.add(finding!(Warning, "oc-no-route", own.key_location(), channel = &channel.name));
        }
        let senders = channel.setting("allowFrom").map(|list| list.node);
        let lacks_senders = |policy: &&Node| match policy.text() {
            Some("open") => !senders.holds("*"),
            Some("allowlist") => senders.items().is_empty(),
            _ => false,
        };
        if let Some(policy) = channel.setting("dmPolicy").map(|policy| policy.node).filter(lacks_senders) {
            found.add(finding!(Warning, "oc-dm-policy", policy.location(), policy = policy.written()));
        }
        for (group, sender) in channel.conversations().into_iter().filter(|(_, sender)| sender.is_none()) {
            let (Effect::Pass, Some(cause)) = channel.admits(group.as_deref(), None) else { continue };
            let (Some(agent), binding) = channel.route(group.as_deref(), None) else { continue };
            let scope = binding.at("session.dmScope").or(config.at("session.dmScope"));
            if group.is_none() && scope.text().is_none_or(|scope| scope == "main") {
                let fix = binding
                    .at("session.dmScope")
                    .is_none()
                    .then(|| set(&path("session.dmScope"), json!("per-channel-peer")));
                found.add(
                    finding!(Warning, "oc-shared-session", cause.location(), channel = &channel.name).with_fix(fix),
                );
            }
            let subject = Subject { channel: Some(channel.name.clone()), group, sender, ..Subject::agent(agent.id) };
            let pipeline = policy.pipeline(&subject);
            let session = pipeline.session;
            let on_host = !session.runs_commands_in_sandbox() || session.may_elevate().0;
            let unconfined = |tool: &&str| !session.is_sandboxed() && session.confinement(tool).is_none();
            let shell = Some("exec").filter(|_| on_host && !session.refuses_commands());
            let risky = shell.into_iter().chain(["read", "write", "edit"].into_iter().filter(unconfined));
            let risky: Vec<&str> = risky.filter(|tool| pipeline.has(tool)).collect();
            if !risky.is_empty() {
                let finding = finding!(
                    Warning,
                    "oc-open-channel",
                    cause.location(),
                    channel = &channel.name,
                    agent = agent.id,
                    tools = Msg::names(&risky)
                );
                let block = session
                    .sender_blocks()
                    .into_iter()
                    .next()
                    .map_or_else(|| path("tools.toolsBySender.*"), |block| block.path);
                found.add(finding.with_fix(add_to(&below(&block, "deny"), &risky)));
            }
        }
    }
}
