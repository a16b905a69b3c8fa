//! What can be told of a command hook by reading it, and the files that it names.

use std::sync::Arc;

use super::Hook;
use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::places::below;
use crate::syntax::shell;
use crate::workspace::{FilePath, Root, Source};

const SCRIPT_ENDINGS: [&str; 13] =
    ["sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "php", "ps1", "lua"];
const MAX_FILES: usize = 32;

/// A command with the files that it names, and those that its scripts name in turn.
pub struct Code {
    pub command: String,
    pub files: Vec<Arc<Source>>,
    /// The scripts that the command names and that are not there.
    pub missing: Vec<FilePath>,
    /// It names a script that the studio does not read.
    pub is_partial: bool,
}

fn is_script(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(stem, ending)| !stem.is_empty() && SCRIPT_ENDINGS.contains(&ending))
}

/// The words of a command or a script that could be paths, with the project's variable spelt `.`.
fn path_words(code: &str) -> Vec<String> {
    let mut code = code.replace("${CLAUDE_PROJECT_DIR}", ".").replace("$CLAUDE_PROJECT_DIR", ".");
    code = code.replace("${HOME}", "~").replace("$HOME", "~");
    let quoted = ['"', '\''].into_iter().flat_map(|quote| code.split(quote).skip(1).step_by(2));
    let with_spaces = quoted.filter(|text| text.contains(' ') && text.starts_with(['.', '~']) && !text.contains('\n'));
    let mut words: Vec<String> = with_spaces.map(str::to_owned).collect();
    let bare = code.split(|c: char| c.is_whitespace() || ";|&<(=,".contains(c));
    let mut after_redirection = false;
    for word in bare.filter(|word| !word.is_empty()) {
        // What a hook writes to is no part of it.
        if !after_redirection && !word.contains('>') {
            words.push(word.replace(['"', '\''], "").trim_end_matches(')').to_owned());
        }
        after_redirection = word.ends_with('>');
    }
    words.retain(|word| word.len() < 300 && (is_script(word) || word.contains('/') && !word.contains(':')));
    words
}

/// The name of its script or of the file that it prints, or else of its program.
pub fn short_name(command: &str) -> String {
    let script = path_words(command).into_iter().find(|word| is_script(word) || command.starts_with("cat "));
    let word = script
        .unwrap_or_else(|| command.split_whitespace().find(|word| !word.contains('=')).unwrap_or("command").to_owned());
    word.rsplit('/').next().unwrap_or_default().trim_matches(['"', '\'']).to_owned()
}

impl Code {
    /// The command, then each script.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        [self.command.as_str()].into_iter().chain(self.files.iter().map(|file| file.text.as_str()))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.texts().any(|text| text.contains(word))
    }

    /// All that it runs could be read.
    pub fn is_complete(&self) -> bool {
        !self.is_partial && self.missing.is_empty()
    }

    /// What it prints, if it does nothing but `echo` some text or `cat` a file.
    pub fn fixed_output(&self) -> Option<String> {
        let line = shell::parse(&self.command).ok()?;
        let [command] = line.commands.as_slice() else { return None };
        match (command.words.as_slice(), self.files.as_slice()) {
            _ if command.is_redirected => None,
            ([program, _], [file]) if program.value == "cat" => Some(file.text.clone()),
            ([program, format, text], _)
                if program.value == "printf" && format.value.starts_with("%s") && !text.expands =>
            {
                Some(text.value.clone())
            }
            ([program, words @ ..], _) if program.value == "echo" && words.iter().all(|word| !word.expands) => {
                Some(words.iter().map(|word| word.value.as_str()).collect::<Vec<_>>().join(" "))
            }
            _ => None,
        }
    }
}

impl ClaudeCode {
    pub fn code(&self, hook: &Hook) -> Code {
        let command = if hook.is_command() { hook.command_line() } else { String::new() };
        let mut code = Code { command, files: Vec::new(), missing: Vec::new(), is_partial: !hook.is_command() };
        for word in path_words(&code.command) {
            match self.named_file(&word).map(|path| (self.files.read(&path), path)) {
                Some((Ok(source), _)) => code.add(source),
                Some((Err(_), path)) if is_script(&word) && !self.files.exists(&path) => code.missing.push(path),
                _ => code.is_partial |= is_script(&word),
            }
        }
        let mut next = 0;
        while let Some(script) = code.files.get(next).cloned() {
            next += 1;
            let beside = |word: &str| script.path.parent().join(word.rsplit('/').next()?);
            for word in path_words(&script.text).iter().filter(|word| is_script(word)) {
                let mut paths = self.named_file(word).into_iter().chain(beside(word));
                paths.find_map(|path| self.files.read(&path).ok()).into_iter().for_each(|source| code.add(source));
            }
        }
        code
    }

    fn named_file(&self, word: &str) -> Option<FilePath> {
        let path = Some(word).filter(|word| !word.contains(['$', '*', '`'])).map(|word| self.places.resolve(word))?;
        match (below(&self.places.project, &path), below(&self.places.home, &path)) {
            (Some(rest), _) if !rest.is_empty() => Some(FilePath::project(rest)),
            (None, Some(rest)) if self.reads_machine() && is_script(rest) => Some(FilePath::new(Root::Home, rest)),
            _ => None,
        }
    }

    /// Whether a handler could replace a call's input. One whose whole code never names the field cannot.
    pub fn may_rewrite(&self, hook: &Hook) -> bool {
        let code = self.code(hook);
        let is_inline = code.files.is_empty() && code.fixed_output().is_none() && !code.mentions("exit ");
        is_inline || !code.is_complete() || code.mentions("updatedInput") || code.mentions("updated_input")
    }
}

impl Code {
    fn add(&mut self, source: Arc<Source>) {
        if self.files.len() == MAX_FILES {
            self.is_partial = true;
        } else if !self.files.iter().any(|known| known.path == source.path) {
            self.files.push(source);
        }
    }
}
