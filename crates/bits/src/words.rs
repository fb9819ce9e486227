//! Operations on packed words.

/// Words after the last row of a matrix, so that a whole vector can be loaded from any word of a row, or the next.
pub(crate) const SPARE: usize = 8;

/// The bits of a row's last word that are in use.
fn last_mask(columns: usize) -> u64 {
    u64::MAX >> (columns.wrapping_neg() % 64)
}

/// Zeroes the unused bits of every row.
pub(crate) fn trim(words: &mut [u64], columns: usize) {
    if !columns.is_multiple_of(64) {
        let stride = columns.div_ceil(64);
        words.iter_mut().skip(stride - 1).step_by(stride).for_each(|last| *last &= last_mask(columns));
    }
}

/// Copies `length` bits from place `from` of `source` to place `to` of `target`. Both runs must exist.
#[inline]
pub(crate) fn copy_bits(source: &[u64], from: usize, target: &mut [u64], to: usize, length: usize) {
    // `bitvec` takes ten times as long over the short rows of an image.
    let mut done = 0;
    while done < length {
        let [read, written] = [from + done, to + done];
        let count = (64 - written % 64).min(length - done);
        let next = source.get(read / 64 + 1).copied().unwrap_or(0);
        let bits = (source[read / 64] >> (read % 64)) | (next << 1 << (63 - read % 64));
        let mask = last_mask(count) << (written % 64);
        let word = &mut target[written / 64];
        *word ^= (*word ^ (bits << (written % 64))) & mask;
        done += count;
    }
}

/// Transposes 64 × 64 bits by exchanging the off-diagonal quarters of ever smaller squares.
pub fn transpose(block: &mut [u64; 64]) {
    for side in [32, 16, 8, 4, 2, 1] {
        // Runs of `side` ones and zeros in turn.
        let mask = u64::MAX / ((1 << side) + 1);
        for square in block.chunks_exact_mut(2 * side) {
            let (upper, lower) = square.split_at_mut(side);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> side ^ *lower) & mask;
                *upper ^= differing << side;
                *lower ^= differing;
            }
        }
    }
}

/// The places of the ON bits, in order. It works on raw words, since learning a mixture spends its time here.
pub(crate) struct Ones<'a> {
    words: std::slice::Iter<'a, u64>,
    /// What is left of the current word, and the place after its last bit.
    rest: u64,
    end: usize,
}

impl<'a> Ones<'a> {
    #[inline]
    pub(crate) fn new(words: &'a [u64]) -> Self {
        Self { words: words.iter(), rest: 0, end: 0 }
    }
}

impl Iterator for Ones<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.rest == 0 {
            self.rest = *self.words.next()?;
            self.end += 64;
        }
        let place = self.end - 64 + self.rest.trailing_zeros() as usize;
        self.rest &= self.rest - 1;
        Some(place)
    }
}
