//! TPS, the format of Rohlf's tpsDig, as geomorph's `readland.tps` reads it: a record of landmarks for each specimen,
//! with y from the bottom of its photo.

mod records;
mod writing;

use std::path::{Path, PathBuf};

use aog_vision::Keypoint;

use self::records::{Record, records};
pub use self::writing::Specimen;
pub(super) use self::writing::is_from_parse;
use super::labelling::Labelling;
use super::mark::Marks;
use super::named_points;
use super::photos::PhotoFinder;
use crate::commonest::commonest;
use crate::text;
use crate::{Cause, Error, Note, Scale};

/// A photo that a TPS file lists.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TpsPhoto {
    /// Where it is.
    pub path: PathBuf,
    /// Which page of that file, from 1.
    pub page: usize,
    /// Its `ID`.
    pub id: Option<String>,
    /// Its `SCALE`.
    pub scale: Option<Scale>,
}

impl TpsPhoto {
    /// The photo of each record, whether or not that has landmarks, or why it was not found.
    pub fn list(file: impl AsRef<Path>) -> Result<Vec<Result<Self, Error>>, Error> {
        let file = file.as_ref();
        let finder = PhotoFinder::of_file(file);
        let listed = |record: Record| {
            let path = photo(&record, &finder).map_err(|cause| Error::new(file, cause))?;
            Ok(Self { path, page: record.page, id: record.id, scale: record.scale })
        };
        let all = text::read(file).and_then(|text| records(&text)).map_err(|cause| Error::new(file, cause))?;
        Ok(all.into_iter().map(listed).collect())
    }
}

pub(super) fn has_records(start: &str) -> bool {
    records(start).is_ok()
}

pub(super) fn read(file: &Path) -> Result<Labelling, Cause> {
    let all = records(&text::read(file)?)?;
    // tpsUtil lists every photo with `LM=0`, to be digitised later.
    let (blank, done): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.fault.is_none() && it.points().next().is_none());
    if done.is_empty() {
        return Err(Cause::not(
            "a TPS file of labels",
            "no specimen has landmarks yet; `aog parse` takes it as a list",
        ));
    }
    let mut labelling = Labelling::new("TPS");
    let sound = || done.iter().filter(|record| record.fault.is_none());
    let count = commonest(sound().map(|record| record.landmarks.len())).unwrap_or(0);
    let mut curves = sound().map(|record| record.curve_lengths()).filter(|lengths| !lengths.is_empty());
    let mut lengths = curves.next().unwrap_or_default();
    if curves.any(|other| other != lengths) {
        lengths.clear();
        let words = "its curves are left out, as their numbers of points differ; resample them alike in tpsDig";
        labelling.notes.push(Note::new(file, words));
    }
    let on_curve = |(curve, length): (usize, usize)| (1..=length).map(move |point| writing::on_curve(curve, point));
    labelling.point_names = (1..=count).map(|it| it.to_string()).chain((1..).zip(lengths).flat_map(on_curve)).collect();
    let finder = PhotoFinder::of_file(file);
    for record in &done {
        let scale = record.scale.map(|scale| scale.length() as f32);
        let mut marks =
            Marks { page: record.page, is_from_bottom: true, may_be_real: true, scale, ..Marks::new(file, None) };
        let places = record.landmarks.iter().chain(record.curves.iter().flatten());
        let named = labelling.point_names.iter().zip(places);
        let points = named.filter_map(|(name, &at)| Some((name.clone(), Keypoint::new(at?, true)))).collect();
        let mark = match (&record.fault, record.landmarks.len()) {
            (Some(fault), _) => Err(fault.clone()),
            (None, own) if own != count => Err(format!("it has {own} landmarks, where most specimens have {count}")),
            _ => named_points::mark(record.place(), points),
        };
        labelling.report(file, marks.add(mark, || record.place()));
        labelling.photos.push((photo(record, &finder), marks));
    }
    let left_out = || Note::new(file, format!("specimens without landmarks are left out: {}", blank.len()));
    labelling.notes.extend((!blank.is_empty()).then(left_out).into_iter().chain(finder.notes()));
    Ok(labelling)
}

/// Some programs name the photo only in `ID`.
fn photo(record: &Record, finder: &PhotoFinder) -> Result<PathBuf, Cause> {
    match &record.image {
        Some(name) => finder.find(name),
        None => (record.id.as_ref().and_then(|id| finder.find(id).ok()))
            .ok_or_else(|| Cause::at(record.place(), "it has no `IMAGE=` to name its photo")),
    }
}
