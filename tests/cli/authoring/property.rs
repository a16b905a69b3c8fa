//! An export gives each agent exactly its source's tools, apart from the differences that it lists.

use fastrand::Rng;
use policy_studio::analysis::Project;
use policy_studio::export::{Export, Options, TARGETS};
use policy_studio::model::{Access, Call, Cancel, Decision, Run, Subject};
use policy_studio::workspace::Snapshot;
use serde_json::Value;

use crate::three_layer::model::{Model, SPAWN, TOOLS, subject};

fn id(agent: &'static str, target: &str) -> &'static str {
    match agent {
        "审计" => "u5ba1u8ba1",
        "Plan" if target == "openclaw" => "plan",
        "Plan" => "plan-2",
        _ => agent,
    }
}

#[test]
fn each_agent_gets_its_tools_and_no_others() {
    let (mut same, mut listed) = (0, 0);
    for (seed, target) in (0..24).flat_map(|seed| TARGETS.map(|target| (seed, target))) {
        let rng = &mut Rng::with_seed(seed);
        let (model, dialect) = (Model::new(rng), target.dialect.id);
        let options = Options { main: Some("main"), ..Options::default() };
        let export = Export::plan(&model.load(rng), target, options, &Cancel::default()).unwrap();
        let policy = Project::load(target.dialect, Snapshot::of_memory(export.files.clone())).policy;
        let names = export.table.rows.iter().flat_map(|row| row.names.clone());
        let mcp: Vec<String> = names.filter(|name| dialect == "openclaw" || name.starts_with("mcp__")).collect();
        let is_listed = |chain: &[&str], what: &str| {
            export
                .differences
                .iter()
                .any(|difference| difference.id.starts_with(&format!("{}:{what}", chain.join("/"))))
        };
        for chain in model.chains() {
            if (1..chain.len()).any(|depth| is_listed(&chain[..depth], &format!("spawn:{}=blocked", chain[depth]))) {
                continue;
            }
            let ids: Vec<&str> = chain.iter().map(|agent| id(agent, dialect)).collect();
            let session = match dialect {
                "openclaw" => subject(&ids),
                _ => {
                    let mut via: Vec<String> = ids[1..].iter().map(ToString::to_string).collect();
                    Subject { agent: via.pop(), via, ..Subject::default() }
                }
            };
            let session = policy.resolve(&Subject { mcp: mcp.clone(), ..session }).unwrap();
            let (tools, context) = (policy.tools(&session), format!("seed {seed}, {dialect}, {chain:?}"));
            for name in tools.effective().filter(|name| !["Agent", "sessions_spawn"].contains(&&***name)) {
                let mut sources =
                    export.table.rows.iter().filter(|row| row.names.iter().any(|own| *own == **name)).peekable();
                let is_given = match sources.peek() {
                    Some(_) => sources.any(|row| model.has(&chain, &row.tool)),
                    None => model.has(&chain, "unnamed"),
                };
                assert!(is_given, "{context}: {name}");
            }
            for tool in TOOLS.into_iter().filter(|tool| *tool != SPAWN && model.has(&chain, tool)) {
                let wanted = model.access(&chain, tool);
                for name in export.table.names_of(tool) {
                    let asks = || {
                        policy.decide(&session, &Call::new(name, Value::Null), &Run::default()).decision
                            == Decision::Ask
                    };
                    let got = Some(tools.access(name))
                        .filter(|got| *got != Access::Allowed || !asks())
                        .unwrap_or(Access::Ask);
                    assert!(got >= wanted, "{context}: {tool} is {got:?}");
                    assert_eq!(got != wanted, is_listed(&chain, &format!("{tool}=")), "{context}: {tool} is {got:?}");
                    *if got == wanted { &mut same } else { &mut listed } += 1;
                }
            }
        }
    }
    assert!(same > listed && listed > 20, "{same} the same, {listed} listed");
}
