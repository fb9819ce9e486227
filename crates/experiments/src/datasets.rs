//! Real data sets if the run was given them, and the photos that stand in otherwise.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use aog::Example;
use aog::io::{Dataset, ReadSettings, list_images, read_image};
use aog::numeric::try_par_map;
use aog::synthetic::{self, Animal};
use rand::RngExt;

use crate::Context;

/// The folder of that name under `--data`, if there is one.
pub(crate) fn folder(context: &Context, name: &str) -> Option<PathBuf> {
    Some(context.data.as_ref()?.join(name)).filter(|folder| folder.is_dir())
}

/// Up to `most` of a folder's examples, evenly spaced in name order.
pub(crate) fn spread(folder: PathBuf, most: usize) -> Result<Vec<Example>> {
    let dataset = Dataset::open(&folder, &ReadSettings::default())?;
    let entries = dataset.entries();
    ensure!(!entries.is_empty(), "{} has no labelled photos", folder.display());
    let count = most.min(entries.len());
    try_par_map(0..count, |index| Ok(entries[index * entries.len() / count].load()?))
}

/// The first `most` images of a folder, as examples without labels.
pub(crate) fn unlabelled(folder: &Path, most: usize) -> Result<Vec<Example>> {
    let files = list_images(folder).into_iter().take(most).collect::<Result<Vec<_>, _>>()?;
    ensure!(!files.is_empty(), "{} has no images", folder.display());
    try_par_map(files.iter(), |file| Ok(Example::new(file.display().to_string(), read_image(file)?, Vec::new())))
}

/// So many generated photos of one deer, for training and for testing.
pub(crate) fn deer(context: &Context, training: usize, test: usize) -> Result<[Vec<Example>; 2]> {
    let photos = |purpose, count| {
        context.repeat(purpose, count, |random| Ok(synthetic::example(random.random(), &[Animal::Deer])))
    };
    Ok([photos("training deer", training)?, photos("test deer", test)?])
}

/// The training and the test examples, and what stood in for the horses if they are missing.
pub(crate) fn horses(context: &Context, training: usize, test: usize) -> Result<([Vec<Example>; 2], Option<String>)> {
    if let Some(horses) = folder(context, "horses") {
        return Ok(([spread(horses.join("train"), training)?, spread(horses.join("dev"), test)?], None));
    }
    let note = "Generated deer stand in for the horses, which --data would hold in horses/train and horses/dev.";
    Ok((deer(context, training, test)?, Some(note.to_owned())))
}

/// The same for people with 14 joints.
pub(crate) fn people(context: &Context, training: usize, test: usize) -> Result<([Vec<Example>; 2], Option<String>)> {
    if let Some(people) = folder(context, "people") {
        return Ok(([spread(people.join("train"), training)?, spread(people.join("dev"), test)?], None));
    }
    let photos = |purpose, count| context.repeat(purpose, count, |random| Ok(synthetic::person(random.random())));
    let note = "Generated figures stand in for the people, which --data would hold in people/train and people/dev.";
    Ok(([photos("training people", training)?, photos("test people", test)?], Some(note.to_owned())))
}

/// The same for labelled scenes. All real ones are taken, unless the run is quick.
pub(crate) fn scenes(context: &Context) -> Result<([Vec<Example>; 2], Option<String>)> {
    if let Some(scenes) = folder(context, "scenes") {
        let most = context.pick(usize::MAX, 4);
        return Ok(([spread(scenes.join("train"), most)?, spread(scenes.join("dev"), most)?], None));
    }
    let (width, count) = context.pick((150, 16), (80, 4));
    let photos = |purpose| context.repeat(purpose, count, |random| Ok(synthetic::countryside(random.random(), width)));
    let note = "Generated scenes stand in for the photos that --data would hold in scenes/train and scenes/dev.";
    Ok(([photos("training scenes")?, photos("test scenes")?], Some(note.to_owned())))
}
