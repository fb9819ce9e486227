//! AND/OR graphs over keypoints, as users write them. `docs/formats.md` describes the format.

mod assembly;
mod fault;
mod statements;

use std::io::Read;
use std::path::Path;

use aog_graph::Graph;
use aog_vision::Skeleton;

use self::fault::Fault;
use crate::{Error, GraphMistake};

/// Room for tens of thousands of nodes.
const MOST_BYTES: u64 = 1 << 20;

/// Reads a graph for [`TrainSettings::graph`](aog_object::TrainSettings::graph) from a TOML file of at most 1 MiB.
pub fn read_graph(path: impl AsRef<Path>, skeleton: &Skeleton) -> Result<Graph, Error> {
    let path = path.as_ref();
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    read.map_err(|cause| aog_io::Error::new(path, cause))?;
    let graph = match std::str::from_utf8(&bytes) {
        _ if bytes.len() as u64 > MOST_BYTES => Err(Fault(0, "the file is larger than the limit of 1 MiB".into())),
        Ok(text) => graph_of(text, skeleton),
        Err(error) => Err(Fault(error.valid_up_to(), "this is not UTF-8 text, as TOML must be".into())),
    };
    graph.map_err(|fault| Error::GraphFile { path: path.to_owned(), mistake: locate(fault, &bytes) })
}

/// The graph that a TOML text states: a table for each node, with a list of children under `and` or `or`.
///
/// It has one root, and its leaves are named as the skeleton's points. No parse of it holds a point twice.
///
/// ```
/// let skeleton = aog::vision::Skeleton::new(["hip", "knee", "ankle"].map(String::from).into(), vec![])?;
/// let text = r#"
///     leg.or = ["straight", "bent"]
///     straight.and = ["hip", "knee", "ankle"]
///     bent.and = ["hip", "knee", "ankle"]
/// "#;
/// let graph = aog::graph_from_toml(text, &skeleton)?;
/// assert_eq!(graph.count(graph.roots()[0]).exact(), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn graph_from_toml(text: &str, skeleton: &Skeleton) -> Result<Graph, GraphMistake> {
    graph_of(text, skeleton).map_err(|fault| locate(fault, text.as_bytes()))
}

fn graph_of(text: &str, skeleton: &Skeleton) -> Result<Graph, Fault> {
    assembly::assemble(&statements::read(text)?, skeleton.names())
}

fn locate(Fault(offset, fault): Fault, text: &[u8]) -> GraphMistake {
    GraphMistake { line: 1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count(), fault }
}
