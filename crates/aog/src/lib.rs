//! Learns an object's parts from a few labelled photos, then finds, parses and segments it in new ones.
//!
//! ```
//! use aog::object::{TrainSettings, train};
//! use aog::synthetic::{Animal, example};
//! use aog::{Evaluation, Model, ParseSettings};
//!
//! // Generated photos with masks. `aog::io::Dataset` reads real ones.
//! let examples = [10, 11, 12, 13].map(|seed| example(seed, &[Animal::Goose]));
//! let (model, _report) = train(&examples, &[], &TrainSettings::default(), &|_progress| {})?;
//!
//! let unseen = example(2, &[Animal::Goose]);
//! let findings = Model::from(model).parse(&unseen.image, &ParseSettings::default())?;
//! assert_eq!(findings.objects[0].label, "goose");
//! assert!(Evaluation::of_example(&unseen, &findings).masks.iou() > 0.7);
//! # Ok::<(), aog::Error>(())
//! ```
//!
//! # From files to files
//!
//! This crate is the whole product; the `aog` command only adds arguments and a console. It also holds every other
//! crate of the family as a module.
//!
//! ```no_run
//! use aog::{Batch, Method, ParseSettings, Selection, Session, TestSet, Training};
//!
//! let session = Session::default();
//! let set = Training::new("horses", Method::Object(Default::default())).read(&session)?;
//! let (model, _report) = set.train(&session)?;
//! session.save(&model, "horse.aog")?;
//!
//! let found = Batch::new("out").run(&model, &["new-photos".into()], &session)?;
//! let more = Selection::new("more-horses");
//! let scores = TestSet::open(&model, &more, &session)?.evaluate(&ParseSettings::default(), &session)?;
//! println!("{:?}; IoU {:.2}; left out: {:?}", found.counts, scores.masks.iou(), session.skipped());
//! # Ok::<(), aog::Error>(())
//! ```
//!
//! | Command | Here |
//! |---|---|
//! | `aog train` | [`Training`], and [`TrainingSet::cross_validate`] for `--folds` |
//! | `aog discover` | [`discover_in`] |
//! | `aog parse` | [`Batch`], or [`Model::parse`] for one image in memory |
//! | `aog export` | [`Export`] |
//! | `aog eval` | [`TestSet`], or [`Evaluation`] for findings in memory |
//! | `aog check` | [`io::Dataset`], and [`Landmarks`] for slips |
//! | `aog show`, `check -o`, `cluster` | [`export`] |
//!
//! # The models
//!
//! Each is an AND/OR graph: an AND node is made of all its children, and an OR node is one of them. A parse chooses at
//! each OR node and places each part, and the best parse is the answer. Each module gives its own maths.
//!
//! | To learn | From | Call |
//! |---|---|---|
//! | Objects that bend and vary | Masks, keypoints or boxes | [`object::train`] |
//! | Symbols and rigid objects | Boxes | [`parts::train`] |
//! | A class for every pixel | Label images | [`scene::train`] |
//! | Whatever repeats | Unlabelled images | [`discover::discover`] |
//! | Clusters | Rows of bits | [`mixture::Em`] |
//!
//! A [`Detection`]'s score is higher for a better match, and 0 at the model's own threshold. [`Evaluation`] compares
//! findings with labels, and [`Folds`] cross-validates.
//!
//! # Threads and seeds
//!
//! Training and parsing run on the current rayon pool, or under a [`Session`] on its own threads. On one machine, the
//! same seed gives the same model at any number of threads.

mod batch;
mod classes;
mod cross_validation;
mod error;
mod evaluation;
pub mod export;
mod exporting;
mod features;
mod files;
mod graph_file;
mod labelled;
mod mixture_model;
mod model;
mod model_file;
mod pages;
mod parsed;
mod portraits;
mod report_files;
mod searching;
mod selection;
mod session;
mod slips;
pub mod synthetic;
mod training;

pub use aog_bits as bits;
pub use aog_cells as cells;
pub use aog_detect as detect;
pub use aog_discover as discover;
pub use aog_draw as draw;
pub use aog_graph as graph;
pub use aog_handwriting as handwriting;
pub use aog_io as io;
pub use aog_mixture as mixture;
pub use aog_numeric as numeric;
pub use aog_object as object;
pub use aog_pac as pac;
pub use aog_parts as parts;
pub use aog_pose as pose;
pub use aog_pretrained as pretrained;
pub use aog_rcm as rcm;
pub use aog_scene as scene;
pub use aog_structured as structured;
pub use aog_vision as vision;
pub use aog_vision::{Detection, Example, Findings, Image, Mask, ParseSettings, Part, Progress, Region, Rotation};
pub use batch::{Batch, BatchReport, Workers};
pub use cross_validation::Folds;
pub use error::{Error, GraphMistake};
pub use evaluation::{CountErrors, Evaluation, TestSet};
pub use exporting::{Export, ExportReport};
pub use graph_file::{graph_from_toml, read_graph};
pub use mixture_model::MixtureModel;
pub use model::Model;
pub use pages::{Page, Photo};
pub use parsed::Parsed;
pub use selection::{Selection, with_advice};
pub use session::{Event, Guard, Session, Skip, counted};
pub use slips::{Landmarks, settle_y_axis};
pub use training::{Discovery, Method, TrainReport, Training, TrainingSet, discover_among, discover_in};
