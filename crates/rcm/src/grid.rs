//! Dynamic programming when states are the cells of a grid and links are springs.
//!
//! An AND node at cell `p` pays `min over c of E(child, c) + kx·(cx − px − ox)² + ky·(cy − py − oy)²` for each
//! child. For all `p` at once that is a distance transform, which takes time in proportion to the number of cells,
//! not to its square. An OR node shares its cell with the branch that it picks.
//!
//! Each node is scored only within its own [`Window`]. Whole-image windows give the exact optimum of the star-shaped
//! terms; small windows around an earlier, coarser parse give top-down refinement for a fraction of the work. Clique
//! terms would spoil the transforms, so they are added while a parse is read off, among each child's best cells.
//!
//! ```
//! use aog_graph::{Graph, GraphBuilder, NodeId};
//! use aog_rcm::grid::{self, Cell, Grid, Spring, Window};
//!
//! /// A face on a line of ten cells: two dark spots, each about two cells from its middle.
//! struct Face(Graph);
//!
//! impl Grid for Face {
//!     fn graph(&self) -> &Graph { &self.0 }
//!     fn window(&self, _: NodeId) -> Window { Window::new(0, 0, 10, 1) }
//!     fn add_data(&self, node: NodeId, window: Window, energies: &mut [f32]) {
//!         for (cell, energy) in window.cells().zip(energies) {
//!             if self.0.name(node) == "eye" && [3, 7].contains(&cell.x) { *energy -= 5.0 }
//!         }
//!     }
//!     fn spring(&self, _: NodeId, slot: usize) -> Spring { Spring::new([[-2.0, 2.0][slot], 0.0], [1.0, 1.0]) }
//! }
//!
//! let mut builder = GraphBuilder::new();
//! let eye = builder.leaf("eye");
//! let face = builder.and("face", [eye, eye]);
//! let model = Face(builder.build([face])?);
//! let best = grid::solve(&model)?.best(face).unwrap();
//! assert_eq!((best.state, best.energy), (Cell::new(5, 0), -10.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod decode;
#[cfg(feature = "learning")]
mod linear;
mod model;
mod solve;
mod transform;
mod window;

#[cfg(feature = "learning")]
pub use linear::LinearGrid;
pub use model::{Grid, OnGrid, Spring};
pub use solve::{Solution, solve};
pub use window::{Cell, Window};
