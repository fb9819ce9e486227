//! Four learners of the dog as a Boolean function. Each returns a hypothesis that asks for all that its faces have in
//! common, so none needs the negative examples.

use std::collections::BTreeMap;

use anyhow::Result;
use aog::bits::BitImage;
use aog::graph::{BooleanBuilder, BooleanGraph, NodeId};
use aog::pac::{GraphSpace, Magnitude};
use aog::parts::layers::{Hierarchy, Part, Pattern};

use crate::dog::sketches::SKETCHES;
use crate::dog::{self, CLASS, FACE, SIDE};

pub(super) const TERMINALS: usize = SKETCHES.len() * SIDE * SIDE;

#[derive(Debug, Clone, Copy)]
pub(super) enum Model {
    /// An OR of whole faces.
    Flat,
    /// An AND of ORs of ANDs, whose sketches may lie anywhere.
    Hierarchical,
    /// The same, with the box of each part known.
    Localised,
    /// One AND of the library's parts.
    Shared,
}

/// The parts of the library as Boolean ANDs, which tolerate no noise.
pub(super) fn strict_library() -> Result<Vec<Part>> {
    let strict = |part: &Part| {
        let patterns = part.patterns().iter().map(|pattern| all_of(pattern.bits().clone()));
        Ok(Part::new(part.name(), patterns.collect::<Result<_>>()?, 0)?)
    };
    dog::library()?.iter().map(strict).collect()
}

fn all_of(bits: BitImage) -> Result<Pattern> {
    let quorum = bits.count_ones();
    Ok(Pattern::new(bits, quorum)?)
}

impl Model {
    pub(super) const ALL: [Self; 4] = [Self::Flat, Self::Hierarchical, Self::Localised, Self::Shared];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Flat => "flat",
            Self::Hierarchical => "hierarchical",
            Self::Localised => "localised",
            Self::Shared => "shared parts",
        }
    }

    /// Propositions 1 and 2, for the smallest space of this kind that holds the true graph with these faces.
    pub(super) fn capacity(self, faces: &[BitImage], library: &[Part]) -> Result<Magnitude> {
        let shape = dog::hierarchy()?.graph(CLASS)?.shape()?;
        let graphs = GraphSpace::new(shape.depth, shape.and_branching, shape.or_branching, TERMINALS)?;
        let largest_box = FACE.iter().map(|(design, _)| design.size().0 * design.size().1).max().unwrap_or(1);
        Ok(match self {
            Self::Flat => GraphSpace::new(1, faces[0].count_ones(), faces.len(), TERMINALS)?.capacity(),
            Self::Hierarchical => graphs.capacity(),
            Self::Localised => graphs.localised_capacity(largest_box * SKETCHES.len())?,
            Self::Shared => GraphSpace::new(1, FACE.len(), 1, library.len() * SIDE * SIDE)?.capacity(),
        })
    }

    /// There must be at least one face.
    pub(super) fn learn(self, faces: &[&BitImage], library: &[Part]) -> Result<BooleanGraph> {
        let sketches = |face: &&BitImage| face.flattened().view().ones(0).collect();
        let terminals: Vec<Vec<usize>> = faces.iter().map(sketches).collect();
        match self {
            Self::Flat => memorised(&terminals),
            Self::Hierarchical => factored(&terminals, |_| None),
            Self::Localised => factored(&terminals, part_at),
            Self::Shared => composed(faces, library),
        }
    }
}

fn and(builder: &mut BooleanBuilder, terminals: &[usize]) -> NodeId {
    let leaves: Vec<_> = terminals.iter().map(|&terminal| builder.on("", terminal)).collect();
    builder.and("", leaves)
}

fn memorised(faces: &[Vec<usize>]) -> Result<BooleanGraph> {
    let mut builder = BooleanBuilder::new(TERMINALS);
    let terms: Vec<_> = faces.iter().map(|face| and(&mut builder, face)).collect();
    let root = builder.or(CLASS, terms);
    Ok(builder.build(root)?)
}

/// Within a region, terminals that always appear together are an AND, and two ANDs of which each face shows just one
/// are an OR.
fn factored(faces: &[Vec<usize>], region: fn(usize) -> Option<usize>) -> Result<BooleanGraph> {
    let mut appearances: BTreeMap<usize, Vec<bool>> = BTreeMap::new();
    for (index, face) in faces.iter().enumerate() {
        for &terminal in face {
            appearances.entry(terminal).or_insert_with(|| vec![false; faces.len()])[index] = true;
        }
    }
    let mut choices: BTreeMap<_, [Vec<usize>; 2]> = BTreeMap::new();
    for (terminal, is_shown) in appearances {
        let as_in_first: Vec<_> = is_shown.iter().map(|&is| is == is_shown[0]).collect();
        choices.entry((region(terminal), as_in_first)).or_default()[usize::from(is_shown[0])].push(terminal);
    }
    let mut builder = BooleanBuilder::new(TERMINALS);
    let mut parts = Vec::new();
    for branches in choices.values() {
        let branches = branches.iter().filter(|terminals| !terminals.is_empty());
        let branches: Vec<_> = branches.map(|terminals| and(&mut builder, terminals)).collect();
        parts.push(builder.or("", branches));
    }
    let root = builder.and(CLASS, parts);
    Ok(builder.build(root)?)
}

/// The part whose box holds a terminal.
fn part_at(terminal: usize) -> Option<usize> {
    let (row, column) = (terminal / SIDE % SIDE, terminal % SIDE);
    FACE.iter().position(|(design, (top, left))| {
        (*top..top + design.size().0).contains(&row) && (*left..left + design.size().1).contains(&column)
    })
}

/// The AND of each part and place that all faces show.
fn composed(faces: &[&BitImage], library: &[Part]) -> Result<BooleanGraph> {
    let mut common = BitImage::zeros((library.len(), SIDE, SIDE))?.inverted();
    for face in faces {
        let maps = library.iter().map(|part| part.respond(face)).collect::<Result<Vec<_>, _>>()?;
        common = common.and(&BitImage::stack(&maps)?)?;
    }
    Ok(Hierarchy::new(vec![library.to_vec(), vec![Part::new(CLASS, vec![all_of(common)?], 0)?]])?.graph(CLASS)?)
}
