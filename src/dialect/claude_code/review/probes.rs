//! Calls that could tell two versions apart.
//!
//! A rule's stars are filled with a word that no other rule names, so that only a rule that covers the whole of it
//! can hide the call. A deny or ask rule may matter only where something else allows, so it is also met with those.

use super::meet::meet;
use super::terms::{DIRECTORIES, SPAWNABLE, rule_of};
use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::catalog::{CATALOG, edits_files, governor};
use crate::dialect::claude_code::decide::call_on;
use crate::dialect::claude_code::rules::{Base, CommandPattern, List, Pattern, Rule};
use crate::dialect::claude_code::session::Mode;
use crate::model::{Bearing, Call, Decision, Evaluate, Question, Review, Run, Subject, Term};

const FILLER: &str = "x";
/// Of the places where a rule meets others: how many are tried, and how many that this version allows are kept.
const MEETINGS: (usize, usize) = (200, 4);
/// The same for the allow rules of a tool.
const ALLOWANCES: (usize, usize) = (400, 2);
const DIRECTORY_RULES: usize = 20;
const TELLING_TOOLS: [&str; 7] = ["Bash", "Edit", "Write", "Read", "WebFetch", "WebSearch", "NotebookEdit"];

/// What the inputs of built-in tools hold besides their command, path or address.
const FURTHER_FIELDS: [&str; 12] = [
    "run_in_background",
    "dangerouslyDisableSandbox",
    "timeout",
    "description",
    "model",
    "isolation",
    "subagent_type",
    "prompt",
    "query",
    "pattern",
    "skill",
    "args",
];

fn filled(pattern: &str) -> String {
    pattern.replace('*', FILLER)
}

fn spellings(pattern: &CommandPattern) -> impl Iterator<Item = &str> {
    [&*pattern.glob].into_iter().chain(pattern.tail_is_optional.then(|| pattern.head()))
}

/// Replaces `?` and each `[…]` by a character that fits.
fn settled(glob: &str) -> String {
    let mut parts = glob.split('[');
    let start = parts.next().unwrap_or_default().to_owned();
    let settle = |text: String, part: &str| match part.split_once(']') {
        Some((class, rest)) if class.starts_with(['!', '^']) => format!("{text}_{rest}"),
        Some((class, rest)) => format!("{text}{}{rest}", &class[..class.ceil_char_boundary(1)]),
        None => format!("{text}[{part}"),
    };
    parts.fold(start, settle).replace('?', FILLER).replace('\\', "")
}

fn calls_on_path(path: &str, reading: bool) -> [Call; 6] {
    let shell = if reading { format!("cat '{path}'") } else { format!("echo {FILLER} > '{path}'") };
    let tools = if reading {
        ["Read", "Edit", "Write", "Grep", "Glob"]
    } else {
        ["Edit", "Write", "Read", "NotebookEdit", "Grep"]
    };
    let [first, second, third, fourth, fifth] = tools.map(|tool| call_on(tool, path));
    [
        first,
        call_on("Bash", &shell.replace('\'', if path.contains(' ') { "'" } else { "" })),
        second,
        third,
        fourth,
        fifth,
    ]
}

/// Calls that no rule is likely to name, and those that need none.
fn plain_calls(tool: &str) -> Vec<Call> {
    let targets: &[&str] = match governor(tool) {
        "Bash" => &["./deploy.sh", "mkdir build", "ls", "echo x > notes.txt"],
        "Read" => &["/srv/data/notes.txt", "notes.txt"],
        "Edit" => &["notes.txt", "/srv/data/notes.txt", ".git/config"],
        "WebFetch" => &["https://example.net/", "https://docs.python.org/", "https://nodejs.org/"],
        "Agent" => &["general-purpose", "Explore", "Plan"],
        _ => &[FILLER],
    };
    targets.iter().map(|target| call_on(tool, target)).collect()
}

impl ClaudeCode {
    pub(super) fn term_probes(&self, term: &Term) -> Vec<Question> {
        let calls = match rule_of(term) {
            Some(rule) => self.rule_probes(&rule),
            None if term.name == DIRECTORIES => self.directory_probes(&term.value),
            None if term.name == SPAWNABLE || term.name == "agent" => {
                self.agents.all().map(|agent| call_on("Agent", &agent.name)).collect()
            }
            None => Vec::new(),
        };
        calls.into_iter().map(Question::Call).collect()
    }

    /// A mode or a whole-tool rule shows on the calls that the session is most free to make.
    pub(super) fn freest_probes(&self, subject: &Subject, term: &Term) -> Vec<Question> {
        let names = self.roster().names.iter().map(|tool| &**tool);
        let is_mode = matches!(term.bearing, Bearing::Setting | Bearing::Scale(_));
        let asked_for = subject.mode.as_deref().and_then(Mode::named).or_else(|| Some(self.default_mode()?.0));
        let applies = match &*term.name {
            "permissions.disableBypassPermissionsMode" => asked_for == Some(Mode::Bypass),
            "useAutoModeDuringPlan" => self.session(subject).mode == Mode::Plan,
            _ => true,
        };
        let tools: Vec<&str> = match rule_of(term) {
            Some(rule) if rule.is_whole() => {
                let follows =
                    |tool: &str| matches!((&*rule.tool, tool), ("Bash", "Monitor") | ("Read", "Edit" | "Write"));
                names.filter(|tool| rule.names(tool) || follows(tool)).collect()
            }
            None if is_mode && applies => {
                TELLING_TOOLS.into_iter().chain(names.filter(|tool| tool.starts_with("mcp__")).take(8)).collect()
            }
            _ => return Vec::new(),
        };
        let held = self.book.rules.iter().filter(|rule| is_mode && rule.list == List::Ask).take(ALLOWANCES.1);
        // No mode overrides an allow rule but for edits, and a rule's own doing must not be laid to a mode.
        let telling =
            |tool| if is_mode && !edits_files(tool) { plain_calls(tool) } else { self.freest_calls(subject, tool) };
        let calls = tools.into_iter().flat_map(telling);
        calls.chain(held.map(|rule| self.example_call(rule))).map(Question::Call).collect()
    }

    pub(super) fn freest_calls(&self, subject: &Subject, tool: &str) -> Vec<Call> {
        let examples = self.scoped_rules(List::Allow, tool).map(|rule| Call::new(tool, self.example_call(rule).input));
        let retarget = |call: Call| match call.input.as_object().and_then(|input| input.values().next()?.as_str()) {
            Some(target) => call_on(tool, target),
            None => call,
        };
        let allowed = examples.take(ALLOWANCES.0).map(retarget).filter(|call| self.allows(subject, call));
        plain_calls(tool).into_iter().chain(allowed.take(ALLOWANCES.1)).collect()
    }

    fn allows(&self, subject: &Subject, call: &Call) -> bool {
        self.decide(subject, call, &Run::decision_only()).decision == Decision::Allow
    }

    fn rule_probes(&self, rule: &Rule) -> Vec<Call> {
        let restricts = rule.list != List::Allow;
        let allows = |tool| self.book.scoped(List::Allow, tool).iter().filter(move |_| restricts);
        let mut calls = self.parameter_probes(rule);
        match rule.pattern() {
            None => {
                let tool = if rule.tool.matches("__").count() == 1 {
                    format!("{}__*", rule.tool)
                } else {
                    rule.tool.to_string()
                };
                let tool =
                    if tool.starts_with("mcp__") || rule.tool.as_ref() != "*" { &tool } else { self.unnamed_tool() };
                calls.extend(plain_calls(tool).into_iter().take(1));
            }
            Some(Pattern::Command(pattern)) => {
                let others = allows("Bash").filter_map(|other| other.command()).flat_map(spellings);
                let others = others.chain(CATALOG.commands.allow.iter().copied().filter(|_| restricts));
                let met = others.flat_map(|other| spellings(pattern).flat_map(move |own| meet(own, other)));
                let met = self.allowed_among(met.map(|command| call_on("Bash", &filled(&command))));
                // A variable in front cancels a read-only command's allowance, but not a rule's.
                let own = spellings(pattern).map(filled).chain([format!("CI=1 {}", filled(&pattern.glob))]);
                let commands: Vec<Call> = met.into_iter().chain(own.map(|command| call_on("Bash", &command))).collect();
                let monitored = commands.iter().map(|call| Call::new("Monitor", call.input.clone()));
                calls.extend(commands.iter().cloned().chain(monitored));
            }
            Some(Pattern::Path(_)) => {
                let (own, reading) = (self.path_globs(rule), &*rule.tool == "Read");
                let others = if restricts { self.allowed_paths() } else { &[] };
                let met = others.iter().flat_map(|other| own.iter().flat_map(|own| meet(own, other)));
                let path = |glob: &String| self.places.shown(&self.places.resolve(&filled(glob)));
                let met = self.allowed_among(met.map(|glob| call_on(&rule.tool, &path(&glob))));
                let met =
                    met.iter().filter_map(|call| Some(call.input.as_object()?.values().next()?.as_str()?.to_owned()));
                let exceptions = self.book.rules.iter().filter(|other| other.is_exception());
                let excepted: Vec<String> = exceptions.flat_map(|other| self.path_globs(other)).collect();
                calls.extend(
                    met.chain(own.iter().chain(&excepted).map(path)).flat_map(|path| calls_on_path(&path, reading)),
                );
            }
            Some(Pattern::Host(own)) => {
                let host = |other: &'_ Rule| {
                    if let Some(Pattern::Host(host)) = other.pattern() { Some(host.clone()) } else { None }
                };
                let built_in = CATALOG.hosts.allow.iter().filter(|_| restricts).map(ToString::to_string);
                let others = allows("WebFetch").filter_map(|other| host(other)).chain(built_in);
                let fetch = |host: String| call_on("WebFetch", &format!("https://{}/", filled(&host)));
                calls.extend(self.allowed_among(others.flat_map(|other| meet(own, &other)).map(fetch)));
                calls.extend([own.clone(), own.replacen('*', "*.*", 1)].map(fetch));
            }
            Some(Pattern::Plain) => calls.push(call_on(&rule.tool, rule.specifier().unwrap_or_default())),
        }
        calls
    }

    /// The field that the rule names, on calls that might otherwise go through.
    fn parameter_probes(&self, rule: &Rule) -> Vec<Call> {
        let exists = |field: &str| rule.tool.starts_with("mcp__") || FURTHER_FIELDS.contains(&field);
        let Some((field, value)) = rule.parameter().filter(|(field, _)| exists(field)) else { return Vec::new() };
        let mut calls = self.freest_calls(&Subject::default(), &rule.tool);
        calls.iter_mut().for_each(|call| call.input[field] = filled(value).into());
        calls
    }

    fn allowed_among(&self, calls: impl Iterator<Item = Call>) -> Vec<Call> {
        let asking = Subject { mode: Some("default".to_owned()), ..Subject::default() };
        calls.take(MEETINGS.0).filter(|call| self.allows(&asking, call)).take(MEETINGS.1).collect()
    }

    fn allowed_paths(&self) -> &[String] {
        self.allowed_paths.get_or_init(|| {
            let rules = ["Read", "Edit"].into_iter().flat_map(|tool| self.book.scoped(List::Allow, tool));
            let working = self.places.working.iter().map(|folder| format!("{folder}/*"));
            rules.flat_map(|rule| self.path_globs(rule)).chain(working).collect()
        })
    }

    /// Absolute patterns for what a path rule matches, in which `*` stands for any text.
    fn path_globs(&self, rule: &Rule) -> Vec<String> {
        let Some(pattern) = rule.path() else { return Vec::new() };
        // The pattern is in lower case, and the example should be spelt as the rule is.
        let written = rule.specifier().unwrap_or_default().split('/');
        let glob = written
            .filter(|part| part.contains(char::is_uppercase))
            .fold(pattern.glob.clone(), |glob, part| glob.replacen(&part.to_lowercase(), part, 1));
        let mut depths = ["", "*/*/"].map(|deep| settled(&glob).replace("**/", deep).replace("**", "*")).to_vec();
        depths.dedup();
        let is_folder = pattern.only_folders || rule.text.ends_with("/**)");
        let ends = if is_folder { ["/*", "/*/*"] } else { ["", "/*"] };
        let folders = pattern.folders(rule.list, rule.scope, &self.places);
        let within = |folder: &String| {
            depths.iter().map(|glob| format!("{}/{glob}", folder.trim_end_matches('/'))).collect::<Vec<_>>()
        };
        folders.iter().flat_map(within).flat_map(|glob| ends.map(|end| format!("{glob}{end}"))).collect()
    }

    /// A working directory opens its files, and is also where relative deny and ask rules hold.
    fn directory_probes(&self, directory: &str) -> Vec<Call> {
        let folder = self.places.resolve(directory);
        let relative = self.book.rules.iter().filter(|rule| rule.list != List::Allow);
        let relative = relative.filter_map(|rule| rule.path().filter(|pattern| pattern.base == Base::Working));
        let names = relative.take(DIRECTORY_RULES).map(|pattern| settled(&pattern.examples(FILLER)[0]));
        let paths = ["notes.txt".to_owned()]
            .into_iter()
            .chain(names)
            .map(|name| self.places.shown(&format!("{folder}/{name}")));
        paths.flat_map(|path| calls_on_path(&path, true)).collect()
    }
}
