//! Validation: how each class scores on what training has not seen. The positives are held-out or augmented examples;
//! the negatives are clutter, other classes and backgrounds.

use aog_detect::{Detector, Range, rank_within};
use aog_numeric::{par_map, sort_by_number, try_par_map};
use aog_vision::terminals::Terminals;
use aog_vision::{Image, ParseSettings};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::class::LearnedClass;
use super::statistics::upper_median;
use super::{augment, clutter};
use crate::error::Error;
use crate::features::turn::Turn;
use crate::model::class::Class;
use crate::model::graphs::Graphs;
use crate::search::searcher::Searcher;

/// Qualities of one class's best fits.
#[derive(Default)]
pub(super) struct ValidationScores {
    /// On examples under a shape that has not seen them.
    pub(super) held_out: Vec<f32>,
    /// The same under the tracings of the others, for a class that has some.
    pub(super) traced: Vec<f32>,
    /// On augmented examples, if there are none of those.
    pub(super) augmented: Vec<f32>,
    /// On each generated page where it has any, and on the median example of another class.
    pub(super) clutter: Vec<f32>,
    /// On each of the user's backgrounds where it has any.
    pub(super) backgrounds: Vec<f32>,
}

/// Without a search: enough to review the examples by.
pub(super) fn held_out(own: &LearnedClass) -> ValidationScores {
    let held_out = own.sample_fits.iter().filter_map(|sample_fit| sample_fit.held_out).collect();
    ValidationScores { held_out, traced: own.traced_fits.clone(), ..Default::default() }
}

const MOST_BACKGROUNDS: usize = 500;
/// A generated page needs no more pixels across a cell, and has no fewer.
const PIXELS_A_CELL: (f32, f32) = (0.75, 2.0);
const COPIES: usize = 8;

pub(super) fn validate(
    model: &Graphs,
    learned: &[LearnedClass],
    backgrounds: &[&Image],
    seed: u64,
) -> Result<Vec<ValidationScores>, Error> {
    let step = backgrounds.len().div_ceil(MOST_BACKGROUNDS).max(1);
    let backgrounds = read(model, backgrounds.iter().copied().step_by(step));
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut cells: Vec<f32> = learned.iter().filter(|own| !own.class.is_traced()).map(|own| own.class.cell).collect();
    sort_by_number(&mut cells, |&cell| cell);
    cells.dedup();
    let scale = |cell: f32| cell.clamp(PIXELS_A_CELL.0, PIXELS_A_CELL.1);
    let generate = |&cell: &f32| {
        let objects: Vec<_> = learned.iter().filter(|own| own.class.cell == cell).flat_map(|own| own.objects).collect();
        clutter::pages(&objects, model.terminals, cell, scale(cell), &mut random)
    };
    let pages: Vec<Vec<Image>> = cells.iter().map(generate).collect();
    let pages: Vec<_> = pages.iter().map(|pages| read(model, pages.iter())).collect();
    let mut all_scores = Vec::new();
    for own @ LearnedClass { class, objects, sample_fits, .. } in learned {
        let cell = class.cell;
        let alone = Graphs { classes: vec![Class { twins: Vec::new(), ..class.clone() }], ..*model };
        let backgrounds = best_fits(&alone, &backgrounds, (class.sizes.0 * cell, class.sizes.1 * cell))?;
        if class.is_traced() {
            all_scores.push(ValidationScores { backgrounds, ..held_out(own) });
            continue;
        }
        let scale = scale(class.cell);
        let known = held_out(own);
        let originals = sample_fits.iter().cycle().take(if known.held_out.is_empty() { COPIES } else { 0 });
        let copies: Vec<_> = originals
            .map(|sample_fit| augment::copy(&objects[sample_fit.sample.object], cell, scale, &mut random))
            .collect();

        let mut clutter = best_fits(&alone, &pages[cells.partition_point(|&other| other < cell)], (scale, scale))?;
        clutter.extend(on_other_classes(own, learned));
        let sizes = (class.sizes.0 * scale, class.sizes.1 * scale);
        all_scores.push(ValidationScores {
            augmented: best_fits(&alone, &read(model, copies.iter()), sizes)?,
            clutter,
            backgrounds,
            ..known
        });
    }
    Ok(all_scores)
}

/// Measuring an image's paper takes longer than searching a page, so all classes share that.
fn read<'a>(model: &Graphs, images: impl Iterator<Item = &'a Image>) -> Vec<(&'a Image, Terminals<'a>)> {
    par_map(images, |image| (image, model.read(image)))
}

/// The best quality of a model's one class in each image where it has any, at these sides of a cell.
fn best_fits(alone: &Graphs, images: &[(&Image, Terminals)], scales: (f32, f32)) -> Result<Vec<f32>, Error> {
    let mut settings = ParseSettings::default();
    // Nothing reaches it, so only the best few places are fitted.
    settings.threshold = f32::INFINITY;
    let best = |&(image, terminals): &(&Image, Terminals)| {
        let searcher = Searcher::new(alone, terminals, image, &settings);
        let range = Range { scales, ..Range::new(&searcher.classes()[0], scales, &image.bounds(), &settings) };
        Ok::<_, Error>(rank_within(&searcher, &range, &settings)?.first().map(|best| best.candidate.evidence))
    };
    Ok(try_par_map(images, best)?.into_iter().flatten().collect())
}

/// So many other classes are tried as impostors.
const MOST_OTHERS: usize = 12;

/// Marked classes compete with it anyway, so they only stand for the symbols that nobody marked. The median leaves out
/// its near twins.
fn on_other_classes(own: &LearnedClass, learned: &[LearnedClass]) -> Option<f32> {
    let is_other = |class: &Class| class.label() != own.class.label() && class.cell == own.class.cell;
    let examples = learned.iter().filter(|other| is_other(&other.class)).filter_map(|other| other.sample_fits.first());
    let fits: Vec<f32> = examples
        .take(MOST_OTHERS)
        .map(|sample_fit| sample_fit.sample.class_quality(&own.class, &[Turn::default()]))
        .collect();
    (fits.len() > 2).then(|| upper_median(fits))
}
