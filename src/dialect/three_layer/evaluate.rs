//! The questions that every dialect answers.

use super::roster::{MAX_CHAIN_LENGTH, Row, subject_of};
use super::rule_file::secret_in;
use super::settings::{NETWORK, VARIABLES};
use super::simulation::Simulation;
use super::{ThreeLayer, findings};
use crate::model::{
    AgentNode, Call, ContextChoice, Evaluate, Finding, Health, Link, LinkKind, Run, Step, Subject, ToolSet, Verdict,
};
use crate::syntax::toml::Node;
use crate::text::{Msg, nearest};
use crate::workspace::Location;

impl Evaluate for ThreeLayer {
    fn health(&self) -> Health {
        let files = self.rule_files().filter(|file| file.unreadable.is_some()).map(|file| &file.path);
        let unread = files.chain(self.config.is_broken().then_some(&self.config.path));
        let paths: Vec<String> = unread.map(ToString::to_string).collect();
        let refusal = match () {
            () if self.overfull => Some(findings::too_many_agents(self).message),
            () if !paths.is_empty() => Some(msg!("tl-unread", files = Msg::names(&paths))),
            () => None,
        };
        Health { refusal, paths, notice: Some(msg!("tl-not-enforced")), ..Health::default() }
    }

    fn agents(&self) -> Vec<AgentNode> {
        self.tree().rows.iter().map(|row| self.node(row)).collect()
    }

    fn resolve(&self, subject: &Subject) -> Result<Subject, Msg> {
        let tree = self.tree();
        let agent = subject.agent.as_deref().or_else(|| Some(&**tree.rows.first()?.first()?)).unwrap_or_default();
        let named: Vec<&str> = subject.via.iter().chain(&subject.parent).map(String::as_str).chain([agent]).collect();
        if let Some(unknown) = named.iter().find(|name| !self.agents.contains_key(**name)) {
            return Err(self.no_such_agent(unknown));
        }
        if named.len() > MAX_CHAIN_LENGTH + 1 {
            return Err(msg!("tl-chain-too-long", limit = MAX_CHAIN_LENGTH));
        }
        if subject.parent.is_none() && !subject.via.is_empty() {
            return Err(msg!("tl-via-needs-parent"));
        }
        // A chain that begins with a subagent goes on up to the top, unless the depth says that it is whole.
        let above = tree.row_of(named[0]).and_then(|row| row.split_last()).map_or(&[][..], |(_, above)| above);
        let is_whole = subject.depth.is_some_and(|depth| depth as usize + 1 == named.len());
        if is_whole && !above.is_empty() {
            return Ok(Subject { depth: subject.depth, ..subject_of(&named) });
        }
        Ok(subject_of(&above.iter().map(|name| &**name).chain(named).collect::<Vec<_>>()))
    }

    fn contexts(&self, subject: &Subject) -> Vec<ContextChoice> {
        let rows = self.tree().rows.iter().filter(|row| row.last().is_some_and(|name| **name == *subject.name()));
        let options: Vec<(Msg, Subject)> =
            rows.map(|row| (Msg::verbatim(row[..row.len() - 1].join(" › ")), subject_of(row))).collect();
        let selected = options.iter().position(|(_, option)| option == subject).filter(|_| options.len() > 1);
        Vec::from_iter(selected.map(|selected| ContextChoice { label: msg!("tl-started-by"), options, selected }))
    }

    fn tools(&self, subject: &Subject) -> ToolSet {
        self.session(subject).tool_set()
    }

    fn why(&self, subject: &Subject, tool: &str) -> Vec<Step> {
        self.session(subject).why(tool)
    }

    fn decide(&self, subject: &Subject, call: &Call, run: &Run) -> Verdict {
        Simulation::answer(self, subject, run, &call.tool, |simulation| simulation.call(call)).verdict
    }

    fn spawn(&self, subject: &Subject, target: Option<&str>, run: &Run) -> Verdict {
        let question = target.unwrap_or_default();
        Simulation::answer(self, subject, run, question, |simulation| simulation.spawn(None, target, 1, false)).verdict
    }

    fn links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for agent in self.agents.values() {
            let Some(row) = self.tree().row_of(&agent.name) else { continue };
            links.extend(self.children(agent).map(|child| Link {
                kind: LinkKind::Spawn,
                from: subject_of(row),
                to: subject_of(&row.iter().chain([&child.name]).collect::<Vec<_>>()),
                location: agent.admission(&child.name),
            }));
        }
        links
    }

    fn findings(&self) -> Vec<Finding> {
        [findings::all(self), self.hook_findings()].concat()
    }

    fn secrets(&self) -> Vec<Location> {
        let mut secrets = Vec::new();
        for file in self.rule_files() {
            for word in file.words(&NETWORK).chain(file.words(&VARIABLES)) {
                let span = secret_in(&word.text).map(|span| word.span.start + span.start..word.span.start + span.end);
                secrets.extend(span.map(|span| file.locate(&span)));
            }
        }
        // The format has no secret of its own, but `config.toml` may serve another program as well.
        let mut pending: Vec<&Node> = self.config.parsed.iter().collect();
        while let Some(node) = pending.pop() {
            pending.extend(&node.children);
            let key = node.key.to_lowercase();
            if node.scalar.is_string() && ["key", "token", "secret", "password"].iter().any(|end| key.ends_with(end)) {
                secrets.push(self.config.locate(&(node.span.start + 1..node.span.end - 1)));
            }
        }
        secrets
    }
}

impl ThreeLayer {
    pub(super) fn no_such_agent(&self, name: &str) -> Msg {
        let names = || self.agents.keys().map(|name| &**name);
        match nearest(name, names()) {
            Some(meant) => msg!("tl-no-such-agent-but", name = name, meant = meant),
            None => msg!("tl-no-such-agent", name = name, agents = Msg::names(names())),
        }
    }

    fn node(&self, row: &Row) -> AgentNode {
        let subject = subject_of(row);
        let agent = self.agent(subject.name());
        let is_refused =
            subject.parent.as_ref().is_some_and(|parent| self.agent(parent).admission(&agent.name).is_none());
        let location = agent.location();
        let note = match () {
            () if is_refused => Some(msg!("tl-note-not-admitted")),
            () if location.is_none() => Some(msg!("tl-note-no-files")),
            () => None,
        };
        let label = Msg::verbatim(agent.name.clone());
        AgentNode { subject, label, indent: row.len() - 1, note, location, editable: true }
    }
}
