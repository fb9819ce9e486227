//! `cargo xtask accuracy`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use aog_experiments::{Check, Results};

use super::{Record, folder};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Real data sets, from prepare-data
    #[arg(long, value_name = "DIR", value_parser = folder)]
    data: PathBuf,
    /// Only the horses, and the parts model on cars
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    record: Record,
}

pub(crate) fn run(Arguments { data, quick, record }: &Arguments) -> Result<()> {
    let results = Results::new(data);
    let recorded = record.read()?;
    let mut checked = 0;
    let mut dropped = 0;
    for sheet in Results::tables() {
        for Check { name, recorded, measured, has_dropped } in results.check(&sheet, &recorded, *quick)? {
            let Some(measured) = measured else {
                println!("no data  {name}");
                continue;
            };
            let verdict = if has_dropped { "DROPPED" } else { "holds" };
            println!("{verdict:<9}{name}: {measured:.3}, against {recorded:.3}");
            checked += 1;
            dropped += usize::from(has_dropped);
        }
    }
    ensure!(checked > 0, "{} has the data of no headline figure; `cargo xtask prepare-data` makes it", data.display());
    ensure!(dropped == 0, "{dropped} of {checked} figures dropped");
    Ok(())
}
