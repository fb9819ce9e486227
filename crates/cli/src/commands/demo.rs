//! `aog demo`: the other commands in turn, on generated data.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use aog::io::{labels_in, list_images, write_image, write_mask};
use aog::synthetic::{self, Animal};
use aog::{Batch, Model, Selection, Session};
use serde_json::json;

use super::{eval, parse, train};
use crate::arguments::{Demo, Measure, Method, ObjectTraining, Training};
use crate::summary::Summary;

const DEFAULT_FOLDER: &str = "aog-demo";
const ANIMAL: Animal = Animal::Deer;
/// The pictures' numbers, which seed them.
const TRAINING: Range<u64> = 1..21;
const UNSEEN: Range<u64> = 21..33;

pub(super) fn run(arguments: &Demo, seed: u64, session: &Session) -> Result<Summary> {
    let root = arguments.output.clone().unwrap_or_else(|| default_folder(session));
    ensure!(
        session.force || is_free(&root),
        "{} is not empty; --force overwrites the demo's files in it",
        root.display()
    );
    let data = root.join("train");
    let unseen = root.join("test");
    let model_file = root.join(ANIMAL.label()).with_extension("aog");
    session.guard().claim_folder(&root)?;
    check_is_own(&data, TRAINING)?;
    check_is_own(&unseen, UNSEEN)?;

    session.note(format_args!("Drawing {} labelled pictures in {}", UNSEEN.end - TRAINING.start, root.display()));
    generate(&data, TRAINING, seed, session)?;
    generate(&unseen, UNSEEN, seed, session)?;

    let label = ANIMAL.label();
    let model_name = model_file.display();
    session.note(format_args!("\n$ aog train object {} --class {label} -o {model_name}", data.display()));
    let training =
        Training { data: vec![data], output: model_file.clone(), classes: vec![label.into()], ..Training::default() };
    session.note(train::object(&ObjectTraining { training, method: Method::default() }, seed, session)?.text);

    let model = Model::load_parser(&model_file, session)?;
    let mut batch = Batch::new(root.join("out"));
    batch.report = true;
    let photos = unseen.join("images");
    session.note(format_args!(
        "\n$ aog parse {model_name} {} -o {} --report",
        photos.display(),
        batch.output.display()
    ));
    let parsed = batch.run(&model, &[photos], session)?;
    session.note(parse::summarise(&batch, &parsed, session).text);

    session.note(format_args!("\n$ aog eval {model_name} {}", unseen.display()));
    let (_, Summary { text, json: accuracy }) =
        eval::evaluate(&model, &Selection::new(unseen), &batch.search, &Measure::default(), None, session)?;
    let report = parsed.report.unwrap_or_default();
    Ok(Summary {
        text: format!("{text}\n\nOpen {} in a browser to see the parses.", report.display()),
        json: json!({
            "output": root.to_string_lossy(),
            "model": model_file.to_string_lossy(),
            "report": report.to_string_lossy(),
            "eval": accuracy,
        }),
    })
}

/// A second run neither fails nor overwrites the first.
fn default_folder(session: &Session) -> PathBuf {
    let mut folder = PathBuf::from(DEFAULT_FOLDER);
    let mut number = 1;
    while !session.force && !is_free(&folder) {
        number += 1;
        folder = format!("{DEFAULT_FOLDER}-{number}").into();
    }
    folder
}

fn is_free(folder: &Path) -> bool {
    folder.read_dir().map_or(!folder.exists(), |mut entries| entries.next().is_none())
}

/// Refuses a folder that has other photos or labels than the demo's.
fn check_is_own(folder: &Path, numbers: Range<u64>) -> Result<()> {
    let own: Vec<_> = numbers.flat_map(|number| files(folder, number)).collect();
    let pictures = [folder.to_owned(), folder.join("masks")].into_iter().flat_map(list_images).flatten();
    let labels = labels_in(folder).filter(|labels| *labels != folder.join("masks"));
    match pictures.chain(labels).find(|file| !own.contains(file) && file.exists()) {
        Some(file) => {
            bail!("{} is not the demo's, whose pictures must not join it; choose another folder", file.display())
        }
        None => Ok(()),
    }
}

/// A photo and its mask.
fn files(folder: &Path, number: u64) -> [PathBuf; 2] {
    ["images", "masks"].map(|kind| folder.join(kind).join(format!("{}{number:02}.png", ANIMAL.label())))
}

fn generate(folder: &Path, numbers: Range<u64>, seed: u64, session: &Session) -> Result<()> {
    files(folder, numbers.start).iter().try_for_each(|file| session.check_writable(file))?;
    let write = |&number: &u64| {
        let example = synthetic::example(seed.wrapping_mul(UNSEEN.end).wrapping_add(number), &[ANIMAL]);
        let [photo, mask] = files(folder, number);

        write_image(photo, &example.image)?;
        Ok(example.objects.iter().flat_map(|object| &object.mask).try_for_each(|pixels| write_mask(&mask, pixels))?)
    };
    Ok(session.for_each("drawing", &numbers.collect::<Vec<_>>(), write, |written| written)?)
}
