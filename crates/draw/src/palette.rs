//! The colours of parts.

use aog_vision::{Part, Point};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Colour(pub(crate) [u8; 3]);

/// Bright enough to show on a photo, and ordered so that neighbouring parts differ in lightness as well as hue.
const BRANCHES: [u32; 8] = [0x2f80ed, 0xf5a623, 0xd63f9c, 0x17b890, 0x8b5cf6, 0xef533b, 0x2cc3e8, 0x9ab81c];

/// The channels of a colour written as `0xRRGGBB`.
pub(crate) const fn rgb(hex: u32) -> [u8; 3] {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue]
}

impl Colour {
    pub(crate) const ROOT: Self = Self([0x52, 0x60, 0x73]);
    /// A bone between two parts.
    pub(crate) const LINK: Self = Self([0xff; 3]);

    /// The colour of a child of the root, and of everything below it.
    pub(crate) fn of_branch(index: usize) -> Self {
        Self(rgb(BRANCHES[index % BRANCHES.len()]))
    }

    /// The colour of a class. After those of the branches, hues go round by the golden angle, darker and lighter in turn.
    pub(crate) fn of_class(index: usize) -> Self {
        const GOLDEN_TURN: f32 = 0.381_966;
        /// The least and greatest channel.
        const RANGES: [(f32, f32); 3] = [(0.0, 165.0), (60.0, 235.0), (10.0, 205.0)];
        let Some(step) = index.checked_sub(BRANCHES.len()) else { return Self::of_branch(index) };
        let (least, most) = RANGES[step % RANGES.len()];
        let channel = |offset: f32| {
            let hue = (step as f32 * GOLDEN_TURN + offset).fract();
            (least + (most - least) * ((6.0 * hue - 3.0).abs() - 1.0).clamp(0.0, 1.0)) as u8
        };
        Self([0.0, 2.0 / 3.0, 1.0 / 3.0].map(channel))
    }

    /// A shade of it for text on a ground of some grey level, and the colour of that text's halo.
    pub(crate) fn legible_on(self, ground: u8) -> [[u8; 3]; 2] {
        match ground >= 100 {
            true => [self.0.map(|channel| channel - channel / 3), [0xff; 3]],
            false => [self.0.map(|channel| channel + (u8::MAX - channel) / 2), [0; 3]],
        }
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

/// The childless parts below the root, each with its colour.
pub(crate) fn leaves(root: &Part) -> Vec<(&Part, Colour)> {
    let mut open: Vec<_> = root.children.iter().zip((0..).map(Colour::of_branch)).collect();
    let mut leaves = Vec::new();
    while let Some((part, colour)) = open.pop() {
        if part.children.is_empty() {
            leaves.push((part, colour));
        }
        open.extend(part.children.iter().map(|child| (child, colour)));
    }
    leaves
}

pub(crate) fn nearest_colour(leaves: &[(&Part, Colour)], place: Point) -> Colour {
    let distances = leaves.iter().map(|&(leaf, colour)| ((leaf.position - place).dot(leaf.position - place), colour));
    distances.min_by(|one, other| one.0.total_cmp(&other.0)).map_or(Colour::of_branch(0), |(_, colour)| colour)
}
