//! How many bits of a 16-bit image are in use, so that a camera's 12 are not shown as black.
//!
//! The range is the smallest usual one that holds the picture. Three things may lie above it: a handful of hot pixels;
//! saturated ones, which have no shades to lose; and debris, which is rare among all that stands out from the ground.
//! Sparse cells are themselves all that stands out, and so keep their range.

/// Cameras store samples of these depths unscaled in 16-bit files.
const SENSOR_BITS: [u32; 4] = [8, 10, 12, 14];
const PIXELS_PER_HOT_ONE: usize = 20_000;
/// Saturation and debris are rare if they are at most one pixel in so many.
const PIXELS_PER_RARE_ONE: usize = 20;

/// The bits beyond 8, for levels in reading order.
pub(super) fn spare_bits(levels: impl Iterator<Item = u16>) -> u32 {
    /// Debris must cost the picture this many bits. The highlights of a photo are closer to the rest of it.
    const DEBRIS_BITS: u32 = 4;
    let histogram = Histogram::of(levels);
    // On black, a few bright pixels are all that there is to see.
    let usual = histogram.bits_without(histogram.reaching(1) / PIXELS_PER_HOT_ONE);
    let bits = histogram.bits_without_saturation().map_or(usual, |bits| bits.min(usual));
    histogram.bits_without_debris().filter(|less| less + DEBRIS_BITS <= bits).unwrap_or(bits) - 8
}

/// The level of full opacity, given the greatest in the image. It may have a sensor's depth, as the colours do.
pub(super) fn opaque_level(greatest: u16) -> u16 {
    if SENSOR_BITS.iter().any(|bits| greatest == (1 << bits) - 1) { greatest } else { u16::MAX }
}

struct Histogram {
    /// How many pixels have each level, or a higher one.
    reaching: Vec<usize>,
    /// The mean difference of neighbours, which bounds the noise.
    step: f64,
}

impl Histogram {
    fn of(levels: impl Iterator<Item = u16>) -> Self {
        /// Steps are cut off here, lest the hot pixels themselves pass for noise.
        const MOST_STEP: u16 = 255;
        let mut reaching = vec![0; 1 << u16::BITS];
        let mut steps = 0;
        let mut last = 0;
        for level in levels {
            reaching[usize::from(level)] += 1;
            steps += u64::from(level.abs_diff(last).min(MOST_STEP));
            last = level;
        }
        (1..reaching.len()).rev().for_each(|level| reaching[level - 1] += reaching[level]);
        Self { step: steps as f64 / reaching[0].max(1) as f64, reaching }
    }

    fn reaching(&self, level: usize) -> usize {
        self.reaching.get(level).copied().unwrap_or(0)
    }

    /// The highest level that more than `count` pixels reach.
    fn level_of(&self, count: usize) -> usize {
        self.reaching.partition_point(|&pixels| pixels > count).saturating_sub(1)
    }

    fn median(&self) -> usize {
        self.level_of(self.reaching(0) / 2)
    }

    /// The smallest range that holds all but the brightest `count` pixels.
    fn bits_without(&self, count: usize) -> u32 {
        holding(self.level_of(count))
    }

    fn bits_without_saturation(&self) -> Option<u32> {
        /// Twelve bits that are stored in the upper end of sixteen leave these clear.
        const LOW_BITS: usize = 0b1111;
        let peak = self.level_of(0);
        let saturated = self.reaching(peak);
        let lit = self.reaching(1);
        let is_rare = ((peak | LOW_BITS) + 1).is_power_of_two() && saturated <= lit / PIXELS_PER_RARE_ONE;
        // They may be the objects, and so must still stand out from the ground.
        is_rare.then(|| self.bits_without(saturated + lit / PIXELS_PER_HOT_ONE).max(holding(2 * self.median())))
    }

    fn bits_without_debris(&self) -> Option<u32> {
        /// Noise stays within so many mean steps of the ground, even where half of it is clipped at black.
        const NOISE_STEPS: f64 = 8.0;
        /// Or within so many levels, where photons are too few for steps to tell.
        const LEAST_NOISE: usize = 16;
        let ground = self.median();
        // Uneven light seldom doubles the ground.
        let figure = self.reaching(ground + ground.max((NOISE_STEPS * self.step) as usize).max(LEAST_NOISE));
        (figure > 0).then(|| self.bits_without(figure / PIXELS_PER_RARE_ONE))
    }
}

fn holding(level: usize) -> u32 {
    SENSOR_BITS.into_iter().find(|bits| level >> bits == 0).unwrap_or(u16::BITS)
}
