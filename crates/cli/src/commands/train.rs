//! `aog train`: what the kinds of model share.

mod folds;
pub(super) mod object;
pub(super) mod parts;
pub(super) mod scene;

use anyhow::{Context, Result, ensure};
use aog::io::{Dataset, Split};
use aog::{Example, Image, Model, Progress};

use crate::arguments::Training;
use crate::backgrounds::{Backgrounds, Likeness};
use crate::console::Summary;
use crate::data::{Selection, map_examples};
use crate::output::check_writable;
use crate::session::Session;
use crate::stream;

impl Training {
    fn selection(&self) -> Selection<'_> {
        Selection { path: &self.data, classes: &self.classes, split: Some(Split::Training) }
    }

    /// Reads the examples and the backgrounds, and makes each small before the next is held.
    fn read(
        &self,
        dataset: &Dataset,
        compact: fn(Example) -> Example,
        compact_image: fn(Image) -> Image,
        session: &Session,
    ) -> Result<(Vec<Example>, Vec<Image>)> {
        let backgrounds = Backgrounds::list(&self.backgrounds, session)?;
        let read = |example: Example| {
            let likeness = (!backgrounds.is_empty()).then(|| Likeness::of_example(&example)).flatten();
            Ok((compact(example), likeness))
        };
        let (examples, likenesses): (Vec<_>, Vec<_>) =
            map_examples("reading", dataset, session, read)?.into_iter().unzip();
        ensure!(
            examples.iter().any(|example| !example.objects.is_empty() || example.scene.is_some()),
            "{}: no photo with usable labels is left to learn from; `aog check` lists the problems",
            self.data.display()
        );
        let photos: Vec<_> = likenesses.into_iter().flatten().collect();
        Ok((examples, backgrounds.read(&photos, |count| (0..count).collect(), compact_image, session)?))
    }
}

/// A model, the summary of what it learned, and the warnings of its training.
type Learned = (Model, Summary, Vec<String>);
type Observer<'a> = &'a (dyn Fn(Progress) + Sync);

impl Training {
    /// Learns a model and saves it, and then cross-validates if that is asked for.
    fn run(
        &self,
        examples: &[Example],
        backgrounds: &[Image],
        learn: impl Fn(&[Example], Observer) -> Result<Learned, aog::Error> + Sync,
        session: &Session,
    ) -> Result<Summary> {
        let Self { data, output, .. } = self;
        let folds = folds::deal(examples, self, session)?;
        check_writable(output)?;
        let learn = |examples: &[Example], prefix: &str| {
            learn(examples, &|now| session.console.progress(&format!("{prefix}{now}"), now.done, now.total))
        };
        let learned = stream::pool(session.threads)?.install(|| learn(examples, ""));
        let (model, Summary { mut text, mut json }, warnings) = learned.with_context(|| data.display().to_string())?;

        warnings.iter().for_each(|warning| session.console.warn(warning));
        model.save(output)?;
        json["model"] = output.to_string_lossy().into();
        json["warnings"] = warnings.into();
        json["images"] = examples.len().into();
        json["backgrounds"] = backgrounds.len().into();
        text += &format!("Wrote {}", output.display());
        if let Some(folds) = &folds {
            let retrain = |others: &[Example], prefix: &str| Ok(learn(others, prefix)?.0);
            let measured = folds::cross_validate(folds, retrain, model.segments(), session)
                .with_context(|| format!("{} was written, but --folds failed", output.display()))?;
            text = format!("{text}\n\n{}", measured.text);
            json["cross_validation"] = measured.json;
        }
        Ok(Summary { text, json })
    }
}
