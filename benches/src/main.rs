//! Every benchmark, on one thread and on generated data.
//!
//! Arguments are criterion's, except that `--once NAME` runs one case a single time, to count its instructions.

mod bits;
mod case;
mod inference;
mod job;
mod limit;
mod mixture;
mod parts;
mod pretrained;
mod vision;

use std::error::Error;
use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};

use crate::case::{Case, Work};

const GROUPS: &[(&str, &[Case])] = &[
    ("bits", bits::CASES),
    ("mixture", mixture::CASES),
    ("vision", vision::CASES),
    ("inference", inference::CASES),
    ("parts", parts::CASES),
    ("pretrained", pretrained::CASES),
    ("job", job::CASES),
    ("limit", limit::CASES),
];

/// `cargo xtask bench --check` counts the instructions within the function of this name.
#[inline(never)]
fn counted_work(work: &mut Work) {
    work();
    // Not a tail call, which would leave the function before the work is done.
    black_box(());
}

fn main() -> Result<(), Box<dyn Error>> {
    // On this very thread, since instructions are counted for each thread apart.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    if let [flag, wanted] = &std::env::args().skip(1).collect::<Vec<_>>()[..]
        && flag == "--once"
    {
        let mut cases = GROUPS.iter().flat_map(|(group, cases)| cases.iter().map(move |case| (group, case)));
        let (_, (_, prepare)) =
            cases.find(|(group, (name, _))| format!("{group}/{name}") == *wanted).ok_or("there is no such case")?;
        counted_work(&mut prepare());
        return Ok(());
    }

    // Few samples of equal length, since the longest cases take seconds.
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for (group, cases) in GROUPS {
        let mut group = criterion.benchmark_group(*group);
        group.sampling_mode(SamplingMode::Flat);
        for (name, prepare) in *cases {
            // Cases that are filtered out are never prepared.
            let mut work = None;
            group.bench_function(*name, |bencher| bencher.iter(work.get_or_insert_with(prepare)));
        }
    }
    criterion.final_summary();
    Ok(())
}
