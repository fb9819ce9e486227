//! Samples of any type as numbers, and those brought to 16 bits.

use tiff::decoder::DecodingResult;

pub(in crate::decode) struct Numbers<'a> {
    count: usize,
    value: Box<dyn Fn(usize) -> f64 + 'a>,
    is_float: bool,
}

impl<'a> Numbers<'a> {
    pub(in crate::decode) fn of(samples: &'a DecodingResult) -> Self {
        match samples {
            DecodingResult::U8(all) => Self::new(all, f64::from, false),
            DecodingResult::U16(all) => Self::new(all, f64::from, false),
            DecodingResult::U32(all) => Self::new(all, f64::from, false),
            DecodingResult::U64(all) => Self::new(all, |level| level as f64, false),
            DecodingResult::I8(all) => Self::new(all, f64::from, false),
            DecodingResult::I16(all) => Self::new(all, f64::from, false),
            DecodingResult::I32(all) => Self::new(all, f64::from, false),
            DecodingResult::I64(all) => Self::new(all, |level| level as f64, false),
            DecodingResult::F16(all) => Self::new(all, f64::from, true),
            DecodingResult::F32(all) => Self::new(all, f64::from, true),
            DecodingResult::F64(all) => Self::new(all, f64::from, true),
        }
    }

    fn new<Level: Copy>(all: &'a [Level], value: impl Fn(Level) -> f64 + 'a, is_float: bool) -> Self {
        Self { count: all.len(), value: Box::new(move |at| value(all[at])), is_float }
    }

    pub(in crate::decode) fn at(&self, place: usize) -> f64 {
        (self.value)(place)
    }

    /// NaN for the mark of missing data.
    pub(in crate::decode) fn measured(&self, place: usize, no_data: Option<f64>) -> f64 {
        /// The mark is a text, of as few as six digits.
        const ROUNDING: f64 = 5e-6;
        let value = self.at(place);
        let is_rounded = |mark: f64| self.is_float && (value / mark - 1.0).abs() < ROUNDING;
        if no_data.is_some_and(|mark| value == mark || is_rounded(mark)) { f64::NAN } else { value }
    }

    pub(in crate::decode) fn greatest(&self) -> f64 {
        (0..self.count).map(&self.value).fold(f64::MIN, f64::max)
    }

    /// Scaled so that `full` becomes `white`.
    pub(in crate::decode) fn over(&self, full: f64, white: u16) -> Vec<u16> {
        (0..self.count).map(|at| (self.at(at) / full * f64::from(white)).round() as u16).collect()
    }

    /// So many of them, each from the place that is given for it.
    pub(in crate::decode) fn picked(&'a self, count: usize, place: impl Fn(usize) -> usize + 'a) -> Self {
        Self { count, value: Box::new(move |at| (self.value)(place(at))), is_float: self.is_float }
    }

    /// The mean of each run of `length`.
    pub(in crate::decode) fn means(&self, length: usize) -> Vec<f32> {
        let mean = |run: usize| (run * length..(run + 1) * length).map(&self.value).sum::<f64>() / length as f64;
        (0..self.count / length).map(|run| mean(run) as f32).collect()
    }

    /// Floats usually run from 0 to 1. Other whole numbers that fit 16 bits stay as they are, like a camera's, and
    /// the rest are stretched over that range. Missing data are 0.
    pub(in crate::decode) fn fitted(&self, no_data: Option<f64>) -> Vec<u16> {
        let all = || (0..self.count).map(|at| self.measured(at, no_data));
        let finite = || all().filter(|value| value.is_finite());
        let (least, most) = match finite().fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it))) {
            (0.0.., ..=1.0) if self.is_float => (0.0, 1.0),
            (0.0.., ..=65_535.0) if !self.is_float || finite().all(|value| value.fract() == 0.0) => (0.0, 65_535.0),
            range => range,
        };
        all().map(|value| ((value - least) / (most - least) * 65_535.0).round() as u16).collect()
    }
}
