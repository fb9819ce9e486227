//! The second paper's Figure 3: the quadtree, the segmentation templates, and how well they can paint the truth.

use anyhow::{Context as _, Result};
use aog::Example;
use aog::numeric::try_par_map;
use aog::scene::{Template, TrainSettings, approximate};
use aog::vision::Scene;
use aog::vision::metrics::LabelScores;

use crate::plot::{Align, Drawing, INK, MUTED, PALETTE, Style};
use crate::{Context, Experiment, Figure, Outcome, Table, datasets, pictures};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "rcm-figure-3",
    title: "The hierarchical image model and its templates",
    claim: "Each node of a quadtree takes one of 30 segmentation templates and a class for each region. Composed, they \
            approximate true labels well.",
    run,
};

/// Nested dictionaries: the whole alone, with the Ts, and all.
const DICTIONARIES: [usize; 3] = [1, 13, 30];
const PHOTO: f64 = 215.0;

fn run(context: &Context) -> Result<Outcome> {
    let ([_, photos], stand_in) = datasets::scenes(context)?;
    let mut table = Table::new("approximation", &["templates", "level", "pixels wrong", "class mean wrong"]);
    let mut lost = vec![];
    for count in DICTIONARIES {
        let levels = scores(&photos, count)?;
        for (level, scores) in levels.iter().enumerate() {
            let [pixels, mean] =
                [scores.pixel_accuracy(), scores.class_mean()].map(|right| format!("{:.4}", 1.0 - right));
            table.push(&[&count, &(level + 1), &pixels, &mean]);
        }
        lost.push(levels.iter().map(|scores| 100.0 * (1.0 - scores.pixel_accuracy())).collect::<Vec<_>>());
    }
    let plain = &lost[0];
    let full = &lost[lost.len() - 1];
    let each: Vec<_> = full.iter().map(|lost| format!("{lost:.1}%")).collect();
    let richest = photos.iter().max_by_key(|photo| photo.scene.as_ref().map(|scene| scene.shares().len()));
    let caption = "The top three levels of the tree, and the templates. Two regions of a template may have one class.";
    Ok(Outcome {
        figures: vec![
            Figure::new("model", caption, Drawing::grid(&[tree().titled("The quadtree"), dictionary().titled("The dictionary")], 2, 30.0)),
            Figure::new("approximation", "True labels, and the best that each level can do. The void is black.", levels(richest.context("no photo")?)?),
        ],
        tables: vec![table],
        measured: vec![format!(
            "On {} photos, the best states get {} of labelled pixels wrong, from the root to the leaves. Leaves of one \
             class each would get {:.1}% wrong.",
            photos.len(),
            each.join(", "),
            plain[plain.len() - 1],
        )],
        differences: vec![
            "The paper's dictionary was lost with its figure, so these templates are our own. Its text also speaks of 40, \
             and gives no figure for the loss."
                .to_owned(),
        ],
        stand_in,
    })
}

/// At each level, with the first so many templates.
fn scores(photos: &[Example], templates: usize) -> Result<Vec<LabelScores>> {
    let mut settings = TrainSettings::default();
    settings.templates.truncate(templates);
    let of_photo = |truth: &Scene| -> Result<Vec<_>> {
        let levels = approximate(&truth.labels, &settings)?.into_iter();
        Ok(levels.map(|labels| LabelScores::of_image(truth, &Scene::new(truth.classes.clone(), labels))).collect())
    };
    let mut totals = vec![LabelScores::default(); settings.depth];
    for levels in try_par_map(photos.iter().flat_map(|photo| &photo.scene), of_photo)? {
        totals.iter_mut().zip(&levels).for_each(|(total, scores)| total.merge(scores));
    }
    Ok(totals)
}

/// Each level as a slanted grid, with the links of one node in each.
fn tree() -> Drawing {
    let place =
        |level: usize, x: f64, y: f64| (20.0 + 250.0 * x + 80.0 * (1.0 - y), 8.0 + 88.0 * level as f64 + 62.0 * y);
    let middle = |level: usize, x: usize, y: usize| {
        let side = f64::from(1 << level);
        place(level, (x as f64 + 0.5) / side, (y as f64 + 0.5) / side)
    };
    let mut drawing = Drawing::new(400.0, 256.0);
    for level in (0..3).rev() {
        let side = 1 << level;
        for at in (0..=side).map(|line| line as f64 / side as f64) {
            drawing.line([place(level, at, 0.0), place(level, at, 1.0)], Style::stroke(MUTED, 0.8));
            drawing.line([place(level, 0.0, at), place(level, 1.0, at)], Style::stroke(MUTED, 0.8));
        }
        for slot in (0..4).filter(|_| level < 2) {
            let child = middle(level + 1, slot % 2, 2 * (side - 1) + slot / 2);
            drawing.line([middle(level, 0, side - 1), child], Style::stroke(PALETTE[0], 1.4));
        }
        (0..side * side).for_each(|node| {
            drawing.circle(middle(level, node % side, node / side), 4.0, Style::stroke(INK, 0.8).filled([190; 3], 1.0))
        });
        drawing.text(&format!("level {}", level + 1), place(level, 1.06, 0.6), 12.0, Align::Left);
    }
    drawing
}

fn dictionary() -> Drawing {
    const SIDE: usize = 64;
    let picture = |template: &Template| {
        let region = |x: usize, y: usize| template.region(x as f32 / SIDE as f32, y as f32 / SIDE as f32);
        pictures::fitted(&aog::Image::from_fn(SIDE, SIDE, |x, y| PALETTE[[5, 4, 2][region(x, y)]]), (45.0, 45.0))
    };
    Drawing::grid(&Template::dictionary().iter().map(picture).collect::<Vec<_>>(), 6, 7.0)
}

fn levels(photo: &Example) -> Result<Drawing> {
    let truth = photo.scene.as_ref().context("the photo has no labels")?;
    let levels = approximate(&truth.labels, &TrainSettings::default())?;
    let levels = levels.iter().enumerate().map(|(level, labels)| (format!("Level {}", level + 1), labels));
    let labelled = [("The truth".to_owned(), &truth.labels)].into_iter().chain(levels);
    let labelled = labelled.map(|(name, labels)| pictures::labels(photo, labels, &truth.classes, PHOTO).titled(&name));
    let panels: Vec<_> =
        [pictures::fitted(&photo.image, (PHOTO, PHOTO)).titled("The photo")].into_iter().chain(labelled).collect();
    Ok(Drawing::grid(&panels, 4, 8.0))
}
