//! From values to places along an axis, and its ticks.

/// About so many steps between ticks.
const STEPS: f64 = 6.0;
/// The share of an axis that stays free at each end, so that marks do not sit on the frame.
const PADDING: f64 = 0.03;
/// Rounding may put a value this far, as a share of the axis, beyond its end.
const SLACK: f64 = 1e-9;
/// Larger values are left out, so that differences of them stay finite.
const LARGEST: f64 = 1e300;

#[derive(Debug, Clone, PartialEq)]
enum Kind {
    Linear,
    Log,
    Categories(Vec<String>),
}

/// An axis of a [`Plot`](super::Plot). Unless it is given a range, it spans the data.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Axis {
    pub(super) label: String,
    kind: Kind,
    range: Option<(f64, f64)>,
}

impl Axis {
    /// An axis with even steps.
    pub(crate) fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Linear, range: None }
    }

    /// A logarithmic axis.
    pub(crate) fn log(label: impl Into<String>) -> Self {
        Self { kind: Kind::Log, ..Self::linear(label) }
    }

    /// An axis with these names at 0, 1, 2… A name may have several lines.
    pub(crate) fn categories(label: impl Into<String>, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { kind: Kind::Categories(names.into_iter().map(Into::into).collect()), ..Self::linear(label) }
    }

    /// The same axis from `low` to `high`.
    #[must_use]
    pub(crate) fn range(self, low: f64, high: f64) -> Self {
        Self { range: Some((low, high)), ..self }
    }

    /// `has_bars` makes a linear axis reach 0, since the length of a bar must mean something.
    pub(super) fn fitted(&self, values: impl Iterator<Item = f64>, has_bars: bool) -> Scale {
        let is_log = self.kind == Kind::Log;
        if let Kind::Categories(names) = &self.kind {
            let ticks = names.iter().enumerate().map(|(index, name)| (index as f64, name.clone())).collect();
            return Scale { is_log, low: -0.5, high: names.len().max(1) as f64 - 0.5, padding: 0.0, ticks };
        }
        let values: Vec<f64> = match self.range {
            Some((low, high)) => vec![low, high],
            None => values.chain((has_bars && !is_log).then_some(0.0)).collect(),
        };
        let values = values.into_iter().filter_map(|value| warp(value, is_log));
        let ends = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (mut low, mut high) = ends.unwrap_or((0.0, 1.0));
        if high - low <= SLACK * high.abs().max(SLACK) {
            let half = 0.5 * high.abs().max(1.0);
            (low, high) = (low - half, high + half);
        }
        if self.range.is_none() && is_log && has_bars {
            (low, high) = ((low - PADDING).floor(), high.ceil());
        } else if self.range.is_none() && !is_log {
            let step = round_step(high - low);
            (low, high) = ((low / step + SLACK).floor() * step, (high / step - SLACK).ceil() * step);
        }
        let ticks = if is_log { log_ticks(low, high) } else { linear_ticks(low, high) };
        Scale { is_log, low, high, padding: if has_bars { 0.0 } else { PADDING }, ticks }
    }
}

/// An axis whose ends are known. On a logarithmic one, they are logarithms.
pub(super) struct Scale {
    is_log: bool,
    low: f64,
    high: f64,
    padding: f64,
    /// Values and their labels; a minor tick has none.
    pub(super) ticks: Vec<(f64, String)>,
}

impl Scale {
    /// How far along the axis a value lies, from 0 to 1, if it can be shown.
    pub(super) fn share(&self, value: f64) -> Option<f64> {
        let share = (warp(value, self.is_log)? - self.low) / (self.high - self.low);
        (-SLACK..=1.0 + SLACK).contains(&share).then_some(self.padding + share * (1.0 - 2.0 * self.padding))
    }

    /// The same, but a value beyond an end lies at that end.
    pub(super) fn clamped_share(&self, value: f64) -> f64 {
        let is_above = if self.is_log { value.log10() > self.high } else { value > self.high };
        self.share(value).unwrap_or(if is_above { 1.0 } else { 0.0 })
    }
}

fn warp(value: f64, is_log: bool) -> Option<f64> {
    Some(if is_log { value.log10() } else { value }).filter(|warped| warped.abs() < LARGEST)
}

/// 1, 2 or 5 times a power of ten.
fn round_step(span: f64) -> f64 {
    let decade = 10_f64.powf((span / STEPS).log10().floor());
    [1.0, 2.0, 5.0].map(|times| times * decade).into_iter().find(|step| step * STEPS >= span).unwrap_or(10.0 * decade)
}

fn multiples(step: f64, low: f64, high: f64) -> impl Iterator<Item = f64> {
    ((low / step - SLACK).ceil() as i64..=(high / step + SLACK).floor() as i64).map(move |index| index as f64 * step)
}

fn linear_ticks(low: f64, high: f64) -> Vec<(f64, String)> {
    let step = round_step(high - low);
    let decimals = (-step.log10() - SLACK).ceil().max(0.0) as usize;
    let is_plain = decimals <= 5 && low.abs().max(high.abs()) < 1e7;
    let label = |value: f64| if is_plain { format!("{value:.decimals$}") } else { format!("{value:.2e}") };
    multiples(step, low, high).map(|value| (value, label(value).replace('-', "−"))).collect()
}

fn log_ticks(low: f64, high: f64) -> Vec<(f64, String)> {
    let span = high - low;
    if span > 1.5 * STEPS {
        let tick = |exponent: f64| (10_f64.powf(exponent), power_of_ten(exponent as i32));
        return multiples(round_step(span), low, high).map(tick).collect();
    }
    let is_plain = low > -3.5 && high < 4.5;
    let mut ticks = Vec::new();
    for (exponent, digit) in (low.floor() as i32..=high.ceil() as i32).flat_map(|e| (1..10).map(move |d| (e, d))) {
        let value = f64::from(digit) * 10_f64.powi(exponent);
        let is_labelled = digit == 1 || (span <= 3.0 && [2, 5].contains(&digit)) || span < 0.6;
        let label = match (is_labelled, is_plain, digit) {
            (false, ..) => String::new(),
            (true, true, _) => format!("{value:.*}", (-exponent).max(0) as usize),
            (true, false, 1) => power_of_ten(exponent),
            (true, false, _) => format!("{digit}×{}", power_of_ten(exponent)),
        };
        ticks.push((value, label));
    }
    ticks
}

fn power_of_ten(exponent: i32) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raised = |character: char| character.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize]);
    if exponent == 0 { "1".into() } else { "10".chars().chain(exponent.to_string().chars().map(raised)).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis, values: &[f64]) -> String {
        let scale = axis.fitted(values.iter().copied(), false);
        let shown = scale.ticks.iter().filter(|(value, label)| scale.share(*value).is_some() && !label.is_empty());
        shown.map(|(_, label)| label.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(labels(&Axis::linear(""), &[0.03, 0.97]), "0.0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(labels(&Axis::linear("").range(-10.0, 15.0), &[]), "−10 −5 0 5 10 15");
        assert_eq!(labels(&Axis::log(""), &[0.5, 0.0, 120.0]), "0.5 1 2 5 10 20 50 100");
        assert_eq!(labels(&Axis::log(""), &[1e-5, 1.0]), "10⁻⁵ 10⁻⁴ 10⁻³ 10⁻² 10⁻¹ 1");
        assert_eq!(labels(&Axis::log(""), &[1.0, 1e180]), "1 10⁵⁰ 10¹⁰⁰ 10¹⁵⁰");
    }

    #[test]
    fn a_logarithmic_axis_spaces_ratios_evenly() {
        let scale = Axis::log("").range(1.0, 100.0).fitted([].into_iter(), true);
        assert_eq!(
            [1.0, 10.0, 100.0, 101.0, 0.0].map(|value| scale.share(value)),
            [Some(0.0), Some(0.5), Some(1.0), None, None]
        );
    }
}
