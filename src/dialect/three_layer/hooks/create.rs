//! A new hook, from a form.

use serde_json::Value;

use super::events::{EVENTS, Kind};
use super::{entries, folder};
use crate::model::{Control, Dialog, Field, Flow, Intent, Key};
use crate::script;
use crate::syntax::script::{Script, is_function_name};
use crate::text::Msg;
use crate::workspace::{Edit, Snapshot};

fn key(part: &str) -> Key {
    Key::new(&folder(), [part])
}

pub fn field() -> Field {
    let options = EVENTS.iter().map(|kind| (kind.name.to_owned(), Msg::verbatim(kind.name))).collect();
    let fields = vec![
        Field::new(key("name"), "hook-new-name", Control::Text(String::new())),
        Field::new(key("event"), "hook-new-event", Control::Choice { value: "before_tool_run".into(), options }),
    ];
    let dialog = Dialog { key: key("new"), title: msg!("hook-new.title"), fields };
    Field::new(key("new"), "hook-new", Control::Dialog(Box::new(dialog)))
}

/// The edit for an intent that concerns a hook; `None` for any other.
pub fn plan(files: &Snapshot, intent: &Intent) -> Option<Result<Edit, Msg>> {
    match intent {
        Intent::Set(set, values) if *set == key("new") => Some(create(files, values)),
        _ => script::plan(files, intent),
    }
}

fn create(files: &Snapshot, values: &Value) -> Result<Edit, Msg> {
    let text = |field: &str| values[field].as_str().unwrap_or_default().trim();
    let (name, event) = (text("name"), text("event"));
    let kind = Kind::named(event).ok_or_else(|| msg!("hook-dead-event", event = event))?;
    if !is_function_name(name) || ["register", "api"].contains(&name) {
        return Err(msg!("hook-new-bad-name"));
    }
    let file = folder().child(&format!("{name}.js"));
    if files.exists(&file) {
        return Err(msg!("hook-new-exists", file = &file));
    }
    // Read from the sources, since a form asks for this edit at each keystroke and must not run scripts.
    let sources = entries(files).into_iter().filter_map(|entry| files.read(&entry.file).ok());
    let sites = sources.flat_map(|source| Script::of(&source).sites.clone());
    let chain = sites.filter(|site| site.event.as_ref().is_some_and(|event| kind.is(event)));
    let priorities = chain.map(|site| site.options.get("priority").and_then(Value::as_f64).unwrap_or(0.0));
    let priority = priorities.reduce(f64::min).map_or(100.0, |lowest| lowest.floor() - 10.0);
    let (body, options) = match kind.flow {
        Flow::Void => ("console.log(ctx.agentId);", String::new()),
        _ => (
            "// Return the fields to change, or { block: true, blockReason: \"…\" }.\n  return {};",
            format!(", {{ priority: {priority} }}"),
        ),
    };
    let register = format!("export function register(api) {{\n  api.on(\"{event}\", {name}{options});\n}}\n");
    Ok(Edit::write(&file, format!("function {name}(ctx) {{\n  {body}\n}}\n\n{register}")))
}
