//! The constraints of the structured SVM.
//!
//! | Constraint | Says | Latent |
//! |---|---|---|
//! | Positive | The object beats "no object" | Types, and unlabelled points. With boxes, the facing and the place of every part |
//! | Localisation | The true parse beats each wrong one near it, by its loss | As above |
//! | Negative | "No object" beats every parse in a view. The best one is the hard negative | |

use aog_graph::NodeId;
use aog_rcm::Parse;
use aog_rcm::grid::{self, Cell, Window};
use aog_rcm::loss::{Loss, Target};
use aog_vision::{Point, Pyramid};

use super::WeightedHierarchy;
use crate::Error;
use crate::features::{CELL, CellGrid, Maps};
use crate::model::{Role, Topology};
use crate::search::Field;

/// Where the labels put the parts of an object, in one view.
#[derive(Clone)]
pub(in crate::learn) struct Truth {
    pub(in crate::learn) view: CellGrid,
    pub(in crate::learn) parts: Vec<TruePart>,
}

#[derive(Clone, Copy)]
pub(in crate::learn) struct TruePart {
    pub(in crate::learn) position: Point,
    /// Cells by which it may lie off that position. The model fills in what the labels leave open.
    pub(in crate::learn) slack: usize,
    /// Whether a parse that puts it elsewhere is wrong.
    pub(in crate::learn) labelled: bool,
    /// A bit for each type that it may have.
    pub(in crate::learn) types: u64,
}

pub(in crate::learn) enum Constraint<'a> {
    /// The best of these truths must beat "no object".
    Positive(&'a Pyramid<'a>, Vec<Truth>),
    /// The truth must beat every other parse in the view, by more the more parts that gets wrong.
    Localisation(&'a Pyramid<'a>, Truth, CellGrid),
    /// "No object" must beat every parse in the view.
    Negative(&'a Pyramid<'a>, CellGrid),
}

impl Truth {
    /// The paper's loss of the parses in a view, with a σ of `tolerance` model pixels.
    pub(super) fn loss<'g>(
        &self,
        topology: &'g Topology,
        view: &CellGrid,
        tolerance: f32,
    ) -> Result<Loss<'g, [f32; 2]>, Error> {
        let seen = self.view.pose.seen_from(&view.pose);
        let target = |node: NodeId| {
            let Role::Type { part, branch } = topology.role(node) else { return Target::Unlabelled };
            let TruePart { position, labelled, types, .. } = self.parts[part];
            let at = seen.to_image(position);
            match types >> branch & 1 {
                0 => Target::WrongBranch,
                _ if labelled => Target::At([at.x, at.y].map(|at| at / CELL - 0.5)),
                _ => Target::Unlabelled,
            }
        };
        Ok(Loss::new(&topology.graph, f64::from(tolerance * seen.scale / CELL), target)?)
    }
}

impl WeightedHierarchy {
    pub(super) fn maps(&self, pyramid: &Pyramid, view: &CellGrid) -> Maps {
        view.maps(pyramid, &self.hierarchy.extractor)
    }

    /// The best parse that agrees with the labels, if the springs reach that far.
    pub(super) fn true_parse<'a>(
        &'a self,
        maps: &'a Maps,
        truth: &Truth,
    ) -> Result<Option<(Field<'a>, Parse<Cell>)>, Error> {
        let near = |part: usize| {
            let TruePart { position, slack, .. } = truth.parts[part];
            let [x, y] = [position.x, position.y].map(|at| (at / CELL).floor() as i32 - slack as i32);
            Window::new(x, y, 2 * slack + 1, 2 * slack + 1)
        };
        let mut field = Field::new(&self.hierarchy, &self.weights, maps, near);
        field.types = truth.parts.iter().map(|part| part.types).collect();
        let parse = grid::solve(&field)?.best(field.topology.root);
        Ok(parse.map(|parse| (field, parse)))
    }

    /// The parse of lowest energy.
    pub(super) fn best_parse<'a>(&'a self, maps: &'a Maps) -> Result<Option<(Field<'a>, Parse<Cell>)>, Error> {
        let field = Field::dense(&self.hierarchy, &self.weights, maps);
        let parse = grid::solve(&field)?.best(field.topology.root);
        Ok(parse.map(|parse| (field, parse)))
    }
}
