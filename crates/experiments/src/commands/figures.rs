//! `cargo xtask reproduce-figures`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use aog::io::write_atomically;
use aog_experiments::{Context, EXPERIMENTS, ResultTable, Results, write_index, write_outcome};
use clap::builder::{PossibleValue, PossibleValuesParser};

use super::{Record, folder};

/// What `--only` takes for all tables, and how each one's name starts.
const TABLES: &str = "results";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Run only this experiment or table; may be repeated. Earlier results of the others are kept
    #[arg(long, value_name = "NAME", value_parser = names())]
    only: Vec<String>,
    /// Few runs and small sizes, to see that everything works. No table is measured
    #[arg(long)]
    quick: bool,
    /// Real data sets, from prepare-data. They replace generated data, and the tables of results are measured on them
    #[arg(long, value_name = "DIR", value_parser = folder)]
    data: Option<PathBuf>,
    /// Decides every random choice of the experiments
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Where to write
    #[arg(long, short, value_name = "DIR", default_value = "target/figures")]
    output: PathBuf,
    #[command(flatten)]
    record: Record,
}

fn names() -> PossibleValuesParser {
    let experiments = EXPERIMENTS.iter().map(|experiment| PossibleValue::new(experiment.name).help(experiment.title));
    let tables = Results::tables().into_iter().map(|sheet| PossibleValue::new(sheet.name));
    experiments.chain([PossibleValue::new(TABLES).help("All tables of results; or one of:")]).chain(tables).into()
}

pub(crate) fn run(Arguments { only, quick, data, seed, output, record }: Arguments) -> Result<()> {
    let is_chosen = |name: &str| only.is_empty() || only.iter().any(|chosen| chosen == name);
    let results = data.as_deref().filter(|_| !quick).map(Results::new);
    let asks_for_tables = only.iter().any(|name| name.starts_with(TABLES));
    ensure!(results.is_some() || !asks_for_tables, "the tables of results need --data DIR, without --quick");
    std::fs::create_dir_all(&output).with_context(|| format!("cannot create {}", output.display()))?;

    let context = Context { quick, data: data.clone(), seed };
    let mut failed = Vec::new();
    // One failure should not cost the minutes that the others took.
    let mut attempt = |name: &'static str, work: &dyn Fn() -> Result<String>| {
        eprint!("{name:<20}");
        let start = Instant::now();
        match work() {
            Ok(remark) => eprintln!("{:>7.1} s{remark}", start.elapsed().as_secs_f64()),
            Err(error) => {
                eprintln!("failed: {error:#}");
                failed.push(name);
            }
        }
    };
    for experiment in EXPERIMENTS.iter().filter(|experiment| is_chosen(experiment.name)) {
        let work = || write_outcome(&output, experiment, &context, &(experiment.run)(&context)?);
        attempt(experiment.name, &|| work().map(|()| String::new()));
    }
    println!("{}", write_index(&output)?.display());
    if let Some(results) = &results {
        for sheet in Results::tables().iter().filter(|sheet| is_chosen(sheet.name) || is_chosen(TABLES)) {
            attempt(sheet.name, &|| regenerate(results, sheet, &record));
        }
    }
    ensure!(failed.is_empty(), "these failed: {}", failed.join(", "));
    Ok(())
}

/// Says which splits the rows were measured on.
fn regenerate(results: &Results, sheet: &ResultTable, record: &Record) -> Result<String> {
    let (table, splits) = results.table(sheet, &record.read()?)?;
    // Read again, since the prose may have been edited in those minutes.
    let mut document = record.read()?;
    document.replace(&table)?;
    write_atomically(record.path(), document.text().as_bytes())?;
    let count = |split| splits.iter().filter(|&&other| other == split).count();
    let counts = [(Some("test"), "on test"), (Some("dev"), "on dev"), (None, "kept, for want of data")];
    let counts = counts.iter().filter(|(split, _)| count(*split) > 0);
    Ok(format!(
        "  rows: {}",
        counts.map(|(split, words)| format!("{} {words}", count(*split))).collect::<Vec<_>>().join(", ")
    ))
}
