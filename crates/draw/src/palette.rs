//! The colours of parts.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Colour(pub(crate) [u8; 3]);

/// Bright enough to show on a photo, and ordered so that neighbouring parts differ in lightness as well as hue.
const BRANCHES: [[u8; 3]; 8] = [
    [0x2f, 0x80, 0xed],
    [0xf5, 0xa6, 0x23],
    [0xd6, 0x3f, 0x9c],
    [0x17, 0xb8, 0x90],
    [0x8b, 0x5c, 0xf6],
    [0xef, 0x53, 0x3b],
    [0x2c, 0xc3, 0xe8],
    [0x9a, 0xb8, 0x1c],
];

impl Colour {
    pub(crate) const ROOT: Self = Self([0x52, 0x60, 0x73]);
    /// A bone between two parts.
    pub(crate) const LINK: Self = Self([0xff; 3]);

    /// The colour of a child of the root, and of everything below it.
    pub(crate) fn of_branch(index: usize) -> Self {
        Self(BRANCHES[index % BRANCHES.len()])
    }

    /// The colour of a child of a part of this colour at `depth`.
    pub(crate) fn of_child(self, depth: usize, index: usize) -> Self {
        if depth == 0 { Self::of_branch(index) } else { self }
    }
}

impl std::fmt::Display for Colour {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self([red, green, blue]) = self;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}
