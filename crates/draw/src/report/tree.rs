//! A parse tree as nested lists.

use aog_vision::{Detection, Part, Rect};

use crate::markup::{Text, counted, put};
use crate::palette::{Colour, leaves};

/// The parts listed for one object; the rest are left out.
const MAX_PARTS: usize = 300;
/// From this depth on, leaves are too many to name, and show their names when pointed at.
const TERSE_DEPTH: usize = 3;

/// From the pixels of a photo to those of its copy on the page.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) scale: f32,
}

impl Frame {
    pub(super) fn rect(self, Rect { x, y, width, height }: Rect) -> Rect {
        let [x, y, width, height] = [x, y, width, height].map(|length| (length * self.scale).round());
        Rect::new(x, y, width.max(1.0), height.max(1.0))
    }

    pub(super) fn numbers(self, rect: Rect) -> String {
        let Rect { x, y, width, height } = self.rect(rect);
        format!("{x} {y} {width} {height}")
    }
}

pub(super) fn write(html: &mut String, object: &Detection, is_open: bool, frame: Frame) {
    put!(html, r#"<details class="object"{}>"#, if is_open { " open" } else { "" });
    put!(html, r#"<summary data-box="{}">"#, frame.numbers(object.bounds));
    put!(html, "<b>{} {:.2}</b> <small>{}</small></summary>", Text(&object.label), object.score, facts(object));
    html.push_str(r#"<ul class="tree">"#);
    let mut writer = PartWriter { html, frame, room: MAX_PARTS };
    for (index, child) in object.parse.children.iter().enumerate() {
        writer.part(child, 1, Some(Colour::of_branch(index)));
    }
    html.push_str("</ul></details>");
}

fn facts(object: &Detection) -> String {
    let hidden = match &object.keypoints {
        Some(keypoints) => keypoints.points().iter().flatten().filter(|point| !point.visible).count(),
        None => leaves(&object.parse).iter().filter(|(leaf, _)| !leaf.visible).count(),
    };
    let facts = [
        Some(format!("type {}", object.parse.branch)),
        Some(format!("{:.0}×{:.0} px", object.bounds.width, object.bounds.height)),
        object.cut.then(|| "cut by the edge".to_owned()),
        object.mirrored.then(|| "mirrored".to_owned()),
        (object.parse.angle.abs() >= 0.5).then(|| format!("turned {:.0}°", object.parse.angle)),
        (hidden > 0).then(|| format!("{} hidden", counted(hidden, "point"))),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

struct PartWriter<'a> {
    html: &'a mut String,
    frame: Frame,
    room: usize,
}

impl PartWriter<'_> {
    /// Without a colour, a part inherits its parent's.
    fn part(&mut self, part: &Part, depth: usize, colour: Option<Colour>) {
        let Some(room) = self.room.checked_sub(1) else { return };
        self.room = room;
        let name = Text(&part.node);
        let branch = part.branch;
        let is_leaf = part.children.is_empty();
        let kind = if is_leaf { "leaf" } else { "" };
        let state = if part.visible { "" } else { " hidden" };
        put!(self.html, r#"<li class="{kind}{state}" data-box="{}""#, self.frame.numbers(part.bounds));
        if let Some(colour) = colour {
            put!(self.html, r#" style="--part:{colour}""#);
        }
        put!(self.html, r#" title="{name}, type {branch}{}"><p>"#, if part.visible { "" } else { ", hidden" });
        let score = format!("<span{}>{:.2}</span>", if part.score < 0.0 { r#" class="low""# } else { "" }, part.score);
        if is_leaf && depth >= TERSE_DEPTH {
            put!(self.html, "{score}</p>");
        } else {
            put!(self.html, "<span>{name}</span> <b>{score}</b> <small>type&nbsp;{branch}</small></p>");
        }
        if !is_leaf {
            self.html.push_str("<ul>");
            part.children.iter().for_each(|child| self.part(child, depth + 1, None));
            self.html.push_str("</ul>");
        }
        self.html.push_str("</li>");
    }
}
