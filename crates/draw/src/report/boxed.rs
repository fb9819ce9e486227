//! A card's body for objects that have only boxes or are many and small: symbols on a sheet, or cells.
//!
//! There may be thousands, each a few pixels wide on the page. So they are told apart by colour instead of by text,
//! and the doubtful ones are cut from the image at its own resolution.

use aog_vision::{Detection, Findings, Image, Rect};

use super::tree::{self, Frame};
use crate::crowd::{classes, outlines};
use crate::markup::{Text, put};
use crate::raster::{fitted, jpeg_address, png_address};

pub(super) fn write(html: &mut String, image: &Image, findings: &Findings, misses: &[Detection]) {
    /// About the width of the page. With the limits below, it bounds the size of a card.
    const SHEET_SIDE: u32 = 1280;
    /// A smaller image is shown beside its objects, not above them.
    const WIDE_FROM: usize = 1000;
    /// A small image is drawn at the width that it has on the page, so that outlines stay thin.
    const LEAST_SIDE: u32 = 640;
    /// So many boxes tell their scores when pointed at. Further ones are painted, as masks are.
    const MAX_BOXES: usize = 1000;
    const MAX_CLASSES: usize = 64;
    let has_masks = findings.objects.iter().any(|object| object.mask.is_some());
    let side =
        if has_masks && image.width().max(image.height()) <= LEAST_SIDE as usize { LEAST_SIDE } else { SHEET_SIDE };
    let frame = Frame { scale: side as f32 / image.width().max(image.height()) as f32 };
    let classes = classes(&findings.objects);
    let (width, height) = fitted(image, side);
    let layout = if image.width() >= WIDE_FROM { " wide" } else { "" };
    put!(html, r#"<svg class="photo{layout}" viewBox="0 0 {width} {height}">"#);
    put!(html, r#"<image width="{width}" height="{height}" href="{}"/>"#, jpeg_address(image, side));
    let (mut boxed, mut painted): (Vec<_>, Vec<_>) = findings.objects.iter().partition(|object| object.mask.is_none());
    painted.extend(boxed.drain(MAX_BOXES.min(boxed.len())..));
    if !painted.is_empty() {
        let layer = png_address(&outlines(image, painted.into_iter().rev(), &classes, (width, height)));
        let class = if has_masks { "masks" } else { "boxes" };
        put!(html, r#"<image class="{class}" width="{width}" height="{height}" href="{layer}"/>"#);
    }
    html.push_str(r#"<g class="outlines">"#);
    misses.iter().for_each(|miss| outline(html, miss, "", frame));
    html.push_str(r#"</g><g class="boxes classed">"#);
    for object in boxed {
        outline(html, object, &format!(r#" color="{}""#, classes[object.label.as_str()]), frame);
    }
    put!(html, r#"</g><rect class="focus"/></svg><div class="classes{layout}">"#);
    for (&label, colour) in classes.iter().take(MAX_CLASSES) {
        let own: Vec<_> = findings.objects.iter().filter(|object| object.label == label).collect();
        put!(html, r#"<section style="--part:{colour}"><h3>{} × {}"#, Text(label), own.len());
        let cut = own.iter().filter(|object| object.cut).count();
        let cut = if cut > 0 { format!("{cut} cut by the edge · ") } else { String::new() };
        put!(html, " <small>{cut}lowest scores first</small></h3>");
        crops(html, image, own.iter().rev().copied(), frame);
        own.first().into_iter().for_each(|best| tree::write(html, best, false, frame));
        html.push_str("</section>");
    }
    if !misses.is_empty() {
        html.push_str("<section><h3>Near misses</h3>");
        crops(html, image, misses.iter(), frame);
        html.push_str("</section>");
    }
    html.push_str("</div>");
}

fn outline(html: &mut String, found: &Detection, attributes: &str, frame: Frame) {
    let cut = if found.cut { ", cut" } else { "" };
    let title = format!("<title>{} {:.2}{cut}</title>", Text(&found.label), found.score);
    match found.corners {
        Some(corners) => {
            let points = corners.map(|at| format!("{:.1},{:.1}", at.x * frame.scale, at.y * frame.scale)).join(" ");
            put!(html, r#"<polygon points="{points}"{attributes}>{title}</polygon>"#);
        }
        None => {
            let Rect { x, y, width, height } = frame.rect(found.bounds);
            put!(html, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}"{attributes}>{title}</rect>"#);
        }
    }
}

fn crops<'a>(html: &mut String, image: &Image, detections: impl Iterator<Item = &'a Detection>, frame: Frame) {
    const MAX_CROPS: usize = 10;
    /// Twice the size at which a crop is shown, for sharp screens.
    const CROP_SIDE: u32 = 112;
    /// What a crop shows around its box, as a share of the box's mean side.
    const CROP_MARGIN: f32 = 0.1;
    html.push_str(r#"<ul class="misses">"#);
    let whole = image.bounds();
    for Detection { label, score, bounds, .. } in detections.take(MAX_CROPS) {
        let Rect { x, y, width, height } = bounds.grown(CROP_MARGIN * bounds.area().sqrt()).intersection(&whole);
        let (left, top) = (x as usize, y as usize);
        let crop = Image::from_fn(width as usize, height as usize, |x, y| {
            image.pixel(left.saturating_add(x), top.saturating_add(y))
        });
        put!(html, r#"<li data-box="{}" title="{}">"#, frame.numbers(*bounds), Text(label));
        put!(html, r#"<img alt="" src="{}">{score:.2}</li>"#, jpeg_address(&crop, CROP_SIDE));
    }
    html.push_str("</ul>");
}
