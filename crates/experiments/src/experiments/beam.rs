//! Compositional inference against exact inference: accuracy and time against the beam.

use std::time::Instant;

use anyhow::{Context as _, Result};
use aog::numeric::try_par_map;
use aog::rcm::grid::Cell;
use aog::rcm::{Compositional, Parse};

use crate::contour::{self, Contour, Search};
use crate::plot::{Axis, Drawing, Plot, Series, panels};
use crate::{Context, Experiment, Figure, Outcome, Table};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "beam",
    title: "Compositional inference: accuracy and time against the beam",
    claim: "Full dynamic programming is too slow, so each node keeps only a few proposals, chosen by their energy and \
            by surround suppression.",
    run,
};

const BEAMS: &[usize] = &[10, 20, 50, 100, 200, 400];
const QUICK_BEAMS: &[usize] = &[3, 30];
const METHODS: [&str; 2] = ["bottom-up only", "with refinement"];

/// A way to search, as means over the photos.
#[derive(Clone, Copy)]
struct Trial {
    /// The energy found, as a share of the least. Both are negative.
    energy: f64,
    iou: f64,
    milliseconds: f64,
}

/// Each beam with a trial of each method.
type Sweep = Vec<(usize, [Trial; 2])>;

fn run(context: &Context) -> Result<Outcome> {
    let (first, photos, stand_in) = contour::photos(context, context.pick(16, 2))?;
    let contour = &Contour::new(&first)?;
    let searches: Vec<_> = photos.iter().map(|photo| Search { contour, photo, triangles: false }).collect();
    let least = searches.iter().map(|search| Ok(search.exact()?.energy)).collect::<Result<Vec<_>>>()?;
    let exact = trial(&searches, &least, Search::exact)?;
    let pruned = |beam: usize, refinements: usize| {
        let mut settings = Compositional::default();
        settings.beam = beam;
        settings.refinements = refinements;
        trial(&searches, &least, |search| settings.infer(&search)?.parses.pop().context("no parse was found"))
    };
    let both = |&beam: &usize| Ok((beam, [pruned(beam, 0)?, pruned(beam, Compositional::default().refinements)?]));
    let sweep = context.pick(BEAMS, QUICK_BEAMS).iter().map(both).collect::<Result<Sweep>>()?;

    let words = |Trial { energy, iou, milliseconds }: Trial| {
        format!("{:.1}% of the least energy and an IoU of {iou:.3} in {milliseconds:.0} ms", 100.0 * energy)
    };
    let [narrow, wide] = [sweep[0], sweep[sweep.len() - 1]].map(|(beam, [rough, refined])| {
        format!("A beam of {beam} reaches {}; with refinement, {}.", words(rough), words(refined))
    });
    let count = photos.len();
    let cells = photos.iter().map(|photo| photo.window.area()).sum::<usize>() / photos.len();
    Ok(Outcome {
        figures: vec![Figure::new("beam", "Means over the photos. Times are for one thread.", curves(&sweep, exact))],
        tables: vec![table(&sweep, exact)],
        measured: vec![
            format!("On {count} photos of about {cells} positions, exact inference reaches {}.", words(exact)),
            format!("{narrow} {wide}"),
        ],
        differences: vec![
            contour::DIFFERENCE.into(),
            "Triplets pay nothing for their shape here, so that the optimum can be computed. Springs on a grid then \
             allow distance transforms, which the paper's states, with their angles and scales, do not."
                .into(),
        ],
        stand_in,
    })
}

fn trial<'a>(
    searches: &[Search<'a>],
    least: &[f64],
    infer: impl Fn(Search<'a>) -> Result<Parse<Cell>> + Sync,
) -> Result<Trial> {
    let measure = |(&search, least): (&Search<'a>, &f64)| {
        let start = Instant::now();
        let parse = infer(search)?;
        let milliseconds = 1000.0 * start.elapsed().as_secs_f64();
        anyhow::Ok([parse.energy / least, search.contour.iou(&parse, search.photo), milliseconds])
    };
    let each = try_par_map(searches.iter().zip(least), measure)?;
    let [energy, iou, milliseconds] =
        [0, 1, 2].map(|at| each.iter().map(|one| one[at]).sum::<f64>() / each.len() as f64);
    Ok(Trial { energy, iou, milliseconds })
}

fn table(sweep: &Sweep, exact: Trial) -> Table {
    let mut table = Table::new("beam", &["method", "beam", "share_of_least_energy", "iou", "milliseconds"]);
    let pruned =
        (0..2).flat_map(|at| sweep.iter().map(move |(beam, trials)| (METHODS[at], beam.to_string(), trials[at])));
    for (method, beam, Trial { energy, iou, milliseconds }) in pruned.chain([("exact", String::new(), exact)]) {
        table.push(&[&method, &beam, &format!("{energy:.3}"), &format!("{iou:.3}"), &format!("{milliseconds:.1}")]);
    }
    table
}

fn curves(sweep: &Sweep, exact: Trial) -> Drawing {
    let plot = |axis: Axis, figure: fn(Trial) -> f64| {
        let curve = |at: usize| Series::curve(METHODS[at], sweep.iter().map(|it| (it.0 as f64, figure(it.1[at]))));
        let level = Series::line("exact", sweep.iter().map(|it| (it.0 as f64, figure(exact)))).dashed();
        Plot::new("", Axis::log("beam"), axis).sized(300.0, 260.0).with(curve(0)).with(curve(1)).with(level)
    };
    let plots = [
        plot(Axis::linear("share of the least energy"), |trial| trial.energy),
        plot(Axis::linear("intersection over union"), |trial| trial.iou),
        plot(Axis::log("milliseconds"), |trial| trial.milliseconds),
    ];
    panels(&plots, 3)
}
