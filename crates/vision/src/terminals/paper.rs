//! What is paper and what is ink.

use crate::{Image, Rect, luma};

#[derive(Debug, Clone, Copy)]
pub(super) struct Paper {
    /// The grey level that reads as 0.
    pub(super) level: f32,
    /// From there to the level that reads as 1: negative for dark ink.
    pub(super) contrast: f32,
    /// The share of bare pixels that read as ink.
    pub(super) speckle: f32,
    /// The same with specks of several pixels, as a finer scan has.
    pub(super) blotches: f32,
    /// Whether the image lies on more paper, or repeats its border.
    pub(super) is_endless: bool,
}

impl Paper {
    pub(super) const PHOTO: Self = Self { level: 0.0, contrast: 255.0, speckle: 0.0, blotches: 0.0, is_endless: false };

    /// Ink is what stands out from the tone around it, so shadows, margins and the desk under a sheet do not count. It
    /// is as strong as the median of its pixels.
    pub(super) fn measure(image: &Image, least_contrast: f32) -> Self {
        /// The widest speck, in pixels.
        const BLOTCH: usize = 3;

        let frame = image.bounds();
        let probes: Vec<_> = samples(image, frame).map(|(x, y)| (x, y, surrounding_tone(image, x, y))).collect();
        let lead = |&(x, y, tone): &(usize, usize, u8)| grey(image, x, y) - f32::from(tone);
        let sign =
            if probes.iter().map(|probe| f64::from(lead(probe).powi(3))).sum::<f64>() > 0.0 { 1.0 } else { -1.0 };
        let mut leads = [0; 256];
        probes.iter().for_each(|probe| leads[(sign * lead(probe)) as usize] += 1);
        let cut = two_tone_cut(&leads);
        let strength = median(&leads[cut..], cut).max(least_contrast);

        // The paper that matters is that around the ink.
        let mut tones = [0; 256];
        let is_blank = leads[cut..].iter().all(|&count| count == 0);
        let inked = probes.iter().filter(|probe| is_blank || sign * lead(probe) >= cut as f32);
        inked.for_each(|probe| tones[usize::from(probe.2)] += 1);
        let contrast = sign * strength;
        let [speckle, blotches] = [1, BLOTCH].map(|apart| speckle(image, &probes, contrast, apart));
        Self { level: median(&tones, 0), contrast, speckle, blotches, is_endless: true }
    }
}

/// About the median of sixteen pixels on two rings. At the border of a shadow they are split evenly, and the pixel's own
/// tone decides.
fn surrounding_tone(image: &Image, x: usize, y: usize) -> u8 {
    /// The rings around a pixel have about twice these radii, which clears strokes up to twenty pixels wide.
    const RINGS: [isize; 2] = [3, 9];
    const WAYS: [(isize, isize); 8] = [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)];
    let mut tones: [u8; 16] = std::array::from_fn(|index| {
        let (right, down) = WAYS[index % 8];
        let reach = RINGS[index / 8];
        luma(image.pixel(x.saturating_add_signed(right * reach), y.saturating_add_signed(down * reach)))
    });
    tones.sort_unstable();
    luma(image.pixel(x, y)).clamp(tones[6], tones[9])
}

/// The share of ink among the pixels that have none so many pixels beside them.
fn speckle(image: &Image, probes: &[(usize, usize, u8)], contrast: f32, apart: usize) -> f32 {
    let mut surrounded = 0u32;
    let mut specks = 0u32;
    for &(x, y, tone) in probes.iter().step_by(apart).filter(|probe| probe.0 >= apart && probe.1 >= apart) {
        let left = x - apart;
        let right = x + apart;
        let above = y - apart;
        let below = y + apart;
        let is_ink = |(x, y)| (grey(image, x, y) - f32::from(tone)) / contrast > 0.5;
        if ![(left, y), (right, y), (x, above), (x, below), (left, above), (right, above)].into_iter().any(is_ink) {
            surrounded += 1;
            specks += u32::from(is_ink((x, y)));
        }
    }
    specks as f32 / surrounded.max(1) as f32
}

/// The share of a box that has nearly one tone, measured against the contrast in it.
pub(super) fn bare_share(image: &Image, bounds: Rect) -> f32 {
    /// Bare paper lies within this share of the contrast from the median.
    const BARE: f32 = 0.15;

    let counts = histogram(image, bounds);
    let level = median(&counts, 0);
    let cut = two_tone_cut(&counts);
    let reach = BARE * (median(&counts[cut..], cut) - median(&counts[..cut], 0));
    let bare = counts.iter().enumerate().filter(|(grey, _)| (*grey as f32 - level).abs() <= reach);
    bare.map(|(_, count)| count).sum::<u32>() as f32 / counts.iter().sum::<u32>().max(1) as f32
}

fn grey(image: &Image, x: usize, y: usize) -> f32 {
    luma(image.pixel(x, y)).into()
}

/// Each row starts further along, so that ruled lines cannot fall between the samples.
fn samples(image: &Image, bounds: Rect) -> impl Iterator<Item = (usize, usize)> {
    /// Enough for a histogram of the ink, however large the sheet.
    const SAMPLES: f32 = 100_000.0;

    let [start, _, end, _] = bounds.corners();
    let (columns, rows) = (start.x as usize..(end.x as usize).min(image.width()), start.y as usize..end.y as usize);
    let rows = rows.start..rows.end.min(image.height());
    let step = ((columns.len() * rows.len()) as f32 / SAMPLES).ceil().max(1.0) as usize;
    rows.flat_map(move |y| columns.clone().skip(y.wrapping_mul(7919) % step).step_by(step).map(move |x| (x, y)))
}

fn histogram(image: &Image, bounds: Rect) -> [u32; 256] {
    let mut counts = [0; 256];
    samples(image, bounds).for_each(|(x, y)| counts[usize::from(luma(image.pixel(x, y)))] += 1);
    counts
}

/// `first` is the grey level of the first count.
fn median(counts: &[u32], first: usize) -> f32 {
    let total = counts.iter().sum::<u32>();
    let mut below = 0;
    let middle = counts.iter().position(|count| {
        below += count;
        2 * below >= total
    });
    (first + middle.unwrap_or(0)) as f32
}

/// Otsu's threshold: the first level of the lighter tone.
fn two_tone_cut(counts: &[u32; 256]) -> usize {
    let mass = |level: usize| (f64::from(counts[level]), f64::from(counts[level]) * level as f64);
    let (total, sum) = (0..256).map(mass).fold((0.0, 0.0), |all, one| (all.0 + one.0, all.1 + one.1));
    let mut dark = 0.0;
    let mut dark_sum = 0.0;
    let mut best = (0.0, 128);
    for cut in 1..256 {
        dark += mass(cut - 1).0;
        dark_sum += mass(cut - 1).1;
        let between = (dark_sum * total - sum * dark).powi(2) / (dark * (total - dark)).max(1.0);
        if between > best.0 {
            best = (between, cut);
        }
    }
    best.1
}
