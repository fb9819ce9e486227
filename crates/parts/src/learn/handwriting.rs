//! Handwriting, whose examples agree on too few bits for a Bernoulli graph. `aog-handwriting` trains terminals for it.

use aog_handwriting::{HandwritingModel, MarkedPage};
use aog_vision::terminals::TerminalKind;
use aog_vision::{Example, Image, Progress};

use super::class::LearnedClass;
use super::objects::wants_graphs;
use super::report::TrainReport;
use crate::settings::TrainSettings;

/// `None` if the classes are not handwritten, or their pages do not allow it, as crops do not.
pub(super) fn learn(
    examples: &[Example],
    backgrounds: &[Image],
    learned: &[LearnedClass],
    settings: &TrainSettings,
    is_handwritten: &dyn Fn() -> bool,
    observer: &(dyn Fn(Progress) + Sync),
    report: &mut TrainReport,
) -> Option<Box<HandwritingModel>> {
    let objects = learned.iter().flat_map(|own| own.objects);
    if wants_graphs(objects, settings) || report.terminals == TerminalKind::Gabor || !is_handwritten() {
        return None;
    }
    let mut pages: Vec<MarkedPage> = examples.iter().map(MarkedPage::from).collect();
    pages.iter_mut().for_each(|page| page.symbols.clear());
    for LearnedClass { class, objects, .. } in learned {
        objects.iter().for_each(|object| pages[object.sheet].symbols.push((class.label(), object.bounds)));
    }
    pages.extend(backgrounds.iter().map(MarkedPage::background));
    let mut own_settings = aog_handwriting::TrainSettings::default();
    own_settings.seed = settings.seed;
    let (model, own) = aog_handwriting::train(&pages, &own_settings, observer)
        .map_err(|error| {
            report.warnings.push(format!("the symbols seem handwritten, but are learned as print: {error}"))
        })
        .ok()?;
    for (class, own) in report.classes.iter_mut().zip(&own.classes) {
        class.objects = own.symbols;
        class.aspects = 1;
        class.parts = own.parts;
        class.shared = 0;
    }
    report.is_handwriting = true;
    report.parts = own.classes.iter().map(|class| class.parts).sum();
    Some(Box::new(model))
}
