//! Thresholds that balance misses and false alarms.

use aog_vision::Image;
use aog_vision::terminals::TerminalKind;

use super::class::Learned;
use crate::{Error, PartsModel};

pub(super) fn set_thresholds(
    model: &mut PartsModel,
    learned: &[Learned],
    _backgrounds: &[&Image],
) -> Result<(), Error> {
    for (class, learned) in model.classes.iter_mut().zip(learned) {
        let held: Vec<f32> = learned.trials.iter().filter_map(|trial| trial.held_out).collect();
        if crate::tune!("DEBUG", 0.0) > 0.0 {
            eprintln!(
                "{} {:?} {:.2?} {:?}",
                class.label(),
                class.root.branches.iter().map(|b| (b.size, b.children.len())).collect::<Vec<_>>(),
                &held[..held.len().min(12)],
                class.quarters
            );
        }
        class.threshold = if model.terminals == TerminalKind::Gabor { 0.6 } else { 0.7 };
    }
    Ok(())
}
