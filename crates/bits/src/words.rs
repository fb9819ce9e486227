//! Helpers on the packed words of one row.

/// The bits of a row's last word that are in use.
pub(crate) fn last_mask(columns: usize) -> u64 {
    u64::MAX >> (columns.wrapping_neg() % 64)
}

/// Zeroes the unused bits of every row.
pub(crate) fn trim(words: &mut [u64], columns: usize) {
    if !columns.is_multiple_of(64) {
        let stride = columns.div_ceil(64);
        words.iter_mut().skip(stride - 1).step_by(stride).for_each(|last| *last &= last_mask(columns));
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
