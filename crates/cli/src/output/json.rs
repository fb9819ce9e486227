//! A line of `parses.jsonl`.

use std::collections::BTreeMap;

use aog::vision::{Keypoint, Rect, Scene};
use aog::{Detection, Findings, Image, Mask, Part};
use serde::Serialize;

use super::rounded;

pub(super) const LENGTH_DECIMALS: i32 = 2;
pub(super) const SCORE_DECIMALS: i32 = 4;
const SHARE_DECIMALS: i32 = 6;

#[derive(Serialize)]
pub(super) struct ImageLine {
    pub(super) image: String,
    pub(super) page: usize,
    width: usize,
    height: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    objects: Option<Vec<Object>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    near_misses: Option<Vec<Object>>,
    /// A scene has these in place of both lists.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) classes: BTreeMap<String, f64>,
}

#[derive(Serialize)]
pub(super) struct Object {
    pub(super) label: String,
    pub(super) score: f64,
    #[serde(rename = "box")]
    pub(super) bounds: [f64; 4],
    pub(super) mirrored: bool,
    /// Each point's x, y, and 1 if it is visible or else 0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) keypoints: Vec<(f64, f64, u8)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keypoint_scores: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) area: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mask: Option<RunLengths>,
    pub(super) parse: Node,
}

#[derive(Serialize)]
pub(super) struct RunLengths {
    size: [usize; 2],
    counts: String,
}

#[derive(Serialize)]
pub(super) struct Node {
    node: String,
    branch: usize,
    x: f64,
    y: f64,
    pub(super) angle: f64,
    scale: f64,
    #[serde(rename = "box")]
    bounds: [f64; 4],
    score: f64,
    visible: bool,
    children: Vec<Node>,
}

impl ImageLine {
    pub(super) fn new(name: String, image: &Image, findings: &Findings) -> Self {
        let listed = |list: &Vec<Detection>| findings.scene.is_none().then(|| list.iter().map(Object::new).collect());
        let (objects, near_misses) = (listed(&findings.objects), listed(&findings.near_misses));
        let shares = findings.scene.iter().flat_map(Scene::shares);
        let classes = shares.map(|(class, share)| (class.name.clone(), rounded(share, SHARE_DECIMALS))).collect();
        Self { image: name, page: 1, width: image.width(), height: image.height(), objects, near_misses, classes }
    }

    pub(super) fn objects(&self) -> &[Object] {
        self.objects.as_deref().unwrap_or_default()
    }
}

impl Object {
    fn new(detection: &Detection) -> Self {
        let points = || detection.keypoints.iter().flat_map(|keypoints| keypoints.points()).flatten();
        let triple = |&Keypoint { position, visible, .. }: &Keypoint| {
            (rounded(position.x, LENGTH_DECIMALS), rounded(position.y, LENGTH_DECIMALS), u8::from(visible))
        };
        Self {
            label: detection.label.clone(),
            score: rounded(detection.score, SCORE_DECIMALS),
            bounds: numbers(detection.bounds),
            mirrored: detection.mirrored,
            keypoints: points().map(triple).collect(),
            keypoint_scores: points().map(|point| rounded(point.score, SCORE_DECIMALS)).collect(),
            area: detection.mask.as_ref().map(Mask::area),
            mask: detection.mask.as_ref().map(RunLengths::new),
            parse: Node::new(&detection.parse),
        }
    }
}

impl RunLengths {
    pub(super) fn new(mask: &Mask) -> Self {
        Self { size: [mask.height(), mask.width()], counts: aog::io::run_lengths(mask) }
    }
}

impl Node {
    fn new(part: &Part) -> Self {
        Self {
            node: part.node.clone(),
            branch: part.branch,
            x: rounded(part.position.x, LENGTH_DECIMALS),
            y: rounded(part.position.y, LENGTH_DECIMALS),
            angle: rounded(part.angle, LENGTH_DECIMALS),
            scale: rounded(part.scale, SCORE_DECIMALS),
            bounds: numbers(part.bounds),
            score: rounded(part.score, SCORE_DECIMALS),
            visible: part.visible,
            children: part.children.iter().map(Self::new).collect(),
        }
    }
}

pub(super) fn numbers(Rect { x, y, width, height }: Rect) -> [f64; 4] {
    [x, y, width, height].map(|length| rounded(length, LENGTH_DECIMALS))
}
