//! How often each method recovers planted templates exactly, over a grid of problems.
//!
//! `cargo run --release -p aog-mixture --example recovery`

use std::error::Error;
use std::io::{Write, stdout};

use aog_bits::BitMatrix;
use aog_mixture::{Em, Method, Mixture};
use rand::seq::index;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const TRIALS: u64 = 20;
/// A cell is feasible if a vote with the true labels succeeds this often.
const FEASIBLE: f64 = 0.9;
/// The bits of a row, and the ON bits of a sparse template of that width.
const WIDTHS: [(usize, usize); 4] = [(64, 6), (256, 12), (1024, 25), (4050, 50)];

#[derive(Debug, Clone, Copy)]
struct Cell {
    components: usize,
    columns: usize,
    /// `None` for fair-coin templates.
    ones: Option<usize>,
    noise_level: f64,
    rows: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut feasible, mut totals) = (0, [0.0; 4]);
    for cell in grid() {
        let problems = (0..TRIALS).map(|trial| Problem::new(cell, trial)).collect::<Result<Vec<_>, _>>()?;
        let share = |count: usize| count as f64 / TRIALS as f64;
        let voted = share(problems.iter().filter(|problem| problem.is_recovered(&problem.vote())).count());
        if voted < FEASIBLE {
            continue;
        }
        let [mut two_round, mut converged, best] = [(); 3].map(|()| Em::new(cell.components));
        (two_round.method, converged.max_moves) = (Method::TwoRound, 0);
        let mut shares = [voted, 0.0, 0.0, 0.0];
        for (sum, learner) in shares[1..].iter_mut().zip([two_round, converged, best]) {
            for problem in &problems {
                *sum += share(problem.is_recovered(learner.fit(&problem.rows)?.mixture.templates()).into());
            }
        }
        if shares[3] < voted - 0.1 {
            writeln!(stdout(), "hard: {cell:?}: {shares:.2?}")?;
        }
        feasible += 1;
        totals.iter_mut().zip(shares).for_each(|(total, share)| *total += share);
    }
    writeln!(stdout(), "{feasible} feasible cells, {TRIALS} trials each")?;
    for (name, total) in ["true labels", "two-round", "default without moves", "default"].into_iter().zip(totals) {
        writeln!(stdout(), "{name:<22} {:.1}%", 100.0 * total / f64::from(feasible))?;
    }
    Ok(())
}

fn grid() -> Vec<Cell> {
    let mut cells = Vec::new();
    for (components, (columns, ones)) in [2, 5, 10].into_iter().flat_map(|count| WIDTHS.map(|width| (count, width))) {
        for (noise_level, ones) in
            [0.05, 0.1, 0.2, 0.3].into_iter().flat_map(|level| [(level, None), (level, Some(ones))])
        {
            cells.extend([10, 30, 100].map(|each| Cell {
                components,
                columns,
                ones,
                noise_level,
                rows: each * components,
            }));
        }
    }
    cells
}

struct Problem {
    templates: BitMatrix,
    rows: BitMatrix,
    labels: Vec<usize>,
}

impl Problem {
    fn new(Cell { components, columns, ones, noise_level, rows }: Cell, trial: u64) -> Result<Self, Box<dyn Error>> {
        let mut random = ChaCha8Rng::seed_from_u64(trial);
        random.set_stream((rows * columns + components) as u64);
        let templates = match ones {
            None => BitMatrix::from_fn(components, columns, |_, _| random.random()),
            Some(ones) => {
                let on: Vec<_> =
                    (0..components).map(|_| index::sample(&mut random, columns, ones).into_vec()).collect();
                BitMatrix::from_fn(components, columns, |row, bit| on[row].contains(&bit))
            }
        };
        let truth =
            Mixture::with_shared_noise(vec![1.0 / components as f64; components], templates.clone(), noise_level)?;
        let (rows, labels) = truth.sample(rows, &mut random)?;
        Ok(Self { templates, rows, labels })
    }

    fn vote(&self) -> BitMatrix {
        let (components, columns) = (self.templates.rows(), self.templates.columns());
        let (mut sizes, mut counts) = (vec![0; components], vec![0; components * columns]);
        for (row, &label) in self.labels.iter().enumerate() {
            sizes[label] += 1;
            self.rows.view().ones(row).for_each(|bit| counts[label * columns + bit] += 1);
        }
        BitMatrix::from_fn(components, columns, |label, bit| 2 * counts[label * columns + bit] > sizes[label])
    }

    fn is_recovered(&self, found: &BitMatrix) -> bool {
        let has = |template| (0..found.rows()).any(|row| found.view().slice(row..row + 1) == template);
        (0..self.templates.rows()).all(|row| has(self.templates.view().slice(row..row + 1)))
    }
}
