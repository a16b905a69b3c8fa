//! The commands that need no rule.

use super::files::{edits_in_place, find_acts, has_short, operands};
use super::words::{Reach, layers, program};
use crate::syntax::shell::{Command, Word};

const WITH_ANY_ARGUMENTS: &str = "ls pwd cat head tail wc grep egrep fgrep echo which type diff cmp comm stat du df cd cut \
    tr paste column nl tac rev fold fmt expand od hexdump strings md5sum sha1sum sha256sum basename dirname realpath \
    readlink cal uptime whoami id groups uname arch nproc free locale ps pgrep lsof netstat sleep true false test seq \
    expr tput";
const GIT_WITH_ANY_ARGUMENTS: &str =
    "status diff log show blame rev-parse rev-list ls-files describe shortlog grep merge-base cat-file for-each-ref";

fn is_in(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

pub fn is_read_only(command: &Command) -> bool {
    let all_words = command.words.iter().chain(command.redirects.iter().map(|redirect| &redirect.target));
    let is_plain = command.assignments.is_empty()
        && !command.has_here_document
        && !all_words.into_iter().any(|word| word.expands || word.from_home);
    let mut wrappers: Vec<&[Word]> = layers(command, Reach::Allow).collect();
    let words = wrappers.pop().unwrap_or_default();
    let is_fed = wrappers.iter().any(|wrapper| program(wrapper) == "xargs");
    is_plain
        && (words.is_empty() || only_reads(words))
        && (!is_fed || is_in("echo printf wc grep head tail", program(words)))
}

fn only_reads(words: &[Word]) -> bool {
    let name = program(words);
    let arguments: Vec<&str> = words[1..].iter().map(|word| word.value.as_str()).collect();
    let lacks = |letters: &str, long: &[&str]| {
        !has_short(words, letters) && !arguments.iter().any(|word| long.iter().any(|option| word.starts_with(option)))
    };
    let no_operands = || operands(name, words).is_empty();
    match name {
        "printf" => arguments.first() != Some(&"-v"),
        "rg" => lacks("z", &["--pre", "--search-zip", "--hostname-bin"]),
        "fd" => lacks("xX", &["--exec"]),
        "find" => !find_acts(words) && lacks("", &["-fprint", "-fls"]) && !words.iter().any(|word| word.has_glob),
        "sort" | "tree" | "base64" => lacks("o", &["--output", "--compress-program"]),
        "file" => lacks("C", &["--compile"]),
        "jq" => lacks("fL", &["--from-file", "--rawfile", "--slurpfile"]),
        "man" => lacks("PH", &["--pager", "--html"]),
        "ss" => lacks("KD", &["--kill"]),
        "date" => lacks("sf", &["--set", "--file"]),
        "uniq" | "hostname" => no_operands(),
        "history" => arguments.iter().all(|word| word.parse::<u32>().is_ok()),
        "ifconfig" => arguments.len() <= 1,
        "ip" => arguments == ["addr"],
        "sed" => !edits_in_place(words) && sed_only_reads(words, &arguments),
        "git" => git_only_reads(&arguments),
        "docker" => arguments.first().is_some_and(|action| is_in("ps images logs inspect", action)),
        "node" => matches!(arguments[..], ["-v" | "--version"]),
        "python" | "python3" => arguments == ["--version"],
        _ => is_in(WITH_ANY_ARGUMENTS, name),
    }
}

/// Printing lines by number, or one substitution on its input.
fn sed_only_reads(words: &[Word], arguments: &[&str]) -> bool {
    let Some(script) = arguments.iter().find(|word| !word.starts_with('-')) else { return false };
    let prints = |step: &str| {
        step.trim()
            .strip_suffix('p')
            .is_some_and(|lines| lines.bytes().all(|byte| byte.is_ascii_digit() || byte == b','))
    };
    let substitutes = || {
        let unescaped = script.replace("\\/", "");
        let pieces: Vec<&str> = unescaped.split('/').collect();
        matches!(pieces[..], ["s", _, _, flags] if flags.chars().all(|flag| "gpiImM123456789".contains(flag)))
    };
    let has_one_script = !has_short(words, "f") && arguments.iter().filter(|word| **word == "-e").count() <= 1;
    has_one_script
        && (has_short(words, "n") && script.split(';').all(prints)
            || substitutes() && operands("sed", words).is_empty())
}

fn git_only_reads(arguments: &[&str]) -> bool {
    let Some((action, rest)) = arguments.split_first() else { return false };
    let has = |options: &str| rest.iter().any(|word| is_in(options, word.split('=').next().unwrap_or_default()));
    let only_options = rest.iter().all(|word| word.starts_with('-'));
    let lists = only_options || has("-l --list --contains --no-contains --merged --no-merged --points-at");
    !has("--output --ext-diff -O --open-files-in-pager --upload-pack")
        && match *action {
            "branch" => {
                lists
                    && !has(
                        "-d -D -m -M -c -C -u -f --delete --move --copy --set-upstream-to --unset-upstream --edit-description",
                    )
            }
            "tag" => lists && !has("-d -a -s -f -m --delete"),
            "remote" => matches!(rest, [] | ["-v" | "--verbose"]),
            "ls-remote" => !rest.iter().any(|word| word.contains([':', '@'])),
            "reflog" => !has("expire delete drop"),
            "stash" => matches!(rest, ["list" | "show", ..]),
            "worktree" => matches!(rest, ["list", ..]),
            "config" => matches!(rest, ["--get", ..]),
            _ => is_in(GIT_WITH_ANY_ARGUMENTS, action),
        }
}
