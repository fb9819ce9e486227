//! One class, from its objects to its node.

use aog_detect::Calibration;
use aog_vision::terminals::{TerminalKind, Terminals};

use super::branches::learn_branches;
use super::crops::is_crop;
use super::dictionary::Dictionary;
use super::objects::Object;
use super::orient::SampleReader;
use super::sample::SampleFit;
use super::shading;
use crate::error::Error;
use crate::model::class::{Class, Derived};
use crate::model::node::Node;
use crate::model::tracing::Twin;

/// Photos are searched this factor beyond the sizes of the examples. Symbols keep their size from sheet to sheet.
const PHOTO_WIDENING: f32 = 1.1;

/// A class whose threshold is yet to be set, and the evidence for that.
pub(super) struct LearnedClass<'a> {
    pub(super) class: Class,
    pub(super) objects: &'a [Object<'a>],
    pub(super) sample_fits: Vec<SampleFit<'a>>,
    /// The quality of its examples under the tracings of the others.
    pub(super) traced_fits: Vec<f32>,
    /// The classes whose examples hold all of its tracing, at some turn.
    pub(super) held_by: Vec<usize>,
    /// The classes that it holds of the model that it joins, each with how.
    pub(super) holds: Vec<(usize, Twin)>,
}

/// `None` if its boxes have nothing to learn.
pub(super) fn learn<'a>(
    label: &str,
    objects: &'a [Object<'a>],
    sheets: &[Option<Terminals>],
    cell: f32,
    dictionary: &mut Dictionary,
) -> Result<Option<LearnedClass<'a>>, Error> {
    let (samples, orientations) = SampleReader { objects, sheets, cell }.orient(dictionary.kind);
    let learned = learn_branches(label, samples, dictionary)?;
    let (branches, mut sample_fits): (Vec<_>, Vec<_>) =
        learned.into_iter().map(|learned| (learned.branch, learned.sample_fits)).unzip();
    if branches.is_empty() {
        return Ok(None);
    }
    let shadings = branches
        .iter()
        .zip(&mut sample_fits)
        .map(|(branch, sample_fits)| shading::learn(branch.bounds, sample_fits))
        .collect();
    let widening = if dictionary.kind == TerminalKind::Gabor { PHOTO_WIDENING } else { 1.0 };
    let factors = orientations.iter().map(|orientation| orientation.factor);
    let sizes = (factors.clone().fold(1.0, f32::min) / widening, factors.fold(1.0, f32::max) * widening);
    let quarters = [0, 1, 2, 3]
        .map(|quarters| quarters == 0 || orientations.iter().any(|orientation| orientation.turn.quarters == quarters));
    let class = Class {
        root: Node::new(label, branches),
        shadings,
        tracings: Vec::new(),
        twins: Vec::new(),
        cell,
        sizes,
        quarters,
        may_turn: false,
        is_cropped: dictionary.kind != TerminalKind::Gabor && objects.iter().all(|object| is_crop(object.example)),
        calibration: Calibration::RAW,
        clutter: 0.0,
        derived: Derived::default(),
    };
    Ok(Some(LearnedClass {
        class,
        objects,
        traced_fits: Vec::new(),
        held_by: Vec::new(),
        holds: Vec::new(),
        sample_fits: sample_fits.into_iter().flatten().collect(),
    }))
}
