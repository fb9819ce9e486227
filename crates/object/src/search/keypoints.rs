//! From a parse to keypoints and their box: by shape regression, or for limbs by the mode of an ensemble of parses.

use aog_vision::{Keypoint, Keypoints, Point, Rect};

use crate::Error;
use crate::model::{Form, Landmarks, completed};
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

    /// The keypoints of a candidate: as parsed, or with `care` below a pixel.
    pub(crate) fn locate(&self, searcher: &Searcher, hypothesis: &Hypothesis, care: bool) -> Result<Located, Error> {
        let placement = &hypothesis.placement;
        let positions = match searcher.hierarchy.form {
            _ if !care => self.read(placement),
            Form::Jointed => self.consensus(&ensemble(searcher, hypothesis)?),
            _ => {
                let photo = (searcher.pyramid, &searcher.hierarchy.extractor.parameters);
                self.regressed(photo, &placement.pose, self.read(placement))
            }
        };
        let mut points: Vec<Keypoint> = positions.iter().map(|&position| Keypoint::new(position, false)).collect();
        let frame = searcher.pyramid.image().bounds();
        for (placed, &(point, usual)) in self.used(placement) {
            let Point { x, y } = positions[point];
            let is_inside = (0.0..=frame.width).contains(&x) && (0.0..=frame.height).contains(&y);
            points[point].score = placed.response / usual;
            points[point].visible = is_inside && points[point].score >= FAINT;
        }
        let tight = Rect::around(positions);
        let [sideways, up, down] = self.margins.map(|margin| margin * placement.pose.scale);
        let (width, height) = ((tight.width + 2.0 * sideways).max(1.0), (tight.height + up + down).max(1.0));
        Ok(Located { points, bounds: Rect::new(tight.x - sideways, tight.y - up, width, height) })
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
