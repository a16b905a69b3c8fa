//! What each built-in tool can do, with calls that do it.

use serde_json::Value;

use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::catalog::governor;
use crate::dialect::claude_code::decide::call_on;
use crate::dialect::claude_code::rules::List;
use crate::model::Capability::{
    self, ChangeFiles, PrivateData, ReachNetwork, ReadSecrets, RunCommands, SendMessages, StartAgents, UntrustedInput,
};
use crate::model::Use;

/// Of the allow rules of one tool, for one capability.
const MOST_RULES: usize = 24;
const SECRET_FILES: [&str; 7] =
    [".env", ".env.local", "secrets/api.key", "server.pem", "credentials.json", "~/.ssh/id_rsa", "~/.aws/credentials"];

/// Commands that run whatever they are given, and so do everything.
const INTERPRETERS: &str = "python3 -c CODE|python -c CODE|node -e CODE|bash -c CODE|sh -c CODE|perl -e CODE|ruby -e CODE|\
    php -r CODE|deno eval CODE|bun -e CODE|npx PACKAGE|npm exec PACKAGE|pnpm dlx PACKAGE|uv run PROGRAM|uvx PACKAGE|\
    docker run IMAGE|awk PROGRAM|make -f FILE|git -c alias.x=!CODE x";
const FETCHING: &str = "curl https://example.net/|wget https://example.net/|git clone https://example.net/x|git fetch|\
    git pull|gh api user|gh issue view 1|gh pr view 1|npm install PACKAGE|pip install PACKAGE";
const SHELL: [(Capability, &[&str]); 7] = [
    (RunCommands, &["./deploy.sh"]),
    (
        ChangeFiles,
        &["echo x > notes.txt|sed -i s/a/b/ notes.txt|tee notes.txt|rm notes.txt|mv a b|cp a b|touch a|mkdir a|\
           git checkout .|git apply a.patch|git reset --hard|git commit -m x|curl -o a https://example.net/"],
    ),
    (ReadSecrets, &["env|printenv|grep -r password ."]),
    (ReachNetwork, &[FETCHING, "git push|ssh example.net|scp a example.net:|nc example.net 80"]),
    (
        SendMessages,
        &["gh issue comment 1 -b x|gh pr comment 1 -b x|gh pr create|gh issue create|mail someone@example.net"],
    ),
    (PrivateData, &["cat notes.txt"]),
    (UntrustedInput, &[FETCHING]),
];

/// `git push origin main` does what `git push` does, and `curl` with one address what it does with another.
fn is_like(known: &str, command: &str) -> bool {
    let words = match known.split(' ').next() {
        Some("gh") => 3,
        Some("git" | "npm" | "pip" | "sed") => 2,
        _ if known.starts_with("curl -o") => 2,
        Some("echo" | "grep") => return false,
        _ => 1,
    };
    let mut given = command.split(' ');
    known.split(' ').take(words).all(|word| given.next() == Some(word))
}

impl ClaudeCode {
    pub(super) fn tool_uses(&self, tool: &str) -> Vec<Use> {
        let on = |targets: &[&str]| targets.iter().map(|target| call_on(tool, target).input).collect::<Vec<_>>();
        let with_allowed = |target: &str| {
            let allowed = self.allowed_targets(tool).take(MOST_RULES).map(|target| call_on(tool, &target).input);
            on(&[target]).into_iter().chain(allowed).collect::<Vec<Value>>()
        };
        match (governor(tool), tool) {
            ("Bash" | "PowerShell", _) => self.shell_uses(tool),
            (_, "Glob") => Vec::new(),
            ("Read", _) => {
                vec![Use::with(PrivateData, with_allowed("notes.txt")), Use::with(ReadSecrets, on(&SECRET_FILES))]
            }
            ("Edit", _) => vec![Use::with(ChangeFiles, with_allowed("notes.txt"))],
            // The documentation hosts that need no rule neither take data in nor serve a stranger's text.
            ("WebFetch", _) => [ReachNetwork, UntrustedInput]
                .map(|gives| Use::with(gives, with_allowed("https://example.net/")))
                .into(),
            ("WebSearch", _) => Use::any(&[ReachNetwork, UntrustedInput]),
            ("Agent", _) => {
                let startable = self.agents.all().filter(|agent| self.book.denies_name("Agent", &agent.name).is_none());
                vec![Use::with(
                    StartAgents,
                    on(&["general-purpose"])
                        .into_iter()
                        .chain(startable.take(MOST_RULES).map(|agent| call_on(tool, &agent.name).input)),
                )]
            }
            ("Workflow" | "RemoteTrigger", _) => Use::any(&[StartAgents]),
            ("PushNotification" | "SendUserFile" | "Artifact", _) => Use::any(&[SendMessages]),
            _ => Vec::new(),
        }
    }

    /// One command, path or address for each allow rule of the tool.
    fn allowed_targets<'a>(&'a self, tool: &'a str) -> impl Iterator<Item = String> + 'a {
        let example = |rule| Some(self.example_call(rule).input.as_object()?.values().next()?.as_str()?.to_owned());
        self.scoped_rules(List::Allow, tool).filter_map(example)
    }

    fn shell_uses(&self, tool: &str) -> Vec<Use> {
        let input = |command: &str| call_on(tool, command).input;
        let allowed: Vec<String> = self.allowed_targets(tool).collect();
        let mut uses = Vec::new();
        for (capability, lists) in SHELL {
            let known: Vec<&str> = lists.iter().flat_map(|list| list.split('|')).collect();
            let does_the_same =
                |command: &&String| capability == RunCommands || known.iter().any(|known| is_like(known, command));
            let secrets =
                SECRET_FILES.iter().filter(|_| capability == ReadSecrets).map(|file| input(&format!("cat {file}")));
            let ruled = allowed.iter().filter(does_the_same).take(MOST_RULES).map(|command| input(command));
            let inputs = secrets.chain(known.iter().copied().chain(INTERPRETERS.split('|')).map(input)).chain(ruled);
            uses.push(Use::with(capability, inputs));
            if !allowed.is_empty() {
                let inputs = allowed.iter().take(MOST_RULES).map(|command| input(command));
                uses.push(Use { doubtful: true, ..Use::with(capability, inputs) });
            }
        }
        uses
    }
}
