/// Why an image, a mask or an example could not be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An image needs at least one pixel.
    #[error("the image has no pixels")]
    EmptyImage,
    /// The buffer does not hold three bytes for each pixel.
    #[error("{bytes} bytes are not an RGB image of {width}×{height} pixels")]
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
}
