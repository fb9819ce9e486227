//! The data of a trained model.

pub(crate) mod boxes;
pub(crate) mod grammar;

use std::sync::LazyLock;

use aog_detect::Calibration;
use aog_graph::{Graph, GraphBuilder};
use aog_vision::{Image, PartSketch, Point};

use self::grammar::{Grammar, PARTS, TYPES};
use crate::network::Network;

/// Time and memory grow with the classes, and the network's width does not.
pub(crate) const MOST_CLASSES: usize = 100;
/// The side of a picture of a symbol or a part.
pub(crate) const PICTURE: usize = 48;

/// AND/OR graphs of one or more classes, over terminals that they share. Made by [`train`](crate::train), or
/// deserialised.
#[derive(Debug, Clone)]
pub struct HandwritingModel {
    pub(crate) network: Network,
    pub(crate) grammar: Grammar,
    /// At least one, in the order of their labels.
    pub(crate) classes: Vec<Class>,
    /// From the probability of a class to its score.
    pub(crate) calibration: Calibration,
}

#[derive(Debug, Clone)]
pub(crate) struct Class {
    pub(crate) label: String,
    pub(crate) level: Level,
    /// The width and height of its usual box, in model pixels.
    pub(crate) size: Point,
    /// Grey levels of a marked symbol, and then of each type of each part where it fitted best.
    pub(crate) pictures: Vec<Vec<u8>>,
}

/// How a page is read for the classes of about one size.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Level {
    /// Image pixels per model pixel.
    pub(crate) scale: f32,
    /// What makes a stroke full ink, though it be thinner than a model pixel.
    pub(crate) gain: f32,
}

impl HandwritingModel {
    /// The names of the classes, in order.
    pub fn labels(&self) -> Vec<&str> {
        self.classes.iter().map(|class| class.label.as_str()).collect()
    }

    /// The graph that each class has. Its leaves are the network's responses.
    pub fn graph(&self) -> Option<&Graph> {
        static GRAPH: LazyLock<Option<Graph>> = LazyLock::new(|| {
            let mut builder = GraphBuilder::new();
            let mut children = vec![builder.leaf("whole")];
            for name in (0..PARTS).map(part_name) {
                let types: Vec<_> = (0..TYPES).map(|branch| builder.leaf(format!("{name} {branch}"))).collect();
                children.push(builder.or(name, types));
            }
            let root = builder.and("symbol", children);
            builder.build([root]).ok()
        });
        GRAPH.as_ref()
    }

    /// A class's parts, with each type as it looks in the marked symbol that it fits best.
    pub fn sketch(&self, label: &str) -> Option<PartSketch> {
        let (whole, parts) = self.classes.iter().find(|class| class.label == label)?.pictures.split_first()?;
        let picture = |greys: &Vec<u8>| Image::from_fn(PICTURE, PICTURE, |x, y| [greys[y * PICTURE + x]; 3]);
        let part = |(part, types): (usize, &[Vec<u8>])| {
            PartSketch::new(part_name(part), types.iter().map(picture).collect(), Vec::new())
        };
        Some(PartSketch::new(label, vec![picture(whole)], parts.chunks(TYPES).enumerate().map(part).collect()))
    }
}

/// By where it lay when training began.
pub(crate) fn part_name(part: usize) -> String {
    ["upper left", "upper right", "lower left", "lower right"][part].to_owned()
}
