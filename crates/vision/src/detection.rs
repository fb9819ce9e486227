//! What a model found: objects, and the parse tree of each.

use crate::{Image, Keypoints, Mask, Point, Rect, Scene};

/// What a model found in one image.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Findings {
    /// The accepted objects, best first.
    pub objects: Vec<Detection>,
    /// The best rejected candidates that overlap no better one, up to ten of a class, best first and without masks.
    pub near_misses: Vec<Detection>,
    /// The class of every pixel, which a scene model gives in place of objects.
    pub scene: Option<Scene>,
}

/// One object, or one candidate for an object.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Detection {
    /// The name of its class.
    pub label: String,
    /// Higher is better, and 0 is the model's own threshold. Comparable across images and classes.
    pub score: f32,
    /// Its box in the image.
    pub bounds: Rect,
    /// The corners of its example's box as that lies on it, from the top left to the top right and on. Only rigid parts
    /// and printed symbols have them, where their edges fit; the root of the parse then has a sub-pixel pose.
    pub corners: Option<[Point; 4]>,
    /// Whether it faces the other way than the model does.
    pub mirrored: bool,
    /// Whether the image's edge cuts it, so that its size is not the whole object's.
    pub cut: bool,
    /// Its pixels, at the image's size.
    pub mask: Option<Mask>,
    /// Its named points, if the model was trained on them.
    pub keypoints: Option<Keypoints>,
    /// How odd its shape is for its class: about 1 for a usual object that training has not seen, and above 2 for few.
    /// None if the model cannot tell.
    pub oddness: Option<f32>,
    /// Which part was seen where.
    pub parse: Part,
}

impl Detection {
    /// An unmirrored detection without a mask, which takes its score and box from the root of its parse.
    pub fn new(label: impl Into<String>, parse: Part) -> Self {
        let label = label.into();
        let score = parse.score;
        let bounds = parse.bounds;
        Self {
            label,
            score,
            bounds,
            corners: None,
            mirrored: false,
            cut: false,
            mask: None,
            keypoints: None,
            oddness: None,
            parse,
        }
    }
}

/// A node of a parse tree, placed in the image.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// The part's name in the model.
    pub node: String,
    /// Which of the part's types was chosen.
    pub branch: usize,
    /// Its centre.
    pub position: Point,
    /// Degrees, clockwise on screen.
    pub angle: f32,
    /// Image pixels per model pixel.
    pub scale: f32,
    /// Its box in the image.
    pub bounds: Rect,
    /// How well it and the parts below it match; higher is better.
    pub score: f32,
    /// False for a part that was not seen, and is placed where the others suggest.
    pub visible: bool,
    /// The parts that it is made of.
    pub children: Vec<Part>,
}

impl Part {
    /// A visible, upright part of unit scale in the middle of its box, without children.
    pub fn new(node: impl Into<String>, bounds: Rect, score: f32) -> Self {
        let node = node.into();
        let position = bounds.centre();
        Self { node, branch: 0, position, angle: 0.0, scale: 1.0, bounds, score, visible: true, children: Vec::new() }
    }
}

/// A learned part as people should see it: an OR of its types, each an AND of the same children.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PartSketch {
    /// The name that parses call it by.
    pub node: String,
    /// A picture of each type, by branch.
    pub pictures: Vec<Image>,
    /// The parts that it is made of.
    pub children: Vec<PartSketch>,
}

impl PartSketch {
    /// A sketch from its name, pictures and children.
    pub fn new(node: impl Into<String>, pictures: Vec<Image>, children: Vec<Self>) -> Self {
        Self { node: node.into(), pictures, children }
    }
}
