//! The whole review as one HTML page that needs nothing else.

use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Map, Value, json};

use super::chain;
use super::changes::EXAMPLES_SHOWN;
use crate::analysis::chain::Board;
use crate::analysis::review::{
    Capabilities, Changes, Findings, Matrix, Row, Secrets, capabilities, findings, not_checked, session_name,
};
use crate::analysis::scenarios::{Checked, Outcome, Verification};
use crate::analysis::{Project, venn};
use crate::model::{Access, Capability, Run, Tone};
use crate::palette::LIGHT;
use crate::text::{Lang, Msg, message_ids, visible};

/// As many agents as fit side by side on paper.
const AGENTS_IN_A_TABLE: usize = 12;
const MOST_CELLS: usize = 60_000;
/// Past this many, the scenarios that pass are only counted.
const MOST_SCENARIOS: usize = 300;
const VENN_SIZE: [f32; 2] = [900.0, 580.0];

/// What the project was compared with, and the result.
pub type Compared = (Msg, Changes);

pub fn page(project: &Project, name: &str, compared: Option<&Compared>, run: &Run, lang: Lang) -> Result<String, Msg> {
    let writer = Writer { project, secrets: Secrets::of(project), lang };
    let (found, reach) = (findings(project), capabilities(project, &run.cancel));
    let (matrix, verification) = (Matrix::of(&*project.policy, &run.cancel), Verification::of(project, run));
    let health = project.policy.health();
    let words =
        message_ids(lang).filter_map(|id| Some((id.strip_prefix("page-")?.replace('-', "_"), writer.say(&msg!(id)))));
    let context = json!({
        "lang": lang.tag(),
        "words": words.collect::<Map<_, _>>(),
        "colours": colours(),
        "name": writer.text(name),
        "runtime": writer.say(&project.dialect.holds_for()),
        "version": env!("CARGO_PKG_VERSION"),
        "refusal": health.refusal.map(|refusal| writer.say(&msg!("cli-refusal", refusal = refusal))),
        "notice": health.notice.map(|notice| writer.say(&notice)),
        "summary": writer.summary(&found, &reach, &verification, compared),
        "changes": compared.map(|compared| writer.changes(compared)),
        "findings": writer.findings(&found),
        "capabilities": writer.capabilities(&reach),
        "legend": Access::ALL.map(|access| writer.access(access)),
        "matrix": writer.matrix(&matrix),
        "agents": writer.agents(run),
        "hooks": writer.hooks(),
        "scenarios": writer.scenarios(&verification),
        "not_checked": not_checked(project, &reach, run).iter().map(|line| writer.say(line)).collect::<Value>(),
    });
    let template = include_str!("../../assets/report.html");
    let rendered = Environment::new().render_named_str("report.html", template, Serde(&context));
    rendered.map_err(|error| Msg::verbatim(error.to_string()))
}

fn class(tone: Tone) -> String {
    format!("{tone:?}").to_lowercase()
}

fn colours() -> String {
    let plain = [
        ("card", LIGHT.card),
        ("well", LIGHT.canvas),
        ("line", LIGHT.line),
        ("text", LIGHT.text),
        ("link", LIGHT.accent.text),
    ];
    let tones = [Tone::Plain, Tone::Good, Tone::Caution, Tone::Bad, Tone::Muted].map(|tone| {
        let (name, ink) = (class(tone), LIGHT.tone(tone));
        format!(".{name} {{ --ink: {}; --wash: {} }}", ink.text, ink.wash)
    });
    let variables = plain.map(|(name, colour)| format!("--{name}: {colour};")).join(" ");
    format!(":root {{ {variables} --soft: {} }}\n{}", LIGHT.muted, tones.join("\n"))
}

struct Writer<'a> {
    project: &'a Project,
    secrets: Secrets,
    lang: Lang,
}

impl Writer<'_> {
    fn text(&self, text: &str) -> Value {
        visible(&self.secrets.scrub(text)).into()
    }

    fn say(&self, message: &Msg) -> Value {
        let mut message = message.clone();
        self.secrets.scrub_message(&mut message);
        visible(&message.text(self.lang)).into()
    }

    fn badge(&self, tone: Tone, label: &Msg) -> Value {
        json!({ "tone": class(tone), "label": self.say(label) })
    }

    fn access(&self, access: Access) -> Value {
        let sign = ["●", "◐", "!", "?", "·"][access as usize];
        json!({ "tone": class(access.cell_tone()), "label": self.say(&access.label()), "sign": sign })
    }

    fn summary(
        &self,
        found: &Findings,
        reach: &Capabilities,
        scenarios: &Verification,
        compared: Option<&Compared>,
    ) -> Value {
        let changes = compared.map(|(_, changes)| ("changes", changes.tone(), changes.summary()));
        let cards = [
            ("findings", found.tone(), found.summary()),
            ("capabilities", reach.tone(), reach.summary()),
            ("scenarios", scenarios.tone(false), scenarios.summary(false)),
        ];
        let card =
            |(id, tone, text): (&str, Tone, Msg)| json!({ "id": id, "tone": class(tone), "label": self.say(&text) });
        changes.into_iter().chain(cards).map(card).collect()
    }

    fn changes(&self, (baseline, changes): &Compared) -> Value {
        let list = changes.list.iter().map(|change| {
            let shown = change.examples.iter().take(EXAMPLES_SHOWN);
            let more = change.examples.len().saturating_sub(EXAMPLES_SHOWN);
            json!({
                "badge": self.badge(change.tone(), &change.label()),
                "summary": self.say(&change.summary),
                "place": change.place().map(|place| self.say(&place)),
                "who": self.say(&changes.who(&change.sessions)),
                "examples": shown.map(|example| json!([self.say(&example.label()), self.say(&example.shift())])).collect::<Value>(),
                "more": (more > 0).then(|| self.say(&msg!("change-more-examples", count = more))),
            })
        });
        json!({ "baseline": self.say(baseline), "summary": self.say(&changes.summary()), "list": list.collect::<Value>() })
    }

    fn findings(&self, found: &Findings) -> Value {
        let groups = found.groups.iter().map(|group| {
            let items = group.items.iter().map(|listed| {
                let accepted =
                    listed.acceptance.as_ref().map(|entry| msg!("review-accepted-because", reason = &entry.reason));
                json!({
                    "place": self.text(&listed.finding.location.to_string()),
                    "message": self.say(&listed.finding.message),
                    "fix": listed.finding.fix.as_ref().map(|fix| self.say(&fix.label)),
                    "accepted": accepted.map(|text| self.say(&text)),
                })
            });
            json!({
                "id": group.id,
                "badge": self.badge(group.tone(), &group.label()),
                "title": self.say(&group.title()),
                "why": self.say(&group.why()),
                "list": items.collect::<Value>(),
            })
        });
        groups.collect()
    }

    fn capabilities(&self, reach: &Capabilities) -> Value {
        let rows = reach.agents.iter().map(|agent| {
            let routes = Capability::ALL.into_iter().filter_map(|capability| {
                let route = agent.route(capability)?;
                Some(json!([self.say(&capability.label()), self.access(route.access), self.say(&route.describe())]))
            });
            let cell = |capability| {
                let mut cell = self.access(agent.access(capability));
                cell["indirect"] = agent.route(capability).is_some_and(|route| !route.hops.is_empty()).into();
                cell
            };
            json!({
                "name": self.text(&agent.name),
                "cells": Capability::ALL.map(cell),
                "flag": agent.exposure().map(|(tone, text)| self.badge(tone, &text)),
                "routes": routes.collect::<Value>(),
            })
        });
        json!({ "heads": Capability::ALL.map(|capability| self.say(&capability.label())), "rows": rows.collect::<Value>() })
    }

    /// Each table leaves out the tools that none of its agents has, and joins those that its agents have alike.
    fn matrix(&self, matrix: &Matrix) -> Value {
        let (mut tables, mut cells, mut shown) = (Vec::new(), 0, 0);
        for rows in matrix.rows.chunks(AGENTS_IN_A_TABLE) {
            let mut alike: indexmap::IndexMap<Vec<usize>, Vec<Value>> = indexmap::IndexMap::new();
            for tool in Row::held_by(rows).ones() {
                let column = rows.iter().map(|row| row.cells.get(tool) as usize).collect();
                alike.entry(column).or_default().push(self.text(&matrix.tools[tool]));
            }
            if rows.iter().any(|row| row.unbounded) {
                let column =
                    rows.iter().map(|row| if row.unbounded { Access::Unknown } else { Access::Blocked } as usize);
                alike.entry(column.collect()).or_default().push(self.say(&msg!("route-unnamed")));
            }
            cells += alike.values().map(|tools| tools.len() + rows.len()).sum::<usize>();
            if cells > MOST_CELLS && shown > 0 {
                break;
            }
            shown += rows.len();
            let agents: Value = rows.iter().map(|row| self.text(&row.name)).collect();
            tables.push(json!({ "agents": agents, "rows": alike.into_iter().collect::<Vec<_>>() }));
        }
        let left = matrix.rows.len() - shown;
        json!({ "tables": tables, "left_out": (left > 0).then(|| self.say(&msg!("review-matrix-cut", count = left))) })
    }

    fn agents(&self, run: &Run) -> Value {
        let policy = &*self.project.policy;
        let mut sheet = venn::Sheet::new(VENN_SIZE);
        let nodes = policy.agents().into_iter().take_while(|_| !run.cancel.is_cancelled());
        let agents = nodes.map(|node| {
            json!({
                "name": self.text(&session_name(&node.subject)),
                "note": node.note.map(|note| self.say(&note)),
                "svg": venn::svg(policy, &node.subject, &mut sheet, self.lang),
            })
        });
        agents.collect()
    }

    fn hooks(&self) -> Value {
        let board = Board::of(&*self.project.policy).masked(&self.secrets);
        chain::svg(&board, &[], self.lang).into()
    }

    fn scenarios(&self, verification: &Verification) -> Value {
        let is_routine = |checked: &Checked| matches!(checked.outcome, Outcome::Pass | Outcome::Skipped);
        let all: usize = verification.families.iter().map(|family| family.size()).sum();
        let listed = verification.families.iter().filter(|family| all <= MOST_SCENARIOS || !is_routine(&family.first));
        let mut results: Vec<Checked> = listed.flat_map(|family| family.members()).collect();
        results.sort_by_key(|checked| (!checked.outcome.falls_short(), !checked.counts(false)));
        let rows = results.iter().map(|checked| {
            let exposed = checked.outcome.falls_short() && !checked.counts(false);
            let (tone, label) = match exposed {
                true if checked.outcome == Outcome::Fail => (Tone::Caution, msg!("scenarios-advice-unmet")),
                true => (Tone::Caution, msg!("review-advice", outcome = checked.outcome.label())),
                false => (checked.outcome.tone(), checked.outcome.label()),
            };
            let why = checked.why.as_ref().filter(|_| checked.was_played());
            json!({
                "badge": self.badge(tone, &label),
                "name": self.say(&checked.case.scenario.name),
                "is_routine": is_routine(checked),
                "ending": self.say(&checked.ending()),
                "why": why.map(|why| self.say(why)),
            })
        });
        let left = all - results.len();
        json!({
            "summary": self.say(&verification.summary(false)),
            "rows": rows.collect::<Value>(),
            "left_out": (left > 0).then(|| self.say(&msg!("review-scenarios-cut", count = left))),
        })
    }
}
