//! The card of a scene: its labels on the photo, those of each level of the tree, and a legend.

use aog_vision::{Image, LabelMap, Scene};

use crate::markup::{Text, put};
use crate::palette::Colour;
use crate::raster::{fitted, jpeg_address, opaque, png_address};

pub(super) fn write(html: &mut String, image: &Image, scene: &Scene, side: u32) {
    let (width, height) = fitted(image, side);
    let cover = format!(r#"width="{width}" height="{height}" preserveAspectRatio="none""#);
    let picture = |labels: &LabelMap| {
        let painted = labels.resized(labels.width().min(width as usize), labels.height().min(height as usize));
        png_address(&opaque(&painted.painted(&scene.classes)))
    };
    put!(
        html,
        r#"<svg class="photo" viewBox="0 0 {width} {height}"><image {cover} href="{}"/>"#,
        jpeg_address(image, side)
    );
    put!(html, r#"<image class="masks" opacity="0.6" {cover} href="{}"/></svg>"#, picture(&scene.labels));

    html.push_str(r#"<div><ul class="legend">"#);
    let shares = scene.shares();
    for (index, class) in scene.classes.iter().enumerate() {
        let share = shares.iter().find(|(other, _)| std::ptr::eq(*other, class)).map(|&(_, share)| 100.0 * share);
        if share.is_some() || scene.levels.iter().any(|level| level.areas().get(index) > Some(&0)) {
            let colour = Colour(class.colour);
            let name = Text(&class.name);
            let share = share.unwrap_or(0.0);
            put!(html, r#"<li><i style="background:{colour}"></i>{name} <small>{share:.0}%</small></li>"#);
        }
    }
    html.push_str(r#"</ul><ul class="levels">"#);
    let levels = scene.levels.iter().enumerate().map(|(level, labels)| (format!("Level {}", level + 1), labels));
    for (name, labels) in levels.chain([("Snapped to edges".to_owned(), &scene.labels)]) {
        put!(html, r#"<li><img alt="" style="aspect-ratio:{width}/{height}" src="{}">"#, picture(labels));
        put!(html, "<small>{name}</small></li>");
    }
    html.push_str("</ul></div>");
}
