//! The answers that the rest of the studio asks for.

use std::sync::Arc;

use super::ClaudeCode;
use super::agents::{Agent, GENERAL_PURPOSE};
use super::catalog::CATALOG;
use super::decide::Ruling;
use super::rules::List;
use super::session::{MAX_DEPTH, Mode, Session};
use super::settings::Scope;
use super::tools::Withheld;
use crate::model::{
    AgentNode, BroadLink, Call, ContextChoice, Effect, Evaluate, Finding, Health, Layer, Link, Policy, Run, Step,
    Subject, ToolSet, Verdict,
};
use crate::text::Msg;
use crate::workspace::{Location, Root};

impl Evaluate for ClaudeCode {
    fn health(&self) -> Health {
        let ignored = || self.settings.iter().filter_map(|file| Some((file.scope, file.ignored()?)));
        let refusal = ignored().next().map(|(scope, defect)| match scope {
            Scope::Managed => msg!("cc-refuses-to-start", place = &defect.location, problem = &defect.problem),
            _ => {
                let files = Msg::names(ignored().map(|(_, defect)| defect.location.file.to_string()));
                msg!("cc-ignores-files", files = files, place = &defect.location, problem = &defect.problem)
            }
        });
        let defects = self.settings.iter().flat_map(|file| &file.defects).filter(|defect| defect.spreads);
        let agent_files = self.agents.custom().map(|(_, file)| &file.location.file);
        let files = self.settings.iter().map(|file| &file.source.path).chain(agent_files);
        Health {
            refusal,
            paths: defects.map(|defect| defect.path.join(".")).collect(),
            personal: files.filter(|path| path.root() != Root::Project).map(ToString::to_string).collect(),
            ..Health::default()
        }
    }

    fn agents(&self) -> Vec<AgentNode> {
        let main = AgentNode {
            label: msg!("cc-main-session"),
            note: self.main_agent().map(|agent| msg!("cc-runs-as", agent = &agent.name)),
            ..AgentNode::default()
        };
        let node = |agent: &Agent| AgentNode {
            subject: Subject::agent(&agent.name),
            label: Msg::verbatim(agent.name.clone()),
            indent: 1,
            note: match agent.file.as_ref().map(|file| file.scope) {
                _ if self.book.denies_name("Agent", &agent.name).is_some() => Some(msg!("cc-note-denied")),
                _ if agent.cannot_start() => Some(msg!("cc-note-cannot-start")),
                None => Some(msg!("cc-note-built-in")),
                Some(Scope::Project) => None,
                Some(scope) => Some(scope.label()),
            },
            location: agent.location(),
            editable: agent.file.as_ref().is_some_and(|file| self.locked(&file.location.file).is_none()),
        };
        let built_in = self.agents.all().filter(|agent| agent.file.is_none());
        [main].into_iter().chain(self.agents.custom().map(|(agent, _)| agent).chain(built_in).map(node)).collect()
    }

    fn resolve(&self, subject: &Subject) -> Result<Subject, Msg> {
        self.resolve_subject(subject)
    }

    fn contexts(&self, subject: &Subject) -> Vec<ContextChoice> {
        let choice = |label, options: Vec<(Msg, Subject)>| {
            let selected = options.iter().position(|(_, option)| option == subject).unwrap_or(0);
            ContextChoice { label, options, selected }
        };
        let with_mode = |mode: Option<Mode>| Subject { mode: mode.map(|mode| mode.id().to_owned()), ..subject.clone() };
        let from_files = msg!("cc-mode-from-settings", mode = self.session(&Subject::default()).mode.id());
        let given = Mode::ALL.map(|mode| (Msg::verbatim(mode.id()), with_mode(Some(mode))));
        let mut choices =
            vec![choice(msg!("cc-context-mode"), [(from_files, with_mode(None))].into_iter().chain(given).collect())];
        if subject.agent.is_some() {
            let under = |via: Vec<String>, depth| Subject { via, depth, ..subject.clone() };
            let mut options = vec![(msg!("cc-main-session"), under(Vec::new(), None))];
            let main = self.session(&Subject::default());
            let passes_on_a_mode = |agent: &&Agent| agent.mode.is_some() && self.can_spawn(&main.child(agent));
            let parents = self.agents.all().filter(passes_on_a_mode);
            options.extend(
                parents.map(|agent| (Msg::verbatim(agent.name.clone()), under(vec![agent.name.to_string()], None))),
            );
            options.push((msg!("cc-context-deepest", depth = MAX_DEPTH), under(Vec::new(), Some(MAX_DEPTH as u32))));
            choices.push(choice(msg!("cc-context-parent"), options));
        }
        choices
    }

    fn tools(&self, subject: &Subject) -> ToolSet {
        self.tool_set(subject)
    }

    fn offering(&self, mcp: &[String]) -> Option<Arc<dyn Policy>> {
        let policy = Self::load(&self.files, Some(self));
        policy.roster.get_or_init(|| policy.roster_offering(mcp));
        Some(Arc::new(policy))
    }

    fn why(&self, subject: &Subject, tool: &str) -> Vec<Step> {
        let (session, tool) = (self.session(subject), CATALOG.canonical(tool));
        let state = self.tool_state(&session, tool);
        let removing = self.removing_rules(tool);
        let step = |layer: Layer, effect, detail| {
            Step::new(msg!("cc-stage-tools"), self.column_title(&session, layer), effect, detail).in_layer(layer)
        };
        let mut steps = Vec::new();
        for layer in [Layer::Left, Layer::Middle] {
            steps.push(match removing.iter().find(|rule| rule.scope.layer() == layer && !state.region.has(layer)) {
                Some(rule) => {
                    rule.cited(step(layer, Effect::Block, msg!("cc-removed-by-rule", tool = tool, rule = &rule.text)))
                }
                None => step(layer, Effect::Pass, msg!("cc-not-removed")),
            });
        }
        let listed = session.agent.and_then(|agent| agent.lists(tool));
        steps.push(match self.withheld(&session, tool) {
            Some(withheld @ Withheld::Disallowed(entry)) => step(Layer::Right, Effect::Block, withheld.describe(tool))
                .by_rule(&*entry.text)
                .at(entry.location.clone()),
            Some(withheld) => {
                step(Layer::Right, Effect::Block, withheld.describe(tool)).at(session.agent.and_then(Agent::location))
            }
            None => match listed {
                Some(entry) if session.agent.is_some_and(|agent| agent.has_for_memory(tool).is_some()) => {
                    step(Layer::Right, Effect::Pass, msg!("cc-for-memory", tools = tool)).at(entry.location.clone())
                }
                Some(entry) => {
                    step(Layer::Right, Effect::Pass, msg!("cc-listed")).by_rule(&*entry.text).at(entry.location.clone())
                }
                None => step(Layer::Right, Effect::Pass, msg!("cc-offered", tool = tool)),
            },
        });
        if state.region.layers().count() == Layer::ALL.len() {
            steps.extend(self.rule_steps(&session, tool));
        }
        steps
    }

    fn decide(&self, subject: &Subject, call: &Call, run: &Run) -> Verdict {
        self.decide_call(&self.session(subject), call, run)
    }

    fn spawn(&self, subject: &Subject, target: Option<&str>, run: &Run) -> Verdict {
        self.decide_spawn(&self.session(subject), target.unwrap_or(GENERAL_PURPOSE), run)
    }

    fn links(&self) -> Vec<Link> {
        self.spawn_links()
    }

    fn broad_links(&self) -> Vec<BroadLink> {
        self.broad_spawn_link().into_iter().collect()
    }

    fn findings(&self) -> Vec<Finding> {
        self.all_findings()
    }

    fn secrets(&self) -> Vec<Location> {
        self.secret_places()
    }
}

impl ClaudeCode {
    /// A tool's rules by deny, ask and allow, then what holds for the calls that none of them matches.
    fn rule_steps(&self, session: &Session<'_>, tool: &str) -> Vec<Step> {
        let mut steps = Vec::new();
        for list in List::ALL {
            for rule in self.whole_rule(list, tool).into_iter().chain(self.scoped_rules(list, tool)) {
                let effect = Ruling::by_rule(rule).effect();
                steps.push(rule.cited(Step::new(msg!("cc-stage-rules"), list.label(), effect, rule.scope.label())));
            }
        }
        if List::ALL.iter().all(|list| self.whole_rule(*list, tool).is_none()) {
            let (effect, detail) = self.without_rules(session, tool);
            let name = msg!("cc-mode-named", mode = session.mode.id());
            steps.push(Step::new(msg!("cc-stage-otherwise"), name, effect, detail).at(session.mode_at.clone()));
        }
        steps
    }

    fn without_rules(&self, session: &Session<'_>, tool: &str) -> (Effect, Msg) {
        let detail = match (super::catalog::governor(tool), session.mode) {
            (_, Mode::Bypass) => return (Effect::Pass, msg!("cc-mode-bypass")),
            ("Agent" | "Skill", _) => return (Effect::Pass, msg!("cc-needs-no-rule", tool = tool)),
            ("Bash", _) => msg!("cc-otherwise-bash"),
            ("Read", _) => msg!("cc-otherwise-read"),
            ("WebFetch", _) => msg!("cc-otherwise-fetch"),
            ("Edit", Mode::AcceptEdits) => msg!("cc-otherwise-accepts"),
            ("Edit", Mode::Plan) if !session.never_asks => return (Effect::Ask, msg!("cc-mode-plan")),
            ("Edit" | "WebSearch", _) => msg!("cc-no-rule"),
            _ if tool.starts_with("mcp__") => msg!("cc-no-rule"),
            _ => return (Effect::Unknown, msg!("cc-default-not-known", tool = tool)),
        };
        match session.never_asks {
            _ if self.uses_classifier(session) => {
                (Effect::Unknown, msg!("cc-mode-classifier", mode = session.mode.id()))
            }
            true => (Effect::Block, msg!("cc-mode-never-asks", why = detail)),
            false => (Effect::Ask, detail),
        }
    }
}
