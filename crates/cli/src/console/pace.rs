//! How long a job has left.

use std::time::{Duration, Instant};

/// Before this, the pace says too little.
const SETTLING: Duration = Duration::from_secs(2);

/// When a job began, and how far it has come since.
pub(super) struct Pace {
    start: Instant,
    /// What was done already at the start, as when a run is resumed.
    first: usize,
    done: usize,
    total: usize,
}

impl Pace {
    /// Goes on with the earlier job, unless the counts show that this is a new one.
    pub(super) fn after(earlier: Option<Self>, done: usize, total: usize, now: Instant) -> Self {
        match earlier {
            Some(pace) if pace.total == total && pace.done <= done => Self { done, ..pace },
            _ => Self { start: now, first: done, done, total },
        }
    }

    /// Such as `about 3 min left`, if the rest goes as fast as what has been done.
    pub(super) fn estimate(&self, now: Instant) -> Option<String> {
        let elapsed = now - self.start;
        let steps = self.done - self.first;
        if elapsed < SETTLING || steps == 0 || self.done >= self.total {
            return None;
        }
        let seconds = elapsed.as_secs_f64() * (self.total - self.done) as f64 / steps as f64;
        Some(match seconds {
            ..55.0 => format!("about {} s left", 5.0 * (seconds / 5.0).ceil()),
            ..5400.0 => format!("about {:.0} min left", seconds / 60.0),
            _ => format!("about {:.1} h left", seconds / 3600.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rest_is_taken_to_go_as_fast_as_what_this_run_has_done() {
        let start = Instant::now();
        let estimate = |first, done, total, seconds| {
            let now = start + Duration::from_secs(seconds);
            Pace::after(Some(Pace::after(None, first, 1000, start)), done, total, now).estimate(now)
        };
        assert_eq!(estimate(0, 500, 1000, 12).unwrap(), "about 15 s left");
        assert_eq!(estimate(900, 910, 1000, 20).unwrap(), "about 3 min left");
        assert_eq!(estimate(0, 1, 1000, 9).unwrap(), "about 2.5 h left");
        // Too early, finished, begun again, and another job.
        for (first, done, total, seconds) in [(0, 5, 1000, 1), (0, 1000, 1000, 9), (9, 5, 1000, 9), (0, 5, 20, 9)] {
            assert_eq!(estimate(first, done, total, seconds), None);
        }
    }
}
