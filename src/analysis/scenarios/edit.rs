//! Changes to `policy-scenarios.toml`. Each touches only the values that differ.

use serde_json::{Map, Value, json};

use super::entry::written;
use super::saved::{ADOPT, FILE, SCENARIO, Saved, SavedScenario, WAIVE};
use crate::model::Scenario;
use crate::syntax::own_file::Draft;
use crate::syntax::toml::{self, Node};
use crate::text::Msg;
use crate::workspace::{Edit, Snapshot, Splice};

/// Adds a scenario, numbering its name if that is taken. Also returns its id.
pub fn keep(files: &Snapshot, scenario: &Scenario) -> Result<(Edit, String), Msg> {
    let (saved, wanted) = (Saved::read(files), scenario.name.to_string());
    let mut name = wanted.clone();
    for number in 2.. {
        if saved.named(&name).is_none() {
            break;
        }
        name = format!("{wanted} ({number})");
    }
    let scenario = Scenario { name: Msg::verbatim(&*name), ..scenario.clone() };
    let mut draft = FILE.edit(files)?;
    draft.push(&[SCENARIO], &written(&scenario, true).into())?;
    let position = holds(&draft, &saved, &scenario)?.position;
    one_step_a_line(&mut draft, &position)?;
    Ok((draft.finish(), name))
}

/// Makes the saved scenario `id` read as `scenario`, whose name becomes its id.
pub fn update(files: &Snapshot, id: &str, scenario: &Scenario) -> Result<Edit, Msg> {
    let saved = Saved::read(files);
    let old = saved.named(id).ok_or_else(|| msg!("edit-does-not-fit", file = FILE.name))?;
    rewrite(FILE.edit(files)?, &saved, old, scenario).map(Draft::finish)
}

pub fn remove(files: &Snapshot, id: &str) -> Result<Edit, Msg> {
    let mut draft = FILE.edit(files)?;
    if let Some(saved) = Saved::read(files).named(id) {
        draft.unset(&[SCENARIO, &saved.position])?;
    }
    Ok(draft.finish())
}

/// Makes built-in scenarios count.
pub fn adopt<'a>(files: &Snapshot, ids: impl IntoIterator<Item = &'a str>) -> Result<Edit, Msg> {
    let (saved, mut draft) = (Saved::read(files), FILE.edit(files)?);
    for id in ids.into_iter().filter(|id| saved.adopted.iter().all(|mark| mark.id != *id)) {
        draft.push(&[ADOPT], &json!({ "id": id }))?;
    }
    Ok(draft.finish())
}

pub fn waive(files: &Snapshot, id: &str, reason: &str) -> Result<Edit, Msg> {
    let (reason, mut draft) = (reason.trim(), FILE.edit(files)?);
    match Saved::read(files).waivers.iter().find(|mark| mark.id == id) {
        _ if reason.is_empty() => return Err(msg!("scenario-reason-missing")),
        Some(mark) => draft.set(&[WAIVE, &mark.position, "reason"], &reason.into())?,
        None => draft.push(&[WAIVE], &json!({ "id": id, "reason": reason }))?,
    }
    Ok(draft.finish())
}

/// Takes back the waiver of a built-in scenario or, if it has none, its adoption.
pub fn unmark(files: &Snapshot, id: &str) -> Result<Edit, Msg> {
    let (saved, mut draft) = (Saved::read(files), FILE.edit(files)?);
    let mut marks =
        saved.waivers.iter().map(|mark| (WAIVE, mark)).chain(saved.adopted.iter().map(|mark| (ADOPT, mark)));
    if let Some((array, mark)) = marks.find(|(_, mark)| mark.id == id) {
        draft.unset(&[array, &mark.position])?;
    }
    Ok(draft.finish())
}

/// Carries an agent's new name into the scenarios, adoptions and waivers that name it.
pub fn follow_rename(files: &Snapshot, from: &str, to: &str) -> Edit {
    fn members<'a>(table: &'a Node, key: &str) -> &'a [Node] {
        table.get(&[key]).map_or(&[], |array| &array.children)
    }
    let root = files.read(&FILE.path()).ok().and_then(|source| FILE.root(&source).ok()).unwrap_or_default();
    let scenarios = members(&root, SCENARIO);
    let names =
        scenarios.iter().chain(scenarios.iter().flat_map(|scenario| members(scenario, "steps"))).flat_map(|table| {
            let single = ["agent", "parent", "target"].into_iter().filter_map(|key| table.get(&[key]));
            single.chain(members(table, "via")).chain(members(table, "to"))
        });
    let renamed = names.filter(|name| name.scalar == from).map(|name| (name, to.to_owned()));
    let marks = members(&root, ADOPT).iter().chain(members(&root, WAIVE)).filter_map(|mark| {
        let id = mark.get(&["id"])?;
        // The first part of an id is the kind of scenario.
        let parts = id.scalar.as_str()?.split('/').enumerate();
        let parts: Vec<&str> = parts.map(|(at, part)| if at > 0 && part == from { to } else { part }).collect();
        Some((id, parts.join("/"))).filter(|(id, new)| id.scalar != *new)
    });
    let splice = |(node, new): (&Node, String)| Splice::replace(node.span.clone(), toml::literal(&new.into()));
    let splices: Vec<Splice> = renamed.chain(marks).map(splice).collect();
    if splices.is_empty() { Edit::default() } else { Edit::splice(&FILE.path(), splices) }
}

/// Changes single values where the way the entry is written allows it, and otherwise whole keys if no comment is lost.
fn rewrite(draft: Draft, saved: &Saved, old: &SavedScenario, new: &Scenario) -> Result<Draft, Msg> {
    let (before, after) = (written(&old.scenario, old.short), written(new, old.short));
    let path = [SCENARIO, &old.position];
    let attempt = |fine: bool| {
        let mut draft = draft.clone();
        change_table(&mut draft, &path, &before, &after, fine)?;
        holds(&draft, saved, new)?;
        if before.get("steps") != after.get("steps") && (old.short || !fine) {
            one_step_a_line(&mut draft, &old.position)?;
        }
        Ok(draft)
    };
    let comments = |draft: &Draft| draft.source().text.matches('#').count();
    attempt(true).or_else(|why: Msg| attempt(false).ok().filter(|next| comments(next) >= comments(&draft)).ok_or(why))
}

fn change_table(
    draft: &mut Draft,
    path: &[&str],
    old: &Map<String, Value>,
    new: &Map<String, Value>,
    fine: bool,
) -> Result<(), Msg> {
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        let path = [path, &[key]].concat();
        match old.get(key) {
            Some(old) if fine => change(draft, &path, old, value)?,
            _ if fine => draft.set(&path, value)?,
            _ => draft.unset(&path).and_then(|()| draft.set(&path, value))?,
        }
    }
    old.keys().filter(|key| !new.contains_key(*key)).try_for_each(|key| draft.unset(&[path, &[key]].concat()))
}

fn change(draft: &mut Draft, path: &[&str], old: &Value, new: &Value) -> Result<(), Msg> {
    match (old, new) {
        _ if old == new => Ok(()),
        (Value::Object(old), Value::Object(new)) => {
            // The file may spell out defaults that the new kind of step lacks, or hold an input as a string.
            let root = toml::parse(&draft.source().text).unwrap_or_default();
            match root.get(path).map(Node::to_json) {
                Some(Value::Object(spelt)) if old.get("do") != new.get("do") => {
                    change_table(draft, path, &spelt, new, true)
                }
                Some(Value::Object(_)) => change_table(draft, path, old, new, true),
                _ => draft.set(path, &new.clone().into()),
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            let same_start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
            let gone = same_start..same_start + old.len().saturating_sub(new.len());
            for position in gone.clone().rev() {
                draft.unset(&[path, &[&position.to_string()]].concat())?;
            }
            let mut left = old[..gone.start].iter().chain(&old[gone.end..]);
            new.iter().enumerate().try_for_each(|(position, new)| match left.next() {
                Some(old) => change(draft, &[path, &[&position.to_string()]].concat(), old, new),
                None => draft.push(path, new),
            })
        }
        _ => draft.set(path, new),
    }
}

/// The scenario as the draft reads, provided that it is the one wanted and that nothing else broke.
fn holds(draft: &Draft, before: &Saved, wanted: &Scenario) -> Result<SavedScenario, Msg> {
    let after = Saved::of(draft.source());
    let is_new = |message: &&Msg| before.problems.iter().all(|problem| problem.message != **message);
    if after.problems.len() > before.problems.len()
        && let Some(message) = after.problems.iter().map(|problem| &problem.message).find(is_new)
    {
        return Err(message.clone());
    }
    let same = |saved: &&SavedScenario| written(&saved.scenario, false) == written(wanted, false);
    after
        .named(&wanted.name.to_string())
        .filter(same)
        .cloned()
        .ok_or_else(|| msg!("edit-needs-source", file = FILE.name))
}

/// Spreads steps that were just written on one line.
fn one_step_a_line(draft: &mut Draft, position: &str) -> Result<(), Msg> {
    let (source, newline) = (draft.source(), draft.source().newline());
    let root = toml::parse(&source.text).unwrap_or_default();
    let Some(steps) = root.get(&[SCENARIO, position, "steps"]) else { return Ok(()) };
    let lines = steps.children.iter().map(|step| format!("  {},{newline}", &source.text[step.span.clone()]));
    let spread = format!("[{newline}{}]", lines.collect::<String>());
    draft.splice(&[Splice::replace(steps.span.clone(), spread)])
}
