//! Examples 1 to 3: the capacities of three ways to describe one object.

use anyhow::Result;
use aog::pac::{GraphSpace, Magnitude, NormalForm, examples_needed};

use crate::plot::{Axis, Drawing, Plot, Series, panels};
use crate::{Context, Experiment, Figure, Outcome, Table};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "examples-1-3",
    title: "Examples 1–3: capacities",
    claim: "Over 4,050 terminals, flat formulas with up to 50 terminals a term have a capacity of about 10¹⁸⁰. Graphs of \
            depth 2 with five children a node have 5192, and 4093 if the terminals of a part lie close together.",
    run,
};

/// 18 sketches on a grid of 15 × 15.
const TERMINALS: usize = 4050;
/// 18 sketches in a window of 5 × 5.
const NEIGHBOURS: usize = 450;
/// As the paper prints them.
const PRINTED: [f64; 3] = [1e180, 5192.0, 4093.0];

fn run(_: &Context) -> Result<Outcome> {
    const TERM_WIDTH: usize = 50;
    const EPSILON: f64 = 0.1;
    const DELTA: f64 = 0.05;
    let flat = NormalForm::new(TERM_WIDTH, TERMINALS)?;
    let graphs = graphs(TERMINALS)?;
    let ours = [flat.capacity(), graphs.capacity(), graphs.localised_capacity(NEIGHBOURS)?];
    let unordered = [flat.unordered_capacity(), graphs.unordered_capacity()];
    let needed =
        ours.iter().map(|&capacity| examples_needed(capacity, EPSILON, DELTA)).collect::<Result<Vec<_>, _>>()?;

    let mut table =
        Table::new("capacities", &["example", "paper", "ours", "ours without order", "examples that suffice"]);
    for (index, capacity) in ours.iter().enumerate() {
        let tighter = unordered.get(index).map(|tighter| number(tighter.value())).unwrap_or_default();
        table.push(&[
            &(index + 1),
            &number(PRINTED[index]),
            &number(capacity.value()),
            &tighter,
            &number(needed[index].value()),
        ]);
    }
    let [flat, graph, local] = ours.map(|capacity| number(capacity.value()));
    let caption = "Left: the three capacities, by their number of digits. Right: those of the graphs grow only with the \
                   logarithm of the number of terminals.";
    Ok(Outcome {
        figures: vec![Figure::new("capacities", caption, drawing(&ours, &unordered)?)],
        tables: vec![table],
        measured: vec![format!(
            "The paper's formulas give {flat}, {graph} and {local} nats. By Theorem 1, {} examples then suffice for the \
             graph and {} with local parts, for an error below {EPSILON} with probability {}.",
            number(needed[1].value()),
            number(needed[2].value()),
            1.0 - DELTA,
        )],
        differences: vec![
            format!(
                "The paper counts every order of a node's children as another model. Counting each once gives {} for \
                 the flat formulas and {} for the graphs, which narrows the gap by {:.0} powers of ten and leaves {:.0}.",
                number(unordered[0].value()),
                number(unordered[1].value()),
                (ours[0].log10() - ours[1].log10()) - (unordered[0].log10() - unordered[1].log10()),
                unordered[0].log10() - unordered[1].log10(),
            ),
            "These are computed bounds, not measurements. Theorem 1 needs a model that gets every training example \
             right, so it says nothing of noisy data."
                .to_owned(),
        ],
        ..Outcome::default()
    })
}

fn graphs(terminals: usize) -> Result<GraphSpace> {
    Ok(GraphSpace::new(2, 5, 5, terminals)?)
}

fn number(value: f64) -> String {
    if value < 1e9 { format!("{}", (100.0 * value).round() / 100.0) } else { format!("{value:.3e}") }
}

fn drawing(ours: &[Magnitude], unordered: &[Magnitude]) -> Result<Drawing> {
    const NAMES: [&str; 3] = ["Example 1\nflat", "Example 2\ngraph", "Example 3\nlocal parts"];
    let digits = |capacities: &[Magnitude]| capacities.iter().map(|capacity| capacity.log10()).collect::<Vec<_>>();
    let bars =
        Plot::new("4,050 terminals", Axis::categories("", NAMES), Axis::log("log₁₀ of the capacity").range(1.0, 300.0))
            .with(Series::bars("as printed", PRINTED.map(f64::log10)))
            .with(Series::bars("ours", digits(ours)))
            .with(Series::bars("ours, without order", digits(unordered)));

    let mut curves = [(); 3].map(|()| Vec::new());
    for terminals in (0..=11).map(|doublings| NEIGHBOURS << doublings) {
        let space = graphs(terminals)?;
        let capacities = [space.capacity(), space.unordered_capacity(), space.localised_capacity(NEIGHBOURS)?];
        curves
            .iter_mut()
            .zip(capacities)
            .for_each(|(curve, capacity)| curve.push((terminals as f64, capacity.value())));
    }
    let [plain, tighter, local] = curves;
    let growth = Plot::new("Graphs of depth 2", Axis::log("terminals"), Axis::linear("capacity, nats"))
        .with(Series::line("Example 2", plain))
        .with(Series::line("Example 2, without order", tighter).dashed())
        .with(Series::line("Example 3", local))
        .with(Series::points("as printed", PRINTED[1..].iter().map(|&capacity| (TERMINALS as f64, capacity))));
    Ok(Drawing::grid(&[panels(&[bars], 1), panels(&[growth], 1)], 2, 0.0))
}
