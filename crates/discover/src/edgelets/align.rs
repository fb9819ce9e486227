//! Learning an edgelet model by EM: the template is the mean of what the images show, and each image's pose is where
//! the template fits it best.
//!
//! An image is always searched with the template of the *others*. With its own patch in the template, it would find
//! itself and never move.

use aog_vision::{Point, Pose, Rect, plane};
use ndarray::{Array2, Array3, Axis};
use rayon::prelude::*;

use super::template::patch;
use super::{CELL, CHANNELS, Facing, Fit, OBJECT_SIZE, SIDE, Sheet, Template, Whitening};
use crate::Error;
use crate::corpus::{Corpus, Photo};

/// A turn of fewer degrees is left to the springs.
const UPRIGHT: f32 = 8.0;
/// What a turned pose pays. Chance is measured upright, and with a free angle more would fit.
const TURN_PRICE: f32 = 1.0;
/// Every cell is trusted a little, so that a template can grow into it.
const SIGNAL_FLOOR: f32 = 0.01;
/// How much of each row's mean is taken out of a template.
const ROW_SHARE: f32 = 0.7;
/// The same for columns.
const COLUMN_SHARE: f32 = 0.5;
/// The variance of a whitened cell that no other sighting shares.
const NOISE: f32 = 0.7;
/// What a mirrored pose pays in learning. Without it, heads and tails of the same shape get mixed.
const MIRROR_PRICE: f32 = 1.0;

/// The object as one image shows it.
#[derive(Debug, Clone)]
pub(crate) struct Sighting {
    pub(crate) pose: Pose,
    /// How well the template of the other images fits.
    pub(crate) score: f32,
    /// Its share in the template, from 0 to 1.
    pub(crate) weight: f32,
    /// What its springs took from that score.
    pub(super) stretch: f32,
    pub(super) patch: Array3<f32>,
}

impl Sighting {
    pub(crate) fn merit(&self) -> f32 {
        self.score - TURN_PRICE * f32::from(self.pose.angle.abs() >= UPRIGHT)
    }

    /// What a photo shows at a pose.
    pub(crate) fn at(photo: &Photo, whitening: &Whitening, pose: Pose) -> Self {
        let sheet = Sheet::around(&photo.pyramid, &pose, [SIDE / 2; 2], whitening);
        Self { pose, score: 0.0, weight: 1.0, stretch: 0.0, patch: patch(sheet.facing(false), &pose, &[]) }
    }

    fn of(template: &Template, fit: &Fit, photo: &Photo, whitening: &Whitening) -> Self {
        let sheet = Sheet::around(&photo.pyramid, &fit.pose, [SIDE / 2; 2], whitening);
        Self::on(template, fit, sheet.facing(false))
    }

    fn on(template: &Template, fit: &Fit, facing: Facing) -> Self {
        let stretch = fit.tiles.iter().map(|tile| tile.1).sum::<f32>() - fit.score;
        Self { pose: fit.pose, score: fit.score, weight: 1.0, stretch, patch: template.patch(facing, fit) }
    }
}

/// One object in several images.
#[derive(Debug, Clone)]
pub(crate) struct Alignment {
    /// For each photo, if it has been searched.
    pub(crate) sightings: Vec<Option<Sighting>>,
    /// The part of the model's frame that the template may use.
    pub(crate) region: Rect,
    /// Whether the template may keep its long lines. That is safe only once the object is known.
    pub(crate) keeps_lines: bool,
    /// The photos that are known to show another object.
    pub(crate) barred: Vec<usize>,
}

/// The sums from which the template of all sightings, or of all but one, follows.
pub(crate) struct Pooled {
    sum: Array3<f32>,
    /// How far each cell's mean can be trusted: its signal over signal and noise.
    pub(super) trust: Array2<f32>,
    /// The variance that the sightings share, in each cell.
    signal: Array2<f32>,
    keeps_lines: bool,
}

impl Pooled {
    /// The box that holds what the sightings share: two standard deviations of its signal each way.
    pub(crate) fn extent(&self) -> Rect {
        let cells = || self.signal.indexed_iter().map(|((y, x), signal)| (cell_centre(x, y), signal * signal + 1e-12));
        let total: f32 = cells().map(|cell| cell.1).sum();
        let expected = |of: &dyn Fn(Point) -> Point| {
            cells().fold(Point::default(), |sum, (at, mass)| sum + of(at) * (mass / total))
        };
        let middle = expected(&|at| at);
        let variance = expected(&|at| Point::new((at.x - middle.x).powi(2), (at.y - middle.y).powi(2)));
        let reach = Point::new(variance.x.sqrt().max(CELL), variance.y.sqrt().max(CELL)) * 2.0;
        Rect::around([middle - reach, middle + reach])
    }

    pub(crate) fn template(&self, without: Option<&Sighting>) -> Result<Template, Error> {
        let mut sum = self.sum.clone();
        if let Some(own) = without {
            sum.scaled_add(-own.weight, &own.patch);
        }
        // Whitening sees only nearby cells, so horizons, posts and plain skies are left in the mean. They fill whole
        // rows and columns of it.
        for (axis, share) in [(1, ROW_SHARE), (0, COLUMN_SHARE)].into_iter().filter(|_| !self.keeps_lines) {
            let total = self.trust.sum_axis(Axis(axis)) + 1e-6;
            let lines = (&sum * &self.trust).sum_axis(Axis(axis + 1)) / total * share;
            sum -= &lines.insert_axis(Axis(axis + 1));
        }
        Template::new(sum * &self.trust)
    }
}

impl Alignment {
    /// Starts from poses in some photos. `frame` is the model's frame as those poses see it.
    pub(crate) fn new(corpus: &Corpus, poses: &[(usize, Pose)], frame: &Pose, region: Rect) -> Self {
        let mut sightings = vec![None; corpus.photos.len()];
        for (photo, pose) in poses {
            sightings[*photo] = Some(Sighting::at(&corpus.photos[*photo], &corpus.whitening, pose.compose(frame)));
        }
        Self { sightings, region, keeps_lines: false, barred: Vec::new() }
    }

    /// The members, best first, each with its photo.
    pub(crate) fn ranked(&self) -> impl Iterator<Item = (usize, &Sighting)> {
        let sightings = self.sightings.iter().enumerate().filter_map(|(photo, one)| Some((photo, one.as_ref()?)));
        let mut members: Vec<_> = sightings.filter(|(_, sighting)| sighting.weight > 0.0).collect();
        members.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        members.into_iter()
    }

    /// Forgets all but so many members.
    pub(crate) fn keep_best(&mut self, count: usize) {
        let others: Vec<usize> = self.ranked().skip(count).map(|(photo, _)| photo).collect();
        others.into_iter().for_each(|photo| self.sightings[photo] = None);
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = &Sighting> {
        self.sightings.iter().flatten().filter(|sighting| sighting.weight > 0.0)
    }

    pub(crate) fn pool(&self) -> Pooled {
        let mut sum = Array3::<f32>::zeros((CHANNELS, SIDE, SIDE));
        let mut own = Array2::<f32>::zeros((SIDE, SIDE));
        let mut total = 0.0;
        let mut squares = 0.0;
        let energy = |patch: &Array3<f32>| (patch * patch).sum_axis(Axis(0)) / CHANNELS as f32;
        for Sighting { weight, patch, .. } in self.members() {
            sum.scaled_add(*weight, patch);
            own.scaled_add(weight * weight, &energy(patch));
            total += weight;
            squares += weight * weight;
        }
        // The mean product of two different sightings holds no noise on average.
        let shared = (energy(&sum) - &own) / (total * total - squares).max(1e-6);
        let signal = plane::blur(shared.view(), 1.0).mapv_into(|signal| signal.max(0.0));
        let noise = squares / (total * total).max(1e-6) * NOISE;
        let trust = Array2::from_shape_fn((SIDE, SIDE), |(y, x)| {
            let inside = Rect::around([cell_centre(x, y)]).grown(CELL / 2.0).intersection(&self.region).area();
            let signal = signal[[y, x]] + SIGNAL_FLOOR;
            inside / (CELL * CELL) * signal / (signal + noise)
        });
        Pooled { sum, trust, signal, keeps_lines: self.keeps_lines }
    }

    /// Searches the members' photos afresh.
    pub(crate) fn search(&mut self, corpus: &Corpus, supple: bool, mirror: bool) -> Result<(), Error> {
        self.update(corpus, |template, photo, old| {
            let upright = best_sighting(template, &photo.sheets, supple, mirror)?;
            // Sheets are upright, so an object that the points found turned is looked for where it was.
            if old.pose.angle.abs() < UPRIGHT && upright.is_some() {
                return Ok(upright);
            }
            let fit = template.fit_near(&photo.pyramid, &corpus.whitening, &old.pose, 2)?;
            let turned = Sighting::of(template, &fit, photo, &corpus.whitening);
            Ok(upright.filter(|upright| upright.score > turned.merit()).or(Some(turned)))
        })
    }

    /// Searches every photo. Those that are not members stay outside the template until they are given a weight.
    pub(crate) fn search_all(&mut self, corpus: &Corpus) -> Result<(), Error> {
        self.search(corpus, true, true)?;
        let template = self.pool().template(None)?;
        self.sightings.par_iter_mut().zip(&corpus.photos).try_for_each(|(sighting, photo)| {
            if sighting.as_ref().is_none_or(|sighting| sighting.weight == 0.0) {
                *sighting =
                    best_sighting(&template, &photo.sheets, true, true)?.map(|found| Sighting { weight: 0.0, ..found });
            }
            Ok(())
        })
    }

    /// Moves each member to the best pose near its own.
    pub(crate) fn polish(&mut self, corpus: &Corpus) -> Result<(), Error> {
        self.update(corpus, |template, photo, old| {
            let turning = old.pose.angle != 0.0;
            let fit = template.polish(&photo.pyramid, &corpus.whitening, &old.pose, turning)?;
            Ok(Some(Sighting::of(template, &fit, photo, &corpus.whitening)))
        })
    }

    /// Replaces each member by what `find` makes of the others' template, its photo and itself.
    fn update(
        &mut self,
        corpus: &Corpus,
        find: impl Fn(&Template, &Photo, &Sighting) -> Result<Option<Sighting>, Error> + Sync,
    ) -> Result<(), Error> {
        let pooled = self.pool();
        self.sightings.par_iter_mut().zip(&corpus.photos).try_for_each(|(sighting, photo)| {
            if let Some(old) = sighting.as_ref().filter(|sighting| sighting.weight > 0.0) {
                let found = find(&pooled.template(Some(old))?, photo, old)?;
                *sighting = found.map(|found| Sighting { weight: old.weight, ..found });
            }
            Ok(())
        })
    }

    /// Moves the frame and the region onto what the members share, without changing the scale.
    pub(crate) fn recentre(&mut self, corpus: &Corpus) {
        let extent = self.pool().extent();
        self.move_frame(corpus, &Pose { origin: extent.centre(), ..Pose::scaled(1.0) });
        self.region = centred(extent, 1.0).grown(CELL);
    }

    /// Makes `object` the model's middle and gives it the model's size. Returns the new frame as the old one sees it.
    pub(crate) fn reframe(&mut self, corpus: &Corpus, object: Rect, margin: f32) -> Pose {
        let frame = Pose { origin: object.centre(), ..Pose::scaled(frame_scale(object)) };
        self.move_frame(corpus, &frame);
        self.region = centred(object, frame.scale).grown(margin);
        frame
    }

    fn move_frame(&mut self, corpus: &Corpus, frame: &Pose) {
        self.sightings.par_iter_mut().zip(&corpus.photos).for_each(|(sighting, photo)| {
            *sighting =
                sighting.take().filter(|old| old.weight > 0.0).map(|Sighting { pose, score, weight, .. }| Sighting {
                    score,
                    weight,
                    ..Sighting::at(photo, &corpus.whitening, pose.compose(frame))
                });
        });
    }
}

/// A box of the same shape around the origin, shrunk by a factor.
fn centred(bounds: Rect, factor: f32) -> Rect {
    let corner = Point::new(bounds.width, bounds.height) * (0.5 / factor);
    Rect::around([corner * -1.0, corner])
}

/// How much larger than the model's size a box is. A long one is made smaller, until the template can hold it.
fn frame_scale(object: Rect) -> f32 {
    (object.area().sqrt() / OBJECT_SIZE).max(object.width.max(object.height) / ((SIDE - 3) as f32 * CELL))
}

pub(crate) fn cell_centre(x: usize, y: usize) -> Point {
    Point::new(x as f32 - (SIDE / 2) as f32, y as f32 - (SIDE / 2) as f32) * CELL
}

/// The best upright fit on any of some sheets.
pub(crate) fn best_sighting(
    template: &Template,
    sheets: &[Sheet],
    supple: bool,
    mirror: bool,
) -> Result<Option<Sighting>, Error> {
    let mut fits = Vec::new();
    for sheet in sheets {
        for facing in [false, true].into_iter().take(1 + usize::from(mirror)).map(|mirrored| sheet.facing(mirrored)) {
            fits.extend(template.scan(facing, supple, 1)?.into_iter().map(|fit| (fit, facing)));
        }
    }
    let merit = |fit: &Fit| fit.score - MIRROR_PRICE * f32::from(fit.pose.mirrored);
    let best = fits.into_iter().max_by(|a, b| merit(&a.0).total_cmp(&merit(&b.0)));
    Ok(best.map(|(fit, facing)| Sighting::on(template, &fit, facing)))
}
