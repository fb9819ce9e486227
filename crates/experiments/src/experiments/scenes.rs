//! The scene model: what the hierarchy adds to its pixel classifier, and what each term adds to the hierarchy.

use anyhow::{Context as _, Result};
use aog::Example;
use aog::numeric::try_par_map;
use aog::scene::{Evidence, Learner, SceneModel, Term, TrainSettings, train, train_on_evidence};
use aog::vision::metrics::LabelScores;
use aog::vision::{LabelMap, Scene};

use crate::plot::{Drawing, confusion};
use crate::{Context, Experiment, Figure, Outcome, Table, datasets, pictures};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "scenes",
    title: "Scenes: a class for every pixel",
    claim: "A quadtree of labelled templates adds context at many ranges to a pixel classifier, and inference stays fast.",
    run,
};

const STAGES: [&str; 3] = ["the pixel classifier", "the hierarchy", "snapped to edges"];
/// In the order in which they are added.
const TERMS: [(Term, &str); 6] = [
    (Term::Evidence, "evidence"),
    (Term::Likeness, "likeness"),
    (Term::Agreement, "agreement"),
    (Term::Cooccurrence, "co-occurrence"),
    (Term::Template, "template prior"),
    (Term::TemplateClass, "template–class prior"),
];
const SHOWN: usize = 5;
const PHOTO: f64 = 172.0;

/// One photo's labels after each stage, with their scores.
type Stages = [(LabelMap, LabelScores); 3];

fn run(context: &Context) -> Result<Outcome> {
    let ([training, test], stand_in) = datasets::scenes(context)?;
    let mut settings = TrainSettings::default();
    settings.seed = context.seed;
    settings.depth = context.pick(settings.depth, 3);
    let (model, report) = train(&training, &[], &settings, &|_| {})?;
    let training: Vec<Example> = report.photos.iter().map(|&index| training[index].clone()).collect();
    let evidence = try_par_map(test.iter(), |photo| model.evidence(&photo.image))?;
    let results = label(&model, &test, &evidence)?;
    let totals = [0, 1, 2].map(|stage| total(&results, stage));
    let mut stages = Table::new("stages", &["stage", "global", "class mean", "mean iou"]);
    STAGES.iter().zip(&totals).for_each(|(stage, scores)| add_row(&mut stages, stage, scores));

    let mut terms = Table::new("terms", &["hierarchy", "global", "class mean", "mean iou"]);
    for (name, settings) in variants(&settings) {
        let (model, _) = train_on_evidence(&training, &report.evidence, &settings)?;
        add_row(&mut terms, &name, &total(&label(&model, &test, &evidence)?, 1));
    }
    let figures = STAGES.iter().zip(&totals).map(|(stage, scores)| {
        format!("{stage}, {:.1}% and {:.1}%", 100.0 * scores.pixel_accuracy(), 100.0 * scores.class_mean())
    });
    Ok(Outcome {
        figures: vec![
            Figure::new(
                "labels",
                "At even steps from the best test photo to the worst.",
                gallery(&model, &test, &results),
            ),
            Figure::new("confusion", "After snapping, over all test photos.", confusion(&totals[2])),
        ],
        tables: vec![stages, terms],
        measured: vec![format!(
            "Trained on {} photos and tested on {}, the share of pixels right and its mean over classes are: {}. The second \
             table adds one term at a time, trains the tree anew, and does not snap.",
            training.len(),
            test.len(),
            figures.collect::<Vec<_>>().join("; "),
        )],
        differences: vec![
            "The pixel classifier is not the published one. It sees regions and the whole photo, so it leaves the \
             hierarchy less to mend. Its constants were chosen on these photos."
                .to_owned(),
        ],
        stand_in,
    })
}

/// The first term, the first two and so on; then all of them under the other learners.
fn variants(default: &TrainSettings) -> Vec<(String, TrainSettings)> {
    let changed = |name: String, change: &dyn Fn(&mut TrainSettings)| {
        let mut settings = default.clone();
        change(&mut settings);
        (name, settings)
    };
    let added = TERMS.iter().enumerate().map(|(index, (_, name))| {
        let without =
            |settings: &mut TrainSettings| settings.without = TERMS[index + 1..].iter().map(|it| it.0).collect();
        changed(format!("{}{name}", if index == 0 { "" } else { "+ " }), &without)
    });
    let learners = [
        (Learner::ClosedForm, "starting weights"),
        (Learner::Perceptron, "perceptron"),
        (Learner::MaxMargin, "max-margin"),
    ];
    let others = learners.into_iter().filter(|&(learner, _)| learner != default.learner);
    added.chain(others.map(|(learner, name)| changed(format!("all, {name}"), &|it| it.learner = learner))).collect()
}

fn label(model: &SceneModel, photos: &[Example], evidence: &[Evidence]) -> Result<Vec<Stages>> {
    let stages = |(photo, evidence): (&Example, &Evidence)| {
        let Scene { classes, labels, mut levels, .. } = model.parse_with(&photo.image, evidence)?;
        let (truth, leaves) = photo.scene.as_ref().zip(levels.pop()).context("the photo has no labels")?;
        let scores = |labels: &LabelMap| LabelScores::of_image(truth, &Scene::new(classes.clone(), labels.clone()));
        Ok([evidence.likeliest(), leaves, labels].map(|labels| (labels.clone(), scores(&labels))))
    };
    try_par_map(photos.iter().zip(evidence), stages)
}

fn total(results: &[Stages], stage: usize) -> LabelScores {
    let mut total = LabelScores::default();
    results.iter().for_each(|stages| total.merge(&stages[stage].1));
    total
}

fn add_row(table: &mut Table, name: &str, scores: &LabelScores) {
    let [global, mean, iou] =
        [scores.pixel_accuracy(), scores.class_mean(), scores.mean_iou()].map(|share| format!("{share:.3}"));
    table.push(&[&name, &global, &mean, &iou]);
}

fn gallery(model: &SceneModel, photos: &[Example], results: &[Stages]) -> Drawing {
    let mut ranked: Vec<_> = photos.iter().zip(results).collect();
    ranked.sort_by(|(_, one), (_, other)| other[2].1.pixel_accuracy().total_cmp(&one[2].1.pixel_accuracy()));
    let mut panels = Vec::new();
    for (photo, stages) in pictures::at_even_steps(&ranked, SHOWN) {
        panels.push(pictures::fitted(&photo.image, (PHOTO, PHOTO)).titled("the photo"));
        panels.extend(
            photo.scene.iter().map(|it| pictures::labels(photo, &it.labels, &it.classes, PHOTO).titled("the truth")),
        );
        for (stage, (labels, scores)) in STAGES.iter().zip(*stages) {
            let title = format!("{}: {:.0}%", stage.trim_start_matches("the "), 100.0 * scores.pixel_accuracy());
            panels.push(pictures::labels(photo, labels, model.classes(), PHOTO).titled(&title));
        }
    }
    Drawing::grid(&panels, 2 + STAGES.len(), 8.0)
}
