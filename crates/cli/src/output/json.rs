//! A line of `parses.jsonl`.

use std::collections::BTreeMap;

use aog::vision::{Keypoint, Rect, Scene};
use aog::{Detection, Findings, Image, Mask, Part};
use serde::{Deserialize, Serialize};

use super::rounded;
use crate::pages::Page;

pub(super) const LENGTH_DECIMALS: i32 = 2;
pub(super) const SCORE_DECIMALS: i32 = 4;
pub(super) const SHARE_DECIMALS: i32 = 6;

#[derive(Serialize, Deserialize)]
pub(super) struct ImageLine {
    pub(super) image: String,
    pub(super) page: usize,
    /// Of the image's file, by which `--resume` knows that it is still the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) checksum: Option<String>,
    pub(super) width: usize,
    pub(super) height: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) objects: Option<Vec<Object>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) near_misses: Option<Vec<Object>>,
    /// A scene has these in place of both lists.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) classes: BTreeMap<String, f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Object {
    pub(super) label: String,
    pub(super) score: f64,
    #[serde(rename = "box")]
    pub(super) bounds: [f64; 4],
    pub(super) mirrored: bool,
    /// Each point's x, y, and 1 if it is visible or else 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) keypoints: Vec<(f64, f64, u8)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) keypoint_scores: Vec<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) area: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) mask: Option<RunLengths>,
    pub(super) parse: Node,
}

#[derive(Serialize, Deserialize)]
pub(super) struct RunLengths {
    pub(super) size: [usize; 2],
    pub(super) counts: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Node {
    pub(super) node: String,
    pub(super) branch: usize,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) angle: f64,
    pub(super) scale: f64,
    #[serde(rename = "box")]
    pub(super) bounds: [f64; 4],
    pub(super) score: f64,
    pub(super) visible: bool,
    pub(super) children: Vec<Node>,
}

impl ImageLine {
    pub(super) fn new(page: &Page, checksum: Option<String>, image: &Image, findings: &Findings) -> Self {
        let listed = |list: &Vec<Detection>| findings.scene.is_none().then(|| list.iter().map(Object::new).collect());
        let objects = listed(&findings.objects);
        let near_misses = listed(&findings.near_misses);
        let shares = findings.scene.iter().flat_map(Scene::shares);
        let classes = shares.map(|(class, share)| (class.name.clone(), rounded(share, SHARE_DECIMALS))).collect();
        let (width, height) = (image.width(), image.height());
        Self {
            image: page.file.to_string_lossy().into_owned(),
            page: page.number,
            checksum,
            width,
            height,
            objects,
            near_misses,
            classes,
        }
    }

    pub(super) fn objects(&self) -> &[Object] {
        self.objects.as_deref().unwrap_or_default()
    }
}

impl Object {
    fn new(detection: &Detection) -> Self {
        let points = || detection.keypoints.iter().flat_map(|keypoints| keypoints.points()).flatten();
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

pub(super) fn triple(&Keypoint { position, visible, .. }: &Keypoint) -> (f64, f64, u8) {
    (rounded(position.x, LENGTH_DECIMALS), rounded(position.y, LENGTH_DECIMALS), u8::from(visible))
}

pub(super) fn numbers(Rect { x, y, width, height }: Rect) -> [f64; 4] {
    [x, y, width, height].map(|length| rounded(length, LENGTH_DECIMALS))
}
