//! Layers of parts.

use std::collections::HashSet;

use aog_bits::BitImage;
use aog_graph::MAX_DEPTH;

use super::detect::{detect_layer, respond_layer};
use super::part::Part;
use super::window::Window;
use crate::error::{Error, require, require_of};

/// A frame is allocated whole, so a stored hierarchy may not claim just any size. A graph has the same limit.
const MAX_FRAME_BITS: usize = 1 << 28;

/// Layers of parts. The first reads the image, each other reads the stacked maps of the one below, and the parts of the
/// last are the classes. However many patterns use a part, it is stored and matched once.
#[derive(Debug, Clone, PartialEq)]
pub struct Hierarchy {
    layers: Vec<Vec<Part>>,
}

impl Hierarchy {
    /// A hierarchy of these layers, from the lowest up.
    ///
    /// # Errors
    ///
    /// If there are not 1 to 64 layers, one is empty or repeats a name, the parts of the first differ in their
    /// channels, or another part does not have a channel for each part below it.
    pub fn new(layers: Vec<Vec<Part>>) -> Result<Self, Error> {
        check_layers(&layers)?;
        Ok(Self { layers })
    }

    /// The layers, from the lowest up.
    pub fn layers(&self) -> &[Vec<Part>] {
        &self.layers
    }

    /// The parts of the top layer.
    pub fn classes(&self) -> &[Part] {
        &self.layers[self.layers.len() - 1]
    }

    /// The channels of the images that it reads.
    pub fn channels(&self) -> usize {
        self.layers[0][0].channels()
    }

    /// For each layer, an image with a channel for each part: its [detections](Part::detect), dilated by its slack.
    ///
    /// # Errors
    ///
    /// If the image has other channels than the hierarchy.
    pub fn detect(&self, image: &BitImage) -> Result<Vec<BitImage>, Error> {
        self.climb(image, detect_layer)
    }

    /// The same by the [fast path](Part::respond), which suppresses nothing.
    ///
    /// # Errors
    ///
    /// If the image has other channels than the hierarchy.
    pub fn respond(&self, image: &BitImage) -> Result<Vec<BitImage>, Error> {
        self.climb(image, respond_layer)
    }

    /// The cells that a class can reach, as seen from its anchor. Its [`graph`](Self::graph) reads an image of this
    /// size, and its [samples](Self::sample) fill one.
    ///
    /// # Errors
    ///
    /// If there is no such class, or the frame has more than 2²⁸ bits.
    pub fn frame(&self, class: &str) -> Result<Window, Error> {
        let mut reaches: Vec<Reach> = Vec::new();
        for (index, layer) in self.layers.iter().enumerate() {
            let below = index.checked_sub(1).map(|below| (&self.layers[below][..], &reaches[..]));
            reaches = layer.iter().map(|part| reach(part, below)).collect();
        }
        let [up, left, down, right] = reaches[self.class_index(class)?];
        let size = ((up + down + 1) as usize, (left + right + 1) as usize);
        let bits = size.0.saturating_mul(size.1).saturating_mul(self.channels());
        require_of(class, bits <= MAX_FRAME_BITS, "reaches over more than 2^28 bits")?;
        Ok(Window::new((-up, -left), size))
    }

    pub(super) fn class_index(&self, class: &str) -> Result<usize, Error> {
        self.classes().iter().position(|part| part.name() == class).ok_or_else(|| Error::UnknownClass(class.into()))
    }

    fn climb(
        &self,
        image: &BitImage,
        step: fn(&[Part], &BitImage) -> Result<BitImage, Error>,
    ) -> Result<Vec<BitImage>, Error> {
        let mut maps = Vec::with_capacity(self.layers.len());
        for layer in &self.layers {
            maps.push(step(layer, maps.last().unwrap_or(image))?);
        }
        Ok(maps)
    }
}

pub(super) fn check_layers(layers: &[Vec<Part>]) -> Result<(), Error> {
    require((1..=MAX_DEPTH).contains(&layers.len()), "the number of layers", "from 1 to 64")?;
    require(layers.iter().all(|layer| !layer.is_empty()), "the number of parts in a layer", "at least 1")?;
    let mut channels = layers[0][0].channels();
    for layer in layers {
        let mut names = HashSet::new();
        for part in layer {
            require_of(part.name(), names.insert(part.name()), "is in its layer twice")?;
            require_of(part.name(), part.channels() == channels, "does not have the channels of the layer below")?;
        }
        channels = layer.len();
    }
    Ok(())
}

/// Cells from an anchor up, left, down and right.
type Reach = [isize; 4];

fn reach(part: &Part, below: Option<(&[Part], &[Reach])>) -> Reach {
    let mut most = [0; 4];
    let mut cover = |reach: Reach| most = std::array::from_fn(|side| reach[side].max(most[side]));
    for pattern in part.patterns() {
        let (top, left) = pattern.anchor();
        let (_, height, width) = pattern.bits().shape();
        cover([top, left, height - 1 - top, width - 1 - left].map(|cells| cells as isize));
        let Some((parts, reaches)) = below else { continue };
        for (child, (down, right)) in pattern.children() {
            let offsets = [-down, -right, down, right];
            cover(std::array::from_fn(|side| offsets[side] + reaches[child][side] + parts[child].slack() as isize));
        }
    }
    most
}
