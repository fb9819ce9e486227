//! A line of `parses.jsonl`.

use std::collections::BTreeMap;

use aog_vision::{Keypoint, Rect, Scene};
use serde::{Deserialize, Serialize};

use super::measures::{centroid, mean_intensity};
use super::numbers::rounded_level;
use super::rounded;
use crate::pages::{Page, Photo};
use crate::{Detection, Findings, Mask, Part};

pub(crate) const LENGTH_DECIMALS: i32 = 2;
/// Of a pose that was refined on edges, which is good to a few thousandths of a pixel and of a degree.
const POSE_DECIMALS: i32 = 4;
pub(crate) const SCORE_DECIMALS: i32 = 4;
pub(crate) const SHARE_DECIMALS: i32 = 6;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ImageLine {
    pub(crate) image: String,
    pub(crate) page: usize,
    /// Of the image's file, by which `--resume` knows that it is still the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) checksum: Option<String>,
    pub(crate) width: usize,
    pub(crate) height: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) objects: Option<Vec<Object>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) near_misses: Option<Vec<Object>>,
    /// A scene has these in place of both lists.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) classes: BTreeMap<String, f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Object {
    pub(crate) label: String,
    pub(crate) score: f64,
    #[serde(rename = "box")]
    pub(crate) bounds: [f64; 4],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) corners: Option<[[f64; 2]; 4]>,
    pub(crate) mirrored: bool,
    #[serde(default)]
    pub(crate) cut: bool,
    /// Near misses have neither this nor an intensity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) centroid: Option<[f64; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) mean_intensity: Option<f64>,
    /// Each point's x, y, and 1 if it is visible or else 0. A person may have left one out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) keypoints: Vec<Option<(f64, f64, u8)>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) keypoint_scores: Vec<f64>,
    /// In pixels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) keypoint_errors: Vec<Option<f64>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) oddness: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) area: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) mask: Option<RunLengths>,
    pub(crate) parse: Node,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RunLengths {
    pub(crate) size: [usize; 2],
    pub(crate) counts: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Node {
    pub(crate) node: String,
    pub(crate) branch: usize,
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) angle: f64,
    pub(crate) scale: f64,
    #[serde(rename = "box")]
    pub(crate) bounds: [f64; 4],
    pub(crate) score: f64,
    pub(crate) visible: bool,
    pub(crate) children: Vec<Node>,
}

impl ImageLine {
    pub(crate) fn new(page: &Page, checksum: Option<String>, photo: &Photo, findings: &Findings) -> Self {
        let has_lists = findings.scene.is_none();
        let objects = has_lists.then(|| findings.objects.iter().map(|it| Object::measured(it, photo)).collect());
        let near_misses = has_lists.then(|| findings.near_misses.iter().map(Object::new).collect());
        let shares = findings.scene.iter().flat_map(Scene::shares);
        let classes = shares.map(|(class, share)| (class.name.clone(), rounded(share, SHARE_DECIMALS))).collect();

        Self {
            image: page.file.to_string_lossy().into_owned(),
            page: page.number,
            checksum,
            width: photo.image.width(),
            height: photo.image.height(),
            objects,
            near_misses,
            classes,
        }
    }

    pub(crate) fn count(&self, label: &str) -> usize {
        self.objects().iter().filter(|object| object.label == label).count()
    }

    pub(crate) fn objects(&self) -> &[Object] {
        self.objects.as_deref().unwrap_or_default()
    }
}

impl Object {
    pub(crate) fn measured(detection: &Detection, photo: &Photo) -> Self {
        Self {
            centroid: Some(centroid(detection).map(|length| rounded(length, decimals(detection)))),
            mean_intensity: mean_intensity(detection, photo).map(rounded_level),
            ..Self::new(detection)
        }
    }

    fn new(detection: &Detection) -> Self {
        let points = || detection.keypoints.iter().flat_map(|keypoints| keypoints.points());
        let errors = points().map(|point| Some(rounded(point.as_ref()?.error?, LENGTH_DECIMALS)));
        Self {
            label: detection.label.clone(),
            score: rounded(detection.score, SCORE_DECIMALS),
            bounds: numbers(detection.bounds),
            corners: detection
                .corners
                .map(|all| all.map(|at| [at.x, at.y].map(|length| rounded(length, POSE_DECIMALS)))),
            mirrored: detection.mirrored,
            cut: detection.cut,
            centroid: None,
            mean_intensity: None,
            keypoints: points().map(|point| point.as_ref().map(triple)).collect(),
            keypoint_scores: points().map(|point| rounded(point.map_or(0.0, |it| it.score), SCORE_DECIMALS)).collect(),
            keypoint_errors: if errors.clone().any(|it| it.is_some()) { errors.collect() } else { Vec::new() },
            oddness: detection.oddness.map(|oddness| rounded(oddness, LENGTH_DECIMALS)),
            area: detection.mask.as_ref().map(Mask::area),
            mask: detection.mask.as_ref().map(RunLengths::new),
            parse: Node::new(&detection.parse, decimals(detection)),
        }
    }
}

/// Of an object's place and angle.
fn decimals(detection: &Detection) -> i32 {
    if detection.corners.is_some() { POSE_DECIMALS } else { LENGTH_DECIMALS }
}

impl RunLengths {
    pub(crate) fn new(mask: &Mask) -> Self {
        Self { size: [mask.height(), mask.width()], counts: aog_io::run_lengths(mask) }
    }
}

impl Node {
    fn new(part: &Part, decimals: i32) -> Self {
        Self {
            node: part.node.clone(),
            branch: part.branch,
            x: rounded(part.position.x, decimals),
            y: rounded(part.position.y, decimals),
            angle: rounded(part.angle, decimals),
            scale: rounded(part.scale, decimals + 2),
            bounds: numbers(part.bounds),
            score: rounded(part.score, SCORE_DECIMALS),
            visible: part.visible,
            children: part.children.iter().map(|child| Self::new(child, LENGTH_DECIMALS)).collect(),
        }
    }
}

pub(crate) fn triple(&Keypoint { position, visible, .. }: &Keypoint) -> (f64, f64, u8) {
    (rounded(position.x, LENGTH_DECIMALS), rounded(position.y, LENGTH_DECIMALS), u8::from(visible))
}

pub(crate) fn numbers(Rect { x, y, width, height }: Rect) -> [f64; 4] {
    [x, y, width, height].map(|length| rounded(length, LENGTH_DECIMALS))
}
