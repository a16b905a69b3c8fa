//! The built-in lessons, read from `assets/lessons`.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use super::slide::{ChangedLine, Script, Show, Slide};
use crate::analysis::Project;
use crate::analysis::chain::Board;
use crate::dialect;
use crate::model::{Intent, Layer, Subject};
use crate::text::{Lang, Msg};
use crate::ui::{Cx, kit};
use crate::workspace::{Sample, Snapshot};

const FILES: [&str; 3] = [
    include_str!("../../../assets/lessons/intersection.toml"),
    include_str!("../../../assets/lessons/isolation.toml"),
    include_str!("../../../assets/lessons/hooks.toml"),
];

/// The same thing said in every language.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    en: String,
    zh: String,
}

impl Words {
    /// In the language of the frame being drawn.
    pub fn text(&self) -> &str {
        match kit::lang() {
            Lang::English => &self.en,
            Lang::Chinese => &self.zh,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub title: Words,
    pub summary: Words,
    sample: String,
    agent: String,
    #[serde(rename = "slide")]
    slides: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    show: Show,
    title: Option<Words>,
    say: Option<Words>,
    moral: Option<Words>,
    /// They hold from this slide on.
    #[serde(default)]
    edits: Vec<Change>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Change {
    /// Makes a layer let a tool through.
    Admit { admit: String, layer: Layer },
    /// Sets an option of a hook.
    Hook { hook: String, option: String, value: Value },
}

impl Lesson {
    pub fn all() -> &'static [Self; FILES.len()] {
        static LESSONS: LazyLock<[Lesson; FILES.len()]> =
            LazyLock::new(|| FILES.map(|text| toml::from_str(text).expect("the tests walk every built-in lesson")));
        &LESSONS
    }

    /// Its sample with its agent selected, and its slides.
    pub(super) fn prepare(&self) -> Result<(Cx, Vec<Slide>), Msg> {
        let files = Snapshot::of_memory(Sample::named(&self.sample).ok_or_else(|| lacks(&self.sample))?.files());
        let mut project = Project::load(dialect::detect(&files)?, files);
        let mut cx = Cx::new(self.sample.clone(), project.clone());
        cx.select(project.policy.resolve(&Subject::agent(&self.agent))?);

        let script = Script { title: Some(self.title.clone()), say: Some(self.summary.clone()), moral: None };
        let mut slides = vec![Slide { script, ..Slide::new(Show::Cover, &project) }];
        for Entry { show, title, say, moral, edits } in &self.slides {
            let before = project.files.clone();
            for change in edits {
                project = project.after(&change.intent(&project, &cx.subject)?)?;
            }
            slides.push(Slide {
                script: Script { title: title.clone(), say: say.clone(), moral: moral.clone() },
                changes: changed_lines(&before, &project.files)?,
                ..Slide::new(show.clone(), &project)
            });
        }
        Ok((cx, slides))
    }
}

fn lacks(name: &str) -> Msg {
    msg!("present-lesson-lacks", name = name)
}

impl Change {
    fn intent(&self, project: &Project, subject: &Subject) -> Result<Intent, Msg> {
        match self {
            Self::Admit { admit, layer } => {
                Ok(Intent::Place { subject: subject.clone(), tool: admit.clone(), layer: *layer, inside: true })
            }
            Self::Hook { hook, option, value } => {
                let board = Board::of(&*project.policy);
                let mut fields = board.handlers().filter(|(_, it)| it.name == *hook).flat_map(|(_, it)| &it.fields);
                let field = fields.find(|field| field.key.path.last() == Some(option)).ok_or_else(|| lacks(hook))?;
                Ok(Intent::Set(field.key.clone(), value.clone()))
            }
        }
    }
}

fn changed_lines(before: &Snapshot, after: &Snapshot) -> Result<Vec<ChangedLine>, Msg> {
    let mut lines = Vec::new();
    let files: std::collections::BTreeSet<_> = before.edited().chain(after.edited()).map(|(file, _)| file).collect();
    for file in files {
        let (old, new) = (before.editable(file)?, after.editable(file)?);
        let diff = TextDiff::from_lines(&old.text, &new.text);
        lines.extend(diff.iter_all_changes().filter(|line| line.tag() != ChangeTag::Equal).map(|line| ChangedLine {
            file: file.clone(),
            added: line.tag() == ChangeTag::Insert,
            text: line.value().trim().trim_start_matches("- ").to_owned(),
        }));
    }
    Ok(lines)
}
