//! `aog train scene`.

use aog::export::rounded;
use aog::scene::{SceneModel, Template, TrainReport, TrainSettings};
use aog::vision::Scene;
use aog::{Example, counted};
use serde_json::{Value, json};

use crate::arguments::SceneTraining;
use crate::summary::{DECIMALS, Summary};

pub(super) fn settings(scene: &SceneTraining, seed: u64) -> TrainSettings {
    let mut settings = TrainSettings::default();
    settings.seed = seed;
    settings.examples = scene.training.examples.map(usize::from);
    settings.learner = scene.learner.map_or(settings.learner, Into::into);
    settings.depth = scene.depth.map_or(settings.depth, usize::from);
    settings.templates =
        Template::dictionary().into_iter().take(scene.templates.map_or(usize::MAX, usize::from)).collect();
    settings.balance = scene.balance.unwrap_or(settings.balance);
    settings
}

pub(super) fn summarise(model: &SceneModel, report: &TrainReport, examples: &[Example]) -> Summary {
    let shares = examples.iter().flat_map(|example| &example.scene).flat_map(Scene::shares);
    let void = 1.0 - shares.map(|(_, share)| share).sum::<f64>() / examples.len() as f64;
    let names: Vec<&str> = model.labels();
    let photos = counted(report.photos.len(), "photo");
    let void_percent = 100.0 * void.max(0.0);
    let seen: Vec<&str> = names.iter().zip(&report.class_photos).filter(|it| *it.1 > 0).map(|it| *it.0).collect();
    let mut text = format!("Learned from {photos}, with {void_percent:.0}% of pixels void: {}\n", seen.join(", "));
    // A lone photo cannot be held out.
    let scores = (report.photos.len() > 1).then_some(&report.evidence_scores);
    if let Some(scores) = scores {
        let [global, mean] = [scores.pixel_accuracy(), scores.class_mean()].map(|share| 100.0 * share);
        text += &format!(
            "On held-out photos its pixel classifier alone gets {global:.1}% of pixels right; class mean {mean:.1}%\n"
        );
    }
    let classes = names.iter().zip(&report.class_photos).map(|(name, photos)| json!({"label": name, "images": photos}));
    let json = json!({
        "classes": classes.collect::<Value>(),
        "void": rounded(void, DECIMALS),
        "held_out_pixel_accuracy": scores.map(|scores| rounded(scores.pixel_accuracy(), DECIMALS)),
        "held_out_class_mean": scores.map(|scores| rounded(scores.class_mean(), DECIMALS)),
    });
    Summary { text, json }
}
