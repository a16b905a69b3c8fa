//! OpenClaw: `openclaw.json`, the files that it includes, and the plugins beside it.

mod blocks;
mod call;
pub(crate) mod catalog;
mod channels;
mod columns;
mod config;
mod contexts;
mod edit;
mod entrances;
mod exec;
mod findings;
mod hooks;
mod inventory;
mod paths;
mod pipeline;
mod plugins;
mod reach;
mod review;
mod ruling;
mod scenarios;
mod secrets;
mod session;
mod toolbox;
mod validate;

use std::sync::{Arc, OnceLock};

use serde_json::json;

use super::Dialect;
use crate::model::{
    AgentNode, BroadLink, Call, ContextChoice, Evaluate, Finding, Health, Link, Policy, Run, Step, Subject, ToolSet,
    Verdict,
};
use crate::text::Msg;
use crate::workspace::{Location, Snapshot};
use config::{Config, Problem, Read};
use inventory::Inventory;
use pipeline::Pipeline;
use plugins::Plugin;
use reach::Reach;
use session::Session;
use toolbox::Toolbox;

pub static DIALECT: Dialect = Dialect {
    id: "openclaw",
    runtime: "OpenClaw 2026.9.6",
    looks_for: "openclaw.json",
    detect: |files| files.exists(&config::main_file()),
    load: |files| Arc::new(OpenClaw::load(files, None, None)),
};

struct OpenClaw {
    files: Snapshot,
    config: Arc<Config>,
    plugins: Vec<Plugin>,
    toolbox: Arc<Toolbox>,
    problems: OnceLock<Vec<Problem>>,
    reach: OnceLock<Reach>,
    registry: OnceLock<hooks::Registry>,
}

impl OpenClaw {
    /// `mcp` is what the servers offer, if that is known; `earlier` is the toolbox before an edit.
    fn load(files: &Snapshot, mcp: Option<&[String]>, earlier: Option<&Toolbox>) -> Self {
        let config = Arc::new(Config::load(files));
        let plugins = plugins::discover(files, &config);
        let mcp = mcp.map_or_else(|| inventory::mcp_tools_named(&config), <[_]>::to_vec);
        let same = earlier.map(|earlier| &earlier.inventory).filter(|earlier| earlier.is_made_of(&plugins, &mcp));
        let toolbox = Toolbox::of(same.cloned().unwrap_or_else(|| Inventory::new(&plugins, mcp, None)));
        let (problems, reach, registry) = Default::default();
        Self { files: files.clone(), config, plugins, toolbox, problems, reach, registry }
    }

    /// The project's tools, with those that the subject's MCP servers offer and one that is asked about.
    fn toolbox_for(&self, subject: &Subject, tool: Option<&str>) -> Arc<Toolbox> {
        let unlisted = tool.filter(|tool| self.toolbox.index(tool).is_none());
        if subject.mcp.is_empty() && unlisted.is_none() {
            return self.toolbox.clone();
        }
        let mut mcp = if subject.mcp.is_empty() { &self.toolbox.mcp } else { &subject.mcp }.clone();
        let of_server = |tool: &&str| {
            tool.split_once("__").is_some_and(|(server, _)| self.toolbox.index(&format!("{server}__*")).is_some())
        };
        mcp.extend(unlisted.filter(of_server).map(str::to_owned));
        Toolbox::of(Inventory::new(&self.plugins, mcp, unlisted))
    }

    /// Over the project's own tools.
    fn pipeline<'a>(&'a self, subject: &'a Subject) -> Pipeline<'a> {
        Pipeline::new(&self.toolbox, Session::new(&self.config, subject))
    }

    fn problems(&self) -> &[Problem] {
        self.problems.get_or_init(|| validate::problems(&self.config, &self.plugins))
    }

    fn reach(&self) -> &Reach {
        self.reach.get_or_init(|| self.find_reach(|_| true))
    }
}

impl Evaluate for OpenClaw {
    fn health(&self) -> Health {
        let problems = self.problems();
        let paths: std::collections::BTreeSet<&String> = problems.iter().map(|problem| &problem.path).collect();
        Health {
            refusal: problems.first().map(|Problem { finding, .. }| match self.config.left_out {
                Some(_) => finding.message.clone(),
                None => msg!("oc-refused", count = problems.len(), place = &finding.location),
            }),
            paths: paths.into_iter().cloned().collect(),
            personal: self.config.personal.clone(),
            ..Health::default()
        }
    }

    fn agents(&self) -> Vec<AgentNode> {
        self.tree()
    }

    fn resolve(&self, subject: &Subject) -> Result<Subject, Msg> {
        session::resolve(&self.config, subject)
    }

    fn contexts(&self, subject: &Subject) -> Vec<ContextChoice> {
        self.choices(subject)
    }

    fn subjects(&self) -> Vec<Subject> {
        self.every_subject()
    }

    fn tools(&self, subject: &Subject) -> ToolSet {
        Pipeline::new(&self.toolbox_for(subject, None), Session::new(&self.config, subject)).tool_set()
    }

    fn offering(&self, mcp: &[String]) -> Option<Arc<dyn Policy>> {
        Some(Arc::new(Self::load(&self.files, Some(mcp), None)))
    }

    fn why(&self, subject: &Subject, tool: &str) -> Vec<Step> {
        self.explain(subject, tool)
    }

    fn decide(&self, subject: &Subject, call: &Call, run: &Run) -> Verdict {
        self.rule_on(subject, call, 0, run).verdict(msg!("oc-nothing-stops"))
    }

    fn spawn(&self, subject: &Subject, target: Option<&str>, run: &Run) -> Verdict {
        let input = target.map_or_else(|| json!({}), |target| json!({ "agentId": target }));
        self.decide(subject, &Call::new("sessions_spawn", input), run)
    }

    fn spawn_targets(&self, subject: &Subject) -> Option<Vec<String>> {
        let session = Session::new(&self.config, subject);
        let named = session.named_targets().chain([session.agent]).map(|agent| agent.id.to_owned());
        (!session.allow_agents().holds("*")).then(|| named.collect())
    }

    fn links(&self) -> Vec<Link> {
        self.reach().links.clone()
    }

    fn broad_links(&self) -> Vec<BroadLink> {
        self.reach().broad.clone()
    }

    fn findings(&self) -> Vec<Finding> {
        [self.find(), self.hook_findings()].concat()
    }

    fn secrets(&self) -> Vec<Location> {
        self.find_secrets()
    }
}
