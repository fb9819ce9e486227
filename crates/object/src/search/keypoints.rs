//! From a parse to keypoints and their box: by shape regression, or for limbs by the mode of an ensemble of parses.

use aog_vision::{Keypoint, Keypoints, Point, Rect};

use crate::Error;
use crate::model::{Doubt, Form, Landmarks, completed};
use crate::search::blank::Mended;
use crate::search::doubt::Estimate;
use crate::search::ensemble;
use crate::search::{Hypothesis, Placed, Placement, Searcher};

/// A keypoint whose template responds with less than this share of what it did in training is taken to be covered.
const FAINT: f32 = 0.1;
/// A parse whose energy is this much above the best one's counts for 1/e of it.
const TEMPERATURE: f32 = 2.0;
/// Parses that put a keypoint within about this many model pixels of each other agree on it.
const AGREEMENT: f32 = 8.0;

/// The keypoints of a parse, in the model's order and not yet renamed for a mirror image.
pub(crate) struct Located {
    pub(crate) points: Vec<Keypoint>,
    pub(crate) bounds: Rect,
    pub(crate) oddness: Option<f32>,
}

impl Landmarks {
    /// Where a parse has each keypoint, in the image. Those that it has no part for are placed from the others.
    pub(crate) fn read(&self, placement: &Placement) -> Vec<Point> {
        let mut points = vec![None; self.mean.len()];
        for (placed, &(point, _)) in self.used(placement) {
            points[point] = Some(placed.position);
        }
        completed(&self.mean, &points).into_iter().map(|point| placement.pose.to_image(point)).collect()
    }

    fn used<'a>(&'a self, placement: &'a Placement) -> impl Iterator<Item = (&'a Placed, &'a (usize, f32))> {
        let parts = placement.parts.iter().zip(&self.of_part).filter(|(placed, _)| !placed.unused);
        parts.filter_map(|(placed, point)| Some((placed, point.as_ref()?)))
    }

    /// The keypoints of a candidate, below a pixel.
    pub(crate) fn estimate(&self, searcher: &Searcher, hypothesis: &Hypothesis) -> Result<Estimate, Error> {
        let placement = &hypothesis.placement;
        if searcher.hierarchy.form == Form::Jointed {
            let members = ensemble(searcher, hypothesis)?;
            let alike = members.iter().filter(|member| member.pose.mirrored == members[0].pose.mirrored);
            return Ok(Estimate {
                points: self.consensus(&members),
                drafts: alike.map(|one| self.read(one)).collect(),
            });
        }
        let photo = (searcher.pyramid, &searcher.hierarchy.extractor.parameters);
        let parsed = self.read(placement);
        Ok(Estimate { points: self.regressed(photo, &placement.pose, parsed.clone(), &[]), drafts: vec![parsed] })
    }

    /// The keypoints of a candidate: as parsed, or with `care` below a pixel and with their errors.
    pub(crate) fn locate(&self, searcher: &Searcher, hypothesis: &Hypothesis, care: bool) -> Result<Located, Error> {
        let placement = &hypothesis.placement;
        let estimate = match care {
            true => self.estimate(searcher, hypothesis)?,
            false => Estimate { points: self.read(placement), drafts: Vec::new() },
        };
        let doubt = self.doubt.as_ref().filter(|_| care);
        // Before it is mended, so that a torn object is odd.
        let oddness = doubt.and_then(|doubt| doubt.shape.oddness(&estimate.points, placement.pose.mirrored));
        let mut points = match doubt {
            Some(doubt) => self.doubted(doubt, searcher, placement, estimate),
            None => estimate.points.iter().map(|&position| Keypoint::new(position, true)).collect(),
        };
        let frame = searcher.pyramid.image().bounds();
        let mut is_seen = vec![false; points.len()];
        for (placed, &(point, usual)) in self.used(placement) {
            let Point { x, y } = points[point].position;
            let is_inside = (0.0..=frame.width).contains(&x) && (0.0..=frame.height).contains(&y);
            points[point].score = placed.response / usual;
            is_seen[point] = is_inside && points[point].score >= FAINT;
        }
        points.iter_mut().zip(is_seen).for_each(|(point, is_seen)| point.visible &= is_seen);
        let tight = Rect::around(points.iter().map(|point| point.position));
        let [sideways, up, down] = self.margins.map(|margin| margin * placement.pose.scale);
        let (width, height) = ((tight.width + 2.0 * sideways).max(1.0), (tight.height + up + down).max(1.0));
        Ok(Located { points, bounds: Rect::new(tight.x - sideways, tight.y - up, width, height), oddness })
    }

    /// The points with their errors, and hidden if they belong on blank ground.
    fn doubted(&self, doubt: &Doubt, searcher: &Searcher, placement: &Placement, estimate: Estimate) -> Vec<Keypoint> {
        let Mended { points, hidden } = self.mended(doubt, searcher, &placement.pose, &estimate.points);
        let estimate = Estimate { points, ..estimate };
        let cues = self.error_cues(searcher, placement, &estimate, &doubt.shape);
        let keypoint = |(point, &position): (usize, &Point)| {
            let guessed = hidden.iter().find(|(other, _)| *other == point).map(|&(_, error)| error);
            let mut keypoint = Keypoint::new(position, guessed.is_none());
            let expected = doubt.errors.expected(point, &cues[point]).min(searcher.length) * placement.pose.scale;
            keypoint.error = Some(expected.max(guessed.unwrap_or(0.0)));
            keypoint
        };
        estimate.points.iter().enumerate().map(keypoint).collect()
    }

    /// For each keypoint, the mean of the parses that agree most on it.
    fn consensus(&self, members: &[Placement]) -> Vec<Point> {
        let best = members.iter().map(|member| member.energy).fold(f32::INFINITY, f32::min);
        let width = AGREEMENT * members[0].pose.scale;
        let alike = members.iter().filter(|member| member.pose.mirrored == members[0].pose.mirrored);
        let shapes: Vec<(f32, Vec<Point>)> =
            alike.map(|one| (((best - one.energy) / TEMPERATURE).exp(), self.read(one))).collect();
        let agreed = |point: usize| {
            let around = |middle: Point| {
                let votes = shapes.iter().map(|(vote, shape)| {
                    (vote * (-0.5 * ((shape[point] - middle).length() / width).powi(2)).exp(), shape[point])
                });
                let (total, sum) =
                    votes.fold((0.0, Point::default()), |sum, (vote, at)| (sum.0 + vote, sum.1 + at * vote));
                (total, if total > f32::MIN_POSITIVE { sum * total.recip() } else { middle })
            };
            let modes = shapes.iter().map(|(_, shape)| around(shape[point]));
            modes.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Point::default(), |(_, mode)| around(mode).1)
        };
        (0..self.mean.len()).map(agreed).collect()
    }

    /// Moves the parts that are keypoints to where those were located, and gives whether each part is visible.
    pub(crate) fn amend(&self, placement: &mut Placement, located: &Located, frame: &Rect) -> Vec<bool> {
        let mut visible = placement.seen(frame);
        for (part, &(point, _)) in self.of_part.iter().enumerate().filter_map(|(part, it)| Some((part, it.as_ref()?))) {
            placement.parts[part].position = placement.pose.to_model(located.points[point].position);
            visible[part] = located.points[point].visible;
        }
        visible
    }

    /// The points under the names that the user's labels would give them.
    pub(crate) fn named(&self, located: &Located, mirrored: bool) -> Result<Keypoints, Error> {
        let point = |name: usize| Some(located.points[if mirrored { self.twins[name] } else { name }]);
        Ok(Keypoints::new(self.skeleton.clone(), (0..self.mean.len()).map(point).collect())?)
    }
}
