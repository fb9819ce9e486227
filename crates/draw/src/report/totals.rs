//! The line of totals at the top of a report.

use std::fmt::{Display, Formatter, Result};

use crate::markup::counted;

#[derive(Debug, Clone, Default)]
pub(super) struct Totals {
    pub(super) photos: usize,
    /// None if no photo was searched for objects.
    pub(super) objects: Option<usize>,
    pub(super) without_object: usize,
    pub(super) skipped: usize,
    pub(super) verdicts: Verdicts,
}

/// Of findings that were compared with labels.
#[derive(Debug, Clone, Default)]
pub(super) struct Verdicts {
    pub(super) right: usize,
    pub(super) missed: usize,
    pub(super) false_finds: usize,
    /// Each is a miss and a false find in one, and is counted as neither.
    pub(super) confused: usize,
}

impl Totals {
    pub(super) fn add(&mut self, other: &Self) {
        self.photos += other.photos;
        self.objects = other.objects.map(|count| count + self.objects.unwrap_or(0)).or(self.objects);
        self.without_object += other.without_object;
        self.verdicts.right += other.verdicts.right;
        self.verdicts.missed += other.verdicts.missed;
        self.verdicts.false_finds += other.verdicts.false_finds;
        self.verdicts.confused += other.verdicts.confused;
    }
}

impl Display for Totals {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        let objects = self.objects.map(|count| format!("{} in ", counted(count, "object"))).unwrap_or_default();
        write!(formatter, "<b>{objects}{}</b>", counted(self.photos, "photo"))?;
        for (count, what) in [(self.without_object, "without an object"), (self.skipped, "skipped")] {
            if count > 0 {
                write!(formatter, " · {count} {what}")?;
            }
        }
        let Verdicts { right, missed, false_finds, confused } = self.verdicts;
        if right + missed + false_finds + confused > 0 {
            let share = |wrong: usize| right as f64 / (right + wrong + confused).max(1) as f64;
            write!(formatter, " · {right} right, {missed} missed, {false_finds} false, {confused} confused")?;
            write!(formatter, " · precision {:.3}, recall {:.3}", share(false_finds), share(missed))?;
        }
        Ok(())
    }
}
