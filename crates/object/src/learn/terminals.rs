//! Learns a class's [`Terminals`], and for each fold those that have not seen it.
//!
//! | Module | Its part |
//! |---|---|
//! | [`subjects`] | The views that the network is shown |
//! | [`layout`] | The planes, and their targets |
//! | [`calibration`] | What a usual object reaches, and the threshold |

mod calibration;
mod layout;
mod subjects;

use std::sync::Arc;

use aog_detect::Calibration;
use aog_numeric::{mean, normalised, par_map, quantile, try_par_map};
use aog_vision::{CellFeatures, FeatureMap, Image, ProbeSums, Pyramid};
use ndarray::Array1;

use layout::Layout;
pub(super) use subjects::{Subject, Subjects};

use super::progress::Stages;
use super::random::{Stream, generator};
use crate::Error;
use crate::features::GLANCE_CELLS;
use crate::model::{Class, Hierarchy, Terminals, pooled};
use crate::search::{Reading, best_in};

pub(super) struct LearnedTerminals {
    pub(super) whole: Arc<Terminals>,
    /// None if there is one fold.
    pub(super) of_folds: Vec<Arc<Terminals>>,
    /// A close-up of each of the first subjects.
    pub(super) close_ups: Vec<Option<Arc<CellFeatures>>>,
    /// The least evidence of an object.
    threshold: f32,
}

/// Each holds the number of its subject, or of its background.
#[derive(Clone, Copy)]
enum View {
    Close(usize),
    Covered(usize),
    Far(usize),
    Background(usize),
}

/// What is kept of all views.
struct Seen {
    /// Of each fold, and then of the backgrounds.
    sums: Vec<Option<ProbeSums>>,
    /// Of each subject that had a close-up: its pooled features, and for the first ones the close-up itself.
    directions: Vec<Option<Array1<f32>>>,
    close_ups: Vec<Option<Arc<CellFeatures>>>,
}

pub(super) fn learn_terminals(
    map: &dyn FeatureMap,
    hierarchy: &Hierarchy,
    subjects: &Subjects,
    backgrounds: &[&Image],
    seed: u64,
    stages: &Stages,
) -> Result<LearnedTerminals, Error> {
    let layout = Layout::new(hierarchy, subjects.is_loose);
    let Seen { sums, directions, close_ups } = look(map, &layout, subjects, backgrounds, seed, stages);
    let folds = subjects.folds;
    let held_out = (0..folds.count()).filter(|_| folds.count() > 1).map(Some);
    let mut learned = try_par_map([None].into_iter().chain(held_out), |fold: Option<usize>| {
        let others = sums.iter().enumerate().filter(|(group, _)| Some(*group) != fold);
        let sums = ProbeSums::total(others.flat_map(|(_, sums)| sums)).ok_or(Error::NoObjects)?;
        let kept = directions.iter().enumerate().filter(|(at, _)| Some(folds.fold(*at)) != fold);
        let sum = kept.flat_map(|(_, own)| own).fold(Array1::zeros(map.semantic().len()), |sum, own| sum + own);
        layout.terminals(&sums, normalised(sum)).map(Arc::new)
    })?;

    let seen = close_ups.iter().enumerate().filter_map(|(at, view)| Some((at, view.clone()?)));
    let measured = par_map(seen, |(at, view)| {
        let reading = Reading::new(learned.get(1 + folds.fold(at)).unwrap_or(&learned[0]), map, view);
        let parts = &subjects.all[at].parts;
        [reading.fit(parts.iter().copied().enumerate()), reading.likeness(parts, layout.outline)]
    });
    let [fit, likeness] = calibration::usual(&measured, folds.count() > 1);
    let held_out = measured.iter().filter(|_| folds.count() > 1);
    let strictness = calibration::strictness(held_out.clone().map(|[_, own]| own / likeness));
    for terminals in learned.iter_mut().map(Arc::make_mut) {
        (terminals.usual_fit, terminals.usual_likeness, terminals.strictness) = (fit, likeness, strictness);
    }
    let evidence = held_out.map(|&[fit, likeness]| learned[0].evidence(fit, likeness));
    let threshold = calibration::threshold(evidence, &hierarchy.form);
    Ok(LearnedTerminals { whole: learned.remove(0), of_folds: learned, close_ups, threshold })
}

fn views(subjects: &Subjects, backgrounds: usize) -> Vec<View> {
    /// The least and most of each kind: few objects are seen several times, and of many, not all are seen.
    const CLOSE_UPS: (usize, usize) = (12, 200);
    const COVERED: (usize, usize) = (3, 12);
    const GLANCES: (usize, usize) = (12, 40);
    const BACKGROUNDS: usize = 12;

    let count = subjects.all.len();
    let spread = |(least, most): (usize, usize)| {
        let views = least.next_multiple_of(count).min(most);
        (0..views).map(move |view| if views < count { view * count / views } else { view % count })
    };
    let covered = spread(COVERED).filter(|&at| subjects.all[at].mask.is_some()).map(View::Covered);
    let others = spread(GLANCES).map(View::Far).chain((0..backgrounds.min(BACKGROUNDS)).map(View::Background));
    spread(CLOSE_UPS).map(View::Close).chain(covered).chain(others).collect()
}

fn look(
    map: &dyn FeatureMap,
    layout: &Layout,
    subjects: &Subjects,
    backgrounds: &[&Image],
    seed: u64,
    stages: &Stages,
) -> Seen {
    /// Close-ups that are kept, at 2.6 MB each.
    const KEPT: usize = 64;
    /// Views are summed in batches, so that few sums are held at once.
    const BATCH: usize = 16;

    let Subjects { all, folds, .. } = subjects;
    let views: Vec<_> = views(subjects, backgrounds.len()).into_iter().enumerate().collect();
    let see = |&(number, view): &(usize, View)| {
        stages.advance(views.len());
        let mut random = generator(seed, Stream::Terminals, number);
        let at = match view {
            View::Close(at) | View::Covered(at) | View::Far(at) => at,
            View::Background(at) => {
                let features = CellFeatures::of_image(map, &Pyramid::new(backgrounds[at]), GLANCE_CELLS);
                return (folds.count(), layout.sums(map, &features, None, None), features);
            }
        };
        let covered =
            matches!(view, View::Covered(_)).then(|| all[at].covered(all[(at + 1) % all.len()].image, &mut random));
        let pyramid = Pyramid::new(covered.as_ref().map_or(all[at].image, |(image, _)| image));
        let grid = match view {
            View::Far(_) => subjects.far_grid(at, &pyramid, &mut random),
            _ => subjects.close_grid(at, &pyramid, number, &mut random),
        };
        let features = CellFeatures::new(map, &pyramid, grid);
        (folds.fold(at), layout.sums(map, &features, Some(&all[at]), covered.as_ref().map(|it| it.1)), features)
    };
    let mut seen = Seen {
        sums: vec![None; folds.count() + 1],
        directions: vec![None; all.len()],
        close_ups: vec![None; all.len()],
    };
    for batch in views.chunks(BATCH) {
        for (&(_, view), (group, sums, features)) in batch.iter().zip(par_map(batch, see)) {
            seen.sums[group] = ProbeSums::total(seen.sums[group].iter().chain([&sums]));
            if let View::Close(at) = view
                && seen.directions[at].is_none()
            {
                seen.directions[at] = Some(pooled(&features, map.semantic(), &all[at].parts, layout.outline));
                seen.close_ups[at] = (seen.close_ups.iter().flatten().count() < KEPT).then(|| Arc::new(features));
            }
        }
    }
    seen
}

impl LearnedTerminals {
    /// Gives a class the terminals and their threshold, which backgrounds may raise. It returns the share of those that
    /// still pass.
    pub(super) fn install(
        &self,
        class: &mut Class,
        map: &dyn FeatureMap,
        backgrounds: &[&Image],
    ) -> Result<f32, Error> {
        const HIGHEST: f32 = 0.8;
        const TRIED: usize = 24;

        class.terminals = Some(self.whole.clone());
        // From the end, since the terminals have seen the first.
        let wrong = try_par_map(backgrounds.iter().rev().take(TRIED), |image| best_in(class, map, image))?;
        let threshold = (quantile(wrong.iter().copied(), 0.95) + 0.05).clamp(self.threshold, HIGHEST);
        class.calibration = Calibration { threshold, usual: 1.0 };
        Ok(mean(wrong.into_iter().map(|evidence| f32::from(evidence >= threshold))))
    }
}
