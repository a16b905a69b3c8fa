//! What every view reads: the project, the selection, and what follows from them at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use eframe::egui::Context;

use super::kit::{self, Derived};
use crate::analysis::review::{Findings, Secrets};
use crate::analysis::{Project, venn};
use crate::model::{AgentNode, Cancel, Column, Region, Subject, ToolSet};
use crate::text::Msg;

/// A tree of up to this many rows is made within the frame.
const QUICK_TREE: usize = 100;

pub struct Cx {
    /// The folder's or sample's name.
    pub name: String,
    pub project: Project,
    /// Changes with the project: the key for what is derived from it.
    pub revision: u64,
    /// Changes with the project and with the subject.
    pub stamp: u64,
    /// A large tree is a moment behind after an edit.
    pub agents: Arc<[AgentNode]>,
    /// The revision that `agents` is of.
    pub agents_revision: u64,
    next_agents: Derived<u64, Arc<[AgentNode]>>,
    /// Resolved.
    pub subject: Subject,
    /// The user's choice, which outlasts a moment in which the files cannot be read.
    wanted: Subject,
    pub tool: Option<Arc<str>>,
    pub tools: ToolSet,
    pub columns: [Column; 3],
    pub circles: [Msg; 3],
    pub secrets: Arc<Secrets>,
    /// Worked out on another thread: `None` at first, and a moment behind after an edit.
    pub findings: Option<Arc<Findings>>,
    /// The findings are those of this very project, so that their places and fixes fit it.
    pub findings_are_current: bool,
}

fn fresh() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}

impl Cx {
    pub fn new(name: String, project: Project) -> Self {
        let (agents, revision): (Arc<[AgentNode]>, _) = (project.policy.agents().into(), fresh());
        let fills_all_layers = |node: &&AgentNode| {
            project.columns(&node.subject).iter().all(|column| column.sections.iter().any(|s| !s.fields.is_empty()))
        };
        let first = agents.iter().take(2).find(fills_all_layers).or(agents.first());
        let wanted = first.map(|node| node.subject.clone()).unwrap_or_default();
        let mut cx = Self {
            name,
            revision,
            agents_revision: revision,
            next_agents: Derived::default(),
            stamp: 0,
            agents,
            subject: Subject::default(),
            wanted: Subject::default(),
            tool: None,
            tools: ToolSet::default(),
            columns: Default::default(),
            circles: Default::default(),
            secrets: Arc::new(Secrets::of(&project)),
            findings: None,
            findings_are_current: false,
            project,
        };
        cx.select(wanted);
        cx
    }

    pub fn set_project(&mut self, project: Project) {
        // A file that is being typed may not parse, and its secrets must stay masked meanwhile.
        self.secrets = Arc::new(Secrets::of(&project).and(&self.secrets));
        kit::discard(std::mem::replace(&mut self.project, project));
        (self.revision, self.findings_are_current) = (fresh(), false);
        if self.agents.len() <= QUICK_TREE || self.project.policy.resolve(&self.wanted).is_err() {
            self.set_agents(self.project.policy.agents().into());
        }
        self.select(self.wanted.clone());
    }

    fn set_agents(&mut self, agents: Arc<[AgentNode]>) {
        kit::discard(std::mem::replace(&mut self.agents, agents));
        self.agents_revision = self.revision;
    }

    /// Call on each frame.
    pub fn poll(&mut self, ctx: &Context) {
        if self.agents_revision != self.revision {
            let policy = self.project.policy.clone();
            self.next_agents.get(ctx, self.revision, || move |_: &Cancel| policy.agents().into());
            self.next_agents.current(&self.revision).cloned().into_iter().for_each(|agents| self.set_agents(agents));
        }
    }

    pub fn select(&mut self, wanted: Subject) {
        let policy = &self.project.policy;
        let nearest = || self.agents.iter().find(|node| node.subject.agent == wanted.agent).or(self.agents.first());
        let resolved = policy.resolve(&wanted).ok().or_else(|| Some(nearest()?.subject.clone()));
        self.subject = resolved.unwrap_or_default();
        (self.tools, self.circles) = (policy.tools(&self.subject), policy.circles(&self.subject));
        kit::discard(std::mem::replace(&mut self.columns, self.project.columns(&self.subject)));
        (self.wanted, self.stamp) = (wanted, fresh());
    }

    pub fn region_name(&self, region: Region) -> Msg {
        venn::region_name(region, &self.columns, kit::lang())
    }

    /// The row of the agent tree that the subject belongs to.
    pub fn node(&self) -> Option<usize> {
        let same_agent = self.agents.iter().enumerate().filter(|(_, node)| node.subject.agent == self.subject.agent);
        let distance = |node: &Subject| (node.parent != self.subject.parent, node.via != self.subject.via);
        same_agent.min_by_key(|(_, node)| distance(&node.subject)).map(|(index, _)| index)
    }
}
