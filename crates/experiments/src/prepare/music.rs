//! Handwritten music of MUSCIMA++ 2.0. It comes without its scans, so pages are put together from the labelled pixels.

use std::ops::Range;

use anyhow::{Context as _, Result, ensure};
use aog::Image;
use aog::io::write_compact_image;
use aog::vision::Rect;

use super::coco::{Labels, named};
use super::files::read_text;
use super::set::{Set, Source, Target};

pub(super) const SET: Set = Set { name: "music", is_in: |folder| folder.join(file(TRAIN[0])).exists(), convert };

/// Each page is by another writer.
const TRAIN: [&str; 9] = [
    "W-01_N-19",
    "W-03_N-18",
    "W-05_N-19",
    "W-07_N-08",
    "W-09_N-17",
    "W-11_N-20",
    "W-13_N-16",
    "W-15_N-15",
    "W-17_N-18",
];
const DEV: [&str; 6] = ["W-02_N-17", "W-06_N-16", "W-10_N-18", "W-14_N-08", "W-18_N-20", "W-22_N-15"];
const CLASSES: [&str; 8] = [
    "accidentalFlat",
    "accidentalNatural",
    "accidentalSharp",
    "fClef",
    "gClef",
    "noteheadHalf",
    "rest8th",
    "restQuarter",
];
/// For training, only the first so many of a class are marked, on a page and in all.
const PER_PAGE: usize = 2;
const PER_CLASS: usize = 10;
/// The mask of this class is the paper between two lines.
const PAPER: &str = "staffSpace";
/// The paper to the right of the ink, and below it.
const MARGIN: usize = 59;
/// No page comes near this width or height.
const LONGEST_SIDE: usize = 10_000;

/// A symbol, or a group of them.
struct Node<'a> {
    class: &'a str,
    bounds: Rect,
    /// Rows of the page, and columns in them.
    ink: Vec<(usize, Range<usize>)>,
}

fn file(page: &str) -> String {
    format!("data/annotations/CVC-MUSCIMA_{page}_D-ideal.xml")
}

fn convert(source: &Source, target: &mut Target) -> Result<()> {
    let mut labels = Labels::default();
    for (split, pages, per_page, per_class) in
        [("train", &TRAIN[..], PER_PAGE, PER_CLASS), ("dev", &DEV[..], usize::MAX, usize::MAX)]
    {
        let mut in_all = [0; CLASSES.len()];
        for page in pages {
            let file = source.top.join(file(page));
            let text = read_text(&file)?;
            let nodes = nodes(&text).with_context(|| file.display().to_string())?;
            let mut on_page = [0; CLASSES.len()];
            let mut symbols = Vec::new();
            for node in &nodes {
                let Some(class) = CLASSES.iter().position(|&class| class == node.class) else { continue };
                if on_page[class] < per_page && in_all[class] < per_class {
                    on_page[class] += 1;
                    in_all[class] += 1;
                    symbols.push(named(node.class, node.bounds));
                }
            }
            let image = drawn(nodes).with_context(|| file.display().to_string())?;
            write_compact_image(labels.list(target, split, &format!("{page}.png"), &image, symbols)?, &image)?;
        }
    }
    labels.write_named(target)
}

fn nodes(text: &str) -> Result<Vec<Node<'_>>> {
    ensure!(text.trim_end().ends_with("</Nodes>"), "it is not a whole list of nodes");
    let numbered = text.split("<Node>").skip(1).zip(1..);
    numbered.map(|(text, number)| node(text).with_context(|| format!("its node {number} is damaged"))).collect()
}

/// A mask is runs such as `0:27 1:2`, of paper and of ink, that go through the box row by row.
fn node(text: &str) -> Option<Node<'_>> {
    let field = |name: &str| Some(text.split_once(&format!("<{name}>"))?.1.split_once('<')?.0.trim());
    let number = |name| field(name)?.parse::<usize>().ok().filter(|&number| number < LONGEST_SIDE);
    let [left, top, width, height] = [number("Left")?, number("Top")?, number("Width")?, number("Height")?];
    let mut ink = Vec::new();
    let mut at = 0_usize;
    for run in field("Mask").filter(|&mask| mask != "None").unwrap_or_default().split_whitespace() {
        let (value, length) = run.split_once(':')?;
        let end = at.checked_add(length.parse().ok()?).filter(|&end| end <= width * height)?;
        while value != "0" && at < end {
            let (column, length) = (left + at % width, (end - at).min(width - at % width));
            ink.push((top + at / width, column..column + length));
            at += length;
        }
        at = end;
    }
    let bounds = Rect::new(left as f32, top as f32, width as f32, height as f32);
    Some(Node { class: field("ClassName")?, bounds, ink })
}

fn drawn(nodes: Vec<Node>) -> Result<Image> {
    let runs: Vec<_> = nodes.into_iter().filter(|node| node.class != PAPER).flat_map(|node| node.ink).collect();
    let width = runs.iter().map(|(_, columns)| columns.end).max().context("it has no ink")? + MARGIN;
    let height = runs.iter().map(|(row, _)| row + 1).max().unwrap_or_default() + MARGIN;
    let mut levels = vec![u8::MAX; width * height];
    runs.into_iter().for_each(|(row, columns)| levels[row * width..][columns].fill(0));
    Ok(Image::from_grey(width, height, levels)?)
}
