//! The errors of this crate.

/// Why an image, an annotation or a setting was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An image needs at least one pixel.
    #[error("the image has no pixels")]
    EmptyImage,
    /// The buffer is too short or too long for the pixels.
    #[error("{bytes} bytes do not fit an image of {width}×{height} pixels")]
    BufferLength {
        /// The declared width.
        width: usize,
        /// The declared height.
        height: usize,
        /// The length of the buffer.
        bytes: usize,
    },
    /// An annotation needs at least one object pixel.
    #[error("the mask marks no object")]
    EmptyMask,
    /// An annotation's box needs finite corners and an area.
    #[error("the box has no area, or is not finite")]
    BadBox,
    /// A loaded model reads a feature map that has not been attached.
    #[error("the model was trained with the features `{0}`; attach them to it first")]
    MissingFeatures(String),
    /// A model was given another feature map than it was trained with.
    #[error("the model was trained with the features `{wanted}`, and these are `{given}`")]
    #[non_exhaustive]
    OtherFeatures {
        /// The name of the model's.
        wanted: String,
        /// That of the other.
        given: String,
    },
    /// A setting is out of range.
    #[error("`{name}` must be {requirement}")]
    #[non_exhaustive]
    Setting {
        /// The setting to change.
        name: &'static str,
        /// What it must be.
        requirement: &'static str,
    },
}

pub(crate) fn require(holds: bool, name: &'static str, requirement: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Setting { name, requirement }) }
}
