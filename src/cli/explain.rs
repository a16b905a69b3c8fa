//! `explain`.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args) -> anyhow::Result<bool> {
    unimplemented!("explain")
}
