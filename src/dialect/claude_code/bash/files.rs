//! The files that a command names, as far as the runtime recognises them.

use super::words::{Reach, program, unwrapped, without_folder};
use crate::syntax::shell::{Command, Word};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Touch {
    Read,
    Enter,
    Write,
    Remove,
    Redirect,
}

pub struct FileUse {
    pub path: String,
    pub touch: Touch,
    /// The runtime is known to check it.
    pub is_certain: bool,
}

/// Read-only programs that take files, but of which it is not known whether the runtime checks them.
const UNTRIED: &str =
    "egrep fgrep cmp comm du tree uniq paste column nl tac rev fold fmt expand od hexdump sha1sum sha256sum";

pub fn used_by(command: &Command) -> Vec<FileUse> {
    let words = unwrapped(command, Reach::Deny);
    let name = without_folder(program(words));
    let is_seen = name == program(words) && words.len() == unwrapped(command, Reach::Allow).len();
    let operands = operands(name, words);
    let mut uses = Vec::new();
    let mut add = |words: &[&Word], touch, is_certain| {
        let known = words.iter().filter(|word| !word.expands && word.value != "-");
        uses.extend(known.map(|word| FileUse { path: path_of(word), touch, is_certain }));
    };
    let (sources, target) = operands.split_at(operands.len().saturating_sub(1));
    match name {
        "cd" => add(
            &[&Word { value: cd_target(words).to_owned(), from_home: true, ..Word::default() }],
            Touch::Enter,
            is_seen,
        ),
        "rm" | "rmdir" => add(&operands, Touch::Remove, is_seen),
        "mkdir" | "touch" | "tee" => add(&operands, Touch::Write, is_seen),
        "cp" => {
            add(sources, Touch::Read, is_seen);
            add(target, Touch::Write, is_seen);
        }
        "mv" | "sed" if name == "mv" || edits_in_place(words) => {
            add(&operands, Touch::Write, is_seen);
            add(if name == "mv" { sources } else { &operands }, Touch::Read, false);
        }
        "git" if operands.first().is_some_and(|word| word.value == "diff") => add(&operands[1..], Touch::Read, is_seen),
        "cat" | "head" | "tail" | "wc" | "grep" | "rg" | "sed" | "awk" | "jq" | "sort" | "cut" | "diff" | "stat"
        | "file" | "ls" | "find" | "strings" | "base64" | "md5sum" => add(&operands, Touch::Read, is_seen),
        _ if UNTRIED.split(' ').any(|untried| untried == name) => add(&operands, Touch::Read, false),
        _ => {}
    }
    for redirect in &command.redirects {
        add(&[&redirect.target], if redirect.writes { Touch::Redirect } else { Touch::Read }, true);
    }
    uses
}

/// A `~` in quotes is only a name.
fn path_of(word: &Word) -> String {
    if word.value.starts_with('~') && !word.from_home { format!("./{}", word.value) } else { word.value.clone() }
}

/// The words after the program that are neither options, their values, nor a pattern or script.
pub fn operands<'a>(name: &str, words: &'a [Word]) -> Vec<&'a Word> {
    let arguments = words.get(1..).unwrap_or_default();
    // The options that take a value, and those of them that stand in for the leading script.
    let (valued, scripted) = match name {
        "find" => return arguments.iter().take_while(|word| !word.value.starts_with(['-', '(', '!'])).collect(),
        "grep" | "egrep" | "fgrep" => {
            ("-e -f -A -B -C -m --regexp --include --exclude --exclude-dir", "-e -f --regexp")
        }
        "rg" => ("-e -f -A -B -C -m -g -t -T -r --regexp --glob --type", "-e -f --regexp --files"),
        "sed" => ("-e -f --expression", "-e -f --expression"),
        "awk" => ("-F -v -f", "-f"),
        "jq" => ("-f --indent", "-f"),
        "head" | "tail" => ("-n -c", ""),
        "cut" => ("-d -f -c -b", ""),
        "sort" => ("-k -t -S", ""),
        "uniq" => ("-f -s -w", ""),
        "paste" => ("-d", ""),
        "column" => ("-s", ""),
        "stat" => ("-c --format", ""),
        "mkdir" => ("-m", ""),
        "touch" => ("-d -t", ""),
        _ => ("", ""),
    };
    let is_among = |options: &str, word: &Word| options.split(' ').any(|option| option == word.value);
    let (mut operands, mut rest) = (Vec::new(), arguments.iter());
    while let Some(word) = rest.next() {
        match word.value.as_str() {
            "--" => operands.extend(rest.by_ref()),
            "" => {}
            _ if is_among(valued, word) => drop(rest.next()),
            option if option.len() > 1 && option.starts_with('-') => {}
            _ => operands.push(word),
        }
    }
    let leads_with_script = !scripted.is_empty() && !arguments.iter().any(|word| is_among(scripted, word));
    operands.split_off(usize::from(leads_with_script).min(operands.len()))
}

pub fn cd_target(words: &[Word]) -> &str {
    operands("cd", words).first().map_or("~", |word| &word.value)
}

pub fn has_options(words: &[Word]) -> bool {
    words.iter().any(|word| word.value.starts_with('-'))
}

/// Whether one of the letters is among the short options.
pub fn has_short(words: &[Word], letters: &str) -> bool {
    let mut clusters =
        words.iter().filter_map(|word| word.value.strip_prefix('-')).filter(|rest| !rest.starts_with('-'));
    clusters.any(|cluster| cluster.chars().take_while(char::is_ascii_alphabetic).any(|letter| letters.contains(letter)))
}

pub fn edits_in_place(words: &[Word]) -> bool {
    has_short(words, "i") || words.iter().any(|word| word.value.starts_with("--in-place"))
}

pub fn find_acts(words: &[Word]) -> bool {
    words.iter().any(|word| matches!(word.value.as_str(), "-exec" | "-execdir" | "-ok" | "-okdir" | "-delete"))
}

pub fn changes_files(words: &[Word]) -> bool {
    is_plain_edit(words) || matches!(program(words), "cp" | "mv" | "tee")
}

/// What `acceptEdits` allows.
pub fn is_plain_edit(words: &[Word]) -> bool {
    match program(words) {
        "mkdir" | "touch" | "rm" | "rmdir" => true,
        "sed" => edits_in_place(words),
        "cp" => !has_options(words),
        _ => false,
    }
}
