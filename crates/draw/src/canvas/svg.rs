//! Shapes written as an SVG document.

use aog_vision::Rect;

use super::shape::{Label, Segment, Shape};
use super::style::{Align, Style};
use crate::markup::{Text, put};
use crate::palette::Colour;
use crate::raster::{jpeg_address, png_address};

/// Photos are stored at `density` pixels for each unit of the drawing.
pub(super) fn document(shapes: &[Shape], size: (f64, f64), density: f32) -> String {
    let [width, height] = [size.0, size.1].map(f64::ceil);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"'DejaVu Sans', Verdana, sans-serif\" \
         stroke-linecap=\"round\" stroke-linejoin=\"round\"><rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>"
    );
    write(&mut svg, shapes, density);
    svg + "</svg>\n"
}

fn write(svg: &mut String, shapes: &[Shape], density: f32) {
    for shape in shapes {
        match shape {
            Shape::Path(segments, style) => put!(svg, r#"<path d="{}" {}/>"#, path_data(segments), attributes(*style)),
            Shape::Circle((x, y), radius, style) => {
                put!(svg, r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}" {}/>"#, attributes(*style));
            }
            Shape::Text(label) => text(svg, label),
            Shape::Photo(image, area) => {
                picture(svg, &jpeg_address(image, (area.width.max(area.height) * density) as u32), *area, false);
            }
            Shape::Pixels(image, area, is_sharp) => picture(svg, &png_address(image), *area, *is_sharp),
            Shape::Group((x, y), shapes) => {
                put!(svg, r#"<g transform="translate({x:.2} {y:.2})">"#);
                write(svg, shapes, density);
                svg.push_str("</g>");
            }
        }
    }
}

fn path_data(segments: &[Segment]) -> String {
    let mut data = String::new();
    for segment in segments {
        match segment {
            Segment::Move((x, y)) => put!(data, "M{x:.2} {y:.2}"),
            Segment::Line((x, y)) => put!(data, "L{x:.2} {y:.2}"),
            Segment::Cubic([(x1, y1), (x2, y2), (x, y)]) => {
                put!(data, "C{x1:.2} {y1:.2} {x2:.2} {y2:.2} {x:.2} {y:.2}")
            }
            Segment::Close => data.push('Z'),
        }
    }
    data
}

fn attributes(style: Style) -> String {
    let mut attributes = match style.fill {
        Some((colour, opacity)) => format!(r#"fill="{}" fill-opacity="{opacity:.2}""#, Colour(colour)),
        None => r#"fill="none""#.to_owned(),
    };
    if let Some((colour, width)) = style.stroke {
        put!(attributes, r#" stroke="{}" stroke-width="{width:.2}""#, Colour(colour));
    }
    if let Some([dash, gap]) = style.dashes {
        put!(attributes, r#" stroke-dasharray="{dash:.1} {gap:.1}""#);
    }
    if !style.is_round {
        attributes.push_str(r#" stroke-linecap="butt" stroke-linejoin="miter""#);
    }
    attributes
}

fn text(svg: &mut String, Label { text, anchor: (x, y), size, align, colour, reads_upwards, halo }: &Label) {
    let anchor = match align {
        Align::Left => "start",
        Align::Centre => "middle",
        Align::Right => "end",
    };
    put!(svg, r#"<text x="{x:.2}" y="{y:.2}" font-size="{size}" fill="{}" "#, Colour(*colour));
    if let Some(halo) = halo {
        put!(svg, r#"stroke="{}" stroke-width="{:.1}" paint-order="stroke" "#, Colour(*halo), Label::HALO * size);
    }
    if *reads_upwards {
        put!(svg, r#"transform="rotate(-90 {x:.2} {y:.2})" "#);
    }
    put!(svg, r#"text-anchor="{anchor}">{}</text>"#, Text(text));
}

fn picture(svg: &mut String, address: &str, Rect { x, y, width, height }: Rect, is_sharp: bool) {
    put!(svg, r#"<image x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" "#);
    if is_sharp {
        svg.push_str(r#"image-rendering="optimizeSpeed" "#);
    }
    put!(svg, r#"preserveAspectRatio="none" href="{address}"/>"#);
}
