//! `cargo xtask prepare-data`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use aog_experiments::{Prepared, prepare};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder into which the archives were unpacked. docs/results.md says where each comes from
    published: PathBuf,
    /// Where to write. A set that is there already is kept
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
}

pub(crate) fn run(Arguments { published, output }: &Arguments) -> Result<()> {
    let sets = prepare(published, output)?;
    for (name, outcome) in &sets {
        let words = match outcome {
            Prepared::Written(counts) => {
                counts.iter().map(|(split, count)| format!("{count} {split}")).collect::<Vec<_>>().join(", ")
            }
            Prepared::Kept => format!("kept; remove {} to make it again", output.join(name).display()),
            Prepared::Absent => "not found".to_owned(),
            Prepared::Failed(error) => format!("failed: {error:#}"),
        };
        println!("{name:<9}{words}");
    }
    ensure!(
        !sets.iter().all(|(_, outcome)| matches!(outcome, Prepared::Absent)),
        "{} holds none of the sets; are their archives unpacked? docs/results.md says where to get them",
        published.display()
    );
    ensure!(!sets.iter().any(|(_, outcome)| matches!(outcome, Prepared::Failed(_))), "not every set was written");
    Ok(())
}
