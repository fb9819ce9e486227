//! Segmentation templates: ways to cut a node's square into at most three regions.
//!
//! A node is 8 × 8 cells and a template three 64-bit masks, so overlaps are bit counts.

use crate::error::{Error, require};

/// Cells along a side of a node.
pub(crate) const SIDE: usize = 8;
pub(crate) const CELLS: usize = SIDE * SIDE;
pub(crate) const REGIONS: usize = 3;

/// A square of 8 × 8 cells, cut into one, two or three regions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Template {
    /// A bit for each cell of each region, by rows. Regions that it lacks come last.
    pub(crate) masks: [u64; REGIONS],
}

impl Template {
    /// The template of one region.
    pub const WHOLE: Self = Self { masks: [u64::MAX, 0, 0] };

    /// From the region of each point, where x and y run from 0 to 1. Regions are renumbered as they first occur.
    ///
    /// # Errors
    ///
    /// If there are more than three.
    pub fn from_fn(region: impl Fn(f32, f32) -> usize) -> Result<Self, Error> {
        let mut masks = [0; REGIONS];
        let mut seen = Vec::new();
        for cell in 0..CELLS {
            let [x, y] = [cell % SIDE, cell / SIDE].map(|place| (place as f32 + 0.5) / SIDE as f32);
            let own = region(x, y);
            seen.extend((!seen.contains(&own)).then_some(own));
            require(seen.len() <= REGIONS, "a template", "of at most three regions")?;
            masks[seen.iter().position(|&other| other == own).unwrap_or(0)] |= 1 << cell;
        }
        Ok(Self { masks })
    }

    /// The 30 that are used by default: the whole, 12 Ts, 2 diagonal halves, 2 of three stripes, 4 Vs, 4 diagonal
    /// bands, 4 Ys and a centred square.
    pub fn dictionary() -> Vec<Self> {
        type Cut = fn(f32, f32) -> usize;
        fn tee(x: f32, y: f32, bar: f32) -> usize {
            if y < bar { 0 } else { 1 + usize::from(x > 0.5) }
        }
        let cuts: [(Cut, usize); 10] = [
            (|_, _| 0, 1),
            (|x, y| tee(x, y, 0.5), 4),
            (|x, y| tee(x, y, 0.25), 4),
            (|x, y| tee(x, y, 0.75), 4),
            (|x, y| usize::from(x > y), 2),
            (|_, y| (3.0 * y) as usize, 2),
            (|x, y| if y < 1.0 - (2.0 * x - 1.0).abs() { 0 } else { 1 + usize::from(x > 0.5) }, 4),
            (|x, y| usize::from(x - y > -0.2) + usize::from(x - y > 0.45), 4),
            (|x, y| if y < 0.5 - (x - 0.5).abs() { 0 } else { 1 + usize::from(x > 0.5) }, 4),
            (|x, y| usize::from((x - 0.5).abs().max((y - 0.5).abs()) < 0.25), 1),
        ];
        let turned = |(cut, turns): (Cut, usize)| {
            (0..turns).flat_map(move |turn| {
                Self::from_fn(|x, y| {
                    let (x, y) = (0..turn).fold((x, y), |(x, y), _| (y, 1.0 - x));
                    cut(x, y)
                })
            })
        };
        cuts.into_iter().flat_map(turned).collect()
    }

    /// The number of regions.
    pub fn regions(&self) -> usize {
        self.masks.iter().filter(|&&mask| mask != 0).count()
    }

    /// The region at a point, where x and y run from 0 to 1.
    pub fn region(&self, x: f32, y: f32) -> usize {
        let [column, row] = [x, y].map(|at| ((at * SIDE as f32) as usize).min(SIDE - 1));
        self.region_of(row * SIDE + column)
    }

    pub(crate) fn region_of(&self, cell: usize) -> usize {
        self.masks.iter().position(|mask| mask >> cell & 1 == 1).unwrap_or(0)
    }

    /// The regions in each quarter, on the cells of the child that lies there.
    pub(crate) fn quarters(&self) -> [[u64; REGIONS]; 4] {
        std::array::from_fn(|slot| {
            let above = |cell: usize| (slot / 2 * SIDE + cell / SIDE) / 2 * SIDE + (slot % 2 * SIDE + cell % SIDE) / 2;
            self.masks.map(|mask| (0..CELLS).map(|cell| (mask >> above(cell) & 1) << cell).sum())
        })
    }
}

/// The cells of a mask.
pub(crate) fn cells(mask: u64) -> impl Iterator<Item = usize> {
    let rest = std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
    rest.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dictionary_has_thirty_different_partitions() {
        let all = Template::dictionary();
        assert_eq!((all.len(), all[0]), (30, Template::WHOLE));
        for (index, template) in all.iter().enumerate() {
            assert!(!all[..index].contains(template), "{index}");
            assert_eq!(template.masks.iter().map(|&mask| u128::from(mask)).sum::<u128>(), u64::MAX.into());
        }
        assert!(Template::from_fn(|x, _| (4.0 * x) as usize).is_err());
    }

    #[test]
    fn a_quarter_shows_what_the_whole_has_there() {
        for template in Template::dictionary() {
            for (slot, masks) in template.quarters().into_iter().enumerate() {
                for cell in 0..CELLS {
                    let [x, y] = [slot % 2 * 8 + cell % 8, slot / 2 * 8 + cell / 8].map(|at| (at as f32 + 0.5) / 16.0);
                    assert_eq!(Template { masks }.region_of(cell), template.region(x, y));
                }
            }
        }
    }
}
