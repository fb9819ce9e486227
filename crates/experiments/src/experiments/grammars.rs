//! The flat grammar: its graph, what each propagated model adds, and a hybrid model of mixed classes.

use anyhow::Result;
use aog::discover::{DiscoverSettings, DiscoveredModel, Error, Method, Propagation, discover};
use aog::draw::overlay;
use aog::vision::PartSketch;
use aog::{Findings, Image};

use crate::hybrid::Hybrid;
use crate::plot::Drawing;
use crate::unlabelled::{Class, TOYS, best, presence};
use crate::{Context, Experiment, Figure, Outcome, Table, datasets, pictures};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "rcm-figure-8",
    title: "Flat grammars and knowledge propagation",
    claim: "Triplets of interest points grow into aspects without labels. Their poses teach a mask model and an edgelet \
            model, which do better together, and mixed classes sort themselves into aspects.",
    run,
};

const STAGES: [(Propagation, &str); 3] =
    [(Propagation::None, "points"), (Propagation::Mask, "+ mask"), (Propagation::Full, "+ edgelets")];
const PHOTO: (f64, f64) = (180.0, 135.0);
const PART: (f64, f64) = (84.0, 84.0);
const SHOWN: usize = 4;

fn run(context: &Context) -> Result<Outcome> {
    let root = datasets::folder(context, "caltech");
    let counts =
        if root.is_some() { context.pick([100, 100], [20, SHOWN]) } else { context.pick([20, 20], [8, SHOWN]) };
    let (mut classes, background) = match &root {
        Some(root) => (
            ["faces", "motorbikes", "airplanes"]
                .into_iter()
                .map(|name| Class::caltech(root, name, counts))
                .collect::<Result<Vec<_>>>()?,
            Class::caltech(root, "background", counts)?,
        ),
        None => (
            TOYS.into_iter().map(|toy| Class::planted(context, Some(toy), counts)).collect::<Result<_>>()?,
            Class::planted(context, None, [context.pick(24, 20), counts[1]])?,
        ),
    };
    classes.truncate(context.pick(3, 2));
    let butterflies = Class::masked(context, "butterflies", "animals/butterfly", counts)?;
    // One class shows the stages well enough where all are generated, and alike.
    let staged = classes.iter().take(if root.is_some() { context.pick(3, 1) } else { 1 }).chain(&butterflies);
    let mut stages = Table::new("propagation", &["images", "models", "presence", "iou"]);
    let mut galleries = Vec::new();
    for class in staged {
        galleries.push(propagate(context, class, &background, &mut stages)?);
    }
    let hybrid = Hybrid::learn(&classes, &background, &settings(context, Propagation::Full))?;

    let column = |stage: &str| {
        let values = stages.numbers("presence", &[("models", stage)]).into_iter().map(|value| format!("{value:.2}"));
        format!("{stage}: {}", values.collect::<Vec<_>>().join(", "))
    };
    Ok(Outcome {
        figures: vec![
            Figure::new("grammar", "The hybrid model is an OR of these aspects. Each is an AND of points, a mask and edgelets, and its points an AND of the triplets that follow.", grammar(&hybrid.model)),
            Figure::new("propagation", "The first test images of each class, as each stage parses them.", Drawing::grid(&galleries, 1, 10.0)),
            Figure::new("hybrid", "The first test images that were given each aspect.", gallery(&hybrid, &classes)),
        ],
        measured: vec![
            format!("The share of images that are told from backgrounds at the equal-error point, class by class, is for {}.", Vec::from_iter(stages_run(context).iter().map(|stage| column(stage.1))).join("; for ")),
            format!(
                "From the classes mixed, {} aspects grow. With each named after most of its training images, {:.1}% of unseen images get their class.",
                hybrid.names.len(),
                100.0 * hybrid.accuracy
            ),
        ],
        tables: vec![stages, hybrid.table],
        differences: vec![
            "Triplets hang on their aspect's pose instead of forming a chain, and the edgelet model also proposes poses of \
             its own. docs/papers.md says why."
                .to_owned(),
        ],
        stand_in: root.is_none().then(|| "Toys in clutter stand in for what --data would hold in caltech.".to_owned()),
    })
}

/// Each stage discovers afresh, so a quick run leaves the last one to the hybrid model.
fn stages_run(context: &Context) -> &'static [(Propagation, &'static str)] {
    context.pick(&STAGES[..], &STAGES[..2])
}

fn settings(context: &Context, propagation: Propagation) -> DiscoverSettings {
    let mut settings = DiscoverSettings::default();
    settings.seed = context.seed;
    settings.method = Method::Grammar;
    settings.propagation = propagation;
    settings
}

/// Adds a row to the table for each stage, and draws each stage's parses.
fn propagate(context: &Context, class: &Class, background: &Class, table: &mut Table) -> Result<Drawing> {
    let mut rows = Vec::new();
    for &(propagation, stage) in stages_run(context) {
        let model = match discover(&class.images(), &background.images(), &settings(context, propagation), &|_| {}) {
            Err(Error::NothingRepeats { .. }) => {
                table.push(&[&class.name, &stage, &"nothing repeats", &""]);
                continue;
            }
            found => found?.0,
        };
        let found = class.parse(&model)?;
        let iou = class
            .mask_scores(&found)
            .filter(|_| model.segments())
            .map_or(String::new(), |scores| format!("{:.3}", scores.iou()));
        table.push(&[&class.name, &stage, &format!("{:.3}", presence(&found, &background.parse(&model)?)), &iou]);
        let images = class.test.iter().map(|example| &example.image).zip(&found);
        rows.push(parses(images).titled(&format!("{}: {stage}", class.name)));
    }
    Ok(Drawing::grid(&rows, 1, 4.0))
}

fn parses<'a>(images: impl Iterator<Item = (&'a Image, &'a Findings)>) -> Drawing {
    let shown: Vec<_> =
        images.take(SHOWN).map(|(image, found)| pictures::fitted(&overlay(image, found), PHOTO)).collect();
    Drawing::grid(&shown, SHOWN, 6.0)
}

fn grammar(model: &DiscoveredModel) -> Drawing {
    let aspect = |sketch: PartSketch| {
        let triplets = sketch
            .children
            .iter()
            .filter(|child| child.node == "points")
            .flat_map(|points| points.children.iter().take(6));
        let parts = sketch
            .children
            .iter()
            .chain(triplets)
            .flat_map(|part| Some(pictures::fitted(part.pictures.first()?, PART).titled(&part.node)));
        Drawing::grid(&parts.collect::<Vec<_>>(), 9, 8.0).titled(&sketch.node)
    };
    Drawing::grid(
        &model.labels().into_iter().filter_map(|label| model.sketch(label)).map(aspect).collect::<Vec<_>>(),
        1,
        10.0,
    )
}

fn gallery(hybrid: &Hybrid, classes: &[Class]) -> Drawing {
    let row = |(label, name): &(String, &str)| {
        let images = classes
            .iter()
            .flat_map(|class| &class.test)
            .map(|example| &example.image)
            .zip(hybrid.found.iter().flatten());
        parses(images.filter(|(_, found)| best(found).is_some_and(|best| best.label == *label)))
            .titled(&format!("{label}: {name}"))
    };
    Drawing::grid(&hybrid.names.iter().map(row).collect::<Vec<_>>(), 1, 8.0)
}
