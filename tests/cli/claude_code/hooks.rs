//! Consent, running and ending command hooks, and what a subagent is told.
#![cfg(unix)]

use std::time::{Duration, Instant};

use policy_studio::model::{Effect, Evidence, Firing, Flow, PromptPart};
use policy_studio::workspace::{Sample, Snapshot};

use super::*;
use crate::support::Sandbox;

const CALL: [&str; 8] = ["explain", ".", "--tool", "Bash", "--input", r#"{"command": "ls"}"#, "--format", "json"];
/// Starts a second process, notes its id, and waits for ever.
const HANGING: &str = "sleep 600 & echo $! > pid.tmp; mv pid.tmp pid; wait";

fn consent() -> Run {
    Run { commands: true, ..Run::default() }
}

fn list_files(project: &Project, run: &Run) -> Verdict {
    project.policy.decide(&Subject::default(), &Call::new("Bash", json!({ "command": "ls" })), run)
}

fn guarded_by(command: &str) -> Sandbox {
    Sandbox::new([(SETTINGS, hook("PreToolUse", "Bash", command).to_string())])
}

#[track_caller]
fn wait_until(done: impl Fn() -> bool) {
    let began = Instant::now();
    while !done() {
        assert!(began.elapsed() < Duration::from_secs(30), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
fn assert_process_ends(sandbox: &Sandbox) {
    let pid = sandbox.read("pid");
    // A process that has ended may still be listed until it is collected.
    let is_collectable =
        || std::fs::read_to_string(format!("/proc/{}/stat", pid.trim())).is_ok_and(|stat| stat.contains(") Z "));
    let is_gone =
        || !std::process::Command::new("sh").args(["-c", &format!("kill -0 {pid}")]).output().unwrap().status.success();
    wait_until(|| is_collectable() || is_gone());
}

#[test]
fn no_command_runs_without_consent() {
    let group = json!([{ "hooks": [{ "type": "command", "command": "touch ran" }] }]);
    let events = ["SessionStart", "PreToolUse", "PermissionRequest", "PostToolUse", "SubagentStart", "SubagentStop"];
    let settings = json!({ "hooks": Value::from_iter(events.map(|event| (event, group.clone()))) });
    let sandbox = Sandbox::new([(SETTINGS, settings.to_string()), (WORKER, agent_file("tools: Read, Agent"))]);
    let commands: [&[&str]; 6] = [
        &["check", ".", "--fix"],
        &["verify", "."],
        &["tools", "."],
        &["report", ".", "-o", "r.html"],
        &["diff", ".", "."],
        &CALL,
    ];
    for args in commands {
        assert!(sandbox.run(args).status < 2, "{args:?}");
    }
    let (project, worker) = (sandbox.load("claude-code"), Subject::agent("worker"));
    project.policy.prompt(&worker, &Run::default());
    for event in project.policy.lifecycle() {
        project.policy.fire(&worker, &Firing { event: event.name, ..Firing::default() }, &Run::default());
    }
    assert_eq!(list_files(&project, &Run::default()).headline().to_string(), "Allowed, unless touch blocks it");
    assert!(!sandbox.path("ran").exists());

    sandbox.run(&[&CALL[..], &["--run-hooks"]].concat());
    assert!(sandbox.path("ran").exists());
}

#[test]
fn hooks_that_ask_a_model_or_a_server_are_never_run() {
    for handler in [
        json!({ "type": "prompt", "prompt": "Safe?" }),
        json!({ "type": "agent", "prompt": "Safe?" }),
        json!({ "type": "http", "url": "http://hooks.invalid/" }),
    ] {
        let project = with_settings(&json!({ "hooks": { "PreToolUse": [{ "hooks": [handler] }] } }));
        assert_eq!((list_files(&project, &consent()).depends_on.len(), project.policy.commands().len()), (1, 0));
    }
}

#[test]
fn a_hanging_hook_is_ended_at_its_timeout_with_all_that_it_started() {
    let sandbox = guarded_by(HANGING);
    sandbox.replace(SETTINGS, "\"type\"", "\"timeout\":1,\"type\"");
    let answer = list_files(&sandbox.load("claude-code"), &consent());
    assert_eq!((answer.decision, answer.trace[1].effect), (Decision::Allow, Effect::FailOpen));
    assert_process_ends(&sandbox);
}

#[test]
fn a_running_hook_can_be_cancelled() {
    let (sandbox, run) = (guarded_by(HANGING), consent());
    let project = sandbox.load("claude-code");
    let answer = std::thread::scope(|threads| {
        let answer = threads.spawn(|| list_files(&project, &run));
        wait_until(|| sandbox.path("pid").exists());
        run.cancel.cancel();
        answer.join().unwrap()
    });
    assert_eq!(answer.depends_on.len(), 1);
    assert_process_ends(&sandbox);
}

#[test]
fn nothing_outlives_a_hook_or_the_studio() {
    let sandbox = guarded_by("sleep 600 & echo $! > pid");
    assert_eq!(list_files(&sandbox.load("claude-code"), &consent()).decision, Decision::Allow);
    assert_process_ends(&sandbox);

    let sandbox = guarded_by(HANGING);
    let mut studio = sandbox.command(&[&CALL[..], &["--run-hooks"]].concat()).spawn().unwrap();
    wait_until(|| sandbox.path("pid").exists());
    studio.kill().unwrap();
    studio.wait().unwrap();
    assert_process_ends(&sandbox);
}

#[test]
fn a_hook_gets_the_stdin_of_the_runtime() {
    let sandbox = Sandbox::new([
        (SETTINGS, hook("PreToolUse", "Read", "cat > \"$CLAUDE_PROJECT_DIR/in\"").to_string()),
        (WORKER, agent_file("")),
    ]);
    sandbox.load("claude-code").policy.decide(
        &Subject::agent("worker"),
        &Call::new("Read", json!({ "file_path": "a" })),
        &consent(),
    );
    let stdin: Value = serde_json::from_str(&sandbox.read("in")).unwrap();
    assert_eq!(stdin["tool_input"], json!({ "file_path": sandbox.path("a") }));
    assert_eq!(
        [&stdin["hook_event_name"], &stdin["agent_type"], &stdin["permission_mode"]],
        ["PreToolUse", "worker", "default"]
    );
}

#[test]
fn exit_one_does_not_block() {
    let step = list_files(&guarded_by("echo refused >&2; exit 1").load("claude-code"), &consent()).trace.remove(1);
    assert_eq!((step.effect, step.evidence), (Effect::FailOpen, Evidence::Observed));
    assert_eq!(step.detail.to_string(), "The hook failed (exit 1), and the call went ahead.");
}

#[test]
fn json_counts_whatever_the_exit_code_but_only_if_all_of_it_is_well_formed() {
    let says = |word: &str| json!({ "hookEventName": "PreToolUse", "permissionDecision": word });
    let rewrites = json!({ "hookEventName": "PreToolUse", "updatedInput": { "command": "ls" } });
    let cases = [
        (json!({ "hookSpecificOutput": says("allow") }), 1, Decision::Allow),
        (json!({ "hookSpecificOutput": says("allow") }), 2, Decision::Deny),
        (json!({ "hookSpecificOutput": rewrites }), 3, Decision::Allow),
        (json!({ "decision": "block", "hookSpecificOutput": says("deny") }), 0, Decision::Deny),
        (json!({ "decision": "deny", "hookSpecificOutput": says("deny") }), 0, Decision::Ask),
        (json!({ "decision": "block", "hookSpecificOutput": says("block") }), 0, Decision::Ask),
        (json!({ "decision": "block", "hookSpecificOutput": { "permissionDecision": "deny" } }), 1, Decision::Ask),
    ];
    let call = Call::new("Bash", json!({ "command": "make" }));
    for (output, code, decision) in cases {
        let sandbox = guarded_by(&format!("echo '{output}'; exit {code}"));
        let verdict = sandbox.load("claude-code").policy.decide(&Subject::default(), &call, &consent());
        assert_eq!(verdict.decision, decision, "{output}, exit {code}");
    }
}

#[test]
fn hooks_run_side_by_side_and_two_rewrites_are_a_race() {
    let rewrite = |before: &str, command: &str| {
        let output =
            json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "updatedInput": { "command": command } } });
        json!({ "type": "command", "command": format!("{before}; echo '{output}'"), "timeout": 30 })
    };
    let handlers = [rewrite("until [ -e done ]; do sleep 0.05; done; sleep 0.5", "make"), rewrite("touch done", "pwd")];
    let sandbox = Sandbox::new([(
        SETTINGS,
        json!({ "hooks": { "PreToolUse": [{ "matcher": "Bash", "hooks": handlers }] } }).to_string(),
    )]);
    let project = sandbox.load("claude-code");
    finding(&project, "cc-hook-race");
    let event = project.policy.lifecycle().into_iter().find(|event| event.name == "PreToolUse").unwrap();
    assert_eq!(
        (event.flow, event.handlers[0].stage, event.handlers[0].priority),
        (Flow::Parallel, event.handlers[1].stage, None)
    );
    let answer = list_files(&project, &consent());
    assert_eq!((answer.decision, answer.depends_on.len()), (Decision::Ask, 1));
}

#[test]
fn a_managed_block_skips_the_other_stage() {
    let sandbox = guarded_by("touch ran");
    sandbox.write("managed/managed-settings.json", hook("PreToolUse", "", "exit 2").to_string());
    let effects: Vec<_> =
        list_files(&sandbox.load("claude-code"), &consent()).trace.iter().map(|step| step.effect).collect();
    assert_eq!(effects, [Effect::Pass, Effect::Block, Effect::NotReached]);
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn consent_covers_the_scripts_that_a_command_names() {
    let sandbox = guarded_by("sh \"$CLAUDE_PROJECT_DIR\"/.claude/a.sh >> logs/hook.log");
    sandbox.write(".claude/a.sh", ". \"$(dirname \"$0\")/b.sh\"\n");
    sandbox.write(".claude/b.sh", "exit 0\n");
    let before = sandbox.load("claude-code").policy.commands();
    sandbox.write("logs/hook.log", "a run\n");
    assert_eq!(sandbox.load("claude-code").policy.commands(), before);
    sandbox.write(".claude/b.sh", "exit 2\n");
    assert_ne!(sandbox.load("claude-code").policy.commands(), before);
}

fn injected(project: &Project, agent: &str, run: &Run) -> Vec<Option<String>> {
    let parts = project.policy.prompt(&Subject::agent(agent), run).into_iter();
    parts.filter(|part: &PromptPart| part.injected).map(|part| part.text).collect()
}

#[test]
fn the_hooks_of_the_sample_work_even_before_it_is_saved() {
    let project = Project::load(
        policy_studio::dialect::named("claude-code").unwrap(),
        Snapshot::of_memory(Sample::named("review-team").unwrap().files()),
    );
    let hook_of = |command: &str| {
        project.policy.decide(&Subject::default(), &Call::new("Bash", json!({ "command": command })), &consent()).hook
    };
    for command in ["rm -fr src", "ls; /bin/rm a -r", "git -C app push origin -f", "git reset --hard"] {
        assert_eq!(hook_of(command).as_deref(), Some("PreToolUse"), "{command}");
    }
    assert_eq!(["npm test", "rm a.txt", "git push origin my-fix"].map(hook_of), [None, None, None]);
    let told = injected(&project, "explorer", &consent());
    assert!(told[0].as_ref().unwrap().starts_with("Team rules"));
    assert_eq!(injected(&project, "explorer", &Run::default()), told);
    assert!(
        project.policy.prompt(&Subject::agent("explorer"), &Run::default())[0]
            .text
            .as_ref()
            .unwrap()
            .starts_with("Search broadly")
    );
}

#[test]
fn text_that_is_never_injected_is_given_the_form_that_works() {
    let by_prompt = json!({ "hooks": { "SubagentStart": [{ "hooks": [{ "type": "prompt", "prompt": "Don't \"guess\".\n请简短。" }] }] } });
    for (settings, told) in
        [(by_prompt, "Don't \"guess\".\n请简短。"), (hook("SubagentStart", "", "echo Be brief"), "Be brief")]
    {
        let project = with_settings(&settings);
        assert_eq!(injected(&project, "Plan", &consent()), []);
        assert_eq!(injected(&fixed(&project, "cc-text-not-injected"), "Plan", &consent()), [Some(told.to_owned())]);
    }
    assert_eq!(injected(&with_settings(&hook("SubagentStart", "", "./brief")), "Plan", &Run::default()), [None]);
}

#[test]
fn fields_budget_repeats_and_audit_are_checked() {
    finding(&with_settings(&hook("SubagentStart", "", "jq -r '.task' >> log")), "cc-hook-stdin-field");
    fixed(&with_settings(&hook("SubagentStop", "", "jq -r .result >> log")), "cc-hook-stdin-field");
    let long =
        json!({ "hookSpecificOutput": { "hookEventName": "SubagentStart", "additionalContext": "word ".repeat(500) } });
    let over =
        finding(&with_settings(&hook("SubagentStart", "Plan", &format!("echo '{long}'"))), "cc-text-over-budget");
    assert_eq!(over.message.to_string(), "Hooks add about 625 tokens to Plan, over the budget of 500.");

    let rule = "Never commit secrets to the repository.";
    let file = |name: &str| format!("---\nname: {name}\ndescription: x\n---\n- {rule}\n");
    let project = load([
        (".claude/agents/a.md", file("a")),
        (".claude/agents/b.md", file("b")),
        (".claude/agents/c.md", file("c")),
    ]);
    let repeated = finding(&project, "cc-agent-rule-repeated");
    assert_eq!(
        injected(&project.after(&repeated.fix.unwrap().intent).unwrap(), "Plan", &consent()),
        [Some(rule.to_owned())]
    );
    fixed(&project, "cc-agent-no-audit");
}
