//! Theorem 2: where two-round EM works, beside where it is guaranteed to.

use anyhow::{Context as _, Result};
use aog::bits::BitMatrix;
use aog::mixture::{Em, Method};
use aog::pac::EmProblem;
use rand::RngExt;

use crate::planted::Planted;
use crate::plot::{Axis, Plot, Series, panels};
use crate::statistics::Share;
use crate::{Context, Experiment, Figure, Outcome, Table};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "theorem-2",
    title: "Theorem 2: the conditions for two-round EM",
    claim: "With enough bits and examples, and templates far enough apart for the noise, two rounds of EM come about as \
            close to each template as the mean of its own examples does.",
    run,
};

const DELTA: f64 = 0.1;
/// The problem that each sweep changes in one respect. Its noise and separation are within the theorem's reach.
const BASE: Setting = Setting { examples: 200.0, bits: 512.0, noise: 0.1, separation: 0.6 };

/// Two templates of equal weight. Counts are real numbers, so that one sweep fits every field.
#[derive(Debug, Clone, Copy)]
struct Setting {
    examples: f64,
    bits: f64,
    noise: f64,
    separation: f64,
}

struct Sweep {
    name: &'static str,
    axis: fn(&'static str) -> Axis,
    set: fn(&mut Setting, f64),
    values: &'static [f64],
}

const SWEEPS: [Sweep; 4] = [
    Sweep {
        name: "examples",
        axis: Axis::log,
        set: |setting, value| setting.examples = value,
        values: &[6.0, 10.0, 16.0, 22.0, 30.0, 40.0, 60.0, 100.0, 300.0, 1000.0],
    },
    Sweep {
        name: "bits",
        axis: Axis::log,
        set: |setting, value| setting.bits = value,
        values: &[3.0, 5.0, 8.0, 12.0, 20.0, 40.0, 100.0, 300.0, 1000.0],
    },
    Sweep {
        name: "noise",
        axis: Axis::linear,
        set: |setting, value| setting.noise = value,
        values: &[0.05, 0.1, 0.15, 0.2, 0.25, 0.28, 0.3, 0.32, 0.34, 0.36, 0.4],
    },
    Sweep {
        name: "separation",
        axis: Axis::log,
        set: |setting, value| setting.separation = value,
        values: &[0.004, 0.008, 0.016, 0.024, 0.032, 0.05, 0.07, 0.1, 0.2, 0.6, 1.0],
    },
];

/// One value of a sweep, and the successes of two-round EM and of a vote with the true labels.
type Point = (f64, [Share; 2]);

fn run(context: &Context) -> Result<Outcome> {
    let runs = context.pick(100, 5);
    let limits = limits()?;
    let mut table =
        Table::new("sweeps", &["swept", "value", "two-round EM", "true labels", "runs", "conditions that fail"]);
    let mut plots = Vec::new();
    let mut reaches = Vec::new();
    for (sweep, limit) in SWEEPS.iter().zip(limits) {
        let mut points = Vec::new();
        for &value in sweep.values {
            let mut setting = BASE;
            (sweep.set)(&mut setting, value);
            let shares = setting.measure(context, runs)?;
            table.push(&[&sweep.name, &value, &shares[0].value(), &shares[1].value(), &runs, &setting.failing()?]);
            points.push((value, shares));
        }
        reaches.push(reach(sweep.name, &points));
        plots.push(plot(sweep, &points, limit));
    }
    let Setting { examples, bits, noise, separation } = BASE;
    let [least_examples, least_bits, most_noise, least_separation] = limits;
    let caption = format!(
        "Two templates; {examples} examples, {bits} bits, noise {noise} and separation {separation} unless swept; {runs} \
         runs a point, with 95% bands. Where the curves coincide, that of EM is on top. The theorem needs at least \
         the value at each dashed line, or for noise at most, and all four at once."
    );
    Ok(Outcome {
        figures: vec![Figure::new("conditions", caption, panels(&plots, 2))],
        tables: vec![table],
        measured: vec![format!(
            "For δ = {DELTA} the theorem asks for {least_examples} examples and {least_bits} bits at noise {noise} and \
             separation {separation}. No size satisfies it once the noise reaches {most_noise:.3}, or the separation falls to \
             {least_separation:.3}. Two-round EM found every bit in at least {:.0}% of runs at these values: {}.",
            100.0 * (1.0 - DELTA),
            reaches.join("; "),
        )],
        differences: vec![
            "The conditions are sufficient and far from necessary. The theorem's own sizes were not run, so this neither \
             confirms nor refutes it. Success here is that the rounded templates have every bit right, where the theorem \
             bounds their distance before rounding."
                .to_owned(),
        ],
        ..Outcome::default()
    })
}

impl Setting {
    fn theory(&self) -> EmProblem {
        let mut problem = EmProblem::new(2, self.noise, self.separation);
        problem.delta = DELTA;
        problem
    }

    fn failing(&self) -> Result<String> {
        let conditions = self.theory().conditions(self.bits as u64, self.examples as u64)?;
        Ok(conditions.iter().filter(|one| !one.holds).map(|one| one.name).collect::<Vec<_>>().join(" "))
    }

    fn measure(&self, context: &Context, runs: usize) -> Result<[Share; 2]> {
        let differing = (self.separation * self.bits).round() as usize;
        let results = context.repeat(&format!("{self:?}"), runs, |random| {
            let first: Vec<bool> = (0..self.bits as usize).map(|_| random.random()).collect();
            let templates = BitMatrix::from_fn(2, first.len(), |row, bit| first[bit] != (row == 1 && bit < differing));
            let problem = Planted::new(templates, self.noise, self.examples as usize, random)?;
            let mut learner = Em::new(2);
            learner.method = Method::TwoRound;
            learner.seed = random.random();
            Ok([learner.fit(&problem.rows)?.mixture.templates(), &problem.vote()?]
                .map(|found| problem.is_recovered(found)))
        })?;
        Ok([0, 1].map(|method| Share::of(results.iter().map(|result| result[method]))))
    }
}

/// For each sweep, the value beyond which the theorem guarantees nothing.
fn limits() -> Result<[f64; 4]> {
    /// Steps of the search between 0 and 1.
    const STEPS: u16 = 1000;
    let least = BASE.theory().least_sizes()?.context("the theorem does not cover the base problem")?;
    let is_covered = |setting: Setting| setting.theory().least_sizes().is_ok_and(|sizes| sizes.is_some());
    let shares = || (1..STEPS).map(|step| f64::from(step) / f64::from(STEPS));
    let noise = shares().find(|&noise| !is_covered(Setting { noise, ..BASE }));
    let separation = shares().rfind(|&separation| !is_covered(Setting { separation, ..BASE }));
    Ok([least.examples as f64, least.dimension as f64, noise.unwrap_or(0.5), separation.unwrap_or(0.0)])
}

/// The longest stretch of a sweep in which two-round EM is as sure as the theorem promises, in words.
fn reach(name: &str, points: &[Point]) -> String {
    let stretches = points.split(|(_, [two_round, _])| two_round.value() < 1.0 - DELTA);
    match stretches.max_by_key(|stretch| stretch.len()) {
        Some([(first, _), .., (last, _)]) => format!("{name} from {first} to {last}"),
        Some([(only, _)]) => format!("{name} {only}"),
        _ => format!("no {name} tried"),
    }
}

fn plot(sweep: &Sweep, points: &[Point], limit: f64) -> Plot {
    let series = |name, method: usize| {
        let intervals =
            points.iter().map(|(value, shares)| (*value, shares[method].interval().0, shares[method].interval().1));
        Series::curve(name, points.iter().map(|(value, shares)| (*value, shares[method].value()))).band(intervals)
    };
    Plot::new("", (sweep.axis)(sweep.name), Axis::linear("exact recovery").range(0.0, 1.0))
        .sized(440.0, 250.0)
        .with(series("true labels", 1))
        .with(series("two-round EM", 0))
        .with(Series::line("limit of the guarantee", [(limit, 0.0), (limit, 1.0)]).dashed())
}
