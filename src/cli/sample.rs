//! `sample`: the projects that come with the program.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::common::{Terminal, languages};
use crate::model::Tone;
use crate::text::Lang;
use crate::workspace::{Sample, write_all};

#[derive(clap::Args)]
pub struct Args {
    /// The sample to write; without it, they are listed
    #[arg(value_parser = samples())]
    name: Option<Sample>,
    /// The folder to write into; without it, one named after the sample
    #[arg(short, long, value_name = "DIR", requires = "name")]
    output: Option<PathBuf>,
    /// The language of text for people
    #[arg(long, default_value = "en", value_parser = languages())]
    lang: Lang,
}

fn samples() -> impl TypedValueParser<Value = Sample> {
    PossibleValuesParser::new(Sample::all().map(Sample::name)).try_map(|name| Sample::named(&name).ok_or("unknown"))
}

pub fn run(args: &Args) -> anyhow::Result<bool> {
    let mut out = Terminal::new(args.lang);
    if let Some(sample) = args.name {
        let folder = args.output.clone().unwrap_or_else(|| sample.name().into());
        write_all(&folder, &sample.files(), false)?;
        out.remark(
            Tone::Plain,
            &msg!("cli-sample-written", name = sample.name(), folder = folder.display().to_string()),
        );
    } else {
        let width = Sample::all().map(|sample| sample.name().len()).max().unwrap_or_default();
        for sample in Sample::all() {
            let name = out.strong(&format!("{:width$}", sample.name()));
            out.line(format_args!("{name}  {}", out.say(&sample.description())));
        }
    }
    out.finish()?;
    Ok(true)
}
