//! The examples that four kinds of model need, measured and by Theorem 1.

mod learners;
mod world;

use anyhow::Result;
use aog::pac::{Magnitude, NormalForm, error_bound, examples_needed};

use self::learners::{Model, TERMINALS};
use self::world::{History, World};
use crate::plot::{Axis, Drawing, Plot, Series, panels};
use crate::{Context, Experiment, Figure, Outcome, Table};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "sample-complexity",
    title: "Beyond the paper: the examples needed, beside the bound",
    claim: "A hierarchy has far less capacity than a flat formula, and local parts lower it further; so by Theorem 1 \
            fewer examples suffice. Shared parts save examples too. The paper computes capacities, but does not \
            measure how near they come to what a learner needs.",
    run,
};

const EPSILON: f64 = 0.1;
const DELTA: f64 = 0.05;

/// What is known of one model.
struct Record {
    model: Model,
    capacity: Magnitude,
    bound: f64,
    histories: Vec<History>,
}

impl Record {
    /// What all but a share δ of the runs stay within.
    fn quantile(&self, of: impl Fn(&History) -> f64) -> f64 {
        let mut values: Vec<_> = self.histories.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() - 1 - (DELTA * values.len() as f64) as usize]
    }

    fn needed(&self) -> f64 {
        self.quantile(|history| history.examples_for(EPSILON) as f64)
    }
}

fn run(context: &Context) -> Result<Outcome> {
    let world = World::new()?;
    let runs = context.pick(400, 10);
    let record = |&model: &Model| {
        let capacity = model.capacity(&world.faces, &world.library)?;
        let histories = context.repeat("examples", runs, |random| world.teach(model, random))?;
        Ok(Record { model, capacity, bound: examples_needed(capacity, EPSILON, DELTA)?.value(), histories })
    };
    let records = Model::ALL.iter().map(record).collect::<Result<Vec<_>>>()?;
    let mut needs = Table::new("examples", &["model", "capacity", "bound", "measured", "ratio"]);
    for record @ Record { model, capacity, bound, .. } in &records {
        needs.push(&[
            &model.name(),
            &capacity.value().round(),
            bound,
            &record.needed(),
            &(bound / record.needed()).round(),
        ]);
    }
    let (errors, drawing) = draw(&records)?;
    let caption = format!(
        "Left: the examples for an error below ε = {EPSILON}, except in a share δ = {DELTA} of runs. Right: the error \
         that all but that share stay within (solid), and Theorem 1's bound on it (dashed)."
    );
    let any_formula = NormalForm::new(world.faces[0].count_ones(), TERMINALS)?.capacity();
    Ok(Outcome {
        figures: vec![Figure::new("examples", caption, drawing)],
        tables: vec![needs, errors],
        measured: measured(&records, runs),
        differences: vec![
            "Theorem 1 speaks only of a hypothesis with no training error, which noise rules out. So it says nothing \
             of Figure 7, and these examples are free of noise. It also holds for the worst distribution and the worst \
             such learner, where we measure one easy distribution and learners that suit it."
                .into(),
            format!(
                "Each bound is for the smallest space of its kind that holds the true graph. For the flat model that \
                 is an OR of {} faces. The paper allows any number, which would make the capacity about 10^{:.0}.",
                world.faces.len(),
                any_formula.log10(),
            ),
        ],
        ..Outcome::default()
    })
}

fn measured(records: &[Record], runs: usize) -> Vec<String> {
    let each = |record: &Record| format!("{}, {} (bound {})", record.model.name(), record.needed(), record.bound);
    let ratios = records.iter().map(|record| record.bound / record.needed());
    vec![
        format!(
            "Examples for an error below {EPSILON} in {:.0}% of {runs} runs: {}. The bounds are {:.0} to {:.0} times \
             what was needed.",
            100.0 * (1.0 - DELTA),
            records.iter().map(each).collect::<Vec<_>>().join("; "),
            ratios.clone().fold(f64::MAX, f64::min),
            ratios.fold(0.0, f64::max),
        ),
        "Half of the examples are clean faces, and half are faces that lack one sketch. The flat learner keeps each \
         face that it sees. The hierarchical one joins sketches that appear together, and the localised one does so \
         only within the box of a part. The last is given the 13 parts and keeps those that every face shows, for \
         which one face is enough. Errors are exact, and every hypothesis is checked to have no training error."
            .into(),
    ]
}

/// The table of the curves, and both panels.
fn draw(records: &[Record]) -> Result<(Table, Drawing)> {
    /// The curves run from one example to ten to this power, past the last bound.
    const DECADES: i32 = 6;
    const STEPS_A_DECADE: i32 = 16;
    let models = Axis::categories("", records.iter().map(|record| record.model.name()));
    let bars = Plot::new("Examples needed", models, Axis::log("examples"))
        .with(Series::bars("measured", records.iter().map(Record::needed)).colour(6))
        .with(Series::bars("Theorem 1", records.iter().map(|record| record.bound)).colour(4));

    let count = |step| 10_f64.powf(f64::from(step) / f64::from(STEPS_A_DECADE)).round() as usize;
    let mut counts: Vec<usize> = (0..=DECADES * STEPS_A_DECADE).map(count).collect();
    counts.dedup();
    let mut table = Table::new("errors", &["model", "examples", "measured", "bound"]);
    let mut curves = Plot::new(
        "Error: measured (solid) and bound (dashed)",
        Axis::log("examples"),
        Axis::linear("error").range(0.0, 0.5),
    );
    for (colour, record) in records.iter().enumerate() {
        let mut errors = Vec::new();
        let mut bounds = Vec::new();
        for &count in &counts {
            let error = record.quantile(|history| history.error_after(count));
            let bound = error_bound(record.capacity, count, DELTA)?;
            table.push(&[&record.model.name(), &count, &format!("{error:.4}"), &format!("{bound:.4}")]);
            errors.push((count as f64, error));
            bounds.push((count as f64, bound));
        }
        curves = curves.with(Series::line(record.model.name(), errors).colour(colour));
        curves = curves.with(Series::line("", bounds).colour(colour).dashed());
    }
    Ok((table, panels(&[bars, curves], 2)))
}
