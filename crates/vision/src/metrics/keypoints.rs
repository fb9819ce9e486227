use std::sync::Arc;

use super::Yardstick;
use crate::{Annotation, Detection, Findings, Keypoints, Point, Rect, Skeleton};

/// A point is right for PCK within this share of its object's size.
const PCK_SHARE: f32 = 0.1;
/// A limb is right for PCP when both ends lie within this share of its length.
const PCP_SHARE: f32 = 0.5;

/// How far each labelled point of one class lies from where it was found. A [`Yardstick`] turns that into scores.
///
/// From the best score down, near misses included, each candidate takes the free labelled object whose box it overlaps
/// most, if it overlaps enough. Other candidates count for nothing, since photos also show unlabelled objects.
///
/// ```
/// use aog_vision::metrics::{KeypointErrors, Yardstick};
/// use aog_vision::{Annotation, Detection, Findings, Keypoint, Keypoints, Part, Point, Rect, Skeleton};
///
/// let skeleton = std::sync::Arc::new(Skeleton::new(vec!["head".into(), "tail".into()], vec![[0, 1]])?);
/// let at = |ends: [f32; 2]| ends.map(|x| Some(Keypoint::new(Point::new(x, 5.0), true))).into();
/// let bounds = Rect::new(0.0, 0.0, 100.0, 10.0);
/// let (mut fish, mut found) = (Annotation::from_box("fish", bounds)?, Detection::new("fish", Part::new("", bounds, 1.0)));
/// fish.keypoints = Some(Keypoints::new(skeleton.clone(), at([0.0, 100.0]))?);
/// found.keypoints = Some(Keypoints::new(skeleton, at([0.0, 75.0]))?);
/// let mut findings = Findings::default();
/// findings.objects.push(found);
///
/// let errors = KeypointErrors::of_image(&[fish], &findings, "fish", KeypointErrors::OVERLAP);
/// let scores = errors.scores(&Yardstick::choose(&errors));
/// assert_eq!([scores.mean_error(), scores.pck(), scores.pcp()], [0.125, 0.5, 1.0].map(Some));
/// # Ok::<(), aog_vision::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct KeypointErrors {
    pub(super) objects: Vec<Compared>,
    has_candidates: bool,
}

/// One labelled object.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Compared {
    truth: Keypoints,
    bounds: Rect,
    /// Where each of its points was found; nowhere if the object was missed.
    found: Vec<Option<Point>>,
}

impl KeypointErrors {
    /// The usual least intersection over union. It is lax, since one misplaced limb moves a box far.
    pub const OVERLAP: f32 = 0.3;

    /// The errors of one class in one image, where boxes must share `overlap` of their union.
    pub fn of_image(truth: &[Annotation], findings: &Findings, label: &str, overlap: f32) -> Self {
        let all = findings.objects.iter().chain(&findings.near_misses);
        let mut ranked: Vec<&Detection> = all.filter(|it| it.label == label && it.keypoints.is_some()).collect();
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        // Objects without keypoints take candidates too, or their neighbours would be measured against those.
        let mut pairs: Vec<_> = truth.iter().filter(|it| it.label == label).map(|it| (it, None)).collect();
        for found in &ranked {
            let free = pairs.iter_mut().filter(|(_, taken)| taken.is_none());
            let near = free.map(|pair| (pair.0.bounds.iou(&found.bounds), pair)).filter(|(iou, _)| *iou >= overlap);
            if let Some((_, (_, taken))) = near.min_by(|a, b| b.0.total_cmp(&a.0)) {
                *taken = found.keypoints.as_ref();
            }
        }
        let objects = pairs.into_iter().filter_map(|(object, found)| Compared::new(object, found)).collect();
        Self { objects, has_candidates: !ranked.is_empty() }
    }

    /// Adds the errors of other images.
    pub fn merge(&mut self, other: &Self) {
        self.objects.extend_from_slice(&other.objects);
        self.has_candidates |= other.has_candidates;
    }

    /// The skeleton of the labels, if there are any.
    pub fn skeleton(&self) -> Option<&Arc<Skeleton>> {
        self.objects.first().map(|object| object.truth.skeleton())
    }

    /// Whether any candidate had keypoints. If none had, the model knows none, and scores would say nothing.
    pub fn has_candidates(&self) -> bool {
        self.has_candidates
    }

    /// The scores. Unlabelled points do not count, and hidden ones do.
    pub fn scores(&self, yardstick: &Yardstick) -> KeypointScores {
        let each = |figure: &dyn Fn(&Compared) -> Option<f64>| self.objects.iter().filter_map(figure).collect();
        KeypointScores {
            matched: self.objects.iter().filter(|object| !object.found.is_empty()).count(),
            errors: each(&|object| object.error(yardstick)),
            pck: each(&Compared::pck),
            pcp: each(&|object| object.pcp(yardstick)),
        }
    }
}

impl Compared {
    fn new(object: &Annotation, found: Option<&Keypoints>) -> Option<Self> {
        let truth = object.keypoints.clone().filter(|truth| truth.points().iter().any(Option::is_some))?;
        let found = found.map_or_else(Vec::new, |found| in_order_of(truth.skeleton(), found));
        Some(Self { truth, bounds: object.bounds, found })
    }

    pub(super) fn labelled(&self, point: usize) -> Option<Point> {
        Some(self.truth.points().get(point)?.as_ref()?.position)
    }

    /// The longer side of the box around the labelled points, or for a lone point that of the object's box.
    pub(super) fn size(&self) -> f32 {
        let longer = |bounds: Rect| bounds.width.max(bounds.height);
        let span = longer(Rect::around(self.truth.points().iter().flatten().map(|point| point.position)));
        if span > 0.0 { span } else { longer(self.bounds) }
    }

    /// The distance between the centres of two groups of points, if all of them are labelled.
    pub(super) fn distance(&self, groups: &[Vec<usize>; 2]) -> Option<f32> {
        let centre = |group: &[usize]| group.iter().map(|&point| self.labelled(point)).collect::<Option<Vec<_>>>();
        Some((Point::mean(centre(&groups[0])?) - Point::mean(centre(&groups[1])?)).length()).filter(|&it| it > 0.0)
    }

    fn miss(&self, point: usize) -> Option<f32> {
        let (truth, found) = (self.labelled(point)?, self.found.get(point).copied().flatten());
        Some(found.map_or(f32::INFINITY, |found| (found - truth).length()))
    }

    fn misses(&self) -> impl Iterator<Item = f32> {
        (0..self.truth.points().len()).filter_map(|point| self.miss(point))
    }

    fn error(&self, yardstick: &Yardstick) -> Option<f64> {
        let unit = yardstick.unit.as_ref().map_or(Some(self.size()), |groups| self.distance(groups))?;
        Some((mean(self.misses())? / f64::from(unit)).min(1.0))
    }

    fn pck(&self) -> Option<f64> {
        let reach = PCK_SHARE * self.size();
        mean(self.misses().map(|miss| miss <= reach))
    }

    fn pcp(&self, yardstick: &Yardstick) -> Option<f64> {
        let is_right = |&[from, to]: &[usize; 2]| {
            let length = (self.labelled(from)? - self.labelled(to)?).length();
            Some(self.miss(from)?.max(self.miss(to)?) <= PCP_SHARE * length)
        };
        mean(yardstick.limbs.iter().filter_map(|bones| bones.iter().filter_map(is_right).reduce(|a, b| a && b)))
    }
}

/// Points are paired by name, or by order where two files call equally many points by other names.
fn in_order_of(skeleton: &Skeleton, found: &Keypoints) -> Vec<Option<Point>> {
    let known = found.skeleton().names();
    let mut places: Vec<_> = skeleton.names().iter().map(|name| known.iter().position(|it| it == name)).collect();
    if places.contains(&None) && places.len() == known.len() {
        places = (0..known.len()).map(Some).collect();
    }
    places.into_iter().map(|place| Some(found.points()[place?]?.position)).collect()
}

/// How well points were found, as means over labelled objects. A figure that no object has is `None`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct KeypointScores {
    matched: usize,
    errors: Vec<f64>,
    pck: Vec<f64>,
    pcp: Vec<f64>,
}

impl KeypointScores {
    /// Adds the scores of other objects.
    pub fn merge(&mut self, other: &Self) {
        self.matched += other.matched;
        self.errors.extend(&other.errors);
        self.pck.extend(&other.pck);
        self.pcp.extend(&other.pcp);
    }

    /// The number of objects with labelled points.
    pub fn objects(&self) -> usize {
        self.pck.len()
    }

    /// How many of them a candidate took. In the others every point is wrong.
    pub fn matched(&self) -> usize {
        self.matched
    }

    /// The landmark error: the mean miss of an object's points in the yardstick's unit, but at most 1.
    pub fn mean_error(&self) -> Option<f64> {
        mean(self.errors.iter().copied())
    }

    /// The median over objects of the same.
    pub fn median_error(&self) -> Option<f64> {
        let mut sorted = self.errors.clone();
        sorted.sort_by(f64::total_cmp);
        Some(sorted.get(sorted.len() / 2)?.midpoint(sorted[(sorted.len() - 1) / 2]))
    }

    /// The share of points within a tenth of the longer side of the box around the labelled points.
    pub fn pck(&self) -> Option<f64> {
        mean(self.pck.iter().copied())
    }

    /// Strict PCP: the share of limbs in which both ends of each bone lie within half its length.
    pub fn pcp(&self) -> Option<f64> {
        mean(self.pcp.iter().copied())
    }
}

pub(super) fn mean(values: impl Iterator<Item = impl Into<f64>>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value.into(), count + 1.0));
    (count > 0.0).then(|| sum / count)
}
