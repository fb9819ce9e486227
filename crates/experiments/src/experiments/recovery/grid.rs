//! The problems on which the methods are compared.

use anyhow::Result;
use aog::bits::BitMatrix;
use rand::RngExt;
use rand::seq::index;
use rand_chacha::ChaCha8Rng;

use crate::Context;
use crate::planted::Planted;

/// The bits of a row, and the ON bits of a sparse template of that width.
const WIDTHS: [(usize, usize); 4] = [(64, 6), (256, 12), (1024, 25), (4050, 50)];
/// Larger problems would take most of the time, nearly all of it in the restarts of plain EM.
const MOST_BITS: usize = 1_000_000;

#[derive(Debug, Clone, Copy)]
pub(super) struct Cell {
    pub(super) templates: usize,
    pub(super) bits: usize,
    /// The ON bits of a sparse template; none for fair-coin templates.
    pub(super) ones: Option<usize>,
    pub(super) noise: f64,
    pub(super) rows: usize,
}

pub(super) fn cells(context: &Context) -> Vec<Cell> {
    let mut cells = Vec::new();
    for &templates in context.pick(&[2, 5, 10][..], &[2, 5]) {
        for &(bits, sparse) in context.pick(&WIDTHS[..], &WIDTHS[..2]) {
            for &noise in context.pick(&[0.05, 0.1, 0.2, 0.3][..], &[0.05, 0.2]) {
                for each in context.pick(&[10, 30, 100][..], &[30]) {
                    cells.extend([None, Some(sparse)].map(|ones| Cell {
                        templates,
                        bits,
                        ones,
                        noise,
                        rows: each * templates,
                    }));
                }
            }
        }
    }
    cells.retain(|cell| cell.rows * cell.bits <= MOST_BITS);
    cells
}

impl Cell {
    pub(super) fn problem(&self, random: &mut ChaCha8Rng) -> Result<Planted> {
        let mut templates = BitMatrix::with_columns(self.bits);
        for _ in 0..self.templates {
            let mut bits = vec![0; self.bits];
            match self.ones {
                None => bits.fill_with(|| u8::from(random.random::<bool>())),
                Some(ones) => index::sample(random, self.bits, ones).into_iter().for_each(|bit| bits[bit] = 1),
            }
            templates.push_bytes(&bits, 1)?;
        }
        Planted::new(templates, self.noise, self.rows, random)
    }
}
