//! The E-step: log P(row, component), which is linear in the row's bits for every kind of component.

use aog_bits::{BitMatrix, BitRows};
use fearless_simd::{Level, dispatch};

use crate::Error;
use crate::chunks::split;

/// Components whose slopes are summed together, in registers.
const LANES: usize = 16;
/// Rows scored at a time, which keeps a table of slopes in the cache while it is used.
const BLOCK_ROWS: usize = 128;
/// A component e^27.6 = 10¹² times less likely than the best gets no share of a row. Most rows then have one owner, and
/// can be counted as bits.
const NEGLIGIBLE: f64 = -27.6;

pub(crate) struct Scorer<'a> {
    columns: usize,
    biases: Vec<f64>,
    slopes: Slopes<'a>,
}

enum Slopes<'a> {
    /// One slope for each bit that differs from a template.
    Hamming { templates: &'a BitMatrix, slope: f64 },
    /// For each group of components and each bit, what that bit adds when it is ON.
    Table(Vec<Lanes>),
}

/// Aligned, since a load across two cache lines costs two.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([f64; LANES]);

impl<'a> Scorer<'a> {
    pub(crate) fn binary(weights: &[f64], templates: &'a BitMatrix, noise_level: f64) -> Self {
        let columns = templates.columns();
        let right = (-noise_level).ln_1p();
        let biases = weights.iter().map(|weight| weight.ln() + columns as f64 * right).collect();
        Self { columns, biases, slopes: Slopes::Hamming { templates, slope: noise_level.ln() - right } }
    }

    pub(crate) fn bernoulli(weights: &[f64], probabilities: &[f64]) -> Self {
        Self::per_bit(weights, probabilities, |on| [(1.0 - on).ln(), on.ln()])
    }

    /// `logs` turns each of the component × bit `values` into the log-probabilities of OFF and of ON.
    pub(crate) fn per_bit(weights: &[f64], values: &[f64], logs: impl Fn(f64) -> [f64; 2]) -> Self {
        let columns = values.len() / weights.len();
        let mut biases: Vec<f64> = weights.iter().map(|weight| weight.ln()).collect();
        let mut table = vec![Lanes([0.0; LANES]); weights.len().div_ceil(LANES) * columns];
        for (component, values) in values.chunks_exact(columns).enumerate() {
            for (slopes, &value) in table[component / LANES * columns..].iter_mut().zip(values) {
                let [off, on] = logs(value);
                biases[component] += off;
                slopes.0[component % LANES] = on - off;
            }
        }
        Self { columns, biases, slopes: Slopes::Table(table) }
    }

    pub(crate) fn components(&self) -> usize {
        self.biases.len()
    }

    pub(crate) fn check(&self, rows: BitRows) -> Result<(), Error> {
        let expected = self.columns;
        let found = rows.columns();
        if expected == found { Ok(()) } else { Err(Error::Width { expected, found }) }
    }

    /// Hands `visit` each row's number and its log-probability with each component, in order.
    pub(crate) fn for_each_row(&self, rows: BitRows, mut visit: impl FnMut(usize, &mut [f64])) -> Result<(), Error> {
        let mut logs = Vec::new();
        let mut scratch = Vec::new();
        let components = self.components();
        for (index, block) in split(rows, BLOCK_ROWS).enumerate() {
            logs.resize(block.rows() * components, 0.0);
            match &self.slopes {
                Slopes::Hamming { templates, slope } => {
                    scratch.resize(logs.len(), 0);
                    block.hamming_into(templates.view(), &mut scratch)?;
                    logs.iter_mut().zip(&scratch).for_each(|(log, &distance)| *log = slope * f64::from(distance));
                }
                Slopes::Table(table) => {
                    dispatch!(Level::new(), _simd => sum_slopes(table, block, &mut scratch, &mut logs));
                }
            }
            for (row, logs) in logs.chunks_exact_mut(components).enumerate() {
                logs.iter_mut().zip(&self.biases).for_each(|(log, bias)| *log += bias);
                visit(index * BLOCK_ROWS + row, logs);
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn sum_slopes(table: &[Lanes], rows: BitRows, ones: &mut Vec<u32>, sums: &mut [f64]) {
    let mut bounds = vec![0];
    ones.clear();
    for row in 0..rows.rows() {
        rows.ones(row).for_each(|bit| ones.push(bit as u32));
        bounds.push(ones.len());
    }
    let components = sums.len() / rows.rows();
    for (group, table) in table.chunks_exact(rows.columns()).enumerate() {
        for (sums, span) in sums.chunks_exact_mut(components).zip(bounds.windows(2)) {
            let mut total = [0.0; LANES];
            for &bit in &ones[span[0]..span[1]] {
                let slopes = &table[bit as usize].0;
                for lane in 0..LANES {
                    total[lane] += slopes[lane];
                }
            }
            let used = LANES.min(components - group * LANES);
            sums[group * LANES..][..used].copy_from_slice(&{ total }[..used]);
        }
    }
}

/// The first of the greatest values, and where it is.
pub(crate) fn greatest(values: impl IntoIterator<Item = f64>) -> (usize, f64) {
    values.into_iter().enumerate().fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}

/// Turns log-probabilities into responsibilities, and returns the likeliest component and the row's log-likelihood.
pub(crate) fn normalise(logs: &mut [f64]) -> (usize, f64) {
    let (best, top) = greatest(logs.iter().copied());
    let mut total = 0.0;
    for log in logs.iter_mut() {
        *log = if *log - top < NEGLIGIBLE { 0.0 } else { (*log - top).exp() };
        total += *log;
    }
    let inverse = total.recip();
    logs.iter_mut().for_each(|share| *share *= inverse);
    (best, top + total.ln())
}
