//! Rules that do nothing or too much, that another rule covers, or that another spelling gets round.

use rustc_hash::FxHashSet;

use super::flaw::Flaw;
use super::replace_entry;
use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::catalog::{governor, mcp_server};
use crate::dialect::claude_code::decide::{call_on, target};
use crate::dialect::claude_code::rules::{List, Pattern, Rule, host_matches};
use crate::dialect::claude_code::settings::Scope;
use crate::finding;
use crate::model::{Decision, Finding, Intent, Key, Proposal, Run, Severity, Subject};
use crate::text::Msg;

/// How many rules are tried under other spellings.
const MAX_RESPELT: usize = 200;

fn list_key(rule: &Rule) -> Key {
    Key::new(&rule.location.file, rule.list.path())
}

fn removal(rule: &Rule) -> Proposal {
    replace_entry(&list_key(rule), &rule.text, &[""; 0])
}

impl ClaudeCode {
    pub(super) fn rule_findings(&self, found: &mut Vec<Finding>) {
        let mut respelt = 0;
        for file in &self.settings {
            let is_in_force = file.ignored().is_none() && self.rules_count_in(file);
            let mut written = None;
            for rule in &file.rules {
                if let Some(flaw) = self.flaw(rule) {
                    let written =
                        written.get_or_insert_with(|| file.rules.iter().map(|rule| (rule.list, &*rule.text)).collect());
                    found.push(self.flawed(rule, flaw, written));
                } else if is_in_force && let Some(covered) = self.covered(rule) {
                    found.push(covered);
                } else if is_in_force && rule.list == List::Allow && rule.is_whole() && &*rule.tool == "Bash" {
                    found.extend(self.any_command(rule));
                } else if is_in_force && rule.list != List::Allow && respelt < MAX_RESPELT {
                    let commands = self.respellings(rule);
                    respelt += usize::from(!commands.is_empty());
                    found.extend(self.dodged(rule, &commands));
                }
            }
        }
    }

    fn flawed(&self, rule: &Rule, flaw: Flaw, written: &FxHashSet<(List, &str)>) -> Finding {
        let mut repair: Vec<Rule> = flaw.repair.iter().map(|text| rule.respelt(text)).collect();
        // A second mistake in the same rule is mended with the first.
        for mended in &mut repair {
            if let Some([again]) = self.flaw(mended).as_ref().map(|flaw| flaw.repair.as_slice()) {
                *mended = rule.respelt(again);
            }
        }
        if repair.iter().any(|mended| self.flaw(mended).is_some()) {
            repair.clear();
        }
        let is_spare = !repair.is_empty() && repair.iter().all(|mended| written.contains(&(rule.list, &*mended.text)));
        let severity = match (flaw.id, rule.list) {
            _ if is_spare => Severity::Note,
            ("cc-rule-unknown-tool", List::Allow) if repair.is_empty() => Severity::Note,
            ("cc-rule-malformed" | "cc-look-alike", List::Deny | List::Ask) => Severity::Error,
            _ => Severity::Warning,
        };
        let texts: Vec<&str> = repair.iter().map(|mended| &*mended.text).collect();
        let fix = match repair.as_slice() {
            [] => (rule.list == List::Allow).then(|| removal(rule)),
            _ if is_spare => Some(removal(rule)),
            [mended] => {
                let example = self.example_call(mended);
                let label = match target(&example).filter(|_| rule.list == List::Deny && !mended.is_whole()) {
                    Some(example) => msg!("cc-fix-write-blocks", text = &mended.text, example = example),
                    None => msg!("cc-fix-write", text = &mended.text),
                };
                Some(Proposal::new(label, Intent::Set(rule.key(), texts[0].into())))
            }
            _ => Some(replace_entry(&list_key(rule), &rule.text, &texts)),
        };
        let why = if is_spare { msg!("cc-flaw-spare", why = flaw.why, rules = Msg::names(&texts)) } else { flaw.why };
        let message = msg!(
            format!("finding-{}", flaw.id),
            rule = &*crate::text::visible(&rule.text),
            list = rule.list.id(),
            why = why
        );
        Finding::new(severity, flaw.id, rule.location.clone(), message).with_fix(fix)
    }

    /// A stricter rule leaves this one nothing to decide, or one of its own list already says the same.
    fn covered(&self, rule: &Rule) -> Option<Finding> {
        let stricter = List::ALL
            .into_iter()
            .take_while(|list| *list < rule.list)
            .find_map(|list| self.covering(list, rule).next());
        if let Some(other) = stricter {
            let finding = finding!(
                Warning,
                "cc-rule-shadowed",
                rule.location.clone(),
                rule = &rule.text,
                list = rule.list.id(),
                other = &other.text,
                stricter = other.list.id()
            );
            return Some(finding.also_at(other.location.clone(), msg!("cc-here-wins")).with_fix(removal(rule)));
        }
        // A shared rule is not spare because of a personal one, nor the first of two that say the same.
        let is_shared = |other: &&Rule| {
            other.location.file == rule.location.file || other.scope == Scope::Project && rule.scope == Scope::Local
        };
        let stands_alone = |other: &&Rule| other.follows(rule) && self.covers(rule, other);
        let other = self.covering(rule.list, rule).filter(is_shared).find(|other| !stands_alone(other))?;
        let fix = match other.text == rule.text && other.location.file == rule.location.file {
            true => Proposal::new(msg!("cc-fix-remove"), Intent::Unset(rule.key())),
            false => removal(rule),
        };
        let finding =
            finding!(Note, "cc-rule-redundant", rule.location.clone(), rule = &rule.text, other = &other.text);
        Some(finding.also_at(other.location.clone(), msg!("cc-here-covers")).with_fix(fix))
    }

    /// The other rules of a list that match every call that this one does.
    fn covering<'a>(&'a self, list: List, rule: &'a Rule) -> impl Iterator<Item = &'a Rule> {
        let near = match rule.pattern() {
            Some(Pattern::Command(pattern)) => self.book.near(list, &rule.tool, &pattern.glob),
            Some(Pattern::Host(host)) => self.book.near(list, &rule.tool, host),
            Some(Pattern::Path(pattern)) => self.book.near(list, &rule.tool, &pattern.glob),
            Some(Pattern::Plain) => self.book.near(list, &rule.tool, rule.specifier().unwrap_or_default()),
            None => Vec::new(),
        };
        // An exception can take back what a path rule covers.
        let has_exception = rule.path().is_some() && self.book.has_exceptions(list);
        let near = near.into_iter().filter(move |_| !has_exception);
        self.book
            .whole(list, &rule.tool)
            .chain(near)
            .filter(move |other| !std::ptr::eq(*other, rule) && self.covers(other, rule))
    }

    fn covers(&self, wide: &Rule, narrow: &Rule) -> bool {
        match (wide.pattern(), narrow.pattern()) {
            // `Edit(path)` also holds for Write, and `Read(path)` for Grep and for commands; the bare names do not.
            (None, _) if narrow.path().is_some() => {
                wide.list < narrow.list && &*wide.tool == "Read" && &*narrow.tool == "Read"
            }
            (None, None) if mcp_server(&narrow.tool) == Some(&narrow.tool) => {
                wide.names(&format!("{}__*", narrow.tool))
            }
            (None, _) => wide.names(&narrow.tool),
            (Some(Pattern::Command(wider)), Some(Pattern::Command(pattern))) => {
                // An exact rule also takes a line that no wildcard does.
                let is_special = || {
                    pattern.glob.contains(['$', '`', '&', '|', ';', '(', '{'])
                        || ["cp -", "find ", "eval ", "watch "].iter().any(|start| pattern.glob.starts_with(start))
                };
                wider.covers(pattern)
                    && (wider.is_exact || !pattern.is_exact || wide.list != narrow.list || !is_special())
            }
            (Some(Pattern::Host(wide)), Some(Pattern::Host(narrow))) => {
                wide == narrow
                    || wide == "*"
                    || narrow != "*"
                        && host_matches(wide, narrow)
                        && host_matches(wide, &narrow.replacen('*', "*.*", 1))
            }
            (Some(Pattern::Path(wider)), Some(Pattern::Path(pattern))) => {
                let is_plain = !pattern.is_exception && !wider.is_exception && !wider.glob.contains(['?', '[']);
                let examples = || pattern.examples("\u{1}");
                let is_covered = |folder: &String| {
                    examples().iter().all(|rest| {
                        wide.depth_in(&format!("{}/{rest}", folder.trim_end_matches('/')), &self.places).is_some()
                    })
                };
                is_plain
                    && !pattern.glob.contains(['?', '['])
                    && pattern.folders(narrow.list, narrow.scope, &self.places).iter().all(is_covered)
            }
            _ => wide.specifier() == narrow.specifier(),
        }
    }

    /// A program that no rule knows runs without a prompt.
    fn any_command(&self, rule: &Rule) -> Option<Finding> {
        let call = call_on("Bash", "./unknown-program");
        let verdict = self.decide_call(&self.session(&Subject::default()), &call, &Run::files_only());
        let is_watched = !verdict.depends_on.is_empty() || self.sandbox_skips_prompts();
        let finding = finding!(Warning, "cc-rule-any-command", rule.location.clone(), rule = &rule.text);
        (verdict.decision == Decision::Allow)
            .then_some(Finding { severity: if is_watched { Severity::Note } else { Severity::Warning }, ..finding })
    }

    /// The same act, spelt another way, misses the rule and runs without a prompt.
    fn dodged(&self, rule: &Rule, commands: &[String]) -> Option<Finding> {
        let session = self.session(&Subject::default());
        let (command, verdict) = commands.iter().find_map(|command| {
            let verdict = self.decide_call(&session, &call_on(governor(&rule.tool), command), &Run::files_only());
            // A read-only command that slips through does no harm.
            let is_open = verdict.decision == Decision::Allow && verdict.fields["by"] != "default";
            is_open.then_some((command, verdict))
        })?;
        let mut finding = finding!(
            Warning,
            "cc-rule-dodged",
            rule.location.clone(),
            rule = &rule.text,
            list = rule.list.id(),
            command = command
        );
        finding.related.extend(
            verdict
                .trace
                .iter()
                .rev()
                .find_map(|step| step.location.clone())
                .map(|place| (place, msg!("cc-here-allows"))),
        );
        // A guard may be there for just this.
        if !verdict.depends_on.is_empty() {
            finding.severity = Severity::Note;
        }
        let head = command.trim_end_matches(" build");
        let wider = ["-C .", "--context prod", "--context default", "-chdir=infra"]
            .iter()
            .fold(head.to_owned(), |text, option| text.replace(option, "*"));
        let text = format!("Bash({wider}*)");
        Some(finding.with_fix(Proposal::new(msg!("cc-fix-add", text = &text), Intent::Add(list_key(rule), text))))
    }
}
