//! The spellings of one command that rules are tried on.

use crate::dialect::claude_code::catalog::CATALOG;
use crate::syntax::shell::{Command, Word};

const MAX_WRAPPERS: usize = 16;

/// Deny and ask rules see past more wrappers than allow rules do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Allow,
    Deny,
}

pub fn program(words: &[Word]) -> &str {
    words.first().map_or("", |word| &word.value)
}

pub fn without_folder(program: &str) -> &str {
    program.rsplit('/').next().unwrap_or_default()
}

/// The command that a wrapper such as `timeout 9` runs.
fn wrapped(words: &[Word], reach: Reach) -> Option<&[Word]> {
    let has_options = words.get(1).is_some_and(|word| word.value.starts_with('-'));
    let name = if reach == Reach::Deny { without_folder(program(words)) } else { program(words) };
    // The options that take a value, and how many operands come before the command.
    let (valued, operands) = match name {
        "timeout" => ("-k -s --kill-after --signal", 1),
        "time" | "nohup" | "builtin" | "noglob" => ("", 0),
        "nice" => ("-n --adjustment", 0),
        "stdbuf" => ("-i -o -e", 0),
        "command" if words.get(1).is_some_and(|word| word.value.eq_ignore_ascii_case("-v")) => return None,
        "command" => ("", 0),
        "xargs" if !has_options => ("", 0),
        _ if reach == Reach::Allow => return None,
        "xargs" => ("-n -I -P -L -d -a -E -s", 0),
        "env" => ("-u -C --unset --chdir", 0),
        "sudo" => ("-u -g -h -p -C -D -R -T -U --user --group", 0),
        "exec" => ("-a", 0),
        "watch" => ("-n --interval", 0),
        "setsid" => ("", 0),
        "ionice" => ("-c -n", 0),
        "flock" => ("-w -E --timeout", 1),
        _ => return None,
    };
    let mut at = 1;
    while let Some(word) = words.get(at).map(|word| word.value.as_str()) {
        if !(word.starts_with('-') || matches!(name, "env" | "sudo") && word.contains('=')) {
            break;
        }
        at += 1 + usize::from(valued.split(' ').any(|option| option == word));
    }
    words.get(at + operands..).filter(|rest| !rest.is_empty())
}

/// The command's words, then what is left as each wrapper comes off.
pub fn layers(command: &Command, reach: Reach) -> impl Iterator<Item = &[Word]> {
    std::iter::successors(Some(command.words.as_slice()), move |words| wrapped(words, reach)).take(MAX_WRAPPERS)
}

pub fn unwrapped(command: &Command, reach: Reach) -> &[Word] {
    layers(command, reach).last().unwrap_or_default()
}

fn joined<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().collect::<Vec<_>>().join(" ")
}

fn written<'a>(words: impl IntoIterator<Item = &'a Word>) -> String {
    joined(words.into_iter().map(|word| word.written.as_str()))
}

pub fn deny_spellings(command: &Command) -> Vec<String> {
    let mut spellings = vec![command.text.clone(), written(command.assignments.iter().chain(&command.words))];
    for words in layers(command, Reach::Deny).filter(|words| !words.is_empty()) {
        let (name, rest) = (program(words), &words[1..]);
        // `$HOME` keeps its spelling, which its value has lost.
        let values = rest.iter().map(|word| match word.from_home {
            true => word.written.trim_matches('"'),
            false => word.value.as_str(),
        });
        spellings.push(written(words));
        spellings.extend([name, without_folder(name)].map(|name| joined([name].into_iter().chain(values.clone()))));
    }
    spellings.dedup();
    spellings
}

pub fn allow_spellings(command: &Command) -> Vec<String> {
    let mut spellings = vec![command.text.clone()];
    let safe = command.assignments.iter().take_while(|assignment| is_safe_variable(&assignment.value)).count();
    let is_bare = command.assignments.is_empty() && !command.is_redirected;
    if !is_bare {
        let from = |start: usize| written(command.assignments[start..].iter().chain(&command.words));
        spellings.extend([from(0), from(safe)]);
    }
    if safe == command.assignments.len() {
        spellings.extend(layers(command, Reach::Allow).skip(1).map(written));
    }
    spellings.dedup();
    spellings
}

fn is_safe_variable(assignment: &str) -> bool {
    let (name, value) = assignment.split_once('=').unwrap_or_default();
    let language = value.split(['_', '.', '@', ':']).next().unwrap_or_default();
    let is_locale = matches!(language, "C" | "POSIX")
        || (2..=3).contains(&language.len()) && language.bytes().all(|byte| byte.is_ascii_lowercase());
    CATALOG.variables.allow.contains(&name) && (is_locale || name != "LANG" && !name.starts_with("LC_"))
}

/// The program and the script of `sh -c '…'` or `eval …`.
pub fn inner_script(words: &[Word]) -> Option<(&str, String)> {
    let name = without_folder(program(words));
    let mut rest = words.iter().skip(1).map(|word| word.value.as_str());
    let is_script_option = |word: &&str| word.starts_with('-') && !word.starts_with("--") && word.contains('c');
    match name {
        "eval" => Some((name, joined(rest))),
        "sh" | "bash" | "zsh" | "dash" => {
            rest.find(is_script_option).and(rest.next()).map(|script| (name, script.into()))
        }
        _ => None,
    }
}
