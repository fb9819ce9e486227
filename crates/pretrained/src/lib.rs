//! A pretrained network as a [`FeatureMap`](aog_vision::FeatureMap): DINOv2 (Oquab and others), on the CPU.
//!
//! ```no_run
//! use aog_pretrained::vision::{CellFeatures, Image, Pyramid};
//! use aog_pretrained::{Dinov2, Source};
//!
//! let source = Source::from_variables(|name| std::env::var_os(name));
//! let network = Dinov2::load(&source, &|_done, _total| std::ops::ControlFlow::Continue(()))?;
//!
//! let image = Image::from_fn(280, 140, |x, y| [x as u8, y as u8, 0]);
//! let features = CellFeatures::of_image(&network, &Pyramid::new(&image), 200);
//! assert_eq!((features.grid.columns, features.grid.rows), (20, 10));
//! # Ok::<(), aog_pretrained::Error>(())
//! ```
//!
//! The weights are those of `facebook/dinov2-small` (88 MB, Apache 2.0), from the Hugging Face hub or a folder. They are
//! read as they are published, and run on the matrix and vector kernels of the runtime rten.

mod dinov2;
mod error;
mod hub;
mod layers;
mod positions;
mod source;
mod tensors;

pub use aog_vision as vision;
pub use dinov2::Dinov2;
pub use error::Error;
pub use source::{Observer, Source};
