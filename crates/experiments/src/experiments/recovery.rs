//! Two-round EM against baselines: how often each finds planted templates exactly.

mod baselines;
mod grid;

use anyhow::Result;

use self::baselines::{METHODS, recoveries};
use self::grid::Cell;
use crate::plot::{Axis, Drawing, Plot, Series, panels};
use crate::statistics::Share;
use crate::{Context, Experiment, Figure, Outcome, Table};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "recovery",
    title: "Algorithm 1: two-round EM against its rivals",
    claim: "Two rounds of EM, from many more starts than there are templates and with a pruning between them, learn a \
            mixture of noisy binary templates.",
    run,
};

/// A problem is feasible if a vote with the true labels solves it this often. In the others every method fails.
const FEASIBLE: f64 = 0.9;

/// A feasible problem, and for each trial whether each method solved it.
struct Measured {
    cell: Cell,
    trials: Vec<[bool; METHODS.len()]>,
}

fn run(context: &Context) -> Result<Outcome> {
    let cells = grid::cells(context);
    let trials = context.pick(10, 4);
    let mut all = Vec::new();
    for &cell in &cells {
        // Judged on other draws than the methods are, which would otherwise flatter the vote.
        let votes = context.repeat(&format!("feasible {cell:?}"), 2 * trials, |random| {
            let problem = cell.problem(random)?;
            Ok(problem.is_recovered(&problem.vote()?))
        })?;
        if Share::of(votes).value() >= FEASIBLE {
            let trials =
                context.repeat(&format!("{cell:?}"), trials, |random| recoveries(&cell.problem(random)?, random))?;
            all.push(Measured { cell, trials });
        }
    }
    let percent = |method| format!("{:.1}%", 100.0 * share(&all, method, |_| true).value());
    let [vote, default, two_round, restarted, spread, plain] = [0, 1, 2, 3, 4, 5].map(percent);
    let [dense, sparse] =
        [false, true].map(|is_sparse| 100.0 * share(&all, 2, |cell| cell.ones.is_some() == is_sparse).value());
    let caption =
        "Trials in which every bit of every template is found, over the feasible problems, with 95% intervals.";
    Ok(Outcome {
        figures: vec![Figure::new("recovery", caption, drawing(&all))],
        tables: vec![totals(&all), by_problem(&all)],
        measured: vec![format!(
            "A vote with the true labels solves {} of {} problems at least {:.0}% of the time. In {trials} new trials of \
             each, two-round EM finds every bit in {two_round}. Plain EM does in {plain} from one start, {spread} from \
             a k-means++ start and {restarted} as the likeliest of ten; our default in {default}, and the vote in {vote}.",
            all.len(),
            cells.len(),
            100.0 * FEASIBLE,
        )],
        differences: vec![
            format!(
                "The paper has no such comparison. Two rounds succeed in {dense:.1}% of trials on fair-coin templates, \
                 which are far apart, and in {sparse:.1}% on sparse ones, such as the paper's own sketches."
            ),
            "Two-round EM runs with the guards that aog-mixture documents, since as printed it underflows and estimates \
             no noise. Our default goes on from it with EM to convergence, split-merge moves and annealing, and its \
             annealing schedule was chosen on this grid."
                .to_owned(),
        ],
        ..Outcome::default()
    })
}

fn share(all: &[Measured], method: usize, counts: impl Fn(&Cell) -> bool) -> Share {
    Share::of(all.iter().filter(|one| counts(&one.cell)).flat_map(|one| &one.trials).map(|trial| trial[method]))
}

fn totals(all: &[Measured]) -> Table {
    let mut table = Table::new("methods", &["method", "all", "fair-coin", "sparse"]);
    for (method, name) in METHODS.iter().enumerate() {
        let [both, dense, sparse] = [None, Some(false), Some(true)].map(|sparse| {
            format!(
                "{:.3}",
                share(all, method, |cell| sparse.is_none_or(|sparse| cell.ones.is_some() == sparse)).value()
            )
        });
        table.push(&[name, &both, &dense, &sparse]);
    }
    table
}

fn by_problem(all: &[Measured]) -> Table {
    let mut table =
        Table::new("problems", &["templates", "bits", "ones", "noise", "rows", "method", "successes", "trials"]);
    for Measured { cell: Cell { templates, bits, ones, noise, rows }, trials } in all {
        let ones = ones.map_or("fair coin".to_owned(), |ones| ones.to_string());
        for (method, name) in METHODS.iter().enumerate() {
            let successes = trials.iter().filter(|trial| trial[method]).count();
            table.push(&[templates, bits, &ones, noise, rows, name, &successes, &trials.len()]);
        }
    }
    table
}

fn drawing(all: &[Measured]) -> Drawing {
    let mut counts: Vec<_> = all.iter().map(|one| one.cell.templates).collect();
    counts.dedup();
    let panel = |(title, is_sparse): (&str, bool)| {
        let across = Axis::categories("templates", counts.iter().map(usize::to_string));
        let plot = Plot::new(title, across, Axis::linear("exact recovery").range(0.0, 1.0));
        METHODS.iter().enumerate().fold(plot, |plot, (method, &name)| {
            let of_count =
                |&count| share(all, method, |cell| cell.templates == count && cell.ones.is_some() == is_sparse);
            let shares: Vec<_> = counts.iter().map(of_count).collect();
            let intervals =
                shares.iter().zip(0u8..).map(|(share, at)| (at.into(), share.interval().0, share.interval().1));
            plot.with(Series::bars(name, shares.iter().map(|share| share.value())).band(intervals))
        })
    };
    panels(&[("Fair-coin templates", false), ("Sparse templates", true)].map(panel), 2)
}
