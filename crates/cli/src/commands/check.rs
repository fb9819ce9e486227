//! `aog check`: reads everything, as training would, and says what it found.

mod census;
mod oddities;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use aog::export::LabelPictures;
use aog::io::{Cause, Dataset, Entry, Loaded, Note};
use aog::{Example, Landmarks, Page, Selection, Session, Skip, counted, with_advice};
use serde_json::{Value, json};

use self::census::Census;
use crate::arguments::Check;
use crate::summary::{Summary, listed};

/// A data set, or images without labels.
struct Set {
    name: String,
    dataset: Option<Dataset>,
    pages: Vec<Page>,
}

pub(super) fn run(arguments: &Check, session: &Session) -> Result<Summary> {
    let sets = open(&arguments.data, arguments, session)?;
    let mut notes = Vec::new();
    let pages = sets.iter().flat_map(|set| &set.pages);
    session.guard().reads(pages.clone().map(|page| &page.file))?;
    session.guard().reads(sets.iter().flat_map(|set| &set.dataset).flat_map(Dataset::files))?;
    let mut pictures =
        arguments.output.as_deref().map(|folder| LabelPictures::claim(folder, pages, session)).transpose()?;
    let mut total = Census::default();
    let mut lines = Vec::new();
    let mut each = Vec::new();
    for set in &sets {
        let census = survey(set, pictures.as_mut(), &mut notes, session)?;
        let format = set.dataset.as_ref().map_or("no labels", Dataset::format);
        lines.push(format!("{}: {format}; {}", set.name, census.describe(set.dataset.is_some())));
        let mut json = census.json();
        json["data"] = set.name.as_str().into();
        json["format"] = set.dataset.as_ref().map(Dataset::format).into();
        each.push(json);
        total.merge(census);
    }
    session.warn_of(&notes);
    ensure!(total.images > 0, "{}: nothing in it can be used", listed(&arguments.data));

    let mut json = total.json();
    json["format"] = if each.iter().all(|set| set["format"] == each[0]["format"]) {
        each[0]["format"].clone()
    } else {
        "mixed".into()
    };
    json["sets"] = each.into();
    json["notes"] =
        notes.iter().map(|note| json!({"file": note.path.to_string_lossy(), "text": note.text})).collect::<Value>();
    if let Some((pictures, folder)) = pictures.zip(arguments.output.as_ref()) {
        lines.push(format!("Drew the labels into {}", folder.display()));
        json["output"] = folder.to_string_lossy().into();
        pictures.finish()?;
    }
    if session.skipped().is_empty() {
        lines.push(match notes.len() {
            0 if sets.iter().any(|set| set.dataset.is_none()) => {
                "The images can be read, but without labels they will not do for `aog train`".to_owned()
            }
            0 if sets.iter().flat_map(|set| &set.dataset).any(|dataset| dataset.format() == Dataset::CROPS) => {
                "Without labels, only `aog train parts` can use them: each as a crop of one object".to_owned()
            }
            0 => "No problems".to_owned(),
            count => format!("Every photo can be used, but see the {} above", counted(count, "warning")),
        });
    }
    Ok(Summary { text: lines.join("\n"), json })
}

/// A folder of splits, or of several annotation files, stands for all of them.
fn open(paths: &[PathBuf], arguments: &Check, session: &Session) -> Result<Vec<Set>> {
    let mut selection = Selection::of_all(paths.to_vec());
    selection.classes = arguments.classes.clone();
    let name = selection.to_string();
    let error = match selection.open(|path, settings| Dataset::open_or_crops(path, settings), session) {
        Ok(dataset) => {
            let pages =
                dataset.entries().iter().map(|it| Page { file: it.path().to_owned(), number: it.page() }).collect();
            return Ok(vec![Set { name, dataset: Some(dataset), pages }]);
        }
        Err(error) => error,
    };
    let [path] = paths else { return Err(with_advice(error).into()) };
    match &error.cause {
        Cause::Splits(paths) | Cause::SeveralSets(paths) => {
            let skip = |error: anyhow::Error| error.downcast_ref::<aog::io::Error>().map(Skip::from).ok_or(error);
            let mut sets = Vec::new();
            for path in paths {
                match open(std::slice::from_ref(path), arguments, session) {
                    Ok(opened) => sets.extend(opened),
                    Err(error) => session.skip(&skip(error)?),
                }
            }
            Ok(sets)
        }
        Cause::UnknownLayout | Cause::OnlyResults | Cause::NoCrop(_) => {
            let (pages, skips): (Vec<_>, Vec<_>) = Page::list(path).into_iter().partition(Result::is_ok);
            if pages.is_empty() {
                return Err(error.into());
            }
            skips.into_iter().filter_map(Result::err).for_each(|skip| session.skip(&skip));
            session.note(format_args!("{}\nIts images are checked alone", with_advice(error)));
            Ok(vec![Set { name, dataset: None, pages: pages.into_iter().flatten().collect() }])
        }
        _ => Err(error.into()),
    }
}

fn survey(
    set: &Set,
    mut pictures: Option<&mut LabelPictures>,
    notes: &mut Vec<Note>,
    session: &Session,
) -> Result<Census> {
    let classes = set.dataset.as_ref().map(Dataset::classes).unwrap_or_default();
    for dataset in set.dataset.iter() {
        dataset.problems().iter().for_each(|problem| session.skip(&problem.into()));
        notes.extend_from_slice(dataset.notes());
    }
    let names = pictures.as_mut().map(|pictures| pictures.next_files(set.pages.len()));
    let work = |&index: &usize| {
        let page = &set.pages[index];
        let (example, problems, notes) = load(page, set.dataset.as_ref().map(|it| &it.entries()[index]), session)?;
        let drawn = names.as_ref().map(|names| LabelPictures::draw(&names[index], page, &example, &classes));
        let measured = (oddities::measure(page, &example), Landmarks::of(&example));
        Ok::<_, Skip>((Census::of(&example), measured, problems, notes, drawn))
    };
    let mut total = Census::default();
    let mut boxes = Vec::new();
    let mut landmarks = Landmarks::default();
    session.for_each("checking", &(0..set.pages.len()).collect::<Vec<_>>(), work, |result| {
        let Ok((census, measured, problems, own_notes, drawn)) = result.map_err(|skip| session.skip(&skip)) else {
            return Ok(());
        };
        problems.iter().for_each(|problem| session.skip(&problem.into()));
        total.merge(census);
        boxes.extend(measured.0);
        landmarks.merge(measured.1);
        notes.extend(own_notes);
        pictures.as_mut().zip(drawn).map_or(Ok(()), |(pictures, line)| pictures.list(&line?))
    })?;
    notes.extend(oddities::find(boxes).into_iter().chain(landmarks.slips()));
    Ok(total)
}

fn load(
    page: &Page,
    entry: Option<&Entry>,
    session: &Session,
) -> Result<(Example, Vec<aog::io::Error>, Vec<Note>), Skip> {
    let Some(entry) = entry else {
        return Ok((Example::new(page.to_string(), page.read(&session.reading)?, Vec::new()), Vec::new(), Vec::new()));
    };
    let Loaded { example, problems, notes, .. } = entry.load_in_full()?;
    Ok((example, problems, notes))
}
