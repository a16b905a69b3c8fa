//! The settings that a comparison looks at. Tool lists are not among them: their whole effect shows in the tools.

use std::borrow::Cow;

use crate::dialect::openclaw::config::{Config, Node, Read};
use crate::dialect::openclaw::session::Session;
use crate::model::Bearing::{self, Code, Grant, Rule, Scale, Setting};
use crate::model::Term;

/// With `allowAgents: ["*"]`, the sandboxes of only so many targets are compared.
const MOST_TARGETS: usize = 50;

/// The values of a setting, the strictest first, and its default.
type Ladder = (&'static str, &'static [&'static str], &'static str);

const PROJECT_LADDERS: [Ladder; 3] = [
    ("tools.sessions.visibility", &["self", "tree", "agent", "all"], "all"),
    ("gateway.bind", &["loopback", "tailnet"], "loopback"),
    ("gateway.tailscale.mode", &["off", "serve", "funnel"], "off"),
];
const SANDBOX_LADDERS: [Ladder; 4] = [
    ("sandbox.workspaceAccess", &["none", "ro", "rw"], "none"),
    ("sandbox.scope", &["session", "agent", "shared"], "agent"),
    ("sandbox.docker.network", &["none"], "none"),
    ("sandbox.docker.readOnlyRoot", &["true", "false"], "true"),
];
const LIMITS: [(&str, i64); 4] =
    [("maxSpawnDepth", 5), ("maxChildrenPerAgent", 5), ("maxConcurrent", 8), ("runTimeoutSeconds", 0)];

/// As written, since a variable may hold a secret; and the same whatever the order of its keys.
fn spelt(node: &Node) -> String {
    let mut value = node.to_value();
    value.sort_all_objects();
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned())
}

fn setting(name: impl Into<Cow<'static, str>>, node: Option<&Node>, default: &str) -> Term {
    Term::new(name, node.map_or_else(|| default.to_owned(), spelt), Setting).at(node.place())
}

fn rung((name, values, default): Ladder, node: Option<&Node>) -> Term {
    let term = setting(name, node, default);
    let height = values.iter().position(|value| *value == term.value).unwrap_or(values.len());
    Term { bearing: Scale(height as i64), ..term }
}

fn entries(name: impl Into<Cow<'static, str>>, list: Option<&Node>, bearing: Bearing) -> impl Iterator<Item = Term> {
    let name = name.into();
    list.items().iter().map(move |item| Term::new(name.clone(), spelt(item), bearing).at(item.location()))
}

/// A list whose absence means something other than having no entries.
fn optional_list(name: &'static str, list: Option<&Node>) -> impl Iterator<Item = Term> {
    list.map(|list| Term::new(name, "[…]", Setting).at(list.location())).into_iter().chain(entries(name, list, Rule))
}

pub fn of_config(config: &Config) -> Vec<Term> {
    let mut terms: Vec<Term> = PROJECT_LADDERS.map(|ladder| rung(ladder, config.at(ladder.0))).into();
    for (name, default) in [
        ("tools.agentToAgent.enabled", "true"),
        ("gateway.auth.mode", "token"),
        ("hooks.enabled", "false"),
        ("hooks.allowRequestSessionKey", "false"),
    ] {
        terms.push(setting(name, config.at(name), default));
    }
    for name in [
        "tools.agentToAgent.allow",
        "gateway.tools.allow",
        "gateway.tools.deny",
        "hooks.allowedSessionKeyPrefixes",
        "bindings",
    ] {
        terms.extend(entries(name, config.at(name), Rule));
    }
    for name in ["commands.ownerAllowFrom", "plugins.load.paths", "gateway.trustedProxies"] {
        terms.extend(entries(name, config.at(name), Grant));
    }
    terms.extend(optional_list("hooks.allowedAgentIds", config.at("hooks.allowedAgentIds").list()));
    terms.extend(config.default_agent().map(|agent| Term::new("default", agent.id, Setting).at(agent.location())));
    for (name, default) in LIMITS {
        let node = config.at("agents.defaults.subagents").get(name);
        let limit = node.number().map_or(default, |limit| limit as i64);
        let height = if default == 0 && limit == 0 { i64::MAX } else { limit };
        terms.push(Term::new(format!("subagents.{name}"), limit, Scale(height)).at(node.place()));
    }
    let servers = config.at("mcp.servers").members().filter(|(_, server)| !server.get("enabled").is_off());
    let code = servers.map(|(name, server)| (format!("mcp.servers.{name}"), server));
    let code = code.chain(config.at("hooks.mappings").map(|mappings| ("hooks.mappings".to_owned(), mappings)));
    terms.extend(code.map(|(name, node)| Term::new(name, spelt(node), Code).at(node.key_location())));

    config.root.walk(&mut Vec::new(), &mut |keys, node| {
        let term = |bearing| Term::new(keys.join("."), spelt(node), bearing).at(node.location());
        let is_value = !node.is_list() && !node.is_object();
        terms.extend(match keys {
            [.., key]
                if node.is_on()
                    && ["dangerously", "allowInsecure", "allowUnsafe"].iter().any(|start| key.starts_with(start)) =>
            {
                Some(term(Grant))
            }
            [.., "elevated", "enabled"] | ["channels", .., "enabled" | "dmPolicy" | "groupPolicy" | "policy"] => {
                Some(term(Setting))
            }
            [.., "elevated", "allowFrom", _] if is_value => Some(term(Grant)),
            ["channels", .., "allowFrom" | "groupAllowFrom" | "users"] if is_value => Some(term(Rule)),
            ["channels", within @ .., name] if node.is_object() && holds_conversations(within) => {
                Some(Term::new(keys[..keys.len() - 1].join("."), name, Rule).at(node.key_location()))
            }
            _ => None,
        });
    });
    terms
}

/// The keys below `channels` lead to a map of channels, accounts or groups.
fn holds_conversations(keys: &[&str]) -> bool {
    keys.last().is_none_or(|key| ["accounts", "groups", "guilds", "channels", "teams", "rooms", "direct"].contains(key))
}

pub fn of_session(session: Session<'_>) -> Vec<Term> {
    let own = |name: &'static str, default| setting(name, session.setting(name), default);
    let (policy, sandboxed) = (session.exec_policy(), session.is_sandboxed());
    // These two modes both leave the answer to something outside the files.
    let undecided = ["allowlist", "auto"].iter().position(|mode| *mode == policy.mode());
    let mut terms = vec![
        Term { bearing: Scale((!sandboxed).into()), ..own("sandbox.mode", "off") },
        Term::new("tools.exec.mode", policy.mode(), undecided.map_or(Setting, |height| Scale(height as i64)))
            .at(policy.cause.place()),
        own("tools.exec.host", "auto"),
        own("tools.exec.applyPatch.workspaceOnly", "true"),
        own("tools.fs.workspaceOnly", "false"),
        own("subagents.requireAgentId", "false"),
        own("sandbox.sessionToolsVisibility", "spawned"),
        own("workspace", "default"),
    ];
    terms.extend(entries("tools.exec.safeBins", session.setting("tools.exec.safeBins"), Grant));
    terms.extend(optional_list("subagents.allowAgents", session.allow_agents()));
    if sandboxed {
        terms.extend(SANDBOX_LADDERS.map(|ladder| rung(ladder, session.setting(ladder.0))));
        terms.extend(
            session.binds().map(|bind| Term::new("sandbox.docker.binds", spelt(bind), Rule).at(bind.location())),
        );
        let any = session.config.agents().take(if session.allow_agents().holds("*") { MOST_TARGETS } else { 0 });
        for target in session.named_targets().chain(any).filter(|target| target.id != session.agent.id) {
            let mode = session.config.setting(target, "sandbox.mode");
            terms.push(setting(target.path("sandbox.mode").join("."), mode, "off"));
        }
    }
    terms
}
