//! Shares of successes, and how sure they are.

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_964;

/// So many successes in so many trials.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Share {
    pub(crate) successes: usize,
    pub(crate) trials: usize,
}

impl Share {
    pub(crate) fn of(results: impl IntoIterator<Item = bool>) -> Self {
        let count = |share: Self, is_success| Self {
            successes: share.successes + usize::from(is_success),
            trials: share.trials + 1,
        };
        results.into_iter().fold(Self::default(), count)
    }

    pub(crate) fn value(self) -> f64 {
        self.successes as f64 / self.trials as f64
    }

    /// Wilson's 95% interval, which keeps a width where no trial, or every one, succeeds.
    pub(crate) fn interval(self) -> (f64, f64) {
        let share = self.value();
        let trials = self.trials as f64;
        let middle = share + Z * Z / (2.0 * trials);
        let half = Z * (share * (1.0 - share) / trials + (Z / (2.0 * trials)).powi(2)).sqrt();
        let scale = 1.0 + Z * Z / trials;
        (((middle - half) / scale).max(0.0), ((middle + half) / scale).min(1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_has_its_textbook_values() {
        let rounded = |successes| {
            let (low, high) = Share::of((0..100).map(|trial| trial < successes)).interval();
            format!("{low:.4} {high:.4}")
        };
        assert_eq!([0, 50, 100].map(rounded), ["0.0000 0.0370", "0.4038 0.5962", "0.9630 1.0000"]);
    }
}
