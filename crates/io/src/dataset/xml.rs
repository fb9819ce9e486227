//! XML as tools write it.

use std::path::Path;

use roxmltree::{Document, Error, Node, ParsingOptions};

use crate::Cause;
use crate::text::{self, MOST_DEPTH};

/// The file's text, with each `&` that starts no entity escaped: dlib and many scripts write names as they are.
pub(super) fn read(path: &Path) -> Result<String, Cause> {
    let text = text::read(path)?;
    if !text.contains('&') || text.contains("<![CDATA[") {
        return Ok(text);
    }
    let mut pieces = text.split('&');
    let mut mended = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_entity = ["amp;", "lt;", "gt;", "quot;", "apos;", "#"].iter().any(|name| piece.starts_with(name));
        mended.extend([if is_entity { "&" } else { "&amp;" }, piece]);
    }
    Ok(mended)
}

/// A parsed file, and where its lines start.
pub(super) struct Xml<'a> {
    document: Document<'a>,
    line_ends: Vec<usize>,
}

impl<'a> Xml<'a> {
    pub(super) fn parse(text: &'a str, root: &str, format: &'static str) -> Result<Self, Cause> {
        let whole = text;
        let text = text.trim_start();
        if is_too_deep(text) {
            return Err(Cause::TooDeep);
        }
        // Entities of a file's own could expand to far more than the file.
        let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..ParsingOptions::default() };
        let document = Document::parse_with_options(text, options).map_err(|error| match error {
            Error::UnexpectedEndOfStream | Error::UnclosedRootNode => Cause::CutShort,
            other => Cause::not(format, other),
        })?;
        let found = document.root_element().tag_name().name();
        if !found.eq_ignore_ascii_case(root) {
            let hint = if found == "annotations" { "; from CVAT, export the labels as COCO" } else { "" };
            return Err(Cause::not(format, format!("it starts with <{found}>, and not with <{root}>{hint}")));
        }
        let skipped = whole.len() - text.len();
        let line_ends = whole.match_indices('\n').map(|(at, _)| (at + 1).saturating_sub(skipped)).collect();
        Ok(Self { document, line_ends })
    }

    pub(super) fn root(&self) -> Node<'_, 'a> {
        self.document.root_element()
    }

    pub(super) fn place(&self, node: Node<'_, '_>) -> String {
        let line = self.line_ends.partition_point(|&end| end <= node.range().start) + 1;
        format!("line {line}, <{}>", node.tag_name().name())
    }
}

/// Told from the text, since the parser recurses.
fn is_too_deep(text: &str) -> bool {
    let mut rest = text;
    let mut depth = 0usize;
    while let Some((_, tag)) = rest.split_once('<') {
        let unparsed = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>"), ("!", "")];
        if let Some((_, end)) = unparsed.iter().find(|(start, _)| tag.starts_with(start)) {
            rest = tag.split_once(end).map_or("", |(_, after)| after);
            continue;
        }
        let mut quote = None;
        let is_end = |letter: char| {
            match quote {
                None if matches!(letter, '"' | '\'') => quote = Some(letter),
                Some(open) if open == letter => quote = None,
                _ => {}
            }
            quote.is_none() && letter == '>'
        };
        let Some((inside, after)) = tag.split_once(is_end) else { break };
        depth =
            if inside.starts_with('/') { depth.saturating_sub(1) } else { depth + usize::from(!inside.ends_with('/')) };
        if depth > MOST_DEPTH {
            return true;
        }
        rest = after;
    }
    false
}

pub(super) fn children<'a, 'b>(node: Node<'a, 'b>, name: &str) -> impl Iterator<Item = Node<'a, 'b>> {
    node.children().filter(move |child| child.tag_name().name().eq_ignore_ascii_case(name))
}

/// An attribute, or else the text of a child; nothing if it is blank.
pub(super) fn field<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let text = node.attribute(name).or_else(|| children(node, name).next()?.text())?;
    Some(text.trim()).filter(|text| !text.is_empty())
}

pub(super) fn number(node: Node<'_, '_>, name: &str) -> Result<f32, String> {
    let value = field(node, name).ok_or_else(|| format!("it has no `{name}`"))?;
    text::number(value).ok_or_else(|| format!("its `{name}` is {}, where a number is needed", text::quoted(value)))
}

pub(super) fn flag(node: Node<'_, '_>, name: &str) -> bool {
    field(node, name).and_then(text::flag).unwrap_or(false)
}
