//! The stored form. Its types never change, and refer to nothing that may. A version also stands for the network's
//! layers, the grammar's shape, and what the channels mean.

use aog_detect::Calibration;
use aog_vision::Point;
use serde::de::Error as _;
use serde::{Deserialize, Serialize};

use crate::model::grammar::{Grammar, PARTS, TYPES};
use crate::model::{Class, HandwritingModel, Level, MOST_CLASSES, PICTURE};
use crate::network::Network;

/// The version of the form in which a [`HandwritingModel`] is serialised. That form does not hold it: store it beside
/// the bytes.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct ModelV1 {
    classes: Vec<ClassV1>,
    /// Layer by layer and row by row, and then the springs.
    weights: Vec<f32>,
    threshold: f32,
    usual: f32,
}

#[derive(Serialize, Deserialize)]
struct ClassV1 {
    label: String,
    scale: f32,
    gain: f32,
    size: [f32; 2],
    pictures: Vec<Vec<u8>>,
}

impl From<&HandwritingModel> for ModelV1 {
    fn from(model: &HandwritingModel) -> Self {
        let class = |Class { label, level, size, pictures }: &Class| ClassV1 {
            label: label.clone(),
            scale: level.scale,
            gain: level.gain,
            size: [size.x, size.y],
            pictures: pictures.clone(),
        };
        let layers = model.network.layers.iter().flat_map(|layer| &layer.weights);
        Self {
            classes: model.classes.iter().map(class).collect(),
            weights: layers.chain(&model.grammar.springs).copied().collect(),
            threshold: model.calibration.threshold,
            usual: model.calibration.usual,
        }
    }
}

impl Serialize for HandwritingModel {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ModelV1::from(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for HandwritingModel {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = ModelV1::deserialize(deserializer)?;
        validated(stored).map_err(|fault| D::Error::custom(format!("the handwriting model is invalid: {fault}")))
    }
}

fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

fn validated(ModelV1 { classes, weights, threshold, usual }: ModelV1) -> Result<HandwritingModel, &'static str> {
    require((1..=MOST_CLASSES).contains(&classes.len()), "it has no class, or too many")?;
    require(classes.is_sorted_by(|a, b| a.label < b.label), "its classes repeat or are out of order")?;
    require(
        [threshold, usual - threshold].iter().all(|it| (1e-3..=1.0).contains(it)),
        "its threshold is out of range",
    )?;
    // Seven layers of larger ones could overflow.
    require(weights.iter().all(|weight| weight.abs() < 50.0), "a weight is out of range")?;
    let classes = classes.into_iter().map(ClassV1::load).collect::<Result<Vec<_>, _>>()?;
    let mut grammar = Grammar::new(&vec![Point::default(); classes.len()]);
    let mut network = Network::zeros(grammar.channels());
    let layers = network.layers.iter_mut().flat_map(|layer| &mut layer.weights);
    let own: Vec<&mut f32> = layers.chain(&mut grammar.springs).collect();
    require(own.len() == weights.len(), "it has the wrong number of weights")?;
    own.into_iter().zip(weights).for_each(|(own, weight)| *own = weight);
    Ok(HandwritingModel { network, grammar, classes, calibration: Calibration { threshold, usual } })
}

impl ClassV1 {
    fn load(self) -> Result<Class, &'static str> {
        let Self { label, scale, gain, size, pictures } = self;
        let is_sized = (0.25..1e6).contains(&scale) && size.iter().all(|side| (1e-3..1e3).contains(side));
        require(is_sized && (0.5..=100.0).contains(&gain), "a size is out of range")?;
        let are_whole = pictures.len() == 1 + PARTS * TYPES && pictures.iter().all(|it| it.len() == PICTURE * PICTURE);
        require(are_whole, "a picture is missing or of the wrong size")?;
        Ok(Class { label, level: Level { scale, gain }, size: Point::new(size[0], size[1]), pictures })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sound() -> ModelV1 {
        let size = Point::new(12.0, 20.0);
        let pictures = vec![vec![9; PICTURE * PICTURE]; 1 + PARTS * TYPES];
        let class = Class { label: "tick".into(), level: Level { scale: 2.0, gain: 1.5 }, size, pictures };
        let grammar = Grammar::new(&[size]);
        let mut network = Network::zeros(grammar.channels());
        network.layers.iter_mut().for_each(|layer| layer.randomise(1.0, &mut aog_numeric::generator(0, 0, 0)));
        let calibration = Calibration { threshold: 0.2, usual: 0.8 };
        (&HandwritingModel { network, grammar, classes: vec![class], calibration }).into()
    }

    #[test]
    fn a_sound_model_keeps_its_weights_and_broken_ones_are_refused() {
        assert_eq!(ModelV1::from(&validated(sound()).unwrap()).weights, sound().weights);
        let faults: [fn(&mut ModelV1); 8] = [
            |model| model.classes.clear(),
            |model| model.classes.extend(sound().classes),
            |model| model.weights.push(0.0),
            |model| model.weights[7] = f32::NAN,
            |model| model.usual = 0.1,
            |model| model.classes[0].scale = 0.0,
            |model| model.classes[0].gain = f32::NAN,
            |model| model.classes[0].pictures[3].truncate(5),
        ];
        for (index, fault) in faults.into_iter().enumerate() {
            let mut model = sound();
            fault(&mut model);
            assert!(validated(model).is_err(), "fault {index}");
        }
    }
}
