//! The session in which a call is made: its agent, depth and permission mode.

use super::agents::Agent;
use super::settings::Scope;
use super::{ClaudeCode, Setting};
use crate::model::Subject;
use crate::text::{Msg, nearest};
use crate::workspace::Location;

/// A subagent this deep cannot start another.
pub const MAX_DEPTH: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    #[default]
    Default,
    AcceptEdits,
    Plan,
    Auto,
    DontAsk,
    Bypass,
}

impl Mode {
    pub const ALL: [Self; 6] = [Self::Default, Self::AcceptEdits, Self::Plan, Self::Auto, Self::DontAsk, Self::Bypass];

    pub fn id(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::AcceptEdits => "acceptEdits",
            Self::Plan => "plan",
            Self::Auto => "auto",
            Self::DontAsk => "dontAsk",
            Self::Bypass => "bypassPermissions",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.id() == if name == "manual" { "default" } else { name })
    }
}

#[derive(Clone)]
pub struct Session<'a> {
    /// For the main session, the one that the `agent` setting names.
    pub agent: Option<&'a Agent>,
    /// 0 for the main session.
    pub depth: usize,
    pub mode: Mode,
    /// What would ask is denied instead.
    pub never_asks: bool,
    /// Where the main session's mode is set.
    pub mode_at: Option<Location>,
}

impl<'a> Session<'a> {
    pub fn subagent(&self) -> Option<&'a Agent> {
        self.agent.filter(|_| self.depth > 0)
    }

    /// The session of a subagent that this one starts.
    pub fn child(&self, agent: &'a Agent) -> Self {
        let mut child = Self { agent: Some(agent), depth: self.depth + 1, ..self.clone() };
        match (self.mode, agent.mode) {
            (Mode::Default | Mode::DontAsk, Some(mode)) if mode != Mode::Bypass => {
                (child.mode, child.never_asks, child.mode_at) = (mode, mode == Mode::DontAsk, agent.location());
            }
            (Mode::Plan, Some(Mode::DontAsk)) => child.never_asks = true,
            _ => {}
        }
        child
    }
}

impl ClaudeCode {
    /// The `defaultMode` that counts.
    pub(super) fn default_mode(&self) -> Option<(Mode, Setting<'_>)> {
        let modes = self.values(&["permissions", "defaultMode"]);
        let mut modes = modes.filter_map(|setting| Some((Mode::named(setting.node.as_str()?)?, setting)));
        modes
            .find(|(mode, setting)| *mode != Mode::Bypass || matches!(setting.file.scope, Scope::Managed | Scope::User))
    }

    pub(super) fn bypass_disabled(&self) -> Option<Setting<'_>> {
        self.values(&["permissions", "disableBypassPermissionsMode"]).next()
    }

    pub(super) fn main_agent(&self) -> Option<&Agent> {
        self.agents.get(self.values(&["agent"]).next()?.node.as_str()?)
    }

    pub(super) fn session(&self, subject: &Subject) -> Session<'_> {
        let given = subject.mode.as_deref().and_then(Mode::named).map(|mode| (mode, None));
        let set = || self.default_mode().map(|(mode, setting)| (mode, Some(setting.location())));
        let (mode, mode_at) = match (given.or_else(set).unwrap_or_default(), self.bypass_disabled()) {
            ((Mode::Bypass, _), Some(disabled)) => (Mode::Default, Some(disabled.location())),
            (chosen, _) => chosen,
        };
        let main = Session { agent: self.main_agent(), depth: 0, mode, never_asks: mode == Mode::DontAsk, mode_at };
        let chain = subject.via.iter().chain(&subject.agent).filter_map(|name| self.agents.get(name));
        let mut session = chain.fold(main, |parent, agent| parent.child(agent));
        if session.depth > 0 {
            session.depth = session.depth.max(subject.depth.unwrap_or(0) as usize);
        }
        session
    }

    /// A classifier, not a person, settles what the rules leave open.
    pub(super) fn uses_classifier(&self, session: &Session<'_>) -> bool {
        let during_plan = || {
            let mut settings = self.values(&["useAutoModeDuringPlan"]);
            settings.find(|setting| setting.file.scope != Scope::Project).is_none_or(|setting| setting.is_on())
        };
        session.mode == Mode::Auto || session.mode == Mode::Plan && during_plan()
    }

    /// Commands that run in the sandbox skip the prompt.
    pub(super) fn sandbox_skips_prompts(&self) -> bool {
        self.values(&["sandbox", "enabled"]).next().is_some_and(|setting| setting.is_on())
            && self.values(&["sandbox", "autoAllowBashIfSandboxed"]).next().is_none_or(|setting| setting.is_on())
    }

    pub(super) fn resolve_subject(&self, subject: &Subject) -> Result<Subject, Msg> {
        let is_subagent = |name: &&String| *name != "main" || self.agents.get(name).is_some();
        let agent = subject.agent.iter().find(is_subagent).cloned();
        let above = subject.via.iter().chain(&subject.parent).filter(is_subagent);
        let via: Vec<String> = above.filter(|_| agent.is_some()).cloned().collect();
        if let Some(unknown) = via.iter().chain(&agent).find(|name| self.agents.get(name).is_none()) {
            return Err(match nearest(unknown, self.agents.all().map(|agent| &*agent.name)) {
                Some(meant) => msg!("cc-no-such-agent-near", agent = unknown, meant = meant),
                None => msg!("cc-no-such-agent", agent = unknown, known = Msg::names(self.agents.by_name.keys())),
            });
        }
        let depth = subject.depth.filter(|depth| agent.is_some() && *depth as usize > via.len() + 1);
        if via.len() >= MAX_DEPTH || depth.is_some_and(|depth| depth as usize > MAX_DEPTH) {
            return Err(msg!("cc-too-deep", limit = MAX_DEPTH));
        }
        let mode = subject.mode.as_deref().map(|name| {
            let unknown = || msg!("cc-no-such-mode", mode = name, known = Mode::ALL.map(Mode::id).join(", "));
            Mode::named(name).map(|mode| mode.id().to_owned()).ok_or_else(unknown)
        });
        Ok(Subject { agent, via, depth, mode: mode.transpose()?, mcp: subject.mcp.clone(), ..Subject::default() })
    }
}
