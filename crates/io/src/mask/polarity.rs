//! Whether a binary mask is light on dark, or dark on light.
//!
//! The ground is what lies along the border. An object may fill its frame, though, so the masks of a folder decide
//! together wherever one alone leaves doubt.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::values::Values;

use crate::region::{Region, Run};
use crate::turn::Size;

/// Masks are inverted if, in the median, the light side has this share of the border. Tight crops stay below it.
const GROUND_SHARE: f64 = 0.75;

#[derive(Debug)]
pub(super) struct Polarity {
    /// Each a file and its plane.
    pub(super) voters: Vec<(PathBuf, usize)>,
    are_inverted: OnceLock<bool>,
}

impl Polarity {
    pub(super) fn among(masks: &[(PathBuf, usize)]) -> Self {
        const VOTERS: usize = 9;
        let voters = masks.iter().step_by(masks.len().div_ceil(VOTERS).max(1)).cloned().collect();
        Self { voters, are_inverted: OnceLock::new() }
    }

    /// Whether the light figure of a mask is the ground.
    pub(super) fn is_ground(&self, figure: &Region, size: Size, max_pixels: u64) -> bool {
        /// A value with this share of the border is ground, whatever the other masks do.
        const SURE_SHARE: f64 = 0.99;
        /// A figure this large with the whole border is a close-up, and what is dark in it a hole.
        const FILLING_SHARE: f64 = 0.95;
        let border = border_share(figure, size);
        let area = figure.area() as f64 / (size.0 * size.1) as f64;
        let is_sure = border >= SURE_SHARE && area < FILLING_SHARE;
        is_sure || border > 1.0 - GROUND_SHARE && *self.are_inverted.get_or_init(|| self.vote(max_pixels))
    }

    fn vote(&self, max_pixels: u64) -> bool {
        let share = |(file, plane): &(PathBuf, usize)| {
            let values = Values::read(file, *plane, max_pixels).ok()?;
            let size = (values.width, values.height);
            match &values.regions()[..] {
                [figure] => (figure.area() < size.0 * size.1).then(|| border_share(figure, size)),
                regions => (!regions.is_empty()).then_some(0.0),
            }
        };
        let mut shares: Vec<f64> = self.voters.iter().filter_map(share).collect();
        shares.sort_by(f64::total_cmp);
        shares.get(shares.len().saturating_sub(1) / 2).is_some_and(|&median| median >= GROUND_SHARE)
    }
}

fn border_share(figure: &Region, (width, height): Size) -> f64 {
    let on_border = |Run { row, columns }: &Run| {
        let across = columns.len() * (usize::from(*row == 0) + usize::from(row + 1 == height));
        across + usize::from(columns.start == 0) + usize::from(columns.end == width)
    };
    figure.runs.iter().map(on_border).sum::<usize>() as f64 / (2 * (width + height)) as f64
}

/// The other pixels, for runs in reading order.
pub(super) fn complement(figure: &Region, (width, height): Size) -> Region {
    let mut runs = Vec::new();
    let mut rest = figure.runs.iter().peekable();
    for row in 0..height {
        let mut start = 0;
        while let Some(run) = rest.next_if(|run| run.row == row) {
            runs.push(Run { row, columns: start..run.columns.start });
            start = run.columns.end;
        }
        runs.push(Run { row, columns: start..width });
    }
    runs.retain(|run| !run.columns.is_empty());
    Region { runs }
}
