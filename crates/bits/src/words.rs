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
    let head = length.min(to.wrapping_neg() % 64);
    copy_within_word(source, from, target, to, head);
    let from = from + head;
    let to = to + head;
    let length = length - head;
    let words = &source[from / 64..];
    let whole = &mut target[to / 64..][..length / 64];
    let shift = from % 64;
    if shift == 0 {
        whole.copy_from_slice(&words[..length / 64]);
    } else {
        for (word, (low, high)) in whole.iter_mut().zip(words.iter().zip(&words[1..])) {
            *word = low >> shift | high << (64 - shift);
        }
    }
    let done = length - length % 64;
    copy_within_word(source, from + done, target, to + done, length % 64);
}

/// [`copy_bits`] into a single word of the target.
#[inline]
fn copy_within_word(source: &[u64], from: usize, target: &mut [u64], to: usize, length: usize) {
    if length > 0 {
        let pair = u128::from(source[from / 64]) | u128::from(source[(from + length - 1) / 64]) << 64;
        let bits = (pair >> (from % 64)) as u64;
        let mask = last_mask(length);
        target[to / 64] = target[to / 64] & !(mask << (to % 64)) | (bits & mask) << (to % 64);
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

/// The places of the ON bits, in order.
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
