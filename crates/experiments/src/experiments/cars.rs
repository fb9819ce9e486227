//! Gabor parts on photos of cars: detection against the number of examples, what was learned, and some parses.

use anyhow::{Context as _, Result};
use aog::numeric::try_par_map;
use aog::parts::{PartsModel, TrainSettings, train};
use aog::vision::Rect;
use aog::vision::metrics::BoxScores;
use aog::vision::terminals::TerminalKind;
use aog::{Evaluation, Example, Findings, ParseSettings};
use rand::RngExt;

use crate::draws::{Draws, in_words, series};
use crate::plot::{Axis, Drawing, PALETTE, Plot, Style, panels};
use crate::{Context, Experiment, Figure, Outcome, Table, datasets, pictures};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "cars",
    title: "Cars: Gabor parts in photos",
    claim: "Thresholded Gabor responses turn a photo into bits, from which parts and objects can be learned.",
    run,
};

/// Numbers of training examples, or none for all, and how many sets of that size are drawn.
type Plan = &'static [(Option<usize>, usize)];
const FULL: Plan = &[(Some(3), 3), (Some(10), 3), (Some(30), 3), (Some(100), 3), (None, 1)];
const GENERATED: Plan = &[(Some(3), 3), (Some(10), 3), (None, 1)];
const QUICK: Plan = &[(Some(3), 1), (Some(10), 1)];
const SHOWN: usize = 12;
/// The room for one photo and the side of one aspect, so that four and six fill the width of a page.
const PHOTO: (f64, f64) = (215.0, 165.0);
const ASPECT: f64 = 140.0;

/// One trained model's results on the test photos.
struct Trial {
    examples: usize,
    model: PartsModel,
    parses: Vec<(Findings, BoxScores)>,
    total: BoxScores,
}

fn run(context: &Context) -> Result<Outcome> {
    let ([training, test], stand_in) = data(context)?;
    let plan = context.pick(if stand_in.is_none() { FULL } else { GENERATED }, QUICK);
    let mut trials = Vec::new();
    for &(size, draws) in plan {
        let purpose = format!("cars {size:?}");
        trials.extend(context.repeat(&purpose, draws, |random| trial(&training, &test, size, random.random()))?);
    }
    let [recall, precision] = [BoxScores::equal_error_recall, BoxScores::average_precision]
        .map(|score| Draws::gather(trials.iter().map(|trial| (trial.examples as f64, score(&trial.total)))));
    let plots = [("equal-error recall", &recall), ("average precision", &precision)]
        .map(|(name, curve)| Plot::new("", Axis::log("training examples"), Axis::linear(name)).with(series("", curve)));
    let last = trials.last().context("no model was trained")?;
    let caption = "Means over draws of the examples, in bands from the worst draw to the best.";
    Ok(Outcome {
        figures: vec![Figure::new("accuracy", caption, panels(&plots, 2)), aspects(last), gallery(&test, last)],
        tables: vec![table(&trials)],
        measured: vec![format!(
            "On {} unseen photos with {} objects, the mean recall at equal error is {} examples; ranges are over draws. \
             Average precision is {}. At its own threshold, the last model has precision {:.3} and recall {:.3}.",
            test.len(),
            last.total.objects(),
            in_words(&recall, "from"),
            in_words(&precision, "from"),
            last.total.precision(),
            last.total.recall(),
        )],
        differences: vec![
            "The paper has no such experiment. A box is right here if its intersection over union with a true one is at \
             least 0.5. That is not the rule of the UIUC cars, which asks for a centre within an ellipse around the true \
             one, so these figures cannot be set beside published ones."
                .to_owned(),
            "Real test photos are the cars' development split, on which the model's constants were chosen. Every model \
             sets its threshold with all the training images that show no car."
                .to_owned(),
        ],
        stand_in,
    })
}

/// The training and the test examples, and what stood in for the cars if they are missing.
fn data(context: &Context) -> Result<([Vec<Example>; 2], Option<String>)> {
    if let Some(cars) = datasets::folder(context, "cars") {
        let split = |name, quick| datasets::spread(cars.join(name), context.pick(usize::MAX, quick));
        return Ok(([split("train", 100)?, split("dev", SHOWN)?], None));
    }
    let note = "The boxes of generated deer stand in for the cars, which --data would hold in cars/train and cars/dev.";
    let [training, test] = context.pick([30, 30], [10, 8]);
    Ok((datasets::deer(context, training, test)?, Some(note.to_owned())))
}

fn trial(training: &[Example], test: &[Example], examples: Option<usize>, seed: u64) -> Result<Trial> {
    let mut settings = TrainSettings::default();
    settings.seed = seed;
    settings.examples = examples;
    settings.terminals = Some(TerminalKind::Gabor);
    let (model, _) = train(training, &[], &settings, &|_| {})?;
    let parse = |example: &Example| {
        let findings = model.parse(&example.image, &ParseSettings::default())?;
        let scores = Evaluation::of_example(example, &findings).boxes;
        anyhow::Ok((findings, scores))
    };
    let parses = try_par_map(test.iter(), parse)?;
    let mut total = BoxScores::default();
    parses.iter().for_each(|(_, scores)| total.merge(scores));
    // The examples given, since those that training keeps differ from draw to draw.
    let all: usize = training.iter().map(|example| example.objects.len()).sum();
    Ok(Trial { examples: all.min(examples.unwrap_or(all)), model, parses, total })
}

fn table(trials: &[Trial]) -> Table {
    let mut table = Table::new("accuracy", &["examples", "equal-error recall", "ap", "f1"]);
    for Trial { examples, total, .. } in trials {
        let [recall, ap, f1] =
            [total.equal_error_recall(), total.average_precision(), total.f1()].map(|share| format!("{share:.3}"));
        table.push(&[examples, &recall, &ap, &f1]);
    }
    table
}

fn aspects(Trial { examples, model, .. }: &Trial) -> Figure {
    let all: Vec<_> = model.labels().into_iter().flat_map(|label| pictures::aspects(model, label, ASPECT)).collect();
    let caption = format!("The aspects learned from {examples} examples. Each dash lies along a Gabor response.");
    Figure::new("aspects", caption, Drawing::grid(&all, 6, 8.0))
}

fn gallery(test: &[Example], trial: &Trial) -> Figure {
    let mut ranked: Vec<_> = test.iter().zip(&trial.parses).collect();
    ranked.sort_by(|(_, (_, one)), (_, (_, other))| other.f1().total_cmp(&one.f1()));
    let photos = pictures::at_even_steps(&ranked, SHOWN)
        .map(|(example, (findings, scores))| boxed(example, findings).titled(&format!("F1 {:.2}", scores.f1())));
    let caption = format!(
        "Parses by the model of {} examples, at even steps from the best test photo to the worst. Accepted objects are \
         orange, with their largest parts in thin lines; the true boxes are dashed.",
        trial.examples
    );
    Figure::new("parses", caption, Drawing::grid(&photos.collect::<Vec<_>>(), 4, 8.0))
}

fn boxed(Example { image, objects, .. }: &Example, findings: &Findings) -> Drawing {
    let mut photo = pictures::fitted(image, PHOTO);
    let scale = photo.size().0 / image.width() as f64;
    let mut outline = |bounds: Rect, style| {
        let seen = bounds.intersection(&image.bounds());
        let [x, y, width, height] = [seen.x, seen.y, seen.width, seen.height].map(|length| scale * f64::from(length));
        photo.rectangle((x, y), (width, height), style);
    };
    for found in &findings.objects {
        found.parse.children.iter().for_each(|part| outline(part.bounds, Style::stroke(PALETTE[4], 0.6)));
        outline(found.bounds, Style::stroke(PALETTE[4], 2.0));
    }
    objects.iter().for_each(|object| outline(object.bounds, Style::stroke(PALETTE[5], 1.5).dashed()));
    photo
}
