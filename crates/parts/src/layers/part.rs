//! The OR of patterns.

use super::pattern::Pattern;
use crate::error::{Error, require_of};

/// The most cells of slack, and of shift in alignment. The work of both grows with its square.
pub(crate) const MAX_PLAY: usize = 256;

/// A named OR of patterns, which may differ in size.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    name: String,
    patterns: Vec<Pattern>,
    slack: usize,
}

impl Part {
    /// A part that may lie up to `slack` cells, along each axis, from where the next layer expects it.
    ///
    /// # Errors
    ///
    /// If the name is empty, there are no patterns, they differ in their channels, or the slack is above 256.
    pub fn new(name: impl Into<String>, patterns: Vec<Pattern>, slack: usize) -> Result<Self, Error> {
        let name = name.into();
        require_of(&name, !name.is_empty(), "has no name")?;
        require_of(&name, !patterns.is_empty(), "has no patterns")?;
        let is_even = patterns.iter().all(|pattern| pattern.bits().channels() == patterns[0].bits().channels());
        require_of(&name, is_even, "has patterns that differ in their number of channels")?;
        require_of(&name, slack <= MAX_PLAY, "has a slack of more than 256 cells")?;
        Ok(Self { name, patterns, slack })
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its alternatives; at least one.
    pub fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    /// The cells by which its map is dilated before the next layer reads it.
    pub fn slack(&self) -> usize {
        self.slack
    }

    /// The channels of the images that it reads.
    pub fn channels(&self) -> usize {
        self.patterns[0].bits().channels()
    }

    /// The same part over a layer that has gained channels at its end.
    pub(crate) fn widened(&self, channels: usize) -> Result<Self, Error> {
        let patterns = self.patterns.iter().map(|pattern| pattern.widened(channels)).collect::<Result<_, _>>()?;
        Self::new(&self.name, patterns, self.slack)
    }
}
