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

/// The widest speck, in pixels.
const BLOTCH: usize = 3;

impl Paper {
    pub(super) const PHOTO: Self = Self { level: 0.0, contrast: 255.0, speckle: 0.0, blotches: 0.0, is_endless: false };

    /// Ink is what stands out from the tone around it, so shadows, margins and the desk under a sheet do not count. It
    /// is as strong as the median of its pixels.
    pub(super) fn measure(image: &Image, least_contrast: f32) -> Self {
        let frame = image.bounds();
        let places: Vec<_> = samples(image, frame).collect();
        let probe =
            |some: &[(usize, usize)]| Vec::from_iter(some.iter().map(|&(x, y)| (x, y, surrounding_tone(image, x, y))));
        let probes = aog_numeric::par_map(places.chunks(4096), probe).concat();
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

    /// A crop has two tones. The light one is paper, unless the dark one lies in the corners and most of the rest, or
    /// nearly everywhere.
    pub(super) fn of_crop(image: &Image, least_contrast: f32) -> Self {
        /// More than a disc covers of its box.
        const NEARLY_ALL: f32 = 0.83;
        /// More than a frame with thick strokes covers.
        const MOST: f32 = 0.62;

        let counts = histogram(image, image.bounds());
        let cut = two_tone_cut(&counts);
        let [dark, light] = [median(&counts[..cut], 0), median(&counts[cut..], cut)];
        let dark_share = counts[..cut].iter().sum::<u32>() as f32 / counts.iter().sum::<u32>() as f32;
        let corners = image.bounds().corners();
        let has_dark_corners = corners.iter().all(|at| grey(image, at.x as usize, at.y as usize) < cut as f32);
        let strength = (light - dark).max(least_contrast);
        let is_chalk = dark_share > if has_dark_corners { MOST } else { NEARLY_ALL };
        let (level, contrast) = if is_chalk { (dark, strength) } else { (light, -strength) };
        let probes: Vec<_> = samples(image, image.bounds()).map(|(x, y)| (x, y, level as u8)).collect();
        // Three pixels apart, the corners of small strokes would pass for specks.
        let speckle = speckle(image, &probes, contrast, 1);
        Self { level, contrast, speckle, blotches: speckle, is_endless: true }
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

/// Whether a box holds a drawing. Most of it then has nearly one tone; or, in an image that is all box, one of two.
pub(super) fn is_drawn(image: &Image, bounds: Rect) -> bool {
    /// The share of a drawing that is bare paper, at least. Photos of cars reach a third, and handwritten digits 0.8.
    const LEAST_PAPER: f32 = 0.55;
    /// The share of a tight crop that is paper or ink. The rest lies on the edges of its strokes.
    const LEAST_TWO_TONES: f32 = 0.7;
    /// And they differ by so many grey levels.
    const LEAST_PRINT: f32 = 128.0;
    /// Bare paper lies within this share of the contrast from the median.
    const BARE: f32 = 0.15;

    let counts = histogram(image, bounds);
    let level = median(&counts, 0);
    let cut = two_tone_cut(&counts);
    let [dark, light] = [median(&counts[..cut], 0), median(&counts[cut..], cut)];
    let share = |tone: f32| {
        let near = counts.iter().enumerate().filter(|(grey, _)| (*grey as f32 - tone).abs() <= BARE * (light - dark));
        near.map(|(_, count)| count).sum::<u32>() as f32 / counts.iter().sum::<u32>().max(1) as f32
    };
    let is_crop = bounds.intersection(&image.bounds()) == image.bounds();
    share(level) >= LEAST_PAPER
        || is_crop && light - dark >= LEAST_PRINT && share(dark) + share(light) >= LEAST_TWO_TONES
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
