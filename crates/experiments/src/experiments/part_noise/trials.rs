//! Counting a detector's errors on sheets of noise, with and without its part.

use anyhow::Result;
use aog::bits::{BitImage, Template};
use aog::parts::layers::Part;

use crate::Context;
use crate::statistics::Share;

/// A sheet has this many tiles a side, each for one trial.
const TILES: usize = 50;
/// Blank cells around the part in its tile, so that suppression compares it with nothing but noise.
const MARGIN: usize = 1;

/// How a part is detected.
#[derive(Debug, Clone, Copy)]
pub(super) enum Rule {
    /// The paper's: the Hamming distance to the first template, at the threshold that errs least.
    WholeWindow,
    /// A majority of the first template's ON bits.
    Vote,
    /// Any template's vote, with non-maxima suppressed: what the next layer reads.
    Detection,
}

pub(super) struct Errors {
    pub(super) misses: Share,
    pub(super) false_alarms: Share,
}

/// Only the middle of each tile is judged, so that trials share no bits and are independent.
pub(super) fn measure(context: &Context, part: &Part, rule: Rule, noise: f64) -> Result<Errors> {
    let bits = part.patterns()[0].bits();
    let tile = (bits.height() + 2 * MARGIN, bits.width() + 2 * MARGIN);
    let corners = || (0..TILES * TILES).map(|index| (index / TILES * tile.0 + MARGIN, index % TILES * tile.1 + MARGIN));
    let blank = BitImage::zeros((bits.channels(), TILES * tile.0, TILES * tile.1))?;
    let mut full = blank.clone();
    corners().try_for_each(|(row, column)| full.paste(bits, (row as isize, column as isize)))?;

    let wrong = |sheet: &BitImage, is_there: bool| {
        let purpose = format!("{} {rule:?} {noise} {is_there}", part.name());
        let verdicts = context.repeat(&purpose, context.pick(120, 2), |random| {
            let mut sheet = sheet.clone();
            sheet.add_noise(noise, random)?;
            let (map, (down, right)) = detect(part, rule, noise, &sheet)?;
            Ok(corners().map(|(row, column)| map.get(0, row + down, column + right) != is_there).collect::<Vec<_>>())
        });
        verdicts.map(|verdicts| Share::of(verdicts.concat()))
    };
    Ok(Errors { misses: wrong(&full, true)?, false_alarms: wrong(&blank, false)? })
}

/// A map, and how far from a template's corner it reports it.
fn detect(part: &Part, rule: Rule, noise: f64, sheet: &BitImage) -> Result<(BitImage, (usize, usize))> {
    let first = &part.patterns()[0];
    Ok(match rule {
        Rule::WholeWindow => {
            let template = Template::hamming(first.bits())?;
            let best =
                aog::pac::Part::new(template.greatest(), noise)?.against(first.bits().count_ones())?.best_rates();
            (template.at_most(sheet, best.threshold)?, (0, 0))
        }
        Rule::Vote => (Part::new(part.name(), vec![first.clone()], 0)?.respond(sheet)?, first.anchor()),
        Rule::Detection => (part.detect(sheet)?, first.anchor()),
    })
}
