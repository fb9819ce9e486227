//! Tells the format of a file by its name and its start.

use std::path::Path;

use super::{deeplabcut, imagej, table, tps, voc, yolo};
use crate::Cause;
use crate::paths::has_extension;
use crate::text;

/// In the order of preference: what people edit comes before what is exported from it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// The LabelMe files of a parse.
    Corrections,
    LabelMe,
    Voc,
    VocList,
    Coco,
    Dlib,
    YoloConfig,
    YoloLines,
    Table,
    DeepLabCut,
    Tps,
    ImageJ,
}

/// A file that the user named is read even if its start says nothing, so that the reader can say what is wrong.
pub(super) fn kind_of_named(file: &Path) -> Result<Kind, Cause> {
    if has_extension(file, &["pdf"]) {
        return Err(Cause::Pdf);
    }
    let is_deeplabcut = || has_extension(file, &["csv"]) && deeplabcut::has_trace(&text::start(file));
    let kind = file.is_file().then(|| kind_of(file).or_else(|| is_deeplabcut().then_some(Kind::DeepLabCut)));
    kind.flatten().or_else(|| kind_by_extension(file)).ok_or(Cause::UnknownLayout)
}

pub(super) fn kind_by_extension(file: &Path) -> Option<Kind> {
    let by_extension = [
        (&["json"][..], Kind::Coco),
        (&["xml"], Kind::Voc),
        (&["yaml", "yml"], Kind::YoloConfig),
        (&["csv", "tsv", "txt"], Kind::Table),
        (&["tps"], Kind::Tps),
        (&["roi", "zip"], Kind::ImageJ),
    ];
    by_extension.iter().find(|(extensions, _)| has_extension(file, extensions)).map(|it| it.1)
}

pub(super) fn kind_of(file: &Path) -> Option<Kind> {
    let first_of = |signs: &[(&str, Kind)]| {
        let start = text::start(file);
        let found = signs.iter().filter_map(|&(sign, kind)| Some((start.find(sign)?, kind)));
        found.min().map(|(_, kind)| kind).filter(|_| !start.trim_start().starts_with('['))
    };
    match file.extension()?.to_ascii_lowercase().to_str()? {
        "json" => {
            let signs = [
                ("\"aogChecksum\"", Kind::LabelMe),
                ("\"shapes\"", Kind::LabelMe),
                ("\"imagePath\"", Kind::LabelMe),
                ("\"imageData\"", Kind::LabelMe),
                ("\"images\"", Kind::Coco),
                ("\"annotations\"", Kind::Coco),
            ];
            // These may fill the start of a long file. Label Studio's short `notes.json` has nothing else.
            let openings = [("\"categories\"", Kind::Coco), ("\"licenses\"", Kind::Coco), ("\"info\"", Kind::Coco)];
            let is_long = || file.metadata().is_ok_and(|it| it.len() > text::START_BYTES);
            first_of(&signs).or_else(|| first_of(&openings).filter(|_| is_long()))
        }
        "xml" => first_of(&[("<annotation>", Kind::Voc), ("<annotation ", Kind::Voc), ("<dataset", Kind::Dlib)]),
        "yaml" | "yml" => yolo::is_config(&text::start(file)).then_some(Kind::YoloConfig),
        "txt" if voc::root_of_list(file).is_some() => Some(Kind::VocList),
        "txt" if yolo::is_lines(&text::start(file)) => Some(Kind::YoloLines),
        "tps" | "txt" if tps::has_records(&text::start(file)) => Some(Kind::Tps),
        "roi" | "zip" => imagej::has_rois(file).then_some(Kind::ImageJ),
        "csv" | "tsv" if deeplabcut::has_labels(&text::start(file)) => Some(Kind::DeepLabCut),
        "csv" | "tsv" | "txt" => table::has_headings(&text::start(file)).then_some(Kind::Table),
        _ => None,
    }
}
