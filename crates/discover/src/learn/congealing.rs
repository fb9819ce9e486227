//! Congealing (joint alignment) by hard EM: the template is the mean of what the images show, and each image's pose is
//! where the template fits it best.
//!
//! An image is always searched with the template of the *others*. With its own patch in the template, it would find
//! itself and never move.

use aog_numeric::{par_map, sort_by_number, try_par_map};
use aog_vision::{Point, Pose, Rect, plane};
use ndarray::{Array2, Array3, Axis};

use super::instance::{Instance, UPRIGHT, best_instance};
use super::training_set::{Photo, TrainingSet};
use crate::error::Error;
use crate::features::edgelet_map::SIDE;
use crate::features::edgelets::{CELL, CHANNELS, OBJECT_SIZE};
use crate::model::template::{Template, cell_centre};

/// Finds a member anew, from the others' template, its photo and itself.
type Refit<'a> = dyn Fn(&Template, &Photo, &Instance) -> Result<Option<Instance>, Error> + Sync + 'a;

/// One object in several images.
#[derive(Debug, Clone)]
pub(crate) struct Alignment {
    /// For each photo, if it has been searched.
    pub(crate) instances: Vec<Option<Instance>>,
    /// The part of the model's frame that the template may use.
    pub(crate) region: Rect,
    /// Whether the template may keep its long lines. That is safe only once the object is known.
    pub(crate) keeps_lines: bool,
    /// The photos that are known to show another object.
    pub(crate) excluded: Vec<usize>,
}

/// The sums from which the template of all instances, or of all but one, follows.
pub(crate) struct Pooled {
    sum: Array3<f32>,
    /// How far each cell's mean can be trusted: its signal over signal and noise.
    pub(super) reliability: Array2<f32>,
    /// The variance that the instances share, in each cell.
    signal: Array2<f32>,
    keeps_lines: bool,
}

impl Pooled {
    /// The box that holds what the instances share: two standard deviations of its signal each way.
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

    pub(crate) fn template(&self, without: Option<&Instance>) -> Result<Template, Error> {
        /// How much of each row's mean is taken out of a template.
        const ROW_SHARE: f32 = 0.7;
        /// The same for columns.
        const COLUMN_SHARE: f32 = 0.5;

        let mut sum = self.sum.clone();
        if let Some(own) = without {
            sum.scaled_add(-own.weight, &own.patch);
        }
        // Whitening sees only nearby cells, so horizons, posts and plain skies are left in the mean. They fill whole
        // rows and columns of it.
        for (axis, share) in [(1, ROW_SHARE), (0, COLUMN_SHARE)].into_iter().filter(|_| !self.keeps_lines) {
            let total = self.reliability.sum_axis(Axis(axis)) + 1e-6;
            let lines = (&sum * &self.reliability).sum_axis(Axis(axis + 1)) / total * share;
            sum -= &lines.insert_axis(Axis(axis + 1));
        }
        Template::new(sum * &self.reliability)
    }
}

impl Alignment {
    /// Starts from poses in some photos. `frame` is the model's frame as those poses see it.
    pub(crate) fn new(training_set: &TrainingSet, poses: &[(usize, Pose)], frame: &Pose, region: Rect) -> Self {
        let mut instances = vec![None; training_set.photos.len()];
        for (photo, pose) in poses {
            instances[*photo] =
                Some(Instance::at(&training_set.photos[*photo], &training_set.whitening, pose.compose(frame)));
        }
        Self { instances, region, keeps_lines: false, excluded: Vec::new() }
    }

    /// The members, best first, each with its photo.
    pub(crate) fn ranked(&self) -> impl Iterator<Item = (usize, &Instance)> {
        let instances = self.instances.iter().enumerate().filter_map(|(photo, one)| Some((photo, one.as_ref()?)));
        let mut members: Vec<_> = instances.filter(|(_, instance)| instance.weight > 0.0).collect();
        sort_by_number(&mut members, |(_, instance)| -instance.score);
        members.into_iter()
    }

    /// Forgets all but so many members.
    pub(crate) fn keep_best(&mut self, count: usize) {
        let others: Vec<usize> = self.ranked().skip(count).map(|(photo, _)| photo).collect();
        others.into_iter().for_each(|photo| self.instances[photo] = None);
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = &Instance> {
        self.instances.iter().flatten().filter(|instance| instance.weight > 0.0)
    }

    pub(crate) fn pool(&self) -> Pooled {
        /// Every cell is trusted a little, so that a template can grow into it.
        const SIGNAL_FLOOR: f32 = 0.01;
        /// The variance of a whitened cell that no other instance shares.
        const NOISE: f32 = 0.7;

        let mut sum = Array3::<f32>::zeros((CHANNELS, SIDE, SIDE));
        let mut own = Array2::<f32>::zeros((SIDE, SIDE));
        let mut total = 0.0;
        let mut squares = 0.0;
        let energy = |patch: &Array3<f32>| (patch * patch).sum_axis(Axis(0)) / CHANNELS as f32;
        for Instance { weight, patch, .. } in self.members() {
            sum.scaled_add(*weight, patch);
            own.scaled_add(weight * weight, &energy(patch));
            total += weight;
            squares += weight * weight;
        }
        // The mean product of two different instances holds no noise on average.
        let shared = (energy(&sum) - &own) / (total * total - squares).max(1e-6);
        let signal = plane::blur(shared.view(), 1.0).mapv_into(|signal| signal.max(0.0));
        let noise = squares / (total * total).max(1e-6) * NOISE;
        let reliability = Array2::from_shape_fn((SIDE, SIDE), |(y, x)| {
            let inside = Rect::around([cell_centre(x, y)]).grown(CELL / 2.0).intersection(&self.region).area();
            let signal = signal[[y, x]] + SIGNAL_FLOOR;
            inside / (CELL * CELL) * signal / (signal + noise)
        });
        Pooled { sum, reliability, signal, keeps_lines: self.keeps_lines }
    }

    /// Searches the members' photos afresh.
    pub(crate) fn search(&mut self, training_set: &TrainingSet, deformable: bool, mirror: bool) -> Result<(), Error> {
        self.update(training_set, &|template, photo, old| {
            let upright = best_instance(template, &photo.edgelet_maps, deformable, mirror)?;
            // Edgelet maps are upright, so an object that the points found turned is looked for where it was.
            if old.pose.angle.abs() < UPRIGHT && upright.is_some() {
                return Ok(upright);
            }
            let fit = template.fit_near(&photo.pyramid, &training_set.whitening, &old.pose, 2)?;
            let turned = Instance::of(template, &fit, photo, &training_set.whitening);
            Ok(upright.filter(|upright| upright.score > turned.merit()).or(Some(turned)))
        })
    }

    /// Searches every photo. Those that are not members stay outside the template until they are given a weight.
    pub(crate) fn search_all(&mut self, training_set: &TrainingSet) -> Result<(), Error> {
        self.search(training_set, true, true)?;
        let template = self.pool().template(None)?;
        try_par_map(self.instances.iter_mut().zip(&training_set.photos), |(instance, photo)| {
            if instance.as_ref().is_none_or(|instance| instance.weight == 0.0) {
                *instance = best_instance(&template, &photo.edgelet_maps, true, true)?
                    .map(|found| Instance { weight: 0.0, ..found });
            }
            Ok::<_, Error>(())
        })?;
        Ok(())
    }

    /// Moves each member to the best pose near its own.
    pub(crate) fn polish(&mut self, training_set: &TrainingSet) -> Result<(), Error> {
        self.update(training_set, &|template, photo, old| {
            let turning = old.pose.angle != 0.0;
            let fit = template.polish(&photo.pyramid, &training_set.whitening, &old.pose, turning)?;
            Ok(Some(Instance::of(template, &fit, photo, &training_set.whitening)))
        })
    }

    /// Replaces each member by what `find` makes of the others' template, its photo and itself.
    fn update(&mut self, training_set: &TrainingSet, find: &Refit) -> Result<(), Error> {
        let pooled = self.pool();
        try_par_map(self.instances.iter_mut().zip(&training_set.photos), |(instance, photo)| {
            if let Some(old) = instance.as_ref().filter(|instance| instance.weight > 0.0) {
                let found = find(&pooled.template(Some(old))?, photo, old)?;
                *instance = found.map(|found| Instance { weight: old.weight, ..found });
            }
            Ok::<_, Error>(())
        })?;
        Ok(())
    }

    /// Moves the frame and the region onto what the members share, without changing the scale.
    pub(crate) fn recentre(&mut self, training_set: &TrainingSet) {
        let extent = self.pool().extent();
        self.move_frame(training_set, &Pose { origin: extent.centre(), ..Pose::scaled(1.0) });
        self.region = centred(extent, 1.0).grown(CELL);
    }

    /// Makes `object` the model's middle and gives it the model's size. Returns the new frame as the old one sees it.
    pub(crate) fn reframe(&mut self, training_set: &TrainingSet, object: Rect, margin: f32) -> Pose {
        let frame = Pose { origin: object.centre(), ..Pose::scaled(frame_scale(object)) };
        self.move_frame(training_set, &frame);
        self.region = centred(object, frame.scale).grown(margin);
        frame
    }

    fn move_frame(&mut self, training_set: &TrainingSet, frame: &Pose) {
        par_map(self.instances.iter_mut().zip(&training_set.photos), |(instance, photo)| {
            *instance =
                instance.take().filter(|old| old.weight > 0.0).map(|Instance { pose, score, weight, .. }| Instance {
                    score,
                    weight,
                    ..Instance::at(photo, &training_set.whitening, pose.compose(frame))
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
