//! Overlays, AND/OR graph drawings and HTML reports for compositional vision models.
//!
//! ```
//! use aog_draw::vision::{Detection, Findings, Image, Part, PartSketch, Rect};
//! use aog_draw::{overlay, sketch_svg};
//!
//! let photo = Image::from_fn(100, 80, |_, _| [128; 3]);
//! let mut findings = Findings::default();
//! findings.objects.push(Detection::new("cart", Part::new("cart", Rect::new(20.0, 20.0, 60.0, 40.0), 1.5)));
//! let drawn = overlay(&photo, &findings);
//! assert!(drawn.pixel(20, 40) != [128; 3] && drawn.pixel(5, 40) == [128; 3]);
//!
//! let wheel = PartSketch::new("wheel", vec![photo.clone()], vec![]);
//! let cart = PartSketch::new("cart", vec![photo], vec![wheel]);
//! assert!(sketch_svg(&[cart]).contains(">wheel<"));
//! ```
//!
//! | To draw | Use | Gives |
//! |---|---|---|
//! | What was found in a photo | [`overlay`] | An image |
//! | The same with numbers and a legend, to hand over | [`write_marked_up`] | A PNG |
//! | What classes look like | [`model_svg`], [`model_png`], with a [`Portrait`] of each | The contents of a file |
//! | What a model learned | [`sketch_svg`], [`sketch_png`] | The contents of a file |
//! | The labels of an example | [`labels_png`] | The contents of a file |
//! | Which classes are confused | [`plot::confusion`] | A drawing, for SVG or PNG |
//! | Many small pictures | [`contact_sheet`] | An image |
//! | Counts, doubts or mistakes of many photos | [`HtmlReport`], with a [`Card`] for each | A page to review them in |
//!
//! A part has the same colour in overlays, graphs and reports: that of the child of the root that it belongs to.

mod canvas;
mod contours;
mod crowd;
mod error;
mod graph;
mod labels;
mod landmarks;
mod marked_up;
mod markup;
mod overlay;
mod palette;
pub mod plot;
mod portrait;
mod raster;
mod report;
mod sheet;
mod skeleton;

pub use aog_vision as vision;
pub use error::Error;
pub use graph::{model_png, model_svg, sketch_png, sketch_svg};
pub use labels::labels_png;
pub use marked_up::write_marked_up;
pub use markup::Text;
pub use overlay::overlay;
pub use portrait::Portrait;
pub use report::{Card, HtmlReport, ReportSettings, is_report_data};
pub use sheet::contact_sheet;
