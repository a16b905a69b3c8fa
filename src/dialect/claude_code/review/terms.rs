//! The rules and settings that a comparison looks at.

use std::fmt::Write;

use crate::dialect::claude_code::rules::{List, Pattern, Rule};
use crate::dialect::claude_code::settings::Scope;
use crate::dialect::claude_code::{ClaudeCode, Setting};
use crate::model::{Bearing, Conduct, Handler, Subject, Term};
use crate::syntax::front_matter::FrontMatter;
use crate::syntax::json::Node;
use crate::workspace::{FilePath, Root};

pub const DIRECTORIES: &str = "permissions.additionalDirectories";
pub const SPAWNABLE: &str = "tools: Agent";

/// Lists that are pooled over all files.
const LISTS: [(&str, Bearing); 13] = [
    (DIRECTORIES, Bearing::Rule),
    ("enabledMcpjsonServers", Bearing::Grant),
    ("disabledMcpjsonServers", Bearing::Restriction),
    ("allowedMcpServers", Bearing::Grant),
    ("deniedMcpServers", Bearing::Restriction),
    ("sandbox.excludedCommands", Bearing::Grant),
    ("sandbox.network.allowedDomains", Bearing::Grant),
    ("sandbox.network.deniedDomains", Bearing::Restriction),
    ("sandbox.network.allowUnixSockets", Bearing::Grant),
    ("sandbox.filesystem.allowRead", Bearing::Grant),
    ("sandbox.filesystem.allowWrite", Bearing::Grant),
    ("sandbox.filesystem.denyRead", Bearing::Restriction),
    ("sandbox.filesystem.denyWrite", Bearing::Restriction),
];

/// Each with its default, and the value that permits more.
const SWITCHES: [(&str, bool, bool); 7] = [
    ("enableAllProjectMcpServers", false, true),
    ("sandbox.enabled", false, false),
    ("sandbox.autoAllowBashIfSandboxed", true, true),
    ("sandbox.allowUnsandboxedCommands", true, true),
    ("sandbox.enableWeakerNestedSandbox", false, true),
    ("sandbox.network.allowAllUnixSockets", false, true),
    ("sandbox.network.allowLocalBinding", false, true),
];

/// Settings that name a command to run.
const COMMANDS: [&str; 6] = [
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "otelHeadersHelper",
    "statusLine.command",
    "fileSuggestion.command",
];

/// Variables that choose what code runs, or where requests go.
fn steers(variable: &str) -> bool {
    const NAMES: [&str; 7] = [
        "PATH",
        "BASH_ENV",
        "NODE_OPTIONS",
        "PYTHONPATH",
        "LD_PRELOAD",
        "CLAUDE_CODE_SHELL",
        "CLAUDE_CODE_SHELL_PREFIX",
    ];
    NAMES.contains(&variable) || ["_BASE_URL", "_PROXY"].iter().any(|end| variable.to_uppercase().ends_with(end))
}

/// The same for values that differ only in the order of their keys.
fn spelt(node: &Node) -> String {
    let mut value = node.to_value();
    value.sort_all_objects();
    node.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The rule that a term stands for, if it does.
pub fn rule_of(term: &Term) -> Option<Rule> {
    let list = List::ALL.into_iter().find(|list| term.name.strip_prefix("permissions.") == Some(list.id()))?;
    let location = term.location.clone()?;
    let scope = if location.file.root() == Root::Home { Scope::User } else { Scope::Project };
    Some(Rule::new(term.shown().into(), list, scope, location, 0))
}

impl ClaudeCode {
    pub(super) fn all_terms(&self) -> Vec<Term> {
        let mut terms = self.rule_terms();
        let all = |key: &str| self.values(&key.split('.').collect::<Vec<_>>()).collect::<Vec<Setting<'_>>>();
        let place = |key: &str| all(key).first().map(Setting::location);
        let main = self.session(&Subject::default());
        let planning = self.session(&Subject { mode: Some("plan".to_owned()), ..Subject::default() });
        let settings = [
            ("permissions.defaultMode", main.mode.id().to_owned()),
            (
                "permissions.disableBypassPermissionsMode",
                self.bypass_disabled().map_or("off", |_| "disable").to_owned(),
            ),
            ("useAutoModeDuringPlan", self.uses_classifier(&planning).to_string()),
            ("agent", main.agent.map_or("none", |agent| &agent.name).to_owned()),
        ];
        terms.extend(settings.map(|(key, value)| Term::new(key, value, Bearing::Setting).at(place(key))));
        for (key, default, looser) in SWITCHES {
            let value = all(key).first().and_then(|setting| setting.node.as_bool()).unwrap_or(default);
            terms.push(Term::new(key, value, Bearing::Scale((value == looser).into())).at(place(key)));
        }
        for (key, bearing) in LISTS {
            for Setting { file, node } in all(key) {
                let entry = |node| Term::new(key, spelt(node), bearing).at(Setting { file, node }.location());
                terms.extend(node.items().iter().map(entry));
            }
        }
        let code = |name: String, setting: Setting<'_>| {
            Term::new(name, spelt(setting.node), Bearing::Code).at(setting.location())
        };
        terms.extend(COMMANDS.into_iter().filter_map(|key| Some(code(key.to_owned(), *all(key).first()?))));
        for Setting { file, node } in all("env") {
            let steering = node.members().filter(|member| steers(&member.key));
            terms.extend(
                steering.map(|member| code(format!("env.{}", member.key), Setting { file, node: &member.value })),
            );
        }
        for Setting { file, node } in all("enabledPlugins") {
            for plugin in node.members().filter(|member| member.value.as_bool() != Some(false)) {
                let location = Setting { file, node: &plugin.value }.location();
                terms.push(Term::new("enabledPlugins", &plugin.key, Bearing::Grant).at(location));
            }
        }
        if let Some((source, document)) = self.mcp_file() {
            for server in document.root.iter().filter_map(|root| root.get("mcpServers")).flat_map(Node::members) {
                let term = Term::new(format!("mcpServers.{}", server.key), spelt(&server.value), Bearing::Code);
                terms.push(term.at(source.locate(server.key_range.clone())));
            }
        }
        terms.extend(self.skill_terms());
        terms
    }

    fn rule_terms(&self) -> Vec<Term> {
        let exceptions: Vec<_> = self.book.rules.iter().filter(|rule| rule.is_exception()).collect();
        let term = |rule: &Rule| {
            let mut value = match rule.pattern() {
                Some(Pattern::Command(command)) => {
                    format!("{}({}) {}", rule.tool, command.glob, command.tail_is_optional)
                }
                Some(Pattern::Path(path)) => format!("{} {path:?} {}", rule.tool, rule.scope == Scope::User),
                Some(Pattern::Host(host)) => format!("{}(domain:{host})", rule.tool),
                _ => format!("{}({})", rule.tool.trim_end_matches("__*"), rule.specifier().unwrap_or("*")),
            };
            for exception in
                exceptions.iter().filter(|exception| exception.follows(rule) && exception.tool == rule.tool)
            {
                let _ = write!(value, " {}", exception.text);
            }
            let name = ["permissions.deny", "permissions.ask", "permissions.allow"][rule.list as usize];
            let location = Some(rule.location.clone());
            Term { name: name.into(), value, written: Some(rule.text.to_string()), bearing: Bearing::Rule, location }
        };
        let mut rules: Vec<&Rule> = self.book.rules.iter().map(AsRef::as_ref).collect();
        rules.sort_by_key(|rule| rule.list == List::Allow);
        rules.into_iter().map(term).collect()
    }

    /// While a skill or a command runs, its `allowed-tools` need no approval and its hooks run.
    fn skill_terms(&self) -> Vec<Term> {
        let skills = FilePath::project(".claude/skills");
        let skills = self.files.list(&skills).into_iter().map(|entry| skills.child(&entry.name).child("SKILL.md"));
        let commands = self.files.walk(&FilePath::project(".claude/commands"));
        let mut terms = Vec::new();
        for path in skills.chain(commands).filter(|path| path.extension() == "md") {
            let Ok(source) = self.files.read(&path) else { continue };
            let front = FrontMatter::of(&source);
            if let Some(node) = front.root.get("allowed-tools") {
                let listed = node.items().iter().filter_map(Node::as_str);
                let entries = listed.chain(node.as_str().into_iter().flat_map(|text| text.split(',')));
                let entry = |entry: &str| Term::new(format!("allowed-tools ({path})"), entry.trim(), Bearing::Grant);
                terms.extend(entries.map(|text| entry(text).at(source.locate(node.range.clone()))));
            }
            let hooks = front.root.get("hooks").map(|node| (spelt(node), source.locate(node.range.clone())));
            terms.extend(hooks.map(|(code, at)| Term::new(format!("hooks ({path})"), code, Bearing::Code).at(at)));
        }
        terms
    }

    pub(super) fn agent_terms(&self, subject: &Subject) -> Vec<Term> {
        let session = self.session(subject);
        let Some(agent) = session.agent else { return Vec::new() };
        let mut terms = Vec::new();
        if let Some(mode) = agent.mode.filter(|_| session.depth > 0) {
            terms.push(Term::new("permissionMode", mode.id(), Bearing::Setting).at(agent.location()));
        }
        for entry in agent.tools.iter().flatten().filter(|entry| session.depth == 0 && &*entry.tool == "Agent") {
            terms.push(Term::new(SPAWNABLE, &entry.text, Bearing::Rule).at(entry.location.clone()));
        }
        let servers = agent.file.as_ref().and_then(|file| file.front.root.get("mcpServers"));
        terms.extend(servers.map(|node| Term::new("mcpServers", spelt(node), Bearing::Code).at(agent.location())));
        terms
    }

    pub(super) fn hook_conduct(&self, handler: &Handler) -> Option<Conduct> {
        let hook = self.hook_of(handler)?;
        let (action, code) = (format!("{} {} {}", hook.kind, hook.command_line(), hook.in_background), self.code(hook));
        let condition = hook.condition.as_ref();
        Some(Conduct {
            code: Some([action.as_str()].into_iter().chain(code.texts().skip(1)).collect::<Vec<_>>().join("\n")),
            condition: condition.map(|rule| rule.text.to_string()),
            calls: condition.map(|rule| self.example_call(rule)).into_iter().collect(),
            can_widen: !hook.asks_a_model(),
        })
    }
}
