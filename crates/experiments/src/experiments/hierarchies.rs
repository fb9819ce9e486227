//! Unsupervised hierarchies: the dictionaries, the steps of one level, and several objects.

use anyhow::{Context as _, Result};
use aog::discover::{Concepts, DiscoverReport, DiscoverSettings, Error, discover};
use aog::draw::overlay;

use crate::plot::Drawing;
use crate::unlabelled::{Class, TOYS};
use crate::{Context, Experiment, Figure, Outcome, Table, pictures};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "rcm-figure-7",
    title: "Hierarchies from unlabelled images",
    claim: "Composing edgelets, and keeping what recurs, gives generic shapes at low levels and the object at the top. \
            It stops by itself, and works for other objects too.",
    run,
};

const CONCEPT: f64 = 68.0;
const PHOTO: (f64, f64) = (180.0, 135.0);
const SHOWN: usize = 4;

fn run(context: &Context) -> Result<Outcome> {
    let counts = context.pick([12, 30], [8, SHOWN]);
    let real = [("horses", "horses"), ("butterflies", "animals/butterfly")];
    let real = real.into_iter().map(|(name, folder)| Class::masked(context, name, folder, counts));
    let mut classes: Vec<Class> = real.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let stand_in = classes
        .is_empty()
        .then(|| "Toys in clutter stand in for what --data would hold in horses and animals/butterfly.".to_owned());
    for toy in TOYS.into_iter().take(3 - classes.len()) {
        classes.push(Class::planted(context, Some(toy), counts)?);
    }
    classes.truncate(context.pick(3, 1));
    // The hierarchy itself is measured, not the object model that it can teach.
    let mut settings = DiscoverSettings::default();
    settings.seed = context.seed;
    settings.rounds = 0;

    let mut table = Table::new("objects", &["images", "levels", "iou", "pixel accuracy"]);
    let mut rows = Vec::new();
    let mut first = None;
    let mut results = Vec::new();
    for class in &classes {
        let (model, report) = match discover(&class.images(), &[], &settings, &|_| {}) {
            Err(Error::NothingRepeats { .. }) => {
                results.push(format!("{}, nothing repeats", class.name));
                continue;
            }
            found => found?,
        };
        let found = class.parse(&model)?;
        let scores = class.mask_scores(&found).context("the test images have no masks")?;
        table.push(&[
            &class.name,
            &report.levels.len(),
            &format!("{:.3}", scores.iou()),
            &format!("{:.3}", scores.pixel_accuracy()),
        ]);
        results.push(format!("{}, {:.3}", class.name, scores.iou()));
        let parses = class.test.iter().zip(&found).take(SHOWN).map(|(example, found)| overlay(&example.image, found));
        let row: Vec<_> = [report.aspects[0].picture.clone()]
            .into_iter()
            .chain(parses)
            .map(|image| pictures::fitted(&image, PHOTO))
            .collect();
        rows.push(Drawing::grid(&row, 1 + SHOWN, 6.0).titled(class.name));
        first.get_or_insert((class.name, report));
    }
    let (name, report) = first.context("nothing repeats in any of the sets")?;
    let mut measured = vec![format!(
        "From {} images without labels, the mean intersection over union of found and true masks on unseen ones is: {}.",
        counts[0],
        results.join("; ")
    )];
    if !context.quick {
        let answer = discover(&Class::planted(context, None, counts)?.images(), &[], &settings, &|_| {});
        let answer = answer.map_or_else(|error| error.to_string(), |_| "an object, wrongly".to_owned());
        measured.push(format!("On clutter alone the answer is: {answer}."));
    }
    Ok(Outcome {
        figures: vec![
            Figure::new("dictionaries", format!("Mean shapes from the dictionaries of the {name}, from the best to the last."), dictionaries(&report)),
            Figure::new("steps", "The steps that made the second level. Each row shows twelve, at even steps.", steps(&report)?),
            Figure::new("objects", "The completed outline of each object, and the first test images.", Drawing::grid(&rows, 1, 8.0)),
        ],
        tables: vec![table, counts_by_level(&report)],
        measured,
        differences: vec![
            "A concept only starts the top-down pass, which learns dense edgelets and a silhouette around it. On so few \
             images the bottom-up test flatters whatever it selects, so the top-down pass decides which concept is the object."
                .to_owned(),
        ],
        stand_in,
    })
}

fn row(title: &str, concepts: &Concepts) -> Drawing {
    let shapes: Vec<_> =
        concepts.pictures.iter().map(|picture| pictures::fitted(picture, (CONCEPT, CONCEPT))).collect();
    Drawing::grid(&shapes, shapes.len().max(1), 6.0).titled(&format!("{title}: {}", concepts.count))
}

fn dictionaries(report: &DiscoverReport) -> Drawing {
    let rows =
        report.levels.iter().enumerate().rev().map(|(below, level)| row(&format!("level {}", below + 1), &level.kept));
    Drawing::grid(&rows.collect::<Vec<_>>(), 1, 8.0)
}

fn steps(report: &DiscoverReport) -> Result<Drawing> {
    let [first, second, ..] = &report.levels[..] else { anyhow::bail!("the hierarchy has only one level") };
    let rows = [
        row("the level below", &first.kept),
        row("composed", &second.composed),
        row("clustered", &second.clustered),
        row("more frequent than chance", &second.suspicious),
        row("left by competitive exclusion", &second.kept),
    ];
    Ok(Drawing::grid(&rows, 1, 8.0))
}

fn counts_by_level(report: &DiscoverReport) -> Table {
    let mut table = Table::new("levels", &["level", "composed", "clustered", "suspicious", "kept"]);
    for (level, own) in (1..).zip(&report.levels) {
        table.push(&[&level, &own.composed.count, &own.clustered.count, &own.suspicious.count, &own.kept.count]);
    }
    table
}
