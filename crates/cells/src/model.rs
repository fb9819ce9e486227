//! The trained model. This is data only: [`search`](crate::search) parses with it, and [`learn`](crate::learn) makes it.

pub(crate) mod potentials;
mod ring;

use std::sync::LazyLock;

use aog_detect::Calibration;
use aog_graph::{Graph, GraphBuilder};
use aog_vision::{Image, PartSketch, Point};

pub(crate) use self::ring::{DIRECTIONS, RAYS, Ring};
use crate::features::Extractor;
use crate::network::Network;

pub(crate) const ROOT: &str = "object";

/// One class of cells. Made by [`train`](crate::train), or deserialised.
#[derive(Debug, Clone)]
pub struct CellModel {
    pub(crate) label: String,
    pub(crate) extractor: Extractor,
    /// The usual brightness of the ground in training, from 0 to 1.
    pub(crate) ground: f32,
    pub(crate) network: Network,
    pub(crate) calibration: Calibration,
    /// Image pixels per model pixel, at the magnification of training.
    pub(crate) scale: f32,
    /// The side of a square with a usual object's area, in model pixels.
    pub(crate) size: f32,
    /// The least, usual and greatest length of the objects in training, in image pixels.
    pub(crate) lengths: [f32; 3],
    /// Whether it was learned from masks, and so gives them.
    pub(crate) segments: bool,
}

impl CellModel {
    /// The name of its class.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Whether it was learned from masks, and so gives them.
    pub fn segments(&self) -> bool {
        self.segments
    }

    /// Its graph: an AND of the points on the ring.
    pub fn graph(&self) -> Option<&Graph> {
        static GRAPH: LazyLock<Option<Graph>> = LazyLock::new(|| {
            let mut builder = GraphBuilder::new();
            let points: Vec<_> = (0..RAYS).map(|ray| builder.leaf(point_name(ray))).collect();
            let root = builder.and(ROOT, points);
            builder.build([root]).ok()
        });
        GRAPH.as_ref()
    }

    /// Its parts, each as a dot on a disc that is lighter or darker than its ground, as the objects are.
    pub fn sketch(&self) -> PartSketch {
        const SIDE: usize = 48;
        const RADIUS: f32 = 17.0;

        let picture = |marks: &[Point]| {
            Image::from_fn(SIDE, SIDE, |x, y| {
                let at = Point::new(x as f32, y as f32) - Point::new(0.5, 0.5) * (SIDE - 1) as f32;
                if marks.iter().any(|&mark| (at - mark * RADIUS).length() < 2.2) {
                    return [226, 88, 34];
                }
                if (at.length() < RADIUS) == (self.extractor.polarity > 0.0) { [244, 241, 234] } else { [52, 64, 86] }
            })
        };
        let point = |ray: usize| PartSketch::new(point_name(ray), vec![picture(&DIRECTIONS[ray..=ray])], Vec::new());
        PartSketch::new(ROOT, vec![picture(&DIRECTIONS)], (0..RAYS).map(point).collect())
    }
}

pub(crate) fn point_name(ray: usize) -> String {
    format!("point{ray}")
}
