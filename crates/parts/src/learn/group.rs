//! The classes of one training: their graphs, and the choice of what finds them.

use aog_vision::terminals::TerminalKind;
use aog_vision::{Example, Image, Progress, Rect};

use super::report::TrainReport;
use super::{graphs, handwriting, objects, rigid, style};
use crate::error::Error;
use crate::features::channel::Channel;
use crate::model::class::Class;
use crate::model::group::{Finder, Group};
use crate::model::tracing::Twin;
use crate::settings::TrainSettings;

pub(super) struct LearnedGroup {
    pub(super) group: Group,
    pub(super) report: TrainReport,
    /// The classes of the model that it joins which its own hold, each with how.
    pub(super) holds: Vec<(usize, Twin)>,
}

/// What an earlier model of the same classes has shown.
#[derive(Default)]
pub(super) struct Earlier<'a> {
    /// The example and box of each object that it missed.
    pub(super) hard: Vec<(usize, Rect)>,
    /// They keep their cells, since a few more boxes must not tip them into a finer and slower search.
    pub(super) classes: &'a [Class],
}

/// `None` unless the examples are of printed symbols, which that tells in a second.
pub(super) fn printed(examples: &[Example], settings: &TrainSettings) -> Result<Option<Group>, Error> {
    let mut by_class = objects::by_class(examples, settings, &mut Vec::new());
    let boxes = by_class.values().flatten().map(|object| (&object.example.image, object.bounds));
    if by_class.is_empty()
        || TerminalKind::choose(boxes) != TerminalKind::Sketch
        || rigid::classes(&mut by_class, settings).is_some()
    {
        return Ok(None);
    }
    let (graphs, _) = match graphs::learn(examples, &by_class, &[], settings, &|_| {}, &mut Vec::new()) {
        Err(Error::NoStructure) => return Ok(None),
        learned => learned?,
    };
    Ok(graphs.classes.iter().any(Class::is_traced).then(|| Group {
        graphs,
        finder: Finder::Graphs(Vec::new()),
        channel: Channel::Luma,
    }))
}

/// Whether the labels from before any correction are of handwriting. A corrected page brings so many examples in one
/// hand that each finds its like, as printed ones do.
fn began_as_handwriting(examples: &[Example], settings: &TrainSettings) -> bool {
    /// About as many of a class as people mark.
    const MARKED: usize = 10;

    let labelled = examples.iter().filter(|example| !example.objects.is_empty());
    let (corrected, marked): (Vec<_>, Vec<_>) = labelled.partition(|example| example.is_complete);
    if corrected.is_empty() {
        return false;
    }
    let first: Vec<Example> = (if marked.is_empty() { corrected } else { marked }).into_iter().cloned().collect();
    let settings = TrainSettings { examples: Some(MARKED), ..settings.clone() };
    let by_class = objects::by_class(&first, &settings, &mut Vec::new());
    graphs::learn(&first, &by_class, &[], &settings, &|_| {}, &mut Vec::new())
        .is_ok_and(|it| style::is_handwritten(&it.1))
}

pub(super) fn learn(
    examples: &[Example],
    backgrounds: &[Image],
    earlier: &Earlier,
    settings: &TrainSettings,
    observer: &(dyn Fn(Progress) + Sync),
) -> Result<LearnedGroup, Error> {
    let mut warnings = Vec::new();
    let mut by_class = objects::by_class(examples, settings, &mut warnings);
    for (label, objects) in &mut by_class {
        let cell = earlier.classes.iter().find(|class| class.label() == *label).map(|class| class.cell);
        for object in objects {
            object.is_hard = earlier.hard.contains(&(object.sheet, object.bounds));
            object.cell = cell;
        }
    }
    let rigid = rigid::classes(&mut by_class, settings);
    let of_boxes = warnings.len();
    let (graphs, learned) = graphs::learn(examples, &by_class, backgrounds, settings, observer, &mut warnings)?;
    let mut report = TrainReport::new(&graphs, &learned, settings, warnings);
    let is_handwritten =
        || style::is_handwritten(&learned) || earlier.classes.is_empty() && began_as_handwriting(examples, settings);
    let finder = if let Some(classes) = rigid {
        for class in &mut report.classes {
            class.objects = classes.iter().find(|it| it.label == class.label).map_or(class.objects, |it| it.objects);
        }
        let unlabelled = examples.iter().filter(|example| example.is_background()).map(|example| &example.image);
        rigid::templates(classes, &learned, &backgrounds.iter().chain(unlabelled).collect::<Vec<_>>())
    } else if let Some(model) =
        handwriting::learn(examples, backgrounds, &learned, settings, &is_handwritten, observer, &mut report)
    {
        // The rest say that examples are unlike each other, which is no fault of handwriting.
        report.warnings.extract_if(of_boxes.., |warning| !warning.starts_with("left out")).for_each(drop);
        Finder::Handwriting(model)
    } else {
        rigid::of_symbols(&learned)
    };
    let holds = learned.into_iter().flat_map(|own| own.holds).collect();
    Ok(LearnedGroup { group: Group { graphs, finder, channel: Channel::Luma }, report, holds })
}
