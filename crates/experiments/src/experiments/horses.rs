//! The object model on horses: accuracy against the number of examples, and some parses.

use anyhow::{Context as _, Result};
use aog::draw::overlay;
use aog::numeric::try_par_map;
use aog::object::{TrainSettings, compact, train};
use aog::vision::metrics::MaskScores;
use aog::{Evaluation, Example, Findings, ParseSettings};
use rand::RngExt;

use crate::draws::Draws;
use crate::plot::{Axis, Drawing, Plot, Series, panels};
use crate::{Context, Experiment, Figure, Outcome, Table, datasets, pictures};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "horses",
    title: "Horses: an object model from a few masks",
    claim: "A hierarchy of deformable parts, learned from masked photos, finds, parses and segments horses in new ones.",
    run,
};

/// Numbers of training examples, and how many sets of that size are drawn. Small sets vary most, and cost least.
const PLAN: &[(usize, usize)] = &[(1, 3), (3, 2), (10, 1), (50, 1)];
const QUICK_PLAN: &[(usize, usize)] = &[(1, 1)];
const SHOWN: usize = 8;
/// The room for one photo, so that four fill the width of a page.
const PHOTO: (f64, f64) = (215.0, 165.0);

/// One trained model's results on the test photos.
struct Trial {
    examples: usize,
    parses: Vec<(Findings, MaskScores)>,
    total: MaskScores,
}

fn run(context: &Context) -> Result<Outcome> {
    let plan = context.pick(PLAN, QUICK_PLAN);
    let ([training, test], stand_in) = datasets::horses(context, plan[plan.len() - 1].0, context.pick(30, 2))?;
    let training: Vec<_> = training.into_iter().map(compact).collect();
    let random = &mut context.random("horses");
    let sizes = plan.iter().flat_map(|&(examples, draws)| std::iter::repeat_n(examples, draws));
    let trials = sizes.map(|size| trial(&training, &test, size, random.random())).collect::<Result<Vec<_>>>()?;

    let mut table = Table::new("accuracy", &["examples", "iou", "pixel accuracy", "found"]);
    for Trial { examples, total, .. } in &trials {
        let [iou, pixels, found] =
            [total.iou(), total.pixel_accuracy(), total.found()].map(|share| format!("{share:.3}"));
        table.push(&[examples, &iou, &pixels, &found]);
    }
    let last = trials.last().context("no model was trained")?;
    let means = means(&trials, MaskScores::iou).into_iter().map(|(examples, iou)| format!("{iou:.3} from {examples}"));
    let parses_caption = format!(
        "Parses by the model of {} examples, at even steps from the best test photo to the worst. Each colour is one \
         of the largest parts.",
        last.examples
    );
    Ok(Outcome {
        figures: vec![
            Figure::new("accuracy", "Each mark is a model trained on another draw of the examples.", curves(&trials)),
            Figure::new("parses", parses_caption, gallery(&test, last)),
        ],
        tables: vec![table],
        measured: vec![format!(
            "On {} unseen photos, the mean intersection over union of found and true masks is {} examples. The last \
             model gets {:.1}% of pixels right.",
            test.len(),
            means.collect::<Vec<_>>().join(", "),
            100.0 * last.total.pixel_accuracy(),
        )],
        differences: vec![
            "The model departs from the published one in several ways, which docs/papers.md lists. Its constants \
             were chosen on the horses' development split, from which real test photos are taken here."
                .to_owned(),
        ],
        stand_in,
    })
}

fn trial(training: &[Example], test: &[Example], examples: usize, seed: u64) -> Result<Trial> {
    let mut settings = TrainSettings::default();
    settings.seed = seed;
    settings.examples = Some(examples);
    let (model, report) = train(training, &[], &settings, &|_| {})?;
    let parse = |example: &Example| {
        let findings = model.parse(&example.image, &ParseSettings::default())?;
        let scores = Evaluation::of_example(example, &findings).masks;
        anyhow::Ok((findings, scores))
    };
    let parses = try_par_map(test.iter(), parse)?;
    let mut total = MaskScores::default();
    parses.iter().for_each(|(_, scores)| total.merge(scores));
    Ok(Trial { examples: report.classes.iter().map(|class| class.objects).sum(), parses, total })
}

/// The mean of a figure for each number of examples.
fn means(trials: &[Trial], figure: fn(&MaskScores) -> f64) -> Vec<(f64, f64)> {
    let scores = trials.iter().map(|trial| (trial.examples as f64, figure(&trial.total)));
    Draws::gather(scores).into_iter().map(|draws| (draws.at, draws.mean)).collect()
}

fn curves(trials: &[Trial]) -> Drawing {
    let plot = |name: &str, figure: fn(&MaskScores) -> f64| {
        let points = trials.iter().map(|trial| (trial.examples as f64, figure(&trial.total)));
        Plot::new("", Axis::log("training examples"), Axis::linear(name))
            .with(Series::line("mean", means(trials, figure)))
            .with(Series::points("one model", points))
    };
    panels(
        &[plot("intersection over union", MaskScores::iou), plot("share of pixels right", MaskScores::pixel_accuracy)],
        2,
    )
}

fn gallery(test: &[Example], trial: &Trial) -> Drawing {
    let mut ranked: Vec<_> = test.iter().zip(&trial.parses).collect();
    ranked.sort_by(|(_, (_, one)), (_, (_, other))| other.iou().total_cmp(&one.iou()));
    let picture = |(example, (findings, scores)): &(&Example, &(Findings, MaskScores))| {
        pictures::fitted(&overlay(&example.image, findings), PHOTO).titled(&format!("IoU {:.2}", scores.iou()))
    };
    Drawing::grid(&pictures::at_even_steps(&ranked, SHOWN).map(picture).collect::<Vec<_>>(), SHOWN / 2, 8.0)
}
