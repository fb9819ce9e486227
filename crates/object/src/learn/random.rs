//! The random streams of training. Their order is part of what a seed means.

use rand_chacha::ChaCha8Rng;

/// What a stream of random numbers is for.
#[derive(Debug, Clone, Copy)]
pub(super) enum Stream {
    Selection,
    Views,
    Patches,
    Jitter,
    TrainingViews,
    Augmentation,
    Negatives,
    Clutter,
    Pixels,
    Network,
    ShapeJitter,
    Regressors,
    Compass,
    WrongTurns,
    Surroundings,
    Terminals,
}

pub(super) fn generator(seed: u64, stream: Stream, item: usize) -> ChaCha8Rng {
    aog_numeric::generator(seed, stream as u8, item as u64)
}
