//! Bringing the objects of a class to one size, turn and facing.

use aog_numeric::par_map;
use aog_vision::terminals::{TerminalKind, Terminals};

use super::aspects::{ALIKE, most_typical};
use super::congealing::Aspect;
use super::objects::Object;
use super::pieces::draft;
use super::sample::Sample;
use super::statistics::upper_median;
use crate::features::turn::Turn;
use crate::model::node::Branch;

/// How an object stands in its image.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Orientation {
    /// Its size, as a factor of the usual one.
    pub(super) factor: f32,
    pub(super) turn: Turn,
}

/// The objects of a class, with the means to read them.
pub(super) struct SampleReader<'r, 'a> {
    pub(super) objects: &'r [Object<'a>],
    pub(super) sheets: &'r [Option<Terminals<'r>>],
    pub(super) cell: f32,
}

impl<'a> SampleReader<'_, 'a> {
    /// Each object upright and at the usual size, with how it stood.
    pub(super) fn orient(&self, kind: TerminalKind) -> (Vec<Sample<'a>>, Vec<Orientation>) {
        // A corrected sheet has been brought to the model's resolution, which its boxes tell less well.
        let is_to_scale = |object: &Object| object.cell.is_some() && object.example.is_complete;
        let sizes: Vec<_> = self.objects.iter().map(|object| (!is_to_scale(object)).then(|| object.size())).collect();
        let usual = upper_median(sizes.iter().flatten().copied());
        let factors: Vec<f32> = sizes.iter().map(|size| size.map_or(1.0, |size| size / usual)).collect();
        let orientations = if kind == TerminalKind::Gabor { self.photos(&factors) } else { self.drawings(&factors) };
        (self.read_all(&orientations), orientations)
    }

    fn read(&self, index: usize, Orientation { factor, turn }: Orientation) -> Option<Sample<'a>> {
        let object = &self.objects[index];
        Some(Sample::read(index, object, self.sheets[object.sheet].as_ref()?, self.cell, factor, turn))
    }

    fn read_all(&self, orientations: &[Orientation]) -> Vec<Sample<'a>> {
        par_map(orientations.iter().enumerate(), |(index, &orientation)| self.read(index, orientation))
            .into_iter()
            .flatten()
            .collect()
    }

    fn drawings(&self, factors: &[f32]) -> Vec<Orientation> {
        /// Boxes that are drawn by hand around one symbol differ by up to this factor, so their sizes are only a guess.
        const SLOPPINESS: f32 = 1.4;
        /// Unless this share of the examples is turned, none is taken to be.
        const LEAST_TURNED: f32 = 0.2;

        let upright = |factor: f32| Orientation { factor, turn: Turn::default() };
        let first = |&factor: &f32| upright(if factor.max(factor.recip()) < SLOPPINESS { 1.0 } else { factor });
        let orientations: Vec<_> = factors.iter().map(first).collect();
        let samples = self.read_all(&orientations);
        let Some(branch) = most_typical(&samples).and_then(|(seed, _)| draft(&seed.elements(), seed.own_bounds()))
        else {
            return orientations;
        };

        let mut found = par_map(samples.iter().enumerate(), |(index, sample)| {
            self.best_orientation(index, sample, orientations[index], factors[index], &branch)
        });
        // Among many handwritten examples, a few always look like a turned one of the others.
        let turned = found.iter().filter(|orientation| orientation.turn != Turn::default()).count();
        if (turned as f32) < LEAST_TURNED * found.len() as f32 {
            found.iter_mut().for_each(|orientation| orientation.turn = Turn::default());
        }
        found
    }

    /// The size and turn at which a drawing fits a branch best. It was read at `plain`, and its box suggests `factor`.
    fn best_orientation(
        &self,
        index: usize,
        upright_sample: &Sample<'a>,
        plain: Orientation,
        factor: f32,
        branch: &Branch,
    ) -> Orientation {
        /// What another size, and another turn, must gain before it is believed.
        const SIZE_GAIN: f32 = 0.05;
        const TURN_GAIN: f32 = 0.1;
        /// A turn is believed only of a fit as good as that of a printed symbol.
        const SURE: f32 = 0.75;

        let other_sizes = [factor.sqrt(), factor].into_iter().filter(|other| (other / plain.factor).ln().abs() > 0.04);
        let resized: Vec<_> = other_sizes
            .filter_map(|other| Some((other, self.read(index, Orientation { factor: other, turn: Turn::default() })?)))
            .collect();
        let resized = resized.iter().map(|(factor, sample)| (*factor, sample, SIZE_GAIN));
        let mut best = plain;
        let mut needed = upright_sample.quality(branch, plain.turn).max(ALIKE - SIZE_GAIN);
        for (factor, sample, gain) in std::iter::once((plain.factor, upright_sample, 0.0)).chain(resized) {
            for turn in Turn::all() {
                let gain = gain + if turn == plain.turn { 0.0 } else { TURN_GAIN + 0.02 * f32::from(turn.mirrored) };
                let quality = sample.quality(branch, turn) - gain;
                if quality > needed && (turn == plain.turn || quality + gain >= SURE) {
                    best = Orientation { factor, turn };
                    needed = quality;
                }
            }
        }
        best
    }

    fn photos(&self, factors: &[f32]) -> Vec<Orientation> {
        /// One photo tells the facing of another poorly, so the vote of all is asked again.
        const FACING_ROUNDS: usize = 4;

        let facing = |mirrored: bool| Turn { mirrored, quarters: 0 };
        let all = |mirrored: bool| {
            self.read_all(
                &factors.iter().map(|&factor| Orientation { factor, turn: facing(mirrored) }).collect::<Vec<_>>(),
            )
        };
        let sides = [all(false), all(true)];
        let mut shape = most_typical(&sides[0][..sides[0].len().min(20)])
            .and_then(|(seed, _)| draft(&seed.elements(), seed.own_bounds()));
        let mut mirrored = vec![false; factors.len()];
        for _ in 0..FACING_ROUNDS {
            let Some(branch): Option<Branch> = shape else { break };
            let is_better_mirrored =
                |sample: &Sample| sample.quality(&branch, facing(true)) > sample.quality(&branch, facing(false));
            mirrored = par_map(&sides[0], is_better_mirrored);
            let members = mirrored.iter().enumerate().map(|(index, &side)| sides[usize::from(side)][index].clone());
            shape = Aspect::learn(members.collect(), None).draft();
        }
        // The model faces as most of its examples do.
        let is_reversed = 2 * mirrored.iter().filter(|&&side| side).count() > mirrored.len();
        factors
            .iter()
            .zip(mirrored)
            .map(|(&factor, side)| Orientation { factor, turn: facing(side != is_reversed) })
            .collect()
    }
}
