//! A Bash command line, judged part by part.

mod files;
mod read_only;
mod words;

use self::files::{FileUse, Touch};
use self::words::{Reach, program, unwrapped};
pub use self::words::{allow_spellings, deny_spellings};
use super::ClaudeCode;
use super::decide::{Cause, Part, Rank, Ruling};
use super::places::is_protected;
use super::rules::{List, Rule};
use super::session::{Mode, Session};
use crate::model::Decision;
use crate::syntax::shell::{self, Command, Construct, Line, Word};
use crate::text::Msg;

/// Whether deny and ask rules with a wildcard are also tried on the line as a whole.
pub fn is_matched_whole(line: &Line) -> bool {
    line.is_one_pipeline || line.commands.iter().any(|command| files::changes_files(unwrapped(command, Reach::Allow)))
}

struct Judge<'a, 'l> {
    policy: &'a ClaudeCode,
    mode: Mode,
    line: &'l Line,
    /// Each `cd` so far, with the folder that it led to.
    moves: Vec<(&'l Command, String)>,
    /// The allow rule that is the whole line, word for word.
    exact: Option<&'a Rule>,
    /// Why no wildcard rule can allow the line.
    obstacle: Option<Msg>,
}

impl ClaudeCode {
    pub(super) fn judge_command(&self, session: &Session<'_>, text: &str) -> Vec<Part<'_>> {
        let text = text.trim();
        let parsed = shell::parse(text);
        let is_exact = |rule: &&Rule| rule.command().is_some_and(|pattern| pattern.is_exact);
        let wildcards_apply = parsed.as_ref().map_or(true, is_matched_whole);
        let on_line = |list| self.book.command(list, text).find(|rule| wildcards_apply || is_exact(rule));
        let caught = on_line(List::Deny).or_else(|| on_line(List::Ask)).map(Ruling::by_rule);
        let exact = self.book.command(List::Allow, text).find(is_exact);
        let whole = |ruling| Part::new(Msg::verbatim(text), ruling);
        let line = match parsed {
            Ok(line) if !line.commands.is_empty() => line,
            Ok(_) | Err(shell::Error::Syntax) => {
                let unreadable = || Ruling::asks(msg!("cc-bash-obstacle", what = msg!("cc-obstacle-syntax")));
                return vec![whole(caught.or(exact.map(Ruling::by_rule)).unwrap_or_else(unreadable))];
            }
            Err(shell::Error::TooComplex) => {
                let why = msg!("cc-bash-too-complex", kilobytes = shell::MAX_BYTES >> 10, depth = shell::MAX_NESTING);
                let unknown = Ruling::new(Decision::Unknown, Rank::Safety, Cause::Default, why);
                return vec![whole(caught.unwrap_or(unknown))];
            }
        };
        let (moves, obstacle) = (Vec::new(), self.obstacle(&line));
        let mut judge = Judge { policy: self, mode: session.mode, line: &line, moves, exact, obstacle };
        let mut parts: Vec<Part<'_>> = line.commands.iter().map(|command| judge.part(command)).collect();
        let is_news = |ruling: &Ruling<'_>| parts.iter().all(|part| part.ruling.rank > ruling.rank);
        if let Some(ruling) = caught.filter(is_news) {
            parts.insert(0, whole(ruling));
        }
        parts
    }

    /// What keeps the runtime from analysing a line.
    fn obstacle(&self, line: &Line) -> Option<Msg> {
        let construct = line.constructs.iter().find_map(|construct| match construct {
            Construct::Substitution => Some("substitution"),
            Construct::Variable => Some("variable"),
            Construct::Assignment => Some("assignment"),
            Construct::Loop => Some("loop"),
            Construct::Group | Construct::Other => Some("group"),
            Construct::BraceExpansion => Some("braces"),
            Construct::Background => Some("background"),
            Construct::PipeWithErrors => None,
        });
        let (mut has_cd, mut is_elsewhere) = (false, false);
        let mut of_command = |words: &[Word]| match program(words) {
            "eval" | "watch" => Some("runner"),
            "find" if files::find_acts(words) => Some("find"),
            "cp" if files::has_options(words) => Some("cp"),
            "cd" if has_cd => Some("two-cds"),
            "cd" => {
                (has_cd, is_elsewhere) = (true, self.places.resolve(files::cd_target(words)) != self.places.project);
                None
            }
            name => (is_elsewhere && (name == "git" || files::changes_files(words))).then_some("cd"),
        };
        let commands = || line.commands.iter().find_map(|command| of_command(unwrapped(command, Reach::Allow)));
        construct.or_else(commands).map(|id| msg!(format!("cc-obstacle-{id}")))
    }

    /// The deny or ask rule that catches one command under any of its spellings.
    fn catching(&self, command: &Command) -> Option<&Rule> {
        let spellings = deny_spellings(command);
        let first = |list| spellings.iter().find_map(|spelling| self.book.command(list, spelling).next());
        first(List::Deny).or_else(|| first(List::Ask))
    }
}

impl<'a, 'l> Judge<'a, 'l> {
    /// A path as the command finds it. A `cd` in a subshell holds only there.
    fn resolve(&self, command: &Command, path: &str) -> String {
        let places = &self.policy.places;
        let last = self.moves.iter().rfind(|(cd, _)| command.subshells.starts_with(&cd.subshells));
        places.resolve_from(last.map_or(&places.project, |(_, folder)| folder), path)
    }

    fn part(&mut self, command: &'l Command) -> Part<'a> {
        let mut doubt = None;
        let mut rulings: Vec<Ruling<'a>> = self.policy.catching(command).map(Ruling::by_rule).into_iter().collect();
        for used in files::used_by(command) {
            match self.file(command, &used) {
                Some(ruling) if used.is_certain => rulings.push(ruling),
                Some(ruling) if ruling.rank < Rank::Default || used.touch == Touch::Read => {
                    doubt = Some(msg!("cc-doubt-path", path = &used.path));
                }
                _ => {}
            }
        }
        if let Some((runner, rule)) = self.hidden_match(command) {
            let why = msg!("cc-bash-inside-shell", runner = runner, rule = &rule.text);
            if runner != "eval" && rule.list == List::Deny && self.mode != Mode::Bypass {
                rulings.push(Ruling { rule: Some(rule), ..Ruling::safety(why) });
            } else {
                doubt = Some(msg!("cc-doubt-inside", runner = runner, rule = &rule.text));
            }
        }
        rulings.push(self.allowance(command));
        let words = unwrapped(command, Reach::Allow);
        if program(words) == "cd" {
            self.moves.push((command, self.resolve(command, files::cd_target(words))));
        }
        let ruling = rulings.into_iter().min_by_key(|ruling| ruling.rank).unwrap_or_else(Ruling::no_rule);
        Part { doubt, ..Part::new(Msg::verbatim(command.text.as_str()), ruling) }
    }

    /// A deny or ask rule that matches inside `sh -c '…'` or `eval`.
    fn hidden_match<'c>(&self, command: &'c Command) -> Option<(&'c str, &'a Rule)> {
        let (runner, script) = words::inner_script(unwrapped(command, Reach::Deny))?;
        let inner = shell::parse(&script).ok()?;
        let rules = inner.commands.iter().filter_map(|command| self.policy.catching(command));
        rules.min_by_key(|rule| rule.list).map(|rule| (runner, rule))
    }

    /// What stands against the use of a file, if anything does.
    fn file(&self, command: &Command, used: &FileUse) -> Option<Ruling<'a>> {
        let (book, places) = (&self.policy.book, &self.policy.places);
        let path = self.resolve(command, &used.path);
        let writes = !matches!(used.touch, Touch::Read | Touch::Enter);
        let rule = |list, tool| book.path(list, tool, &path, places);
        let shown = || places.shown(&path);
        if path == "/dev/null" {
            return None;
        }
        if let Some(rule) =
            rule(List::Deny, if writes { "Edit" } else { "Read" }).filter(|_| used.touch != Touch::Enter)
        {
            let why = msg!("cc-bash-path-denied", path = shown(), rule = &rule.text);
            return Some(Ruling { why, ..Ruling::by_rule(rule) });
        }
        if used.touch == Touch::Remove && places.is_critical(&path) {
            return Some(Ruling::safety(msg!("cc-safety-remove", path = shown())));
        }
        if writes && self.mode != Mode::Bypass && is_protected(&path) {
            return Some(Ruling::safety(msg!("cc-safety-protected", path = shown())));
        }
        let is_inside = places.is_working(&path);
        if rule(List::Allow, "Edit").is_some() || !writes && rule(List::Allow, "Read").is_some() {
            None
        } else if !is_inside {
            Some(Ruling::asks(msg!("cc-outside", path = shown())))
        } else {
            let needs_rule = used.touch == Touch::Redirect && self.mode != Mode::AcceptEdits;
            needs_rule.then(|| Ruling::asks(msg!("cc-bash-redirect", path = shown())))
        }
    }

    fn allowance(&self, command: &Command) -> Ruling<'a> {
        let words = unwrapped(command, Reach::Allow);
        let deletes = program(words) == "find" && words.iter().any(|word| word.value == "-delete");
        if let Some(rule) = self.exact.filter(|_| !deletes) {
            return Ruling::by_rule(rule);
        }
        if let Some(obstacle) = &self.obstacle {
            return Ruling::asks(msg!("cc-bash-obstacle", what = obstacle));
        }
        let spellings = allow_spellings(command);
        if let Some(rule) = spellings.iter().find_map(|spelling| self.policy.book.command(List::Allow, spelling).next())
        {
            Ruling::by_rule(rule)
        } else if read_only::is_read_only(command) && !self.line.constructs.contains(&Construct::PipeWithErrors) {
            Ruling::allows(Cause::Default, msg!("cc-bash-read-only"))
        } else if self.mode == Mode::AcceptEdits && command.assignments.is_empty() && files::is_plain_edit(words) {
            Ruling::allows(Cause::Mode, msg!("cc-mode-accepts"))
        } else {
            Ruling::no_rule()
        }
    }
}
