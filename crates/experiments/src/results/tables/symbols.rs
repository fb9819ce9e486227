//! The tables of parts models on scans and on views of a bench.

use anyhow::{Context as _, Result};
use aog::io::read_image;
use aog::parts::{TrainSettings, train};
use aog::vision::{Annotation, Rect};
use aog::{Example, Image, ParseSettings, Rotation};

use crate::results::metrics;
use crate::results::run::Run;
use crate::results::table::{CheckedBy, ResultTable, Row};
use crate::results::training::Kind;
use crate::results::trial::{Photos, Trial};

/// The one marked triangle on its sheet.
const TRIANGLE: Rect = Rect::new(37.0, 61.0, 47.0, 43.0);

pub(super) fn tables() -> Vec<ResultTable> {
    let piping = Run::new(Kind::Parts, "piping", metrics::boxes);
    let finer = piping.on("finer", Photos::Labelled("piping/SPLIT-finer".to_owned()));
    let music = Run::new(Kind::Parts, "music", metrics::boxes);
    let scans = vec![
        piping.row(CheckedBy::Full),
        finer.row(CheckedBy::Full),
        piping.few(1).row(CheckedBy::None),
        music.row(CheckedBy::None),
    ];
    let triangles = |image, objects| count("failing/triangles", ("sheet.png", Some(TRIANGLE)), image, objects);
    let counts = vec![
        count("bench/pads", ("template.png", None), "scene.png", 36),
        count("bench/clips", ("template.png", None), "scene.png", 3),
        count("bench/fixtures", ("template.png", None), "scene.jpg", 15),
        triangles("sheet.png", 6),
        triangles("at-125.png", 6),
        triangles("at-200.png", 6),
        triangles("hatching.png", 0),
    ];
    vec![
        ResultTable { name: "results-scans", figures: metrics::BOXES, rows: scans },
        ResultTable { name: "results-counts", figures: &["Count error", "Finds", "Objects"], rows: counts },
    ]
}

/// A model of one box, or of a whole image, counts the whole objects in another image of its folder.
fn count(folder: &'static str, marked: (&'static str, Option<Rect>), scene: &'static str, objects: usize) -> Row {
    let is_turned = folder.starts_with("bench");
    let measure = move |trial: &Trial| {
        let read =
            |name: &str| -> Result<Image> { read_image(trial.folder(folder).join(name)).context(name.to_owned()) };
        let image = read(marked.0)?;
        let object = Annotation::from_box("object", marked.1.unwrap_or(image.bounds()))?;
        let (model, _) =
            train(&[Example::new(marked.0, image, vec![object])], &[], &TrainSettings::default(), &|_| {})?;
        let mut settings = ParseSettings::default();
        if is_turned {
            settings.rotation = Rotation::Within(180.0);
        }
        let finds = model.parse(&read(scene)?, &settings)?.objects.iter().filter(|it| !it.cut).count();
        Ok([finds.abs_diff(objects), finds, objects].map(|count| count as f64).into())
    };
    Row {
        data: format!("`{folder}/{scene}`"),
        options: if is_turned { "`--rotate 180`" } else { "" }.to_owned(),
        needs: vec![folder.to_owned()],
        guard: CheckedBy::Full,
        measure: Box::new(measure),
    }
}
