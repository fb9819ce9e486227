//! A colour filter. Terminals read grey levels, in which yellow ink on white, or red on green, hardly shows.

use std::borrow::Cow;

use aog_numeric::par_map;
use aog_vision::{Image, Rect, luma};

/// What is read of a colour.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Channel {
    #[default]
    Luma,
    Red,
    Green,
    Blue,
}

/// The sum of squared differences between near pixels, for each of [`Channel::ALL`].
pub(crate) type Contrast = [f32; 4];

impl Channel {
    pub(crate) const ALL: [Self; 4] = [Self::Luma, Self::Red, Self::Green, Self::Blue];

    /// This one, unless something is faint in it and another shows the faintest thing clearly.
    pub(crate) fn or_clearer(self, contrasts: &[Contrast]) -> Self {
        /// A share of the squared contrast. Noise that differs between the channels leaves luma more than twice this.
        const FAINT: f32 = 0.16;

        let share = |channel: Self| {
            let of = |own: &Contrast| (own[channel as usize] + 1.0) / (own.iter().fold(0.0, |a, b| b.max(a)) + 1.0);
            contrasts.iter().map(of).fold(1.0, f32::min)
        };
        let best = Self::ALL.into_iter().max_by(|a, b| share(*a).total_cmp(&share(*b))).unwrap_or(self);
        if share(self) < FAINT && share(best) > 2.0 * FAINT { best } else { self }
    }

    fn level(self, pixel: [u8; 3]) -> u8 {
        if self == Self::Luma { luma(pixel) } else { pixel[self as usize - 1] }
    }

    /// An image whose grey levels are this channel.
    pub(crate) fn of(self, image: &Image) -> Cow<'_, Image> {
        if self == Self::Luma || image.is_stored_grey() {
            return Cow::Borrowed(image);
        }
        let row = |y| image.rgb_row(y, &mut Vec::new()).iter().map(|&pixel| self.level(pixel)).collect::<Vec<_>>();
        let levels = par_map(0..image.height(), row).concat();
        Image::from_grey(image.width(), image.height(), levels).map_or(Cow::Borrowed(image), Cow::Owned)
    }
}

/// That of some areas together.
pub(crate) fn contrast<'a>(areas: impl IntoIterator<Item = (&'a Image, Rect)>) -> Contrast {
    /// The pairs of pixels along a side of an area, and the pixels between the two.
    const PAIRS: usize = 96;
    const DISTANCE: usize = 3;

    let mut sums = Contrast::default();
    for (image, area) in areas.into_iter().filter(|(image, _)| !image.is_stored_grey()) {
        let place = |start: f32, length: f32, at: usize| (start + length * at as f32 / PAIRS as f32) as usize;
        for at in 0..PAIRS * PAIRS {
            let (x, y) = (place(area.x, area.width, at % PAIRS), place(area.y, area.height, at / PAIRS));
            let pair = [image.pixel(x, y), image.pixel(x + DISTANCE, y + DISTANCE)];
            for (sum, channel) in sums.iter_mut().zip(Channel::ALL) {
                *sum += f32::from(channel.level(pair[0]).abs_diff(channel.level(pair[1]))).powi(2);
            }
        }
    }
    sums
}
