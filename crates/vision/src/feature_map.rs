//! Dense features behind one trait, so that a model can read a pretrained network without knowing it.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array2, ArrayView3};

use crate::{Error, hog};

/// Gives a vector for each square cell of an image.
pub trait FeatureMap: Debug + Send + Sync {
    /// What a model records of it. Maps that give other numbers must have other names.
    fn name(&self) -> &str;

    /// The pixels along a side of a cell.
    fn cell(&self) -> usize;

    /// The length of a cell's vector.
    fn channels(&self) -> usize;

    /// The channels that say what a thing is, whatever its pose and light. Their mean over an object tells its class.
    fn semantic(&self) -> Range<usize> {
        0..self.channels()
    }

    /// A row for each whole cell, row by row, of three sRGB planes that run from 0 to 1.
    fn describe(&self, rgb: ArrayView3<f32>) -> Array2<f32>;
}

impl PartialEq for dyn FeatureMap {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl FeatureMap for hog::Parameters {
    fn name(&self) -> &str {
        "hog"
    }

    fn cell(&self) -> usize {
        hog::SIDE
    }

    fn channels(&self) -> usize {
        hog::CHANNELS
    }

    fn describe(&self, rgb: ArrayView3<f32>) -> Array2<f32> {
        let planes = self.features(rgb);
        let (channels, rows, columns) = planes.dim();
        Array2::from_shape_fn((rows * columns, channels), |(at, channel)| planes[[channel, at / columns, at % columns]])
    }
}

/// The feature map that a model was trained with. A model's file holds only its name, so a loaded model lacks it until
/// it is attached.
#[derive(Debug, Clone)]
pub struct FeatureSlot {
    name: String,
    channels: usize,
    map: Option<Arc<dyn FeatureMap>>,
}

impl FeatureSlot {
    /// One that holds this map.
    pub fn new(map: Arc<dyn FeatureMap>) -> Self {
        Self { name: map.name().to_owned(), channels: map.channels(), map: Some(map) }
    }

    /// One that waits for a map.
    pub fn empty(name: String, channels: usize) -> Self {
        Self { name, channels, map: None }
    }

    /// That of the map.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Those of the map.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// Fails if it is another map.
    pub fn attach(&mut self, map: Arc<dyn FeatureMap>) -> Result<(), Error> {
        if map.name() != self.name || map.channels() != self.channels {
            return Err(Error::OtherFeatures { wanted: self.name.clone(), given: map.name().to_owned() });
        }
        self.map = Some(map);
        Ok(())
    }

    /// Fails if none is attached.
    pub fn map(&self) -> Result<&dyn FeatureMap, Error> {
        self.map.as_deref().ok_or_else(|| Error::MissingFeatures(self.name.clone()))
    }
}
