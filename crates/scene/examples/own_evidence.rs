//! Cleans up the output of a classifier of your own. Here that is a noisy guess at a horizon and a pond.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use aog_scene::vision::metrics::LabelScores;
use aog_scene::vision::{Example, Image, LabelMap, Scene, SceneClass};
use aog_scene::{Evidence, TrainSettings, train_on_evidence};

const SIDE: usize = 96;

/// A number from 0 to 1 that looks random, and depends only on `key`.
fn noise(key: impl Hash) -> f32 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    hasher.finish() as f32 / u64::MAX as f32
}

fn photo(classes: &Arc<[SceneClass]>, index: usize) -> Result<(Example, Evidence), aog_scene::Error> {
    let horizon = 20 + index * 7 % 25;
    let pond = 25 + index * 19 % 45;
    let class = |x: usize, y: usize| match x.abs_diff(pond).pow(2) + 4 * y.abs_diff(70).pow(2) {
        ..600 => 2,
        _ => usize::from(y > horizon),
    };
    let guess =
        |at: usize| f32::from(class(at % SIDE, at / SIDE % SIDE) == at / (SIDE * SIDE)) + 2.5 * noise((index, at));
    let guesses: Vec<f32> = (0..classes.len() * SIDE * SIDE).map(guess).collect();
    let evidence = Evidence::new((classes.len(), SIDE, SIDE), &guesses)?;
    let image = Image::from_fn(SIDE, SIDE, |x, y| classes[class(x, y)].colour);
    let scene = Scene::new(classes.clone(), LabelMap::from_fn(SIDE, SIDE, |x, y| Some(class(x, y))));
    Ok((Example::from_scene("generated", image, scene), evidence))
}

#[allow(clippy::print_stdout)]
fn main() -> Result<(), aog_scene::Error> {
    let named = [("sky", [150, 190, 240]), ("grass", [90, 160, 70]), ("water", [50, 90, 170])];
    let classes: Arc<[SceneClass]> = named.map(|(name, colour)| SceneClass::new(name, colour)).into();
    let (examples, evidence): (Vec<_>, Vec<_>) =
        (0..5).map(|index| photo(&classes, index)).collect::<Result<_, _>>()?;
    let (model, _report) = train_on_evidence(&examples, &evidence, &TrainSettings::default())?;

    let (unseen, evidence) = photo(&classes, 5)?;
    let guessed = Scene::new(classes, evidence.likeliest());
    let parsed = model.parse_with(&unseen.image, &evidence)?;
    if let Some(truth) = &unseen.scene {
        let [before, after] =
            [guessed, parsed].map(|found| 100.0 * LabelScores::of_image(truth, &found).pixel_accuracy());
        println!("Pixels right: {before:.0}% by the classifier, {after:.0}% after parsing");
    }
    Ok(())
}
