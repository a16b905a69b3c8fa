//! Who can spawn or message whom.

use eframe::egui::{Key, pos2};
use policy_studio::analysis::graph::Graph;
use policy_studio::model::LinkKind;

use crate::harness::Window;
use crate::support::Sandbox;
use crate::support::generate::{self, DIALECTS, Generated, Shape, Size};

const TEAM: &str = r#"{
    tools: { agentToAgent: { allow: ["desk", "audit"] } },
    agents: { entries: {
        desk: { default: true, subagents: { allowAgents: ["writer"] }, tools: { deny: ["exec"] } },
        writer: { subagents: { allowAgents: ["editor"] } },
        editor: { subagents: { allowAgents: ["writer"] } },
        audit: { tools: { allow: ["read"] } },
    } },
}"#;

fn open(sandbox: &Sandbox) -> Window {
    let mut window = Window::open(sandbox);
    window.shortcut(Key::Num4);
    window
}

#[test]
fn it_tells_spawns_from_messages_and_shows_depth_and_cycles() {
    let sandbox = Sandbox::new([("openclaw.json", TEAM)]);
    let mut window = open(&sandbox);
    for text in ["Spawns · 3", "Messages · 1", "editor, at depth 2", "desk spawns writer", "desk messages audit"] {
        window.assert_shows(text);
    }
    window.click("editor, at depth 2");
    window.assert_shows("It is in a cycle with writer");
    window.click("editor spawns writer");
    assert_eq!((window.cx().subject.name(), window.cx().subject.parent.as_deref()), ("writer", Some("editor")));
}

#[test]
fn picking_a_drawn_link_shows_that_parent_and_child_in_the_layers() {
    let sandbox = Sandbox::new([("openclaw.json", TEAM)]);
    let mut window = open(&sandbox);
    let [desk, writer] = ["desk, at depth 0", "writer, at depth 1"].map(|name| window.control(name).rect());
    let middle = pos2((desk.right() + writer.left()) / 2.0, desk.center().y);
    window.hover_at(middle);
    window.settle();
    window.drag_at(middle);
    window.drop_at(middle);
    window.settle();
    window.assert_shows("Inherited from desk");
    assert!(window.cx().subject.name() == "writer" && !window.effective().contains(&"exec".to_owned()));
}

#[test]
fn a_three_layer_project_gets_the_same_graph() {
    let sandbox = Sandbox::sample("order-desk");
    let mut window = open(&sandbox);
    window.click("main, at depth 0");
    window.click("main spawns report_sub");
    window.assert_shows("What report_sub can use");
}

#[test]
fn hundreds_of_agents_that_all_reach_each_other_make_only_what_is_in_sight() {
    let agents: String = (0..500).map(|index| format!("a{index}: {{}},")).collect();
    let defaults = "defaults: { subagents: { allowAgents: ['*'] } }";
    let config = format!("{{ agents: {{ ownership: 'explicit', {defaults}, entries: {{ {agents} }} }} }}");
    let sandbox = Sandbox::new([("openclaw.json", config)]);
    let mut window = open(&sandbox);
    window.assert_shows("Spawns · 249500");
    window.assert_shows("Every agent can message every other");
    assert!(window.texts().len() < 120);
    window.click("a0 spawns a3");
    assert_eq!((window.cx().subject.name(), window.cx().subject.parent.as_deref()), ("a3", Some("a0")));
}

#[test]
fn no_two_agents_overlap_and_every_link_leads_to_a_session() {
    let size = Size { agents: 30, ..Size::SMALL };
    for (dialect, shape) in DIALECTS.into_iter().flat_map(|dialect| Shape::ALL.map(|shape| (dialect, shape))) {
        let project = Generated::new(dialect, size, shape, 1).load();
        let graph = Graph::of(&*project.policy);
        for (index, agent) in graph.agents.iter().enumerate() {
            let overlaps = graph.agents[..index]
                .iter()
                .any(|other| other.column == agent.column && (other.row - agent.row).abs() < 1.0);
            assert!(!overlaps, "{dialect}: {}", agent.name);
            assert!(
                graph.from(LinkKind::Spawn, index).all(|edge| project.policy.resolve(&graph.reached(edge)).is_ok())
            );
        }
    }
}

#[test]
fn cycles_are_the_agents_that_reach_each_other() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let targets: Vec<Vec<usize>> = (0..7).map(|_| (0..7).filter(|_| rng.u8(..5) == 0).collect()).collect();
        let entry = |(index, own): (usize, &Vec<usize>)| {
            format!(
                "a{index}: {{ subagents: {{ allowAgents: {:?} }} }},",
                own.iter().map(|to| format!("a{to}")).collect::<Vec<_>>()
            )
        };
        let config =
            format!("{{ agents: {{ entries: {{ {} }} }} }}", targets.iter().enumerate().map(entry).collect::<String>());
        let graph = Graph::of(&*generate::load("openclaw", [("openclaw.json", &config)]).policy);
        let reaches = |from: usize, to: usize| {
            let spread = |reached: Vec<usize>, _| {
                (0..7).filter(|next| reached.iter().any(|at| at == next || targets[*at].contains(next))).collect()
            };
            (0..7).fold(vec![from], spread).contains(&to)
        };
        for (one, other) in (0..7).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let together = graph.agents[one].cycle.is_some() && graph.agents[one].cycle == graph.agents[other].cycle;
            assert_eq!(together, reaches(one, other) && reaches(other, one), "{config}");
        }
    }
}
