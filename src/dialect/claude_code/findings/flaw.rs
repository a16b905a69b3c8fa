//! Why a rule that is accepted in a file does nothing, and what was probably meant.

use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::agents::names_in;
use crate::dialect::claude_code::catalog::{CATALOG, governor, mcp_server};
use crate::dialect::claude_code::decide::{host_of, target};
use crate::dialect::claude_code::places::{below, is_protected};
use crate::dialect::claude_code::rules::{Base, CommandPattern, Form, List, PathPattern, Pattern, Rule};
use crate::dialect::claude_code::settings::Scope;
use crate::syntax::shell;
use crate::text::{Msg, deceptive, is_invisible, nearest, wildcard};
use crate::workspace::FilePath;

const SYSTEM_FOLDERS: &str = "home users root etc usr var tmp opt srv mnt media private proc sys dev volumes library";
const IN_USER_FOLDER: &str =
    "settings.json agents hooks skills commands projects plugins plans rules claude.md .credentials.json *";
const PIPE_ENDS: &str = "sh bash zsh grep head tail wc tee jq xargs sort less cat sed awk python python3";
const TAKE_FILES: &str = "cat rm cp mv ls head tail less more type touch source chmod grep sed vim code open";

pub struct Flaw {
    /// The finding that reports it.
    pub id: &'static str,
    pub why: Msg,
    /// The rules to write instead.
    pub repair: Vec<String>,
}

fn flaw(id: &'static str, why: Msg, repair: impl IntoIterator<Item = String>) -> Option<Flaw> {
    Some(Flaw { id, why, repair: repair.into_iter().collect() })
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// The text with full-width punctuation made plain, and without invisible characters.
pub fn plain_spelling(text: &str) -> String {
    let plain = |character: char| match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        '、' => ',',
        '\u{3000}' | '\u{a0}' => ' ',
        _ => character,
    };
    text.chars().filter(|character| !is_invisible(*character)).map(plain).collect()
}

/// The tool that a name which is none was probably meant to be.
pub fn meant_tool(name: &str) -> Option<&'static str> {
    match name.to_lowercase().as_str() {
        "shell" | "terminal" | "exec" => Some("Bash"),
        "multiedit" => Some("Edit"),
        "notebookread" => Some("Read"),
        "slashcommand" => Some("Skill"),
        "fetch" => Some("WebFetch"),
        _ => nearest(name, CATALOG.tools()),
    }
}

impl ClaudeCode {
    pub fn flaw(&self, rule: &Rule) -> Option<Flaw> {
        let (specifier, pattern) = match &rule.form {
            Form::Malformed => return malformed(&rule.text),
            Form::Refused => {
                let bare = rule.text.strip_suffix("(*)").filter(|bare| !bare.contains('*')).map(str::to_owned);
                return flaw("cc-rule-refused", msg!("cc-flaw-refused"), bare);
            }
            Form::Whole => return unknown_tool(rule),
            Form::Scoped(_) => (rule.specifier()?, rule.pattern()?),
        };
        if rule.holds_two_rules() {
            let apart = rule.text.replace(")|", "),");
            return flaw(
                "cc-rule-malformed",
                msg!("cc-flaw-two-rules"),
                names_in(&apart).into_iter().map(|name| apart[name].to_owned()),
            );
        }
        let found = unknown_tool(rule).or_else(|| look_alike(rule, specifier)).or_else(|| match pattern {
            Pattern::Command(pattern) => command_flaw(rule, specifier, pattern),
            Pattern::Path(pattern) => self.path_flaw(rule, specifier, pattern),
            Pattern::Host(host) if !host.contains(['/', ':']) || host.starts_with('[') => None,
            Pattern::Plain if &*rule.tool != "WebFetch" => self.name_flaw(rule, specifier),
            Pattern::Plain if rule.parameter().is_some_and(|(field, _)| field == "prompt") => None,
            Pattern::Host(_) | Pattern::Plain => {
                let address = specifier.trim_start_matches("domain:").trim_start_matches("url:").trim();
                let host = host_of(&format!("https://{}", address.split_once("://").map_or(address, |(_, rest)| rest)));
                flaw("cc-rule-domain", msg!("cc-flaw-domain"), host.map(|host| format!("domain:{host}")))
            }
        })?;
        // The checks of a specifier give only the part inside the brackets.
        let is_whole_rule = matches!(found.id, "cc-rule-unknown-tool" | "cc-rule-path-tool" | "cc-look-alike");
        let name = rule.text.split('(').next().unwrap_or_default();
        let complete = |repair: String| if is_whole_rule { repair } else { format!("{name}({repair})") };
        Some(Flaw { repair: found.repair.into_iter().map(complete).collect(), ..found })
    }

    fn path_flaw(&self, rule: &Rule, specifier: &str, pattern: &PathPattern) -> Option<Flaw> {
        let tool = governor(&rule.tool);
        let variables =
            [("$HOME/", "~/"), ("${HOME}/", "~/"), ("$CLAUDE_PROJECT_DIR/", "/"), ("${CLAUDE_PROJECT_DIR}/", "/")];
        let braces = specifier.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
        if rule
            .parameter()
            .is_some_and(|(field, _)| is_among("content old_string new_string pattern glob replace_all", field))
        {
            None
        } else if tool != &*rule.tool {
            flaw(
                "cc-rule-path-tool",
                msg!("cc-flaw-path-tool", tool = &rule.tool, instead = tool),
                [format!("{tool}({specifier})")],
            )
        } else if let Some(path) = specifier.strip_prefix("file_path:") {
            flaw("cc-rule-path-syntax", msg!("cc-flaw-main-field"), [path.trim().to_owned()])
        } else if specifier.starts_with('$') || specifier.contains("${") {
            let plain = variables
                .iter()
                .find_map(|(variable, base)| Some(format!("{base}{}", specifier.strip_prefix(variable)?)));
            flaw("cc-rule-path-syntax", msg!("cc-flaw-variable"), plain)
        } else if let Some((head, (choices, tail))) = braces.filter(|(_, (choices, _))| choices.contains(',')) {
            flaw(
                "cc-rule-path-syntax",
                msg!("cc-flaw-braces"),
                choices.split(',').map(|choice| format!("{head}{}{tail}", choice.trim())),
            )
        } else if specifier.contains("..") && specifier.split('/').any(|part| part == "..") {
            flaw("cc-rule-path-syntax", msg!("cc-flaw-parent"), None)
        } else if pattern.base == Base::Source
            && let Some(meant) = self.misplaced_anchor(rule.scope, specifier, pattern)
        {
            let folder = if rule.scope == Scope::User { "~/.claude" } else { "." };
            flaw("cc-rule-one-slash", msg!("cc-flaw-one-slash", path = format!("{folder}{specifier}")), [meant])
        } else if rule.list == List::Allow && tool == "Edit" && could_be_protected(&pattern.glob) {
            let example = self.example_call(rule);
            target(&example)
                .filter(|path| is_protected(path))
                .and_then(|_| flaw("cc-rule-protected", msg!("cc-flaw-protected"), None))
        } else {
            None
        }
    }

    /// The pattern that was meant, if one with a single slash looks anchored in the wrong place.
    fn misplaced_anchor(&self, scope: Scope, specifier: &str, pattern: &PathPattern) -> Option<String> {
        let first = pattern.glob.split('/').next().unwrap_or_default();
        let is_own_folder =
            || self.files.list(&FilePath::default()).iter().any(|entry| entry.name.eq_ignore_ascii_case(first));
        let is_absolute = [&self.places.project, &self.places.home]
            .iter()
            .any(|folder| folder.len() > 1 && below(folder, specifier).is_some())
            || is_among(SYSTEM_FOLDERS, first);
        match scope {
            _ if pattern.is_exception => None,
            _ if is_absolute && (scope == Scope::User || !is_own_folder()) => Some(format!("/{specifier}")),
            Scope::User if !is_among(IN_USER_FOLDER, first) => Some(format!(".{specifier}")),
            _ => None,
        }
    }

    fn name_flaw(&self, rule: &Rule, name: &str) -> Option<Flaw> {
        let agents = || self.agents.all().map(|agent| &*agent.name).filter(|_| &*rule.tool == "Agent");
        let named = |why, repair: Vec<&str>| flaw("cc-rule-name", why, repair.into_iter().map(str::to_owned));
        match (&*rule.tool, rule.list) {
            _ if rule.parameter().is_some() => None,
            ("Agent" | "Skill", List::Allow) => None,
            ("Agent" | "Skill", List::Ask) => named(msg!("cc-flaw-ask-name", tool = &rule.tool), Vec::new()),
            ("Agent" | "Skill", _) if name.contains(',') => {
                named(msg!("cc-flaw-exact-name"), name.split(',').map(str::trim).collect())
            }
            ("Agent" | "Skill", _) if name.contains('*') => {
                named(msg!("cc-flaw-exact-name"), agents().filter(|agent| wildcard(name, agent)).collect())
            }
            ("Agent", _) if self.agents.get(name).is_none() => nearest(name, agents())
                .and_then(|meant| named(msg!("cc-flaw-no-agent", agent = name, meant = meant), vec![meant])),
            ("Agent" | "Skill", _) => None,
            (tool, _) if !CATALOG.has_tool(tool) && mcp_server(tool).is_none() => None,
            (tool, _) => named(msg!("cc-flaw-no-specifier", tool = tool), Vec::new()),
        }
    }
}

/// A quick test that spares most rules the full one.
fn could_be_protected(glob: &str) -> bool {
    glob.starts_with('.')
        || glob.contains("/.")
        || glob.rsplit('/').next().is_some_and(|name| CATALOG.writes.ask.contains(&name))
}

fn malformed(text: &str) -> Option<Flaw> {
    let plain = plain_spelling(text);
    let name_end = plain.trim().find(['(', ':']).unwrap_or(plain.trim().len());
    let (name, rest) = plain.trim().split_at(name_end);
    let name = name.trim();
    let (why, repair) = match (rest.strip_prefix('('), rest.strip_prefix(':')) {
        _ if let Some(why) = deceptive(text.split('(').next().unwrap_or_default()) => {
            return flaw("cc-look-alike", msg!("cc-flaw-look-alike", why = why), [plain.trim().to_owned()]);
        }
        (Some(")"), _) => ("cc-flaw-empty", None),
        (Some(_), _) if name.contains('*') => ("cc-flaw-glob-specifier", None),
        (Some(inner), _) => match inner.rsplit_once(')') {
            None => ("cc-flaw-unclosed", Some(format!("{name}({inner})"))),
            Some((inner, "*" | ":*" | " *")) if inner.ends_with('*') => {
                ("cc-flaw-after-bracket", Some(format!("{name}({inner})")))
            }
            Some((inner, "")) if plain != format!("{name}({inner})") => {
                ("cc-flaw-spaces", Some(format!("{name}({inner})")))
            }
            Some((inner, "")) => ("cc-flaw-brackets", Some(format!("{name}({inner})"))),
            Some((inner, after)) => ("cc-flaw-after-bracket", Some(format!("{name}({inner}{after})"))),
        },
        (_, Some("*" | "")) => ("cc-flaw-colon", Some(name.to_owned())),
        (_, Some(specifier)) => ("cc-flaw-colon", Some(format!("{name}({})", specifier.trim()))),
        _ if name != plain => ("cc-flaw-spaces", Some(name.to_owned())),
        _ => ("cc-flaw-not-a-rule", None),
    };
    flaw("cc-rule-malformed", msg!(why), repair)
}

fn unknown_tool(rule: &Rule) -> Option<Flaw> {
    let tool = &*rule.tool;
    if tool.starts_with("mcp__")
        || tool.contains('*')
        || CATALOG.knows_tool(tool)
        || tool == "MultiEdit" && !rule.is_whole()
    {
        return None;
    }
    let is_old = CATALOG.old_names_that_resolve_to_nothing.contains(&tool);
    let why = msg!(if is_old { "cc-flaw-old-tool" } else { "cc-flaw-unknown-tool" }, tool = tool);
    flaw("cc-rule-unknown-tool", why, meant_tool(tool).map(|meant| rule.text.replacen(tool, meant, 1)))
}

/// Paths and commands may hold any text, so only what hides itself or passes for syntax counts.
fn look_alike(rule: &Rule, specifier: &str) -> Option<Flaw> {
    if specifier.is_ascii() {
        return None;
    }
    let is_name = |word: &&str| !word.chars().any(|character| ('\u{3040}'..='\u{9fff}').contains(&character));
    let hidden = specifier
        .contains(|character| character != '\n' && is_invisible(character))
        .then(|| deceptive(specifier))
        .flatten();
    let why = hidden.or_else(|| specifier.split([' ', '/', '.']).filter(is_name).take(2).find_map(deceptive))?;
    flaw("cc-look-alike", msg!("cc-flaw-look-alike", why = why), [plain_spelling(&rule.text)])
}

fn command_flaw(rule: &Rule, specifier: &str, pattern: &CommandPattern) -> Option<Flaw> {
    let found = |why: &'static str, repair: Vec<String>| flaw("cc-rule-command-syntax", msg!(why), repair);
    let program = specifier.split(' ').next().unwrap_or_default();
    let is_alternative = |(before, after): (&str, &str)| {
        let next = after.split([' ', ':', '*']).next().unwrap_or_default();
        before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphabetic) && !is_among(PIPE_ENDS, next)
    };
    let is_regex_tail = |head: &&str| {
        !is_among(TAKE_FILES, program)
            && head
                .rsplit(' ')
                .next()
                .is_some_and(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic()))
    };
    if let Some(command) = specifier.strip_prefix("command:").filter(|command| *command != "*") {
        found("cc-flaw-main-field", vec![command.trim().to_owned()])
    } else if !specifier.contains(['"', '\'']) && specifier.split_once('|').is_some_and(is_alternative) {
        found(
            "cc-flaw-alternatives",
            specifier.split('|').filter(|_| !specifier.contains('(')).map(str::to_owned).collect(),
        )
    } else if specifier.strip_suffix(".*").filter(is_regex_tail).is_some() || specifier.starts_with('^') {
        found("cc-flaw-regex", vec![specifier.trim_start_matches('^').trim_end_matches('$').replace(".*", "*")])
    } else if program.ends_with(":*") && program != specifier {
        found("cc-flaw-colon-star", vec![specifier.replacen(":*", " *", 1)])
    } else if let Some(prefix) =
        specifier.strip_suffix("/:*").filter(|prefix| prefix.contains("://") || !prefix.contains(' '))
    {
        found("cc-flaw-prefix-space", vec![format!("{prefix}/*")])
    } else if rule.list == List::Allow && !pattern.is_exact && specifier.contains(['&', '|', ';']) {
        let parts = shell::parse(&pattern.glob).ok().filter(|line| line.commands.len() > 1)?.commands;
        found("cc-flaw-spans-parts", parts.into_iter().map(|part| part.text).collect())
    } else {
        None
    }
}
