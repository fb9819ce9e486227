//! All that the classifier knows of a photo: its segments, and the tokens in each.

use aog_numeric::par_map;
use aog_vision::Point;
use ndarray::{Array1, Array2, ArrayView3, Axis, aview1};

use super::dense_sift::{KINDS, places, slopes};
use super::parameters::Parameters;
use super::slic::slic;
use super::vocabulary::{Token, Vocabulary, WORDS};

/// Mean colour, roughness along both axes, and the spread of the colour.
pub(crate) const TONES: usize = 8;

pub(crate) struct SegmentedPhoto {
    /// Those that it was measured with, and must be classified with.
    pub(crate) parameters: Parameters,
    /// Each pixel's segment.
    pub(crate) owners: Array2<u16>,
    /// Each segment's share of the photo.
    pub(crate) areas: Array1<f32>,
    /// From the middle of the photo, in units of the root of its area.
    pub(crate) centres: Vec<Point>,
    /// (segment, tone). A difference of 1 is about as telling in each.
    pub(crate) tones: Array2<f32>,
    /// For each kind of descriptor.
    pub(crate) tokens: Vec<Vec<Token>>,
}

impl SegmentedPhoto {
    pub(crate) fn new(lab: ArrayView3<f32>, vocabularies: &[Vocabulary], parameters: Parameters) -> Self {
        let tokens = par_map(KINDS.iter().zip(vocabularies), |(kind, words)| {
            words.tokens(kind.describe(lab, parameters.faint).view())
        });
        let (owners, count) = slic(lab, &parameters);
        let [across, down] = slopes(lab.index_axis(Axis(0), 0));
        let mut sums = Array2::<f32>::zeros((count, 10));
        let mut areas = Array1::<f32>::zeros(count);
        for ((y, x), &owner) in owners.indexed_iter() {
            let [l, a, b] = [0, 1, 2].map(|channel| lab[[channel, y, x]]);
            let [across, down] = [&across, &down].map(|slope| slope[[y, x]].abs());
            let values = [l, a, b, across, down, l * l, a * a, b * b, x as f32 + 0.5, y as f32 + 0.5];
            sums.row_mut(owner as usize).zip_mut_with(&aview1(&values), |sum, value| *sum += value);
            areas[owner as usize] += 1.0;
        }
        let means = sums / areas.view().insert_axis(Axis(1));
        let tone = |(segment, tone): (usize, usize)| match (tone, means[[segment, tone]]) {
            (0, lightness) => lightness / 20.0,
            (1 | 2, tint) => tint / 8.0,
            (3 | 4, slope) => (slope + 0.5).ln(),
            (_, square) => 0.5 * ((square - means[[segment, tone - 5]].powi(2)).max(0.0).sqrt() + 1.0).ln(),
        };
        let middle = Point::new(owners.ncols() as f32, owners.nrows() as f32) * 0.5;
        let pixels = owners.len() as f32;
        let centres = means.outer_iter().map(|mean| (Point::new(mean[8], mean[9]) - middle) * pixels.sqrt().recip());
        let centres = centres.collect();
        let tones = Array2::from_shape_fn((count, TONES), tone);
        Self { parameters, owners, areas: areas / pixels, centres, tones, tokens }
    }

    pub(crate) fn segments(&self) -> usize {
        self.centres.len()
    }

    /// The tokens of one kind, each with its segment.
    pub(crate) fn placed(&self, kind: usize) -> impl Iterator<Item = (usize, &Token)> {
        places(self.owners.dim()).cycle().map(|place| self.owners[place] as usize).zip(&self.tokens[kind])
    }

    /// For each segment, the share of its tokens that each word of each kind has.
    pub(crate) fn word_shares(&self) -> Array2<f32> {
        let mut counts = Array2::<f32>::zeros((self.segments(), KINDS.len() * WORDS));
        for kind in 0..KINDS.len() {
            self.placed(kind).for_each(|(segment, token)| counts[[segment, kind * WORDS + token.word as usize]] += 1.0);
        }
        let totals = counts.sum_axis(Axis(1)).mapv_into(|total| (total / KINDS.len() as f32).max(1.0));
        counts / totals.insert_axis(Axis(1))
    }
}
