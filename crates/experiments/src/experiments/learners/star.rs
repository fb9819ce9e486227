//! A small log-linear model whose every weight is learned from zero: an object's middle, and its outermost points.

use anyhow::{Context as _, Result};
use aog::Example;
use aog::graph::{Graph, GraphBuilder, NodeId};
use aog::rcm::Parse;
use aog::rcm::grid::{self, Cell, Grid, LinearGrid, OnGrid, Spring, Window};
use aog::rcm::learning::{Features, MarginTraining, Prediction, Training};
use aog::rcm::loss::{Augmented, Loss};
use aog::vision::filters::{Bank, Padded};
use aog::vision::{Point, Pose, Pyramid, hog};
use ndarray::{Array3, Array4, s};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

const POINTS: usize = 8;
pub(super) const NODES: usize = POINTS + 1;
/// The loss's σ, in cells.
pub(super) const SIGMA: f64 = 3.0;
/// A node's dictionary is every channel at `SIDE` × `SIDE` taps, `SPACING` cells apart.
const SIDE: usize = 5;
const SPACING: usize = 2;
const TAPS: usize = hog::CHANNELS * SIDE * SIDE;
/// The weights of the data potentials. A stiffness for each point follows them.
pub(super) const DICTIONARY: usize = NODES * TAPS;
/// Makes a usual stretch about as long a feature as a usual patch.
const STRETCH_UNIT: f32 = 0.05;
/// A view's columns and rows, the square root of the object's area in it, and how far off its middle that may lie.
const VIEW: (usize, usize) = (40, 32);
const OBJECT_CELLS: f32 = 13.0;
const SHIFT_CELLS: f32 = 5.0;

/// An object at a standard size, somewhere in a view.
pub(super) struct Photo {
    features: Padded,
    /// The points, and last the middle.
    places: Vec<Cell>,
}

impl Photo {
    pub(super) fn new(example: &Example, random: &mut ChaCha8Rng) -> Result<Self> {
        let mask = example.objects.first().and_then(|object| object.mask.as_ref()).filter(|mask| mask.area() > 0);
        let mask = mask.with_context(|| format!("{} has no mask", example.name))?;
        let mask = mask.resized(example.image.width(), example.image.height());
        let pixels: Vec<Point> = mask.pixels().map(|(x, y)| Point::new(x as f32 + 0.5, y as f32 + 0.5)).collect();
        let middle = Point::mean(pixels.iter().copied());
        let [x, y] = [VIEW.0, VIEW.1].map(|side| random.random_range(-SHIFT_CELLS..SHIFT_CELLS) - side as f32 / 2.0);
        let in_cells = Pose { origin: middle, ..Pose::scaled((pixels.len() as f32).sqrt() / OBJECT_CELLS) };
        let in_cells = in_cells.shifted(Point::new(x, y));
        let outermost = |point: usize| {
            let (sin, cos) = (std::f32::consts::TAU * point as f32 / POINTS as f32).sin_cos();
            let along = |at: &Point| at.dot(Point::new(cos, sin));
            pixels.iter().copied().max_by(|a, b| along(a).total_cmp(&along(b))).unwrap_or(middle)
        };
        let cell =
            |at: Point| Cell::new((at.x as i32).clamp(0, VIEW.0 as i32 - 1), (at.y as i32).clamp(0, VIEW.1 as i32 - 1));
        let places = (0..POINTS).map(outermost).chain([middle]).map(|at| cell(in_cells.to_model(at))).collect();

        let pose = Pose { scale: in_cells.scale / hog::SIDE as f32, ..in_cells };
        let view = Pyramid::new(&example.image).view(&pose, VIEW.0 * hog::SIDE, VIEW.1 * hog::SIDE);
        let mut features = hog::smoothed(hog::features(view.view()).view(), 1);
        features.outer_iter_mut().for_each(|mut channel| channel -= channel.mean().unwrap_or(0.0));
        Ok(Self { features: Padded::new(features.view(), SIDE / 2 * SPACING), places })
    }
}

/// Photos, and the model that is to place its nodes in them.
pub(super) struct Stars<'a> {
    graph: Graph,
    /// The mean offset of each point from the middle, in the training photos.
    rests: Vec<[f32; 2]>,
    photos: &'a [Photo],
}

impl<'a> Stars<'a> {
    pub(super) fn new(training: &[Photo], photos: &'a [Photo]) -> Result<Self> {
        let mut builder = GraphBuilder::new();
        let points: Vec<_> = (0..POINTS).map(|point| builder.leaf(format!("point {point}"))).collect();
        let middle = builder.and("middle", points);
        let rest = |point: usize| {
            let offset = |from: Cell, to: Cell| Point::new((to.x - from.x) as f32, (to.y - from.y) as f32);
            let mean = Point::mean(training.iter().map(|photo| offset(photo.places[POINTS], photo.places[point])));
            [mean.x, mean.y]
        };
        Ok(Self { graph: builder.build([middle])?, rests: (0..POINTS).map(rest).collect(), photos })
    }

    /// Only stiffnesses have a bound.
    pub(super) fn lower_bounds() -> Vec<f64> {
        [vec![f64::NEG_INFINITY; DICTIONARY], vec![0.0; POINTS]].concat()
    }

    /// The share of all nodes that the weights put within σ of their true places.
    pub(super) fn accuracy(&self, weights: &[f64]) -> Result<f64> {
        let loss = |example: usize| {
            let model = self.model(weights, example)?;
            let truth = self.true_parse(example, self.graph.roots()[0]);
            let best = grid::solve(&model.0)?.best(truth.node).context("a photo has no parse")?;
            Ok(self.loss(example, &truth, &best))
        };
        Ok(1.0 - (0..self.photos.len()).map(loss).sum::<Result<f64>>()? / (NODES * self.photos.len()) as f64)
    }

    fn true_parse(&self, example: usize, node: NodeId) -> Parse<Cell> {
        let children = self.graph.children(node).iter().map(|&child| Some(self.true_parse(example, child))).collect();
        Parse { node, state: self.photos[example].places[node.index()], energy: 0.0, children }
    }
}

/// The potentials on one photo.
pub(super) struct Star<'a> {
    stars: &'a Stars<'a>,
    photo: &'a Photo,
    weights: &'a [f64],
    /// (node, row, column).
    energies: Array3<f32>,
}

impl Grid for Star<'_> {
    fn graph(&self) -> &Graph {
        &self.stars.graph
    }

    fn window(&self, _: NodeId) -> Window {
        Window::new(0, 0, VIEW.0, VIEW.1)
    }

    fn add_data(&self, node: NodeId, window: Window, energies: &mut [f32]) {
        let (x, y) = (window.corner().x as usize, window.corner().y as usize);
        let own = self.energies.slice(s![node.index(), y..y + window.height(), x..x + window.width()]);
        energies.iter_mut().zip(own).for_each(|(energy, own)| *energy += own);
    }

    fn spring(&self, _: NodeId, slot: usize) -> Spring {
        Spring::new(self.stars.rests[slot], [STRETCH_UNIT * self.weights[DICTIONARY + slot] as f32; 2])
    }
}

impl LinearGrid for Star<'_> {
    fn data_features(&self, node: NodeId, cell: Cell, features: &mut Features) {
        if let Some(patch) = self.photo.features.patch(cell.x as usize, cell.y as usize, SIDE, SPACING) {
            features.add_all(node.index() * TAPS, patch.iter().copied());
        }
    }

    fn spring_features(&self, _: NodeId, slot: usize, parent: Cell, child: Cell, features: &mut Features) {
        features.add(
            DICTIONARY + slot,
            Spring::new(self.stars.rests[slot], [STRETCH_UNIT; 2]).energy(parent, child).into(),
        );
    }
}

impl Training for Stars<'_> {
    type State = Cell;
    type Model<'a>
        = OnGrid<Star<'a>>
    where
        Self: 'a;
    type Error = anyhow::Error;

    fn dimension(&self) -> usize {
        DICTIONARY + POINTS
    }

    fn examples(&self) -> usize {
        self.photos.len()
    }

    fn model<'a>(&'a self, weights: &'a [f64], example: usize) -> Result<OnGrid<Star<'a>>> {
        let photo = &self.photos[example];
        let taps = weights[..DICTIONARY].iter().map(|&weight| weight as f32);
        let templates = Array4::from_shape_vec((NODES, hog::CHANNELS, SIDE, SIDE), taps.collect())?;
        let energies = Bank::new(templates.view())
            .and_then(|bank| bank.respond(&photo.features, SPACING, (0, 0), (VIEW.1, VIEW.0)));
        Ok(OnGrid(Star {
            stars: self,
            photo,
            weights,
            energies: energies.context("the templates do not fit the view")?,
        }))
    }

    fn truth(&self, _: &OnGrid<Star>, example: usize) -> Result<Parse<Cell>> {
        Ok(self.true_parse(example, self.graph.roots()[0]))
    }

    fn predict(&self, model: &OnGrid<Star>, _: usize) -> Result<Prediction<Cell>> {
        Ok(grid::solve(&model.0)?.best(self.graph.roots()[0]).into())
    }

    fn loss(&self, _: usize, truth: &Parse<Cell>, rival: &Parse<Cell>) -> f64 {
        Loss::against(&self.graph, SIGMA, truth).map_or(0.0, |loss| loss.of(rival))
    }
}

impl MarginTraining for Stars<'_> {
    fn most_violating(&self, model: &OnGrid<Star>, _: usize, truth: &Parse<Cell>) -> Result<Option<Parse<Cell>>> {
        let loss = Loss::against(&self.graph, SIGMA, truth)?;
        Ok(grid::solve(&Augmented::new(&model.0, &loss))?.best(truth.node))
    }
}
