//! The edgelet model: tiles of weighted edgelets, each on a spring to the object's middle.

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::Parse;
use aog_rcm::grid::{self, Cell, Grid, Spring, Window};
use aog_vision::filters::Bank;
use aog_vision::{Point, Pose, Pyramid, Rect};
use ndarray::{Array3, Array4, s};

use super::sheet::Facing;
use super::{CELL, CHANNELS, Sheet, Whitening};
use crate::Error;

/// The side of a tile, in cells.
pub(crate) const TILE: usize = 3;
/// Tiles along each side of the square that a template is cut from.
const TILES: usize = 11;
/// The side of that square, in cells.
pub(crate) const SIDE: usize = TILE * TILES;
/// A tile with less than this share of the strongest tile's energy is not worth its time.
const FAINT: f32 = 0.02;
/// A stretch of one cell costs this many standard deviations of the tile's response.
const STIFFNESS: f32 = 0.8;

#[derive(Debug, Clone)]
pub(crate) struct Template {
    /// (channel, row, column), of unit norm, with the object's origin in the middle cell.
    pub(crate) weights: Array3<f32>,
    pub(crate) stiffness: f32,
    /// Each tile's cell as seen from the origin, and its norm.
    tiles: Vec<(Cell, f32)>,
    bank: Bank,
    graph: Graph,
}

/// A template placed in an image.
#[derive(Debug, Clone)]
pub(crate) struct Fit {
    pub(crate) pose: Pose,
    /// The response less the springs' energy, in standard deviations of ordinary photos.
    pub(crate) score: f32,
    /// Each tile's cell as seen from the origin, and its share of the score.
    pub(crate) tiles: Vec<(Cell, f32)>,
}

fn lattice() -> impl Iterator<Item = Cell> {
    let place = |index: usize| (index as i32 - TILES as i32 / 2) * TILE as i32;
    (0..TILES * TILES).map(move |index| Cell::new(place(index % TILES), place(index / TILES)))
}

/// The cells of the square that the tile at an offset covers.
fn span(offset: i32) -> std::ops::Range<usize> {
    let first = (offset + (SIDE / 2 - TILE / 2) as i32) as usize;
    first..first + TILE
}

fn energy(weights: &Array3<f32>, tile: Cell) -> f32 {
    weights.slice(s![.., span(tile.y), span(tile.x)]).fold(0.0, |sum, weight| sum + weight * weight)
}

impl Template {
    /// Drops the faint tiles, and scales the rest to unit norm.
    pub(crate) fn new(mut weights: Array3<f32>) -> Result<Self, Error> {
        let energies: Vec<(Cell, f32)> = lattice().map(|cell| (cell, energy(&weights, cell))).collect();
        let floor = FAINT * energies.iter().fold(0.0, |most, tile| tile.1.max(most));
        for (cell, _) in energies.into_iter().filter(|tile| tile.1 < floor) {
            weights.slice_mut(s![.., span(cell.y), span(cell.x)]).fill(0.0);
        }
        weights /= weights.fold(0.0, |sum, weight| sum + weight * weight).sqrt().max(1e-6);
        Self::of(weights)
    }

    /// Takes the weights as they are. Its tiles are those that have any, and the middle one if none has.
    pub(crate) fn of(weights: Array3<f32>) -> Result<Self, Error> {
        let norms = lattice().map(|cell| (cell, energy(&weights, cell).sqrt()));
        let mut tiles: Vec<(Cell, f32)> = norms.filter(|tile| tile.1 > 0.0).collect();
        if tiles.is_empty() {
            tiles.push((Cell::new(0, 0), 0.0));
        }
        let mut stack = Array4::zeros((tiles.len(), CHANNELS, TILE, TILE));
        for (mut tile, (cell, _)) in stack.outer_iter_mut().zip(&tiles) {
            tile.assign(&weights.slice(s![.., span(cell.y), span(cell.x)]));
        }
        let bank = Bank::new(stack.view()).ok_or(Error::InvalidModel("an edgelet model has no tiles"))?;
        let mut builder = GraphBuilder::new();
        let leaves: Vec<NodeId> = tiles.iter().map(|_| builder.leaf("")).collect();
        let root = builder.and("", leaves);
        Ok(Self { weights, stiffness: STIFFNESS, tiles, bank, graph: builder.build([root])? })
    }

    /// Each tile's resting cell, as seen from the origin.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = Cell> {
        self.tiles.iter().map(|tile| tile.0)
    }

    /// How well it fits itself, at best, when moved by a tile in some direction.
    pub(crate) fn sliding(&self) -> f32 {
        let overlap = |(x, y): (isize, isize)| {
            let span = |by: isize| by.max(0)..SIDE as isize + by.min(0);
            (&self.weights.slice(s![.., span(y), span(x)]) * &self.weights.slice(s![.., span(-y), span(-x)])).sum()
        };
        let tile = TILE as isize;
        (-tile..tile).flat_map(|along| [(along, tile), (tile, -along)]).map(overlap).fold(0.0, f32::max)
    }

    /// The best `count` fits on one sheet that no neighbouring cell beats.
    pub(crate) fn scan(&self, facing: Facing, supple: bool, count: usize) -> Result<Vec<Fit>, Error> {
        self.scan_within(facing, facing.window(), supple, count)
    }

    /// The same among some of its cells.
    pub(crate) fn scan_within(
        &self,
        facing: Facing,
        origins: Window,
        supple: bool,
        count: usize,
    ) -> Result<Vec<Fit>, Error> {
        let responses = self.bank.respond(facing.map, 1, (0, 0), facing.map.size()).unwrap_or_default();
        let stiffness = supple.then_some(self.stiffness);
        let laid = Laid { template: self, responses, origins, stiffness };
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
        let sheet = Sheet::around(pyramid, pose, reach, whitening);
        let origins = Window::new((reach[0] - slack) as i32, (reach[1] - slack) as i32, 2 * slack + 1, 2 * slack + 1);
        let best = self.scan_within(sheet.facing(false), origins, true, 1)?.pop();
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

    /// Each tile's box in the model's frame, when it lies at this cell.
    pub(crate) fn tile_bounds(cell: Cell) -> Rect {
        Rect::new(cell.x as f32 * CELL, cell.y as f32 * CELL, 0.0, 0.0).grown(TILE as f32 * CELL / 2.0)
    }
}

/// The square around the cell of a pose's origin. `moved` pairs the resting cells of tiles with where to read them.
pub(super) fn patch(facing: Facing, pose: &Pose, moved: &[(Cell, Cell)]) -> Array3<f32> {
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

/// A template over a sheet.
struct Laid<'a> {
    template: &'a Template,
    /// (tile, row, column).
    responses: Array3<f32>,
    origins: Window,
    /// `None` holds every tile at rest.
    stiffness: Option<f32>,
}

impl Grid for Laid<'_> {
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
/// the sheet a leaf neither gains nor pays.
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
