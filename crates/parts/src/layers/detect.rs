//! From an image to the maps of its parts.

use aog_bits::BitImage;

use super::part::Part;
use super::pattern::Pattern;
use super::window::{Window, from_ones};
use crate::error::Error;

/// The maps of a layer's parts, stacked and dilated as the next layer reads them.
pub(crate) fn detect_layer(parts: &[Part], image: &BitImage) -> Result<BitImage, Error> {
    stack(parts, image, Padded::maxima)
}

/// The same without suppression.
pub(crate) fn respond_layer(parts: &[Part], image: &BitImage) -> Result<BitImage, Error> {
    stack(parts, image, Padded::quorate)
}

fn stack(
    parts: &[Part],
    image: &BitImage,
    map: fn(&Padded, &Part) -> Result<BitImage, Error>,
) -> Result<BitImage, Error> {
    let padded = Padded::new(image, parts)?;
    let maps = parts.iter().map(|part| Ok(map(&padded, part)?.dilated(part.slack())));
    Ok(BitImage::stack(&maps.collect::<Result<Vec<_>, Error>>()?)?)
}

/// An image with a blank margin, so that every pattern of some parts can have its anchor on any cell.
pub(super) struct Padded {
    image: BitImage,
    margin: (usize, usize),
    /// The size without the margin.
    size: (usize, usize),
}

impl Padded {
    pub(super) fn new(image: &BitImage, parts: &[Part]) -> Result<Self, Error> {
        let anchors = parts.iter().flat_map(Part::patterns).map(Pattern::anchor);
        let margin = anchors.fold((0, 0), |most, anchor| (anchor.0.max(most.0), anchor.1.max(most.1)));
        let size = (image.height(), image.width());
        let window = Window::new((0, 0), size).resized((size.0 + 2 * margin.0, size.1 + 2 * margin.1));
        Ok(Self { image: window.crop(image)?, margin, size })
    }

    /// The position of the pattern that puts its anchor on the image's first cell.
    fn first_position(&self, pattern: &Pattern) -> (usize, usize) {
        (self.margin.0 - pattern.anchor().0, self.margin.1 - pattern.anchor().1)
    }

    /// The anchors at which any pattern reaches its quorum.
    pub(super) fn quorate(&self, part: &Part) -> Result<BitImage, Error> {
        part.patterns().iter().try_fold(BitImage::zeros((1, self.size.0, self.size.1))?, |map, pattern| {
            let positions = pattern.template().at_least(&self.image, pattern.quorum())?;
            Ok(map.or(&positions.cropped(self.first_position(pattern), self.size)?)?)
        })
    }

    /// Those of them that no neighbour beats.
    pub(super) fn maxima(&self, part: &Part) -> Result<BitImage, Error> {
        let (height, width) = self.size;
        let leads = self.leads(part)?;
        let around = |middle: usize, side: usize| middle.saturating_sub(1)..side.min(middle + 2);
        let is_maximum = |row: usize, column: usize, lead: u16| {
            around(row, height)
                .all(|row| leads[row * width..][around(column, width)].iter().all(|&other| other <= lead))
        };
        let quorate = leads.iter().enumerate().filter(|&(_, &lead)| lead > 0);
        let maxima = quorate.map(|(cell, &lead)| (cell / width, cell % width, lead));
        let maxima = maxima.filter(|&(row, column, lead)| is_maximum(row, column, lead));
        from_ones((1, height, width), maxima.map(|(row, column, _)| (0, row, column)))
    }

    /// For each anchor, the most hits that a pattern would have to lose to fall short of its quorum.
    fn leads(&self, part: &Part) -> Result<Vec<u16>, Error> {
        let mut leads = vec![0; self.size.0 * self.size.1];
        let mut hits = Vec::new();
        for pattern in part.patterns() {
            let (rows, columns) = pattern.template().positions(&self.image)?;
            hits.resize(rows * columns, 0);
            pattern.template().count_into(&self.image, &mut hits)?;
            let (top, left) = self.first_position(pattern);
            let too_few = (pattern.quorum() - 1) as u16;
            for (leads, hits) in leads.chunks_exact_mut(self.size.1).zip(hits.chunks_exact(columns).skip(top)) {
                for (lead, hits) in leads.iter_mut().zip(&hits[left..]) {
                    *lead = hits.saturating_sub(too_few).max(*lead);
                }
            }
        }
        Ok(leads)
    }
}

impl Part {
    /// One channel of the image's size, ON at each anchor where a pattern reaches its quorum, unless at one of the
    /// eight neighbours a pattern passes its own by more. Ties all stay. Patterns may overhang the border.
    ///
    /// # Errors
    ///
    /// If the image has other channels than the part.
    pub fn detect(&self, image: &BitImage) -> Result<BitImage, Error> {
        Padded::new(image, std::slice::from_ref(self))?.maxima(self)
    }

    /// The fast path: ON within the slack of every anchor where a pattern reaches its quorum. Nothing is suppressed, so
    /// no counts are stored.
    ///
    /// # Errors
    ///
    /// If the image has other channels than the part.
    pub fn respond(&self, image: &BitImage) -> Result<BitImage, Error> {
        Ok(Padded::new(image, std::slice::from_ref(self))?.quorate(self)?.dilated(self.slack()))
    }
}
