//! The classes that are left to [`aog_cells`].

use aog_cells::CellModel;
use aog_vision::{Example, Image, Progress};

use super::progress::Stages;
use super::report::{ClassReport, LabelKind, TrainReport};
use crate::{Error, Kernel, TrainSettings};

/// Learns one, and adds it to the report.
pub(super) fn learn(
    label: &str,
    examples: &[&Example],
    backgrounds: &[&Image],
    settings: &TrainSettings,
    stages: &Stages,
    report: &mut TrainReport,
) -> Result<CellModel, Error> {
    let mut own = aog_cells::TrainSettings::default();
    own.seed = settings.seed;
    own.examples = settings.examples;
    let (model, learned) = aog_cells::train(examples, backgrounds, label, &own, &|now: Progress| stages.relay(now))?;
    if settings.learner.is_some() || settings.kernel != Kernel::Linear {
        report
            .warnings
            .push(format!("`{label}` is learned as cells, for which the learner and the kernel mean nothing"));
    }
    if learned.recall < 0.5 {
        report.warnings.push(format!("most labelled `{label}` are not found again; check that the labels lie on them"));
    }
    report.photos.extend(&learned.photos);
    let learned_from = if model.segments() { LabelKind::Masks } else { LabelKind::Boxes };
    let parts = model.graph().map_or(0, aog_graph::Graph::len);
    let class = ClassReport::plain(label, learned_from, learned.objects, parts);
    report.classes.push(ClassReport { unlabelled: Some(learned.unlabelled), ..class });
    Ok(model)
}
