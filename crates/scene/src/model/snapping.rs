//! The parameters of the last pass, which moves borders to the edges of the image.

/// How borders are moved. A model stores it.
#[derive(Clone, Copy)]
pub(crate) struct Snapping {
    /// The tree's borders are in doubt by this share of the root of the photo's area.
    pub(crate) doubt: f32,
    /// A class spreads about this far over an even colour,
    pub(crate) reach: f32,
    /// and a step of so much L\*a\*b\* costs as much as that way.
    pub(crate) step: f32,
    /// The weights of the tree's log odds, of the evidence's, and of a class's share around a pixel.
    pub(crate) weights: [f32; 3],
    /// Keeps the tree and the evidence from vetoing a class.
    pub(crate) least_probability: f32,
    /// The difference of RGB at which a neighbour has half a say in a pixel of a larger image.
    pub(crate) unlike: f32,
}

impl Default for Snapping {
    fn default() -> Self {
        Self { doubt: 0.02, reach: 0.15, step: 15.0, weights: [0.5, 1.0, 8.0], least_probability: 0.002, unlike: 20.0 }
    }
}
