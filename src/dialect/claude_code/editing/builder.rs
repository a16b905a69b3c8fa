//! Writes a rule in the right syntax from a plain description, and shows what it would and would not match.

use serde_json::Value;

use super::{choice, text_of};
use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::catalog::{governor, main_field, mcp_server};
use crate::dialect::claude_code::decide::{call_on, host_of, target};
use crate::dialect::claude_code::places::below;
use crate::dialect::claude_code::rules::{List, Rule, one_space};
use crate::dialect::claude_code::settings::Scope;
use crate::model::{Call, Control, Decision, Dialog, Field, Key, Remark, Run, Subject, Tone};
use crate::text::Msg;
use crate::workspace::Location;

pub const ADD_RULE: &str = "@rule";

/// The ways to describe a rule for a tool, the most common first.
fn shapes(tool: &str) -> &'static [&'static str] {
    match governor(tool) {
        "Bash" => &["prefix", "exact", "pattern", "whole"],
        "Read" | "Edit" => &["path", "name", "whole"],
        "WebFetch" => &["host", "subdomains", "whole"],
        "Agent" | "Skill" => &["named", "whole"],
        _ if tool.starts_with("mcp__") => &["whole", "server"],
        _ => &["whole"],
    }
}

impl ClaudeCode {
    pub(super) fn rule_dialog(&self, tool: &str) -> Dialog {
        let file = self.default_scope().file(self.managed_root);
        let field = |name: &str, id: &str, control| Field::new(Key::new(&file, [ADD_RULE, name]), id, control);
        let mut fields = vec![field(
            "list",
            "cc-field-list",
            choice(List::Deny.id(), List::ALL.map(|list| (list.id(), list.label()))),
        )];
        if let all @ [first, _, ..] = shapes(tool) {
            let options = all.iter().map(|shape| (*shape, msg!(format!("cc-shape-of-{shape}"))));
            fields.push(field("shape", "cc-field-shape", choice(first, options)));
        }
        if main_field(tool).is_some() {
            fields.push(field("value", &format!("cc-value-{}", shapes(tool)[0]), Control::Text(String::new())));
        }
        fields.push(field("scope", "cc-field-scope", self.scope_choice()));
        Dialog { key: Key::new(&file, [ADD_RULE, tool]), title: msg!("cc-rule-dialog", tool = tool), fields }
    }

    /// The rules that the dialog describes, or why they would do nothing.
    pub(super) fn built_rules(&self, tool: &str, values: &Value) -> Result<Vec<Rule>, Msg> {
        let list = List::ALL.into_iter().find(|list| list.id() == text_of(values, "list")).unwrap_or(List::Deny);
        let shape = shapes(tool).iter().find(|shape| **shape == text_of(values, "shape")).unwrap_or(&shapes(tool)[0]);
        let (scope, value) = (self.chosen_scope(values), text_of(values, "value"));
        let specifiers = match *shape {
            "whole" | "server" => Vec::new(),
            _ if value.is_empty() => return Err(msg!("cc-needs-value")),
            "prefix" => vec![format!("{} *", one_space(value.trim_end_matches([' ', '*']).trim_end_matches(':')))],
            "exact" if value.contains('*') => return Err(msg!("cc-exact-has-star")),
            "name" => {
                vec![format!("**/{}", value.trim_start_matches("./").trim_start_matches("**/").trim_start_matches('/'))]
            }
            "path" => vec![self.path_specifier(value, scope)],
            "host" | "subdomains" => {
                let address = if value.contains("://") { value.to_owned() } else { format!("https://{value}") };
                let host = host_of(&address).ok_or_else(|| msg!("cc-not-an-address"))?;
                let below = (*shape == "subdomains" && !host.starts_with('*')).then(|| format!("domain:*.{host}"));
                [format!("domain:{host}")].into_iter().chain(below).collect()
            }
            _ => vec![value.to_owned()],
        };
        let scoped = |specifier: &String| {
            let is_balanced = specifier.matches('(').count() == specifier.matches(')').count();
            let escaped =
                if is_balanced { specifier.clone() } else { specifier.replace('(', "\\(").replace(')', "\\)") };
            format!("{}({escaped})", governor(tool))
        };
        let texts: Vec<String> = match (*shape, mcp_server(tool)) {
            ("server", Some(server)) => vec![format!("{server}__*")],
            ("whole", _) => vec![tool.to_owned()],
            _ => specifiers.iter().map(scoped).collect(),
        };
        let location = Location::start_of(scope.file(self.managed_root));
        let rule = |text: String| {
            let rule = Rule::new(text.into(), list, scope, location.clone(), usize::MAX);
            self.flaw(&rule).map_or(Ok(rule), |flaw| Err(flaw.why))
        };
        texts.into_iter().map(rule).collect()
    }

    /// A path as people write it, anchored where they mean it.
    fn path_specifier(&self, written: &str, scope: Scope) -> String {
        let path = self.places.resolve(written);
        let inside = if written.ends_with('/') { "/**" } else { "" };
        let is_relative = !written.starts_with(['/', '~']);
        match (below(&self.places.project, &path), below(&self.places.home, &path)) {
            (Some(""), _) if scope != Scope::User => "/**".to_owned(),
            (Some(rest), _) if scope != Scope::User => format!("/{rest}{inside}"),
            (Some(rest), _) if is_relative && !rest.is_empty() => format!("./{rest}{inside}"),
            (_, Some("")) => "~/**".to_owned(),
            (_, Some(rest)) => format!("~/{rest}{inside}"),
            _ => format!("/{}{inside}", path.trim_end_matches('/')),
        }
    }

    pub(super) fn preview_rule(&self, tool: &str, values: &Value) -> Vec<Remark> {
        let rules = match self.built_rules(tool, values) {
            Ok(rules) => rules,
            Err(why) => {
                return vec![Remark::new(
                    if text_of(values, "value").is_empty() { Tone::Muted } else { Tone::Bad },
                    why,
                )];
            }
        };
        let Some(first) = rules.first() else { return Vec::new() };
        let file = &first.location.file;
        let texts = Msg::names(rules.iter().map(|rule| &rule.text));
        let mut remarks = vec![Remark::new(
            Tone::Plain,
            msg!("cc-preview-writes", rules = texts, list = first.list.id(), file = file),
        )];
        let example = self.example_call(first);
        let mut tried =
            target(&example).filter(|_| !first.is_whole()).map_or(Vec::new(), |plain| self.variations(first, plain));
        tried.dedup();
        let matches = |text: &String| rules.iter().any(|rule| self.rule_matches(rule, &call_on(&rule.tool, text)));
        let (hits, misses): (Vec<String>, Vec<String>) = tried.into_iter().partition(matches);
        remarks.extend(
            hits.iter().take(3).map(|text| Remark::new(Tone::Good, msg!("cc-preview-matches", example = text))),
        );
        remarks.extend(
            misses.iter().take(3).map(|text| Remark::new(Tone::Muted, msg!("cc-preview-misses", example = text))),
        );
        remarks.extend(
            self.overruled(first, &example)
                .or_else(|| self.rules_idle_in(first.scope, file))
                .map(|why| Remark::new(Tone::Caution, why)),
        );
        remarks.extend(self.outside_remark(file));
        remarks
    }

    /// The stricter rule that already decides the new rule's own example.
    fn overruled(&self, rule: &Rule, example: &Call) -> Option<Msg> {
        let verdict = self.decide_call(&self.session(&Subject::default()), example, &Run::files_only());
        let is_stricter = verdict.decision == Decision::Deny && rule.list != List::Deny
            || verdict.decision == Decision::Ask && rule.list == List::Allow;
        let step = verdict.deciding_step().filter(|_| is_stricter)?;
        Some(msg!("cc-preview-overruled", rule = step.rule.as_ref()?, place = step.location.as_ref()?))
    }

    /// A rule's plain example, then others that differ from it a little.
    pub fn variations(&self, rule: &Rule, plain: &str) -> Vec<String> {
        match governor(&rule.tool) {
            "Bash" => {
                let head = rule.command().map_or(plain.to_owned(), |pattern| pattern.head().replace('*', "x"));
                let reordered = match head.split_once(' ') {
                    Some(("git", rest)) => format!("git -C app {rest}"),
                    Some((program, rest)) => format!("{program} --verbose {rest}"),
                    None => format!("npx {head}"),
                };
                vec![
                    head.clone(),
                    format!("{head} --help"),
                    format!("sudo {head}"),
                    reordered,
                    format!("{head}:all"),
                    format!("sh -c '{head}'"),
                ]
            }
            "Read" | "Edit" => {
                let nested = if plain.starts_with(['/', '~']) {
                    plain.rsplit('/').next().unwrap_or_default().to_owned()
                } else {
                    format!("app/{plain}")
                };
                let outside = format!("~/other/{}", plain.rsplit('/').next().unwrap_or_default());
                vec![plain.to_owned(), format!("{plain}/notes.txt"), nested, format!("{plain}.bak"), outside]
            }
            "WebFetch" => {
                let host = host_of(plain).unwrap_or_default();
                let addresses = ["https://#/docs", "http://#:8080/", "https://api.#/", "https://#.example.net/"];
                addresses.map(|address| address.replace('#', &host)).to_vec()
            }
            _ => vec![plain.to_owned(), format!("{plain}-2")],
        }
    }
}
