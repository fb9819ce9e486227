use crate::Error;

/// How to train. Start from [`default`](Self::default) and change fields.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TrainSettings {
    /// Decides every random choice.
    pub seed: u64,
    /// Keeps only this many objects of each class, drawn by the seed.
    pub examples: Option<usize>,
    /// Passes of the perceptron over the objects. With 0 the weights stay at their closed-form start.
    pub epochs: usize,
    /// Whether sibling parts pay for the shape of the triangles that they form.
    pub triplets: bool,
}

impl Default for TrainSettings {
    fn default() -> Self {
        Self { seed: 0, examples: None, epochs: 4, triplets: true }
    }
}

/// Which turns of the object to search.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Rotation {
    /// Only as it stood in training.
    #[default]
    None,
    /// Up to this many degrees either way; 180 is every turn.
    Within(f32),
    /// The four right angles.
    Quarters,
}

/// How to search an image. Start from [`default`](Self::default) and change fields.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ParseSettings {
    /// Which turns to search.
    pub rotation: Rotation,
    /// The least and greatest length of the object's longer side, in pixels. By default, the shares of the frame that
    /// were seen in training, widened 1.5 times each way.
    pub size: Option<(f32, f32)>,
    /// Whether to search mirror images too.
    pub mirror: bool,
    /// The least score of an accepted object; 0 is the model's own threshold.
    pub threshold: f32,
    /// Scores every part at every place, instead of only near the places that the larger parts suggest.
    pub exact: bool,
}

impl Default for ParseSettings {
    fn default() -> Self {
        Self { rotation: Rotation::None, size: None, mirror: true, threshold: 0.0, exact: false }
    }
}

impl ParseSettings {
    /// Checks that every setting is in range.
    pub fn check(&self) -> Result<(), Error> {
        let require = |holds, name, requirement| if holds { Ok(()) } else { Err(Error::Setting { name, requirement }) };
        if let Rotation::Within(degrees) = self.rotation {
            require((0.0..=180.0).contains(&degrees), "rotation", "from 0 to 180 degrees")?;
        }
        if let Some((least, greatest)) = self.size {
            let ordered = 1.0 <= least && least <= greatest && greatest.is_finite();
            require(ordered, "size", "two lengths of at least one pixel, the smaller first")?;
        }
        require(!self.threshold.is_nan(), "threshold", "a number")
    }
}
