//! What happens when `exec` runs a command: where it runs, and who has to agree.

use super::config::{Node, Read};
use super::ruling::{Ruling, check, pass_if};
use super::session::{Session, WEB_UI};
use crate::model::{Access, Effect};

pub const MODES: [&str; 5] = ["deny", "allowlist", "ask", "auto", "full"];

/// `exec.mode`, or the older pair of `security` and `ask` that it stands for.
#[derive(Clone, Copy)]
pub struct ExecPolicy<'a> {
    security: &'a str,
    ask: &'a str,
    reviewed: bool,
    pub cause: Option<&'a Node>,
}

impl<'a> ExecPolicy<'a> {
    /// Of these `exec` blocks, each over the one before.
    pub fn of(blocks: &[Option<&'a Node>]) -> Self {
        let start = Self { security: "full", ask: "off", reviewed: false, cause: None };
        blocks.iter().fold(start, |under, block| match block.get("mode").text() {
            Some(mode @ ("ask" | "auto")) => {
                Self { security: "allowlist", ask: "on-miss", reviewed: mode == "auto", cause: block.get("mode") }
            }
            Some(security) => Self { security, cause: block.get("mode"), ..start },
            None => Self {
                security: block.get("security").text().unwrap_or(under.security),
                ask: block.get("ask").text().unwrap_or(under.ask),
                cause: block.get("security").or(block.get("ask")).or(under.cause),
                ..under
            },
        })
    }

    /// The nearest of [`MODES`].
    pub fn mode(self) -> &'a str {
        match (self.security, self.ask) {
            ("deny", _) => "deny",
            ("allowlist", "on-miss") if self.reviewed => "auto",
            (_, "always") | ("allowlist", "on-miss") => "ask",
            (security, _) => security,
        }
    }
}

impl<'a> Session<'a> {
    pub fn exec_policy(self) -> ExecPolicy<'a> {
        ExecPolicy::of(&[self.config.at("tools.exec"), self.agent.at("tools.exec")])
    }

    pub fn exec_host(self) -> &'a str {
        self.setting("tools.exec.host").text().unwrap_or("auto")
    }

    pub fn runs_commands_in_sandbox(self) -> bool {
        self.is_sandboxed() && matches!(self.exec_host(), "auto" | "sandbox")
    }

    /// `exec` stays listed even when every command is refused.
    pub fn refuses_commands(self) -> bool {
        let nowhere = self.exec_host() == "sandbox" && !self.is_sandboxed() && !self.may_elevate().0;
        self.exec_policy().mode() == "deny" || nowhere
    }

    pub fn exec_access(self) -> Access {
        match self.exec_policy().mode() {
            _ if self.refuses_commands() => Access::Blocked,
            _ if self.runs_commands_in_sandbox() => Access::Allowed,
            _ if self.exec_host() == "sandbox" => Access::Conditional,
            "allowlist" => Access::Conditional,
            "ask" => Access::Ask,
            "auto" => Access::Unknown,
            _ => Access::Allowed,
        }
    }

    /// Whether this sender may leave the sandbox, and the setting that decides it.
    pub fn may_elevate(self) -> (bool, Option<&'a Node>) {
        let blocks = [self.config.at("tools.elevated"), self.agent.at("tools.elevated")];
        if let Some(off) = blocks.iter().map(|block| block.get("enabled")).find(|enabled| enabled.is_off()) {
            return (false, off);
        }
        let channel = self.channel().unwrap_or(WEB_UI);
        let sender = self.subject.sender.as_deref();
        let admits = |senders: Option<&Node>| {
            let list = senders.get(channel);
            list.holds("*")
                || sender.is_some_and(|id| {
                    [id, &format!("id:{id}"), &format!("{channel}:{id}")].iter().any(|id| list.holds(id))
                })
        };
        let [global, own] = blocks.map(|block| block.get("allowFrom"));
        if own.is_some() && !admits(own) { (false, own) } else { (admits(global), global) }
    }

    pub fn check_exec(self, elevated: bool, ruling: &mut Ruling) {
        if elevated {
            let (may, cause) = self.may_elevate();
            let detail = if may { msg!("oc-exec-elevated") } else { msg!("oc-exec-not-elevated") };
            if !ruling.step(check("tool-checks", "tools.elevated", pass_if(may), detail, cause)) {
                return;
            }
        } else if self.exec_host() == "sandbox" && !self.is_sandboxed() {
            let cause = self.setting("tools.exec.host");
            ruling.step(check("tool-checks", "tools.exec.host", Effect::Block, msg!("oc-exec-no-sandbox"), cause));
            return;
        }
        let policy = self.exec_policy();
        let on_host = elevated || !self.runs_commands_in_sandbox();
        let (effect, id) = match policy.mode() {
            "deny" => (Effect::Block, "oc-exec-deny"),
            _ if !on_host => (Effect::Pass, "oc-exec-in-sandbox"),
            "allowlist" => (Effect::Unknown, "oc-exec-allowlist"),
            "auto" => (Effect::Unknown, "oc-exec-auto"),
            "ask" => (Effect::Ask, "oc-exec-ask"),
            _ => (Effect::Pass, "oc-exec-full"),
        };
        if ruling.step(check("tool-checks", "tools.exec.mode", effect, msg!(id), policy.cause)) && on_host {
            ruling.unless("exec approvals", msg!("oc-unless-approvals"), None);
        }
    }
}
