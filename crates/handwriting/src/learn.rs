//! Training: stochastic gradient descent on synthetic crops, from random weights.
//!
//! | Module | Its part |
//! |---|---|
//! | [`classes`] | The scale at which each class is read |
//! | [`tiles`], [`cutouts`], [`rulings`] | The pages in pieces, and the strokes that are lifted off them |
//! | [`crop`], [`warp`] | A crop in another hand |
//! | [`loss`], [`descent`] | One step |
//! | [`unmarked`] | Copies that nobody marked are left out of the loss |
//! | [`pictures`] | What each part looks like |

mod classes;
mod crop;
mod cutouts;
mod descent;
mod loss;
mod pages;
mod pictures;
mod plane;
mod rulings;
mod tiles;
mod unmarked;
mod warp;

use aog_detect::Calibration;
use aog_numeric::{generator, par_map};
use aog_vision::Progress;

use self::crop::Sampler;
use self::descent::Descent;
pub use self::pages::MarkedPage;
use self::tiles::Tile;
use crate::error::Error;
use crate::features::Ink;
use crate::model::boxes::BOX;
use crate::model::grammar::Grammar;
use crate::model::{Class, HandwritingModel};
use crate::network::{CELL, HEAD, Network};

/// What a stream of random numbers is for.
enum Stream {
    Weights,
    Crops,
    Tiles,
}

/// How to train. Start from [`default`](Self::default) and change fields.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TrainSettings {
    /// Decides every random choice.
    pub seed: u64,
    /// The steps of gradient descent, of about 20 ms each. By default they grow with the classes, and double
    /// with a complete page.
    pub steps: Option<usize>,
}

/// What training did.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TrainReport {
    /// In the order of the model's classes.
    pub classes: Vec<ClassReport>,
}

/// What was learned of one class.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ClassReport {
    /// The symbols that it was learned from.
    pub symbols: usize,
    /// Its parts.
    pub parts: usize,
    /// The finds without a label, which were not taken for other marks.
    pub unmarked: usize,
}

/// Learns each class that the pages have boxes of. Not every copy needs a box.
///
/// The work runs on the current rayon pool, and the same seed gives the same model at any number of threads.
///
/// # Errors
///
/// If a class has no box with a stroke in it, there are too many classes, or the pages hold too few other marks, as
/// crops do.
pub fn train(
    pages: &[MarkedPage],
    settings: &TrainSettings,
    observer: &dyn Fn(Progress),
) -> Result<(HandwritingModel, TrainReport), Error> {
    /// Steps between two reports of progress.
    const REPORTED: usize = 100;
    /// The percentages of the steps after which unmarked copies are looked for: first before the network can tell the
    /// marked symbols from them by heart.
    const SURVEYS: [usize; 4] = [20, 37, 53, 70];

    let inks = par_map(pages, |page| Ink::new(page.image));
    let classes = classes::measure(pages, &inks)?;
    let mut tiles = tiles::cut(pages, &inks, &classes, &mut generator(settings.seed, Stream::Tiles as u8, 0));
    check(&classes, &tiles)?;
    let steps = settings.steps.unwrap_or_else(|| steps(classes.len(), pages));
    let mut descent = Descent::new(untrained(classes, settings.seed));
    let mut step = 0;
    for end in SURVEYS.into_iter().chain([100]).map(|percent| percent * steps / 100) {
        if step > 0 {
            unmarked::excuse(descent.mean(), &mut tiles);
        }
        let sampler = Sampler::new(&tiles, &descent.mean().classes);
        while step < end {
            if step % REPORTED == 0 {
                observer(Progress::new(None, "learning handwriting", step / REPORTED, steps.div_ceil(REPORTED)));
            }
            descent.step(step, steps, &|index| sampler.draw(&mut generator(settings.seed, Stream::Crops as u8, index)));
            step += 1;
        }
    }
    let mut model = descent.mean().clone();
    let classes = (0..model.classes.len()).map(|class| report(class, &tiles)).collect();
    for class in 0..model.classes.len() {
        model.classes[class].pictures = pictures::of(&model, class, &tiles);
    }
    Ok((model, TrainReport { classes }))
}

/// On ten marks of each class of music, twice as many did no better. With a corrected page, they gain 0.02 of F1.
fn steps(classes: usize, pages: &[MarkedPage]) -> usize {
    let is_corrected = pages.iter().any(|page| page.is_complete && !page.symbols.is_empty());
    (700 + 100 * classes).min(4000) * if is_corrected { 2 } else { 1 }
}

fn check(classes: &[Class], tiles: &[Tile]) -> Result<(), Error> {
    /// With fewer other marks, any stroke would pass for a symbol.
    const LEAST_MARKS: usize = 40;

    if let Some(class) = (0..classes.len()).find(|&class| report(class, tiles).symbols == 0) {
        return Err(Error::NoStrokes(classes[class].label.clone()));
    }
    let marks =
        |class: &Class| tiles.iter().filter(|tile| tile.level == class.level).flat_map(Tile::other_marks).count();
    let most = classes.iter().map(marks).max().unwrap_or(0);
    if most < LEAST_MARKS { Err(Error::TooFewMarks(most)) } else { Ok(()) }
}

fn report(class: usize, tiles: &[Tile]) -> ClassReport {
    ClassReport {
        symbols: tiles.iter().flat_map(|tile| tile.examples(class)).count(),
        parts: crate::model::grammar::PARTS,
        unmarked: tiles.iter().map(|tile| tile.unmarked(class)).sum(),
    }
}

fn untrained(classes: Vec<Class>, seed: u64) -> HandwritingModel {
    /// A new hand is less sure than those of training, so a symbol is accepted well below even odds. F1 is best at
    /// 0.4 on music, and at 0.1 on digits.
    const CALIBRATION: Calibration = Calibration { threshold: 0.25, usual: 0.8 };
    /// Nearly every cell holds no symbol.
    const PRIOR_ODDS: f32 = -5.0;

    let sizes: Vec<_> = classes.iter().map(|class| class.size * (CELL as f32).recip()).collect();
    let grammar = Grammar::new(&sizes);
    let mut network = Network::zeros(grammar.channels());
    let mut random = generator(seed, Stream::Weights as u8, 0);
    for (index, layer) in network.layers.iter_mut().enumerate() {
        layer.randomise(if index == HEAD { 0.1 } else { 1.0 }, &mut random);
    }
    (0..classes.len()).for_each(|class| *network.layers[HEAD].bias_mut(BOX + class) = PRIOR_ODDS);
    HandwritingModel { network, grammar, classes, calibration: CALIBRATION }
}
