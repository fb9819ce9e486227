//! One photo's section of the report.

use std::io::{self, Write};

use aog_vision::{Detection, Findings, Image, Rect};

use super::tree::{self, Frame};
use super::{boxed, scene};
use crate::crowd::are_crowd;
use crate::markup::{Text, counted, put};
use crate::overlay::{is_only_a_box, layer};
use crate::palette::leaves;
use crate::raster::{fitted, jpeg_address, png_address};
use crate::skeleton::{Figure, Joint};

/// The longer side of a photo on the page. With the limits below, it bounds the size of a card.
const PHOTO_SIDE: u32 = 640;
const MAX_TREES: usize = 8;
const MAX_POINTS: usize = 1000;
/// Stands for the id of the photo, which its near misses refer to and only the page can make unique.
/// [`Text`] never lets this character through.
const PHOTO_ID: char = '\0';

/// One photo and its findings, ready for a [`HtmlReport`](crate::HtmlReport). Cards can be made in parallel.
///
/// A card's size is bounded, whatever the size of the photo and the number of objects.
#[derive(Debug, Clone)]
pub struct Card {
    html: String,
    /// None for a scene.
    pub(super) objects: Option<usize>,
}

impl Card {
    /// Draws a photo with what was found in it.
    pub fn new(name: &str, image: &Image, findings: &Findings) -> Self {
        const MAX_NEAR_MISSES: usize = 10;
        if let Some(found) = &findings.scene {
            let mut html =
                format!("<article><h2>{} <small>{}×{}</small></h2>", Text(name), image.width(), image.height());
            scene::write(&mut html, image, found, PHOTO_SIDE);
            return Self { html: html + "</article>\n", objects: None };
        }
        let objects = findings.objects.as_slice();
        let misses = first(&findings.near_misses, MAX_NEAR_MISSES);
        let frame = Frame { scale: PHOTO_SIDE as f32 / image.width().max(image.height()) as f32 };
        let mut html = String::from(if objects.is_empty() { r#"<article class="empty">"# } else { "<article>" });
        let width = image.width();
        let height = image.height();
        let count = counted(objects.len(), "object");
        put!(html, "<h2>{} <small>{width}×{height} · {count}</small></h2>", Text(name));
        if !objects.is_empty() && objects.iter().all(is_only_a_box) || are_crowd(image, objects) {
            boxed::write(&mut html, image, findings, misses);
        } else {
            photo(&mut html, image, objects, misses, frame);
            html.push_str("<div>");
            trees(&mut html, objects, frame);
            near_misses(&mut html, misses, frame);
            html.push_str("</div>");
        }
        html.push_str("</article>\n");
        Self { html, objects: Some(objects.len()) }
    }

    pub(super) fn write(&self, out: &mut impl Write, number: usize) -> io::Result<()> {
        out.write_all(self.html.replace(PHOTO_ID, &format!("photo{number}")).as_bytes())
    }
}

fn first<T>(items: &[T], count: usize) -> &[T] {
    &items[..items.len().min(count)]
}

fn photo(html: &mut String, image: &Image, objects: &[Detection], misses: &[Detection], frame: Frame) {
    const MAX_BOXES: usize = 100;
    let (width, height) = fitted(image, PHOTO_SIDE);
    let cover = format!(r#"width="{width}" height="{height}" preserveAspectRatio="none""#);
    put!(html, r#"<svg class="photo" viewBox="0 0 {width} {height}">"#);
    put!(html, r#"<image id="{PHOTO_ID}" {cover} href="{}"/>"#, jpeg_address(image, PHOTO_SIDE));
    if objects.iter().any(|object| object.mask.is_some()) {
        put!(html, r#"<image class="masks" {cover} href="{}"/>"#, png_address(&layer(image, objects, (width, height))));
    }
    boxes(html, "outlines", misses, frame);
    points(html, first(objects, MAX_TREES), frame);
    skeletons(html, first(objects, MAX_BOXES), frame);
    boxes(html, "boxes", first(objects, MAX_BOXES), frame);
    html.push_str(r#"<rect class="focus"/></svg>"#);
}

fn boxes(html: &mut String, class: &str, detections: &[Detection], frame: Frame) {
    put!(html, r#"<g class="{class}">"#);
    for detection in detections {
        let Rect { x, y, width, height } = frame.rect(detection.bounds);
        put!(html, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}"/>"#);
        let left = x.max(0.0) + 3.0;
        let baseline = (y - 6.0).max(16.0);
        put!(html, r#"<text x="{left}" y="{baseline}">{} {:.2}</text>"#, Text(&detection.label), detection.score);
    }
    html.push_str("</g>");
}

fn points(html: &mut String, objects: &[Detection], frame: Frame) {
    html.push_str(r#"<g class="points">"#);
    let sized = objects.iter().filter(|object| object.keypoints.is_none()).flat_map(|object| {
        let radius = (frame.rect(object.bounds).area().sqrt() / 60.0).clamp(2.5, 4.5);
        leaves(&object.parse).into_iter().map(move |(leaf, colour)| (leaf, colour, radius))
    });
    for (leaf, colour, radius) in sized.take(MAX_POINTS) {
        let centre = leaf.position * frame.scale;
        let class = if leaf.visible { "" } else { r#" class="hidden""# };
        put!(html, r#"<circle cx="{:.0}" cy="{:.0}" r="{radius:.1}" color="{colour}"{class}/>"#, centre.x, centre.y);
    }
    html.push_str("</g>");
}

fn skeletons(html: &mut String, objects: &[Detection], frame: Frame) {
    let mut room = MAX_POINTS;
    for figure in objects.iter().filter_map(Figure::of) {
        let radius = (figure.radius * frame.scale).clamp(2.0, 7.0);
        let joints = first(&figure.joints, room);
        put!(html, r#"<g class="points skeleton" stroke-width="{:.1}">"#, 0.6 * radius);
        for (ends, colour) in first(&figure.bones, 2 * room) {
            let [from, to] = ends.map(|end| end * frame.scale);
            // A bone stops at the rim of its points, so that hollow ones stay hollow.
            let rim = (to - from) * (radius / (to - from).length().max(2.0 * radius));
            let (from, to) = (from + rim, to - rim);
            put!(html, r#"<path d="M{:.1} {:.1}L{:.1} {:.1}" stroke="{colour}"/>"#, from.x, from.y, to.x, to.y);
        }
        for &Joint { name, position, visible, score, colour } in joints {
            let centre = position * frame.scale;
            let class = if visible { "" } else { r#" class="hidden""# };
            put!(html, r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}" color="{colour}"{class}>"#, centre.x, centre.y);
            put!(html, "<title>{} {score:.2}{}</title></circle>", Text(name), if visible { "" } else { ", hidden" });
        }
        html.push_str("</g>");
        room -= joints.len();
    }
}

fn trees(html: &mut String, objects: &[Detection], frame: Frame) {
    for (index, object) in first(objects, MAX_TREES).iter().enumerate() {
        tree::write(html, object, index == 0, frame);
    }
    match objects.len() {
        0 => html.push_str(r#"<p class="note">No candidate reached the threshold.</p>"#),
        1..=MAX_TREES => {}
        count => put!(html, r#"<p class="note">And {} with lower scores.</p>"#, counted(count - MAX_TREES, "object")),
    }
}

/// Each is a window on the photo above, and adds no pixels to the page.
fn near_misses(html: &mut String, misses: &[Detection], frame: Frame) {
    if misses.is_empty() {
        return;
    }
    html.push_str(r#"<h3>Near misses</h3><ul class="misses">"#);
    for miss in misses {
        let window = frame.numbers(miss.bounds);
        put!(html, r##"<li data-box="{window}"><svg viewBox="{window}"><use href="#{PHOTO_ID}"/></svg>"##);
        put!(html, "{:.2}<br><small>{}</small></li>", miss.score, Text(&miss.label));
    }
    html.push_str("</ul>");
}
