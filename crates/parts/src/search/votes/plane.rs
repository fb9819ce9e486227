//! A plane of bits, and the vote that gives up on a run of places as soon as all of them have lost.
//!
//! Rows follow each other in one run of words, so a shift in any direction is an offset. What wraps around from one row
//! into the next stays in a tile's margins. `aog_bits::Template` counts every place to the end, which on a mostly blank
//! sheet takes several times as long.

use crate::features::cells::Cell;

/// The words that are voted on together.
const RUN: usize = 4;
type Run = [u64; RUN];

#[derive(Clone)]
pub(in crate::search) struct Plane {
    /// Whole runs.
    words: Vec<u64>,
    /// The words of a row.
    stride: usize,
}

impl Plane {
    /// One for each of the lowest so many bits of the cells, which are given by rows.
    pub(super) fn of_channels(cells: &[u8], width: usize, channels: usize) -> Vec<Self> {
        let stride = width.div_ceil(64);
        let blank = Self { words: vec![0; (stride * (cells.len() / width)).next_multiple_of(RUN)], stride };
        let mut planes = vec![blank; channels];
        for (y, row) in cells.chunks_exact(width).enumerate() {
            for (x, &cell) in row.iter().enumerate().filter(|(_, cell)| **cell != 0) {
                for (channel, plane) in planes.iter_mut().enumerate() {
                    plane.words[y * stride + x / 64] |= u64::from(cell >> channel & 1) << (x % 64);
                }
            }
        }
        planes
    }

    /// ON where at least `quorum` of the voters are, each at its offset. There is at least one, and all are of one size.
    pub(super) fn vote(voters: &[(&Self, Cell)], quorum: usize) -> Self {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => match voters.len().saturating_sub(quorum) {
                    spare @ ..4 => Self::count_misses::<2>(voters, spare),
                    spare @ ..8 => Self::count_misses::<3>(voters, spare),
        spare @ ..32 => Self::count_misses::<5>(voters, spare),
                    spare => Self::count_misses::<16>(voters, spare),
        })
    }

    /// The misses are counted in bit-sliced counters, which start so that they overflow beyond `spare`.
    #[inline(always)]
    fn count_misses<const BITS: usize>(voters: &[(&Self, Cell)], spare: usize) -> Self {
        let Self { words, stride } = voters[0].0;
        let taps = voters.iter().map(|&(plane, (x, y))| {
            (&plane.words[..], y as isize * *stride as isize + x.div_euclid(64) as isize, x.rem_euclid(64))
        });
        let taps: Vec<_> = taps.collect();
        let mut won = vec![0; words.len()];
        for (index, won) in won.as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
            let mut counts: [Run; BITS] = std::array::from_fn(|bit| [((!spare >> bit & 1) as u64).wrapping_neg(); RUN]);
            let mut alive = [u64::MAX; RUN];
            for &(words, offset, shift) in &taps {
                let rest = words.get((index * RUN).wrapping_add_signed(offset)..).unwrap_or_default();
                let run: &[u64; RUN + 1] = rest.first_chunk().unwrap_or(&[0; RUN + 1]);
                for at in 0..RUN {
                    let mut carry = !(run[at] >> shift | run[at + 1] << 1 << (63 - shift));
                    for count in &mut counts {
                        (count[at], carry) = (count[at] ^ carry, count[at] & carry);
                    }
                    alive[at] &= !carry;
                }
                if alive.iter().fold(0, |any, word| any | word) == 0 {
                    break;
                }
            }
            *won = alive;
        }
        Self { words: won, stride: *stride }
    }

    pub(super) fn or(mut self, other: &Self) -> Self {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
        self
    }

    /// Each bit grown into a square.
    pub(super) fn dilated(mut self, radius: usize) -> Self {
        let mut wide = vec![0; self.words.len()];
        for _ in 0..radius {
            let words = &self.words;
            for (((wide, left), word), right) in wide[1..].iter_mut().zip(words).zip(&words[1..]).zip(&words[2..]) {
                *wide = left >> 63 | word << 1 | word | word >> 1 | right << 63;
            }
            let [level, below] = [1, 2].map(|rows| wide.get(rows * self.stride..).unwrap_or_default());
            for (((word, above), level), below) in self.words[self.stride..].iter_mut().zip(&wide).zip(level).zip(below)
            {
                *word = above | level | below;
            }
        }
        self
    }

    pub(super) fn is_blank(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The columns that are ON in a row.
    pub(in crate::search) fn ones(&self, y: usize) -> impl Iterator<Item = usize> {
        let row = self.words.get(y * self.stride..(y + 1) * self.stride).unwrap_or_default();
        row.iter().enumerate().flat_map(|(index, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| 64 * index + rest.trailing_zeros() as usize)
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn inside_the_margins_a_vote_and_its_dilation_equal_plain_counting() {
        const MARGIN: i32 = 12;
        let mut random = aog_numeric::generator(0, 0, 0);
        for (width, count, quorum) in [(40, 7, 6), (64, 3, 3), (150, 20, 14), (130, 100, 60)] {
            let cells: Vec<u8> = (0..width * 40).map(|_| random.random_range(0..4)).collect();
            let planes = Plane::of_channels(&cells, width as usize, 2);
            let mut offset = || random.random_range(-5..=5);
            let places: Vec<_> = (0..count).map(|index| (index % 2, (offset(), offset()))).collect();
            let voters: Vec<_> = places.iter().map(|&(channel, at)| (&planes[channel], at)).collect();
            let wins = |x: i32, y: i32| {
                let on = places
                    .iter()
                    .filter(|(channel, at)| cells[((y + at.1) * width + x + at.0) as usize] >> channel & 1 == 1);
                on.count() >= quorum
            };
            let grown = Plane::vote(&voters, quorum).dilated(1);
            for y in MARGIN..40 - MARGIN {
                let wanted =
                    (MARGIN..width - MARGIN).filter(|x| (0..9).any(|step| wins(x + step % 3 - 1, y + step / 3 - 1)));
                let got = grown.ones(y as usize).map(|x| x as i32).filter(|x| (MARGIN..width - MARGIN).contains(x));
                assert_eq!(got.collect::<Vec<_>>(), wanted.collect::<Vec<_>>(), "{width}, row {y}");
            }
        }
    }
}
