//! The options that all commands share.

mod terminal;

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

pub use self::terminal::{Terminal, clean};
use crate::analysis::Project;
use crate::dialect::{self, Dialect};
use crate::model::Run;
use crate::text::{Lang, Msg};
use crate::workspace::{Machine, Scope, Snapshot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Sarif,
    Junit,
    Markdown,
    Csv,
    Html,
}

impl Format {
    /// Makes `--format` take these: `#[command(mut_arg("format", Format::among(…)))]`.
    pub fn among(formats: &'static [Self]) -> impl FnOnce(clap::Arg) -> clap::Arg {
        move |arg| arg.value_parser(Self::parser(formats))
    }

    fn parser(formats: &[Self]) -> impl TypedValueParser<Value = Self> + use<> {
        PossibleValuesParser::new(formats.iter().filter_map(Self::to_possible_value))
            .try_map(|name| Self::from_str(&name, false))
    }
}

#[derive(clap::Args)]
pub struct Common {
    /// How the answer is printed
    #[arg(long, default_value = "text", value_parser = Format::parser(&[Format::Text, Format::Json]))]
    pub format: Format,
    /// The language of text for people; JSON is always English
    #[arg(long, default_value = "en", value_parser = languages())]
    pub lang: Lang,
    /// Needed only when the folder holds several dialects, or none
    #[arg(long, value_parser = dialects())]
    pub dialect: Option<&'static Dialect>,
    /// Run the project's command hooks
    #[arg(long)]
    pub run_hooks: bool,
    /// Where the managed settings are, if not in the system's folder
    #[arg(long, value_name = "DIR")]
    pub managed_dir: Option<PathBuf>,
    /// What is read besides the project folder
    #[arg(long)]
    pub scope: Option<Scope>,
}

pub fn dialects() -> impl TypedValueParser<Value = &'static Dialect> {
    PossibleValuesParser::new(dialect::ALL.map(|dialect| dialect.id)).try_map(|id| dialect::named(&id).ok_or("unknown"))
}

pub fn languages() -> impl TypedValueParser<Value = Lang> {
    let named = |tag: String| Lang::ALL.into_iter().find(|lang| lang.tag() == tag).ok_or("unknown");
    PossibleValuesParser::new(Lang::ALL.map(Lang::tag)).try_map(named)
}

impl Common {
    pub fn machine(&self, default: Scope) -> Machine {
        Machine::current(self.scope.unwrap_or(default), self.managed_dir.clone())
    }

    pub fn open(&self, folder: &Path, default: Scope) -> Result<Project, Msg> {
        self.open_files(Snapshot::of_folder(folder, self.machine(default))?)
    }

    pub fn open_files(&self, files: Snapshot) -> Result<Project, Msg> {
        let dialect = self.dialect.map_or_else(|| dialect::detect(&files), Ok)?;
        Ok(Project::load(dialect, files))
    }

    pub fn terminal(&self) -> Terminal {
        Terminal::new(self.lang)
    }

    pub fn run(&self) -> Run {
        Run { commands: self.run_hooks, ..Run::default() }
    }
}
