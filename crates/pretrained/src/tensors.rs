//! The named arrays of a safetensors file.

use safetensors::{Dtype, SafeTensors};

/// What is wrong with a file, in words.
pub(crate) type Fault = String;

pub(crate) struct Tensors<'a>(SafeTensors<'a>);

impl<'a> Tensors<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Result<Self, Fault> {
        SafeTensors::deserialize(bytes).map(Self).map_err(|error| format!("it is no safetensors file ({error})"))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.tensor(name).is_ok()
    }

    pub(crate) fn shape<const AXES: usize>(&self, name: &str) -> Result<[usize; AXES], Fault> {
        let tensor = self.0.tensor(name).map_err(|_| format!("it is no DINOv2 that can be run: it lacks `{name}`"))?;
        let shape = tensor.shape().try_into().ok().filter(|shape: &[usize; AXES]| !shape.contains(&0));
        shape.ok_or_else(|| format!("`{name}` has the wrong shape"))
    }

    pub(crate) fn values<const AXES: usize>(&self, name: &str, shape: [usize; AXES]) -> Result<Vec<f32>, Fault> {
        if self.shape(name)? != shape {
            return Err(format!("`{name}` has the wrong shape"));
        }
        let tensor = self.0.tensor(name).ok().filter(|tensor| tensor.dtype() == Dtype::F32);
        let values =
            tensor.map(|it| it.data().as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect::<Vec<_>>());
        let finite = values.filter(|values| values.iter().all(|value| value.is_finite()));
        finite.ok_or_else(|| format!("`{name}` does not hold finite 32-bit numbers"))
    }
}
