//! Sets of images for discovery, and how models of them are measured.

use std::path::Path;

use anyhow::Result;
use aog::discover::DiscoveredModel;
use aog::numeric::try_par_map;
use aog::synthetic::{Toy, planted};
use aog::vision::metrics::MaskScores;
use aog::{Detection, Evaluation, Example, Findings, Image, ParseSettings};
use rand::RngExt;

use crate::{Context, datasets};

pub(crate) const TOYS: [Toy; 3] = [Toy::Fish, Toy::Lorry, Toy::Rabbit];

/// It halves the cost of discovery, and leaves a toy just above the least size that is searched.
const QUICK_SHRINKING: f32 = 1.6;

/// Images of one class, or of none.
pub(crate) struct Class {
    pub(crate) name: &'static str,
    pub(crate) training: Vec<Example>,
    pub(crate) test: Vec<Example>,
}

impl Class {
    /// A toy in generated clutter, or clutter alone.
    pub(crate) fn planted(context: &Context, toy: Option<Toy>, [training, test]: [usize; 2]) -> Result<Self> {
        let name = toy.map_or("clutter", Toy::label);
        let photos = |purpose, count| {
            context.repeat(&format!("{purpose} {name}"), count, |random| Ok(planted(random.random(), toy, 0.0)))
        };
        let mut training = photos("training", training)?;
        if context.quick {
            // Discovery needs no labels, so the masks are not shrunk along.
            let shrunk = |one: &Example| Example::new(one.name.clone(), one.image.shrunk(QUICK_SHRINKING), Vec::new());
            training = training.iter().map(shrunk).collect();
        }
        Ok(Self { name, training, test: photos("test", test)? })
    }

    /// A class with masks, if `--data` has that folder.
    pub(crate) fn masked(
        context: &Context,
        name: &'static str,
        folder: &str,
        [training, test]: [usize; 2],
    ) -> Result<Option<Self>> {
        let Some(folder) = datasets::folder(context, folder) else { return Ok(None) };
        Ok(Some(Self {
            name,
            training: datasets::spread(folder.join("train"), training)?,
            test: datasets::spread(folder.join("dev"), test)?,
        }))
    }

    /// A class of Caltech's, which has no labels.
    pub(crate) fn caltech(root: &Path, name: &'static str, [training, test]: [usize; 2]) -> Result<Self> {
        let read = |split: &str, most| datasets::unlabelled(&root.join(split).join(name), most);
        Ok(Self { name, training: read("train", training)?, test: read("dev", test)? })
    }

    /// All that discovery may see.
    pub(crate) fn images(&self) -> Vec<Image> {
        self.training.iter().map(|example| example.image.clone()).collect()
    }

    pub(crate) fn parse(&self, model: &DiscoveredModel) -> Result<Vec<Findings>> {
        try_par_map(&self.test, |example| Ok(model.parse(&example.image, &ParseSettings::default())?))
    }

    /// How well the masks of any label cover the test objects; `None` if those have no masks.
    pub(crate) fn mask_scores(&self, found: &[Findings]) -> Option<MaskScores> {
        let mut total = MaskScores::default();
        self.test
            .iter()
            .zip(found)
            .for_each(|(example, found)| total.merge(&Evaluation::of_example(example, found).masks));
        self.test.iter().any(|example| !example.objects.is_empty()).then_some(total)
    }
}

/// An image's best candidate, accepted or not.
pub(crate) fn best(findings: &Findings) -> Option<&Detection> {
    findings.objects.first().or(findings.near_misses.first())
}

/// The greatest share of both kinds of image that one threshold on their best scores gets right.
pub(crate) fn presence(with: &[Findings], without: &[Findings]) -> f64 {
    let score = |findings: &Findings| best(findings).map_or(f32::NEG_INFINITY, |best| best.score);
    let share =
        |all: &[Findings], least: f32| all.iter().filter(|one| score(one) >= least).count() as f64 / all.len() as f64;
    with.iter().map(score).map(|least| share(with, least).min(1.0 - share(without, least))).fold(0.0, f64::max)
}
