//! The labelled keypoints of one object, beside those that were found for it.

use crate::{Annotation, Keypoints, Point, Rect};

/// A point is right for PCK within this share of its object's size.
const PCK_SHARE: f32 = 0.1;
/// A limb is right for PCP when both ends lie within this share of its length.
const PCP_SHARE: f32 = 0.5;

/// One labelled object.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Compared {
    pub(super) truth: Keypoints,
    bounds: Rect,
    /// Where each of its points was found; nowhere if the object was missed.
    pub(super) found: Vec<Option<Point>>,
}

impl Compared {
    pub(super) fn new(object: &Annotation, found: Option<&Keypoints>) -> Option<Self> {
        let truth = object.keypoints.clone().filter(|truth| truth.points().iter().any(Option::is_some))?;
        let found = found.map_or_else(Vec::new, |found| found.in_order_of(truth.skeleton()));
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

    pub(super) fn miss(&self, point: usize) -> Option<f32> {
        let truth = self.labelled(point)?;
        let found = self.found.get(point).copied().flatten();
        Some(found.map_or(f32::INFINITY, |found| (found - truth).length()))
    }

    fn misses(&self) -> impl Iterator<Item = f32> {
        (0..self.truth.points().len()).filter_map(|point| self.miss(point))
    }

    pub(super) fn error(&self, unit: Option<&[Vec<usize>; 2]>) -> Option<f64> {
        let unit = unit.map_or(Some(self.size()), |groups| self.distance(groups))?;
        Some((mean(self.misses())? / f64::from(unit)).min(1.0))
    }

    pub(super) fn pck(&self) -> Option<f64> {
        let reach = PCK_SHARE * self.size();
        mean(self.misses().map(|miss| miss <= reach))
    }

    pub(super) fn pcp(&self, limbs: &[Vec<[usize; 2]>]) -> Option<f64> {
        let is_right = |&[from, to]: &[usize; 2]| {
            let length = (self.labelled(from)? - self.labelled(to)?).length();
            Some(self.miss(from)?.max(self.miss(to)?) <= PCP_SHARE * length)
        };
        mean(limbs.iter().filter_map(|bones| bones.iter().filter_map(is_right).reduce(|a, b| a && b)))
    }
}

pub(super) fn mean(values: impl Iterator<Item = impl Into<f64>>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value.into(), count + 1.0));
    (count > 0.0).then(|| sum / count)
}
