//! Landmark error, PCK and strict PCP.

use std::sync::Arc;

use super::KeypointProtocol;
use super::compared::{Compared, mean};
use super::matching::{Match, ranked};
use crate::{Annotation, Detection, Findings, Skeleton};

/// How far each labelled point of one class lies from where it was found. A [`KeypointProtocol`] turns that into scores.
///
/// From the best score down, near misses included, each candidate takes the free labelled object whose box it overlaps
/// most, if it overlaps enough. Other candidates count for nothing, since photos also show unlabelled objects.
///
/// ```
/// use aog_vision::metrics::KeypointErrors;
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
/// let scores = errors.scores(&errors.protocol());
/// assert_eq!([scores.mean_error(), scores.pck(), scores.pcp()], [0.125, 0.5, 1.0].map(Some));
/// # Ok::<(), aog_vision::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct KeypointErrors {
    objects: Vec<Compared>,
    has_candidates: bool,
}

impl KeypointErrors {
    /// The usual least intersection over union. It is lax, since one misplaced limb moves a box far.
    pub const OVERLAP: f32 = 0.3;

    /// The errors of one class in one image, where boxes must share `overlap` of their union.
    pub fn of_image(truth: &[Annotation], findings: &Findings, label: &str, overlap: f32) -> Self {
        let all: Vec<_> = findings.objects.iter().chain(&findings.near_misses).collect();
        let matches = Self::matches(truth, findings, label, overlap);
        let mut found = vec![None; truth.len()];
        for (object, candidate) in matches.iter().filter_map(|it| Some((it.object?, it.candidate))) {
            found[object] = all[candidate].keypoints.as_ref();
        }
        let pairs = truth.iter().zip(found).filter(|(object, _)| object.label == label);
        let objects = pairs.filter_map(|(object, found)| Compared::new(object, found)).collect();
        Self { objects, has_candidates: !matches.is_empty() }
    }

    /// The candidates of a class that have keypoints, best first, each with the object that it is measured against.
    pub fn matches(truth: &[Annotation], findings: &Findings, label: &str, overlap: f32) -> Vec<Match> {
        // Objects without keypoints take candidates too, or their neighbours would be measured against those.
        let mut free: Vec<_> = (0..truth.len()).filter(|&index| truth[index].label == label).collect();
        let take = |(candidate, found): (usize, &Detection)| {
            let overlaps = free.iter().map(|&index| truth[index].bounds.iou(&found.bounds)).enumerate();
            let best = overlaps.filter(|&(_, iou)| iou >= overlap).min_by(|a, b| b.1.total_cmp(&a.1));
            Match { candidate, object: best.map(|(place, _)| free.remove(place)) }
        };
        ranked(findings, &|found| found.label == label && found.keypoints.is_some()).into_iter().map(take).collect()
    }

    /// Each point's name, and by how many pixels it was missed in each matched object that has it labelled.
    pub fn in_pixels(&self) -> Vec<(&str, Vec<f32>)> {
        let mut points: Vec<(&str, Vec<f32>)> = Vec::new();
        for object in &self.objects {
            for (point, name) in object.truth.skeleton().names().iter().enumerate() {
                // Several sets of data may order their points differently.
                let same = points.get(point).filter(|known| known.0 == name).map(|_| point);
                let place = same.or_else(|| points.iter().position(|known| known.0 == name)).unwrap_or(points.len());
                points.extend((place == points.len()).then(|| (name.as_str(), Vec::new())));
                points[place].1.extend(object.miss(point).filter(|miss| miss.is_finite()));
            }
        }
        points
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

    /// The customary protocol for these labels.
    ///
    /// - **A face** has eyes at least a fifth of its size apart: points named as a left and a right eye, or else two
    ///   closed loops of its skeleton that are alike. Their distance is the unit, and it has no limbs.
    /// - **A body** has bones from shoulders to hips, by their names. Those are one limb, the torso. Any other bone is
    ///   a limb unless it joins two forks of the skeleton, as those from neck to shoulder do.
    /// - **Anything else** has a limb for each bone.
    pub fn protocol(&self) -> KeypointProtocol {
        self.skeleton().map(|skeleton| KeypointProtocol::customary(skeleton, &self.objects)).unwrap_or_default()
    }

    /// The scores. Unlabelled points do not count, and hidden ones do.
    pub fn scores(&self, protocol: &KeypointProtocol) -> KeypointScores {
        let each = |figure: &dyn Fn(&Compared) -> Option<f64>| self.objects.iter().filter_map(figure).collect();
        KeypointScores {
            matched: self.objects.iter().filter(|object| !object.found.is_empty()).count(),
            errors: each(&|object| object.error(protocol.unit.as_ref())),
            pck: each(&Compared::pck),
            pcp: each(&|object| object.pcp(&protocol.limbs)),
        }
    }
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

    /// The landmark error: the mean miss of an object's points in the protocol's unit, but at most 1.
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
