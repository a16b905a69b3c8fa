//! Random policies as plain data, written out in random styles, with the rule applied in the most obvious way.

use std::collections::BTreeMap;

use fastrand::Rng;
use policy_studio::analysis::Project;
use policy_studio::model::{Access, Subject};

use crate::support::generate::load;

pub const TOOLS: [&str; 10] =
    ["query", "crm.lookup", "mail-send", "查询库存", "exec", "shell", "read_file", "write_file", "web_fetch", SPAWN];
pub const SPAWN: &str = "spawn_subagent";
pub const AGENTS: [&str; 5] = ["main", "a", "b", "审计", "Plan"];

type List = Option<Vec<&'static str>>;

#[derive(Debug, Default)]
pub struct Agent {
    own: List,
    delegated: List,
    withheld: List,
    approval: List,
    admitted: List,
    allow: [List; 2],
    block: [List; 2],
}

#[derive(Debug)]
pub struct Model {
    blocked: List,
    depth: usize,
    agents: BTreeMap<&'static str, Agent>,
}

fn some(rng: &mut Rng, names: &[&'static str], present: f32, share: f32) -> List {
    let mut list: Vec<&str> = names.iter().copied().filter(|_| rng.f32() < share).collect();
    rng.shuffle(&mut list);
    (rng.f32() < present).then_some(list)
}

fn has(list: &List, name: &str) -> bool {
    list.as_ref().is_some_and(|list| list.contains(&name))
}

fn lets(list: &List, name: &str) -> bool {
    list.is_none() || has(list, name)
}

pub fn subject(chain: &[&str]) -> Subject {
    let mut via: Vec<String> = chain.iter().map(ToString::to_string).collect();
    Subject { agent: via.pop(), parent: via.pop(), via, ..Subject::default() }
}

impl Model {
    pub fn new(rng: &mut Rng) -> Self {
        let mut agent = |name: &'static str| {
            let (is_main, is_parent) = (name == "main", name == "main" || rng.bool());
            let mut agent = Agent::default();
            if is_parent {
                agent.own = some(rng, &TOOLS, if is_main { 0.8 } else { 0.2 }, 0.9);
                agent.delegated = some(rng, &TOOLS, 0.8, 0.8);
                agent.withheld = some(rng, &TOOLS, 0.4, 0.1);
                agent.approval = some(rng, &TOOLS, 0.6, 0.2);
                agent.admitted = some(rng, &AGENTS[1..], 1.0, 0.6);
            }
            if !is_main {
                agent.allow = [some(rng, &TOOLS, 0.8, 0.7), some(rng, &TOOLS, 0.2, 0.8)];
                agent.block = [some(rng, &TOOLS, 0.3, 0.1), some(rng, &TOOLS, 0.1, 0.1)];
            }
            (name, agent)
        };
        let agents = AGENTS.map(&mut agent).into();
        Self { agents, blocked: some(rng, &TOOLS, 0.9, 0.15), depth: rng.usize(0..8).div_ceil(3) }
    }

    pub fn has(&self, chain: &[&str], tool: &str) -> bool {
        let (agent, above) = chain.split_last().unwrap();
        let agent = &self.agents[agent];
        let Some(parent) = above.last().map(|parent| &self.agents[parent]) else { return lets(&agent.own, tool) };
        self.has(above, tool)
            && lets(&parent.delegated, tool)
            && lets(&agent.own, tool)
            && agent.allow.iter().all(|list| lets(list, tool))
            && !has(&self.blocked, tool)
            && !has(&parent.withheld, tool)
            && !agent.block.iter().any(|list| has(list, tool))
    }

    pub fn access(&self, chain: &[&str], tool: &str) -> Access {
        match (self.has(chain, tool), chain.iter().any(|agent| has(&self.agents[agent].approval, tool))) {
            (false, _) => Access::Blocked,
            (true, true) => Access::Ask,
            (true, false) => Access::Allowed,
        }
    }

    pub fn starts(&self, chain: &[&str], target: &str) -> Access {
        let child = [chain, &[target]].concat();
        let passes = has(&self.agents[chain[chain.len() - 1]].admitted, target)
            && chain.len() <= self.depth
            && !chain.contains(&target)
            && TOOLS.iter().chain(&["unnamed"]).any(|tool| self.has(&child, tool));
        match (passes, chain.len()) {
            (false, _) => Access::Blocked,
            (true, 1) => Access::Allowed,
            (true, _) => self.access(chain, SPAWN),
        }
    }

    /// The chains from `main` whose sessions can start, parents first.
    pub fn chains(&self) -> Vec<Vec<&'static str>> {
        let mut chains = vec![vec!["main"]];
        let mut next = 0;
        while let Some(chain) = chains.get(next).cloned() {
            let started = AGENTS.into_iter().filter(|target| self.starts(&chain, target) != Access::Blocked);
            chains.extend(started.map(|target| [&chain[..], &[target]].concat()));
            next += 1;
        }
        chains
    }

    pub fn files(&self, rng: &mut Rng) -> Vec<(String, String)> {
        let depth = format!("subagent.maxDepth: {}", self.depth);
        let mut files =
            vec![("rules.md".to_owned(), written(rng, &[("subagent.blockGlobalTools", &self.blocked)], &depth))];
        for (name, agent) in &self.agents {
            let as_parent = [
                ("tools.allowlist", &agent.own),
                ("delegateToolAllowlist", &agent.delegated),
                ("tools.blocklist", &agent.withheld),
                ("requireApprovalElevatedTools", &agent.approval),
                ("allowAgents", &agent.admitted),
            ];
            if agent.admitted.is_some() {
                files.push((format!("agents/{name}/AGENTS.md"), written(rng, &as_parent, "")));
            }
            for (index, file) in ["rules.md", "TOOLS.md"].into_iter().enumerate().filter(|_| *name != "main") {
                let lists = [("tools.allowlist", &agent.allow[index]), ("tools.blocklist", &agent.block[index])];
                files.push((
                    format!("agents/{name}/{file}"),
                    written(rng, &lists, ["sandbox.workspaceAccess: rw", ""][index]),
                ));
            }
        }
        files
    }

    pub fn load(&self, rng: &mut Rng) -> Project {
        load("three-layer", self.files(rng))
    }
}

fn written(rng: &mut Rng, lists: &[(&str, &List)], setting: &str) -> String {
    let pick = |rng: &mut Rng, options: &[&'static str]| options[rng.usize(..options.len())];
    let fence = pick(rng, &["", "", "", "```\n"]);
    let mut text =
        format!("{}# Rules\n\n说明：keep it short.\n\n- exec is dangerous\n\n", pick(rng, &["", "\u{feff}"]));
    text += "<!--\ntools.allowlist:\n  - old\n-->\n";
    text += fence;
    for (key, list) in lists.iter().filter_map(|(key, list)| Some((key, list.as_ref()?))) {
        let (quote, remark) =
            (pick(rng, &["", "", "`", "\"", "'"]), pick(rng, &["", "", "  # reviewed", " <!-- ok -->"]));
        let names: Vec<String> = list.iter().map(|name| format!("{quote}{name}{quote}")).collect();
        text += &format!("{key}{}", pick(rng, &[":", ":", "："]));
        text += &match rng.u8(..7) {
            0 => format!(" [{}]{remark}\n", names.join(pick(rng, &[", ", ",", "，"]))),
            1 if !names.is_empty() => format!(" [\n  {},\n]\n", names.join(",\n  ")),
            2 => format!(" {}\n", names.join(", ")),
            _ => {
                let bullet = pick(rng, &["- ", "  - ", "* ", "\t+ ", "1. "]);
                names.iter().fold("\n".to_owned(), |lines, name| format!("{lines}{bullet}{name}{remark}\n"))
            }
        };
        text += if fence.is_empty() { pick(rng, &["", "\n", "\nNever use:\n\n- exec\n\n", "\n## Next\n"]) } else { "" };
    }
    text += &format!("{setting}\n{fence}");
    let text = if rng.bool() { text.trim_end() } else { &text };
    text.replace('\n', pick(rng, &["\n", "\r\n"]))
}
