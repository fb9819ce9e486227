//! Images of a class.

use std::collections::BTreeSet;

use aog_bits::BitImage;
use rand::{Rng, RngExt};

use super::hierarchy::Hierarchy;
use super::part::Part;
use super::pattern::Pattern;
use super::window::from_ones;
use crate::error::Error;

impl Hierarchy {
    /// A clean image of the class, as large as its [`frame`](Self::frame). Each part takes a pattern by the weights and
    /// a place within its slack, and each pattern shows all its bits.
    ///
    /// # Errors
    ///
    /// As [`frame`](Self::frame).
    pub fn sample(&self, class: &str, random: &mut impl Rng) -> Result<BitImage, Error> {
        let frame = self.frame(class)?;
        // A set, so that shared parts cannot multiply beyond the cells of the frame.
        let mut placed = BTreeSet::from([(self.class_index(class)?, -frame.corner.0, -frame.corner.1)]);
        for (index, layer) in self.layers().iter().enumerate().rev() {
            let slack = |child: usize| index.checked_sub(1).map_or(0, |below| self.layers()[below][child].slack());
            for (part, row, column) in std::mem::take(&mut placed) {
                for (child, (down, right)) in choose(&layer[part], random).children() {
                    let slack = slack(child);
                    let mut stray = || random.random_range(0..=2 * slack) as isize - slack as isize;
                    placed.insert((child, row + down + stray(), column + right + stray()));
                }
            }
        }
        let ones = placed.into_iter().map(|(channel, row, column)| (channel, row as usize, column as usize));
        from_ones((self.channels(), frame.size.0, frame.size.1), ones)
    }
}

fn choose<'a>(part: &'a Part, random: &mut impl Rng) -> &'a Pattern {
    let mut left = random.random::<f64>() * part.patterns().iter().map(Pattern::weight).sum::<f64>();
    let is_drawn = |pattern: &&Pattern| {
        left -= pattern.weight();
        left < 0.0
    };
    part.patterns().iter().find(is_drawn).unwrap_or(&part.patterns()[0])
}
