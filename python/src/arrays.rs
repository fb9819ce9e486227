//! Photos and their labels, from the bytes of arrays.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use aog::io::{Pixels, ReadSettings, Samples, count_pages, read_page_with_levels, spare_colour};
use aog::vision::{Annotation, Keypoint, Keypoints, LabelMap, Point, Rect, Scene, SceneClass, Skeleton};
use aog::{Mask, Session};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyByteArray;

use crate::job;

/// An `aog._images.Array`.
#[derive(FromPyObject)]
pub(crate) struct Array {
    data: PyBackedBytes,
    dtype: String,
    /// Rows, columns and channels.
    shape: (usize, usize, usize),
    has_alpha: bool,
}

impl Array {
    fn pixels(&self, settings: &ReadSettings) -> Result<Pixels> {
        let samples = match &self.dtype[..] {
            "uint8" => Samples::Bytes(self.data.to_vec()),
            "uint16" => Samples::Words(numbers(&self.data, u16::from_le_bytes)),
            "int64" => Samples::Integers(numbers(&self.data, i64::from_le_bytes)),
            "float64" => Samples::Floats(numbers(&self.data, f64::from_le_bytes)),
            other => bail!("an array of {other} is no image"),
        };
        let (height, width, channels) = self.shape;
        Ok(Pixels::new((width, height, channels), samples, self.has_alpha, settings)?)
    }
}

pub(crate) fn numbers<const BYTES: usize, Number>(data: &[u8], read: impl Fn([u8; BYTES]) -> Number) -> Vec<Number> {
    data.as_chunks().0.iter().map(|&bytes| read(bytes)).collect()
}

/// An image in memory.
#[pyclass(frozen, from_py_object, module = "aog._native")]
#[derive(Clone)]
pub(crate) struct Photo(pub(crate) Arc<aog::Photo>);

#[pymethods]
impl Photo {
    #[staticmethod]
    fn from_array(array: Array, run: &Bound<'_, PyAny>) -> PyResult<Self> {
        job::run(run, move |session, _| Ok(array.pixels(&session.reading)?.photo()?.into()))
    }

    #[staticmethod]
    fn read(path: PathBuf, page: Option<usize>, run: &Bound<'_, PyAny>) -> PyResult<Self> {
        job::run(run, move |session, _| {
            let pages = if page.is_none() { count_pages(&path) } else { 1 };
            ensure!(pages == 1, "{} has {pages} pages; choose one with `page`, or use `aog.parse`", path.display());
            Ok(read_page_with_levels(&path, page.unwrap_or(1), &session.reading)?.into())
        })
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.0.image.height(), self.0.image.width())
    }
}

impl From<(aog::Image, Option<Vec<f32>>)> for Photo {
    fn from((image, levels): (aog::Image, Option<Vec<f32>>)) -> Self {
        Self(Arc::new(aog::Photo { image, levels }))
    }
}

/// An `aog._examples.Labelled`.
#[derive(FromPyObject)]
pub(crate) struct Labelled {
    name: String,
    photo: Photo,
    objects: Vec<Object>,
    /// A label image, and the class of all its objects.
    instances: Option<(Array, String)>,
    /// A byte for each pixel, and the number and name of each class.
    scene: Option<(PyBackedBytes, Vec<(u32, String)>)>,
}

/// An `aog._examples.Marked`.
#[derive(FromPyObject)]
struct Object {
    label: String,
    corners: [f32; 4],
    /// A bit for each pixel, the lowest first.
    mask: Option<PyBackedBytes>,
    points: Vec<Option<(f32, f32, bool)>>,
    names: Vec<String>,
    bones: Vec<[usize; 2]>,
}

impl Labelled {
    pub(crate) fn example(self, session: &Session) -> Result<aog::Example> {
        let name = self.name.clone();
        self.convert(&session.reading).context(name)
    }

    fn convert(self, settings: &ReadSettings) -> Result<aog::Example> {
        let image = self.photo.0.image.clone();
        let (width, height) = (image.width(), image.height());
        let mut objects: Vec<_> =
            self.objects.into_iter().map(|it| it.annotation(width, height)).collect::<Result<_>>()?;
        if let Some((array, label)) = self.instances {
            objects
                .extend(array.pixels(settings)?.masks()?.into_iter().flat_map(|it| Annotation::from_mask(&label, it)));
        }
        let mut example = aog::Example::new(self.name, image, objects);
        example.scene = self.scene.map(|(places, classes)| {
            let class =
                |x, y| places.get(y * width + x).map(|&place| usize::from(place)).filter(|&it| it < classes.len());
            let labels = LabelMap::from_fn(width, height, class);
            Scene::new(
                classes.iter().map(|(number, name)| SceneClass::new(name, spare_colour(*number))).collect(),
                labels,
            )
        });
        Ok(example)
    }
}

impl Object {
    fn annotation(self, width: usize, height: usize) -> Result<Annotation> {
        let [left, top, right, bottom] = self.corners;
        let mut object = Annotation::from_box(self.label, Rect::new(left, top, right - left, bottom - top))?;
        object.mask = self.mask.map(|bits| {
            let is_on = |at: usize| bits.get(at / 8).is_some_and(|byte| byte >> (at % 8) & 1 == 1);
            Mask::from_fn(width, height, |x, y| is_on(y * width + x))
        });
        if !self.points.is_empty() {
            let point = |(x, y, visible)| Keypoint::new(Point::new(x, y), visible);
            let points = self.points.into_iter().map(|it| it.map(point)).collect();
            object.keypoints = Some(Keypoints::new(Skeleton::new(self.names, self.bones)?.into(), points)?);
        }
        Ok(object)
    }
}

/// A byte for each pixel of a mask in COCO's run lengths.
#[pyfunction]
pub(crate) fn decode_mask<'py>(
    py: Python<'py>,
    counts: &str,
    shape: (usize, usize),
) -> PyResult<Bound<'py, PyByteArray>> {
    let (height, width) = shape;
    let mask = aog::io::mask_from_run_lengths(counts, width, height).context("the mask is damaged");
    let mask = mask.map_err(job::exception)?;
    PyByteArray::new_with(py, width * height, |bytes| {
        mask.pixels().for_each(|(x, y)| bytes[y * width + x] = 1);
        Ok(())
    })
}
