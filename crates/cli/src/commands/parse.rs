//! `aog parse`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use aog::export::rounded;
use aog::{Batch, BatchReport, Model, Session, counted};
use serde_json::json;

use crate::arguments::Parse;
use crate::summary::{DECIMALS, Summary, count_lines, listed};

pub(super) fn run(arguments: &Parse, session: &Session) -> Result<Summary> {
    let model = Model::load_parser(&arguments.model, session)?;
    let mut batch = Batch::new(&arguments.output);
    batch.search = arguments.search.settings();
    batch.search.classes = arguments.classes.clone();
    batch.report = arguments.report;
    batch.coco = arguments.coco.is_some();
    batch.coco_ids = arguments.coco.clone().flatten();
    batch.labelme = arguments.labelme;
    batch.imagej = arguments.imagej;
    batch.tps = arguments.tps;
    batch.deeplabcut = arguments.deeplabcut;
    batch.scale = arguments.scale;
    batch.resume = arguments.resume;
    let report = batch.run(&model, &arguments.images, session)?;
    Ok(summarise(&batch, &report, session))
}

pub(crate) fn summarise(batch: &Batch, report: &BatchReport, session: &Session) -> Summary {
    let Summary { text, mut json } = if report.shares.is_empty() { objects(report) } else { scenes(report) };
    if json["objects"] == 0 {
        let is_turned = batch.search.rotation == aog::Rotation::Within(180.0);
        let others =
            if is_turned { "other sizes, give --size" } else { "other sizes, or turned ones, give --size or --rotate" };
        session.note(format_args!("`--threshold -0.5` accepts more; for objects of {others}"));
    }
    json["search"] = report.search.clone().into();
    json["resumed"] = report.resumed.into();
    json["output"] = batch.output.to_string_lossy().into();
    let extras = [
        ("report", &report.report),
        ("coco", &report.coco),
        ("labelme", &report.labelme),
        ("imagej", &report.imagej),
        ("tps", &report.tps),
        ("deeplabcut", &report.deeplabcut),
    ];
    for (key, file) in extras {
        json[key] = file.as_deref().map(Path::to_string_lossy).into();
    }
    Summary { text: format!("{text}\nWrote {}", listed(&report.written)), json }
}

fn objects(BatchReport { images, without_object, counts, .. }: &BatchReport) -> Summary {
    let objects = counts.values().sum();
    let mut text = format!("Found {} in {}", counted(objects, "object"), counted(*images, "image"));
    if *without_object > 0 {
        text += &format!(" ({without_object} without any)");
    }
    text += &count_lines(counts);
    Summary { text, json: json!({"images": images, "objects": objects, "counts": counts}) }
}

fn scenes(BatchReport { images, shares, .. }: &BatchReport) -> Summary {
    let mut ranked: Vec<_> = shares.iter().collect();
    ranked.sort_by(|a, b| b.1.total_cmp(a.1));
    let lines: String = ranked.iter().map(|(class, share)| format!("\n  {:5.1}% {class}", 100.0 * *share)).collect();
    let classes: BTreeMap<_, _> = shares.iter().map(|(class, &share)| (class, rounded(share, DECIMALS))).collect();
    Summary {
        text: format!("Labelled {}{lines}", counted(*images, "image")),
        json: json!({"images": images, "classes": classes}),
    }
}
