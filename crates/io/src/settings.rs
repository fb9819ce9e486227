/// How images and data folders are read.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadSettings {
    /// Larger images are refused before their pixels are allocated. The default is 256 million.
    pub max_pixels: u64,
    /// The classes to read; all when empty. For data whose one class has no name, its name.
    pub classes: Vec<String>,
}

impl Default for ReadSettings {
    fn default() -> Self {
        Self { max_pixels: 256_000_000, classes: Vec::new() }
    }
}
