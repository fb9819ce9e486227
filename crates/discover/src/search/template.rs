//! Fits an edgelet template: dynamic programming over its tiles on the grid of `aog-rcm`, and hill climbing on its
//! pose.

use aog_graph::{Graph, NodeId};
use aog_rcm::grid::{Cell, Grid, Spring, Window};
use aog_rcm::{Parse, grid};
use aog_vision::{Point, Pose, Pyramid};
use ndarray::{Array3, s};

use crate::error::Error;
use crate::features::edgelet_map::{EdgeletMap, Facing, SIDE};
use crate::features::edgelets::{CELL, CHANNELS};
use crate::features::whitening::Whitening;
use crate::model::template::{Template, lattice, span};

/// A template placed in an image.
#[derive(Debug, Clone)]
pub(crate) struct Fit {
    pub(crate) pose: Pose,
    /// The response less the springs' energy, in standard deviations of ordinary photos.
    pub(crate) score: f32,
    /// Each tile's cell as seen from the origin, and its share of the score.
    pub(crate) tiles: Vec<(Cell, f32)>,
}

impl Template {
    /// The best `count` fits on one edgelet map that no neighbouring cell beats.
    pub(crate) fn scan(&self, facing: Facing, deformable: bool, count: usize) -> Result<Vec<Fit>, Error> {
        self.scan_within(facing, facing.window(), deformable, count)
    }

    /// The same among some of its cells.
    pub(crate) fn scan_within(
        &self,
        facing: Facing,
        origins: Window,
        deformable: bool,
        count: usize,
    ) -> Result<Vec<Fit>, Error> {
        let responses = self.bank.respond(facing.map, 1, (0, 0), facing.map.size()).unwrap_or_default();
        let stiffness = deformable.then_some(self.stiffness);
        let laid = TemplateGrid { template: self, responses, origins, stiffness };
        let solution = grid::solve(&laid)?;
        let root = self.graph.roots()[0];
        let parses = match count {
            1 => Vec::from_iter(solution.best(root)),
            _ => solution.minima(root).into_iter().take(count).filter_map(|(at, _)| solution.parse(root, at)).collect(),
        };
        let fit = |parse: Parse<Cell>| {
            let seen = |tile: &Parse<Cell>| Cell::new(tile.state.x - parse.state.x, tile.state.y - parse.state.y);
            let tiles = parse.selected().map(|(_, tile)| (seen(tile), -tile.energy as f32)).collect();
            Fit { pose: facing.pose_at(parse.state), score: -parse.energy as f32, tiles }
        };
        Ok(parses.into_iter().map(fit).collect())
    }

    /// The best fit within `slack` cells of a pose.
    pub(crate) fn fit_near(
        &self,
        pyramid: &Pyramid,
        whitening: &Whitening,
        pose: &Pose,
        slack: usize,
    ) -> Result<Fit, Error> {
        let farthest = |axis: fn(&Cell) -> i32| self.tiles.iter().map(|tile| axis(&tile.0).unsigned_abs()).max();
        let reach = [farthest(|cell| cell.x), farthest(|cell| cell.y)].map(|far| far.unwrap_or(0) as usize + 3 + slack);
        let edgelet_map = EdgeletMap::around(pyramid, pose, reach, whitening);
        let origins = Window::new((reach[0] - slack) as i32, (reach[1] - slack) as i32, 2 * slack + 1, 2 * slack + 1);
        let best = self.scan_within(edgelet_map.facing(false), origins, true, 1)?.pop();
        best.ok_or(Error::InvalidModel("its edgelet model fits nowhere"))
    }

    /// Climbs from a pose to the best one nearby, between the cells and the scales of a scan. With `turning`, its
    /// angle changes too.
    pub(crate) fn polish(
        &self,
        pyramid: &Pyramid,
        whitening: &Whitening,
        pose: &Pose,
        turning: bool,
    ) -> Result<Fit, Error> {
        let moves: [fn(Pose, f32) -> Pose; 4] = [
            |pose, by| Pose { scale: pose.scale * 1.06f32.powf(by), ..pose },
            |pose, by| pose.shifted(Point::new(0.35 * CELL * by, 0.0)),
            |pose, by| pose.shifted(Point::new(0.0, 0.35 * CELL * by)),
            |pose, by| Pose { angle: pose.angle + 5.0 * by, ..pose },
        ];
        let mut best = self.fit_near(pyramid, whitening, pose, 1)?;
        for step in &moves[..if turning { 4 } else { 3 }] {
            for by in [1.0, -1.0] {
                let before = best.score;
                for _ in 0..3 {
                    let next = self.fit_near(pyramid, whitening, &step(best.pose, by), 0)?;
                    if next.score <= best.score {
                        break;
                    }
                    best = next;
                }
                if best.score > before {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// What a fit saw: the square around its origin, with each of the template's tiles read where it was found.
    pub(crate) fn patch(&self, facing: Facing, fit: &Fit) -> Array3<f32> {
        let moved = self.tiles.iter().zip(&fit.tiles).map(|(rest, found)| (rest.0, found.0)).collect::<Vec<_>>();
        patch(facing, &fit.pose, &moved)
    }
}

/// The square around the cell of a pose's origin. `moved` pairs the resting cells of tiles with where to read them.
pub(crate) fn patch(facing: Facing, pose: &Pose, moved: &[(Cell, Cell)]) -> Array3<f32> {
    let origin = facing.pose.to_model(pose.origin) * CELL.recip();
    let mut patch = Array3::zeros((CHANNELS, SIDE, SIDE));
    for rest in lattice() {
        let at = moved.iter().find(|tile| tile.0 == rest).map_or(rest, |tile| tile.1);
        if let Some(tile) = facing.tile(Cell::new(origin.x.floor() as i32 + at.x, origin.y.floor() as i32 + at.y)) {
            patch.slice_mut(s![.., span(rest.y), span(rest.x)]).assign(&tile);
        }
    }
    patch
}

/// A template over an edgelet map.
struct TemplateGrid<'a> {
    template: &'a Template,
    /// (tile, row, column).
    responses: Array3<f32>,
    origins: Window,
    /// `None` holds every tile at rest.
    stiffness: Option<f32>,
}

impl Grid for TemplateGrid<'_> {
    fn graph(&self) -> &Graph {
        &self.template.graph
    }

    fn window(&self, node: NodeId) -> Window {
        let Some((offset, _)) = self.template.tiles.get(node.index()) else { return self.origins };
        let corner = self.origins.corner();
        let reach = usize::from(self.stiffness.is_some());
        let [x, y] = [corner.x + offset.x, corner.y + offset.y].map(|start| start - reach as i32);
        Window::new(x, y, self.origins.width() + 2 * reach, self.origins.height() + 2 * reach)
    }

    fn add_data(&self, node: NodeId, window: Window, energies: &mut [f32]) {
        subtract(&self.responses, node.index(), window, energies);
    }

    fn spring(&self, _: NodeId, slot: usize) -> Spring {
        let (offset, norm) = self.template.tiles[slot];
        let reach = u16::from(self.stiffness.is_some());
        let stiffness = self.stiffness.unwrap_or(0.0) * norm;
        Spring::new([offset.x as f32, offset.y as f32], [stiffness; 2]).within([reach; 2])
    }
}

/// Takes one of the (leaf, row, column) responses, if there is such a leaf, from the energies over a window. Beyond
/// the edgelet map a leaf neither gains nor pays.
pub(crate) fn subtract(responses: &Array3<f32>, leaf: usize, window: Window, energies: &mut [f32]) {
    let (leaves, rows, columns) = responses.dim();
    let seen = window.intersection(&Window::new(0, 0, columns, rows));
    let Some(start) = window.index(seen.corner()).filter(|_| leaf < leaves && seen.area() > 0) else { return };
    let first = (leaf * rows + seen.corner().y as usize) * columns + seen.corner().x as usize;
    let source = responses.as_slice().unwrap_or_default()[first..].chunks(columns);
    for (row, responses) in energies[start..].chunks_mut(window.width()).zip(source).take(seen.height()) {
        row.iter_mut().zip(&responses[..seen.width()]).for_each(|(energy, response)| *energy -= response);
    }
}
