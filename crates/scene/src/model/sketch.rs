//! Pictures of what the tree has learned.

use aog_numeric::{argmax, sort_by_number};
use aog_vision::{Image, PartSketch};

use super::SceneModel;
use super::template::{REGIONS, SIDE, Template};

/// Pixels along a side of a cell.
const ZOOM: usize = 4;
const PICTURES: usize = 3;
/// More classes than this are grouped, so that a drawing of them fits a page.
const COLUMNS: usize = 6;

impl SceneModel {
    /// All templates, and for each class those that favour it most, with its region in its colour. The other regions
    /// show the classes that they favour among those that occur with it.
    pub fn sketch(&self) -> PartSketch {
        let of_class = |class: usize| {
            let mut places: Vec<[usize; 2]> = (0..self.templates().len())
                .flat_map(|index| (0..self.templates()[index].regions()).map(move |region| [index, region]))
                .collect();
            let surprise = |&[template, region]: &[usize; 2]| self.tree.priors.classes[[template, region, class]];
            sort_by_number(&mut places, surprise);
            let pictures = places.into_iter().take(PICTURES).map(|place| self.picture(class, place));
            PartSketch::new(&self.classes[class].name, pictures.collect(), Vec::new())
        };
        let grey = |template: &Template| drawn(template, [[90; 3], [165; 3], [225; 3]]);
        let all: Vec<usize> = (0..self.classes.len()).collect();
        let of_group = |classes: &[usize]| {
            let swatches = classes.iter().map(|&class| drawn(&Template::WHOLE, [self.classes[class].colour; REGIONS]));
            let name = format!("classes {} to {}", classes[0] + 1, classes[0] + classes.len());
            PartSketch::new(name, swatches.collect(), classes.iter().map(|&class| of_class(class)).collect())
        };
        let classes = match all.len().div_ceil(COLUMNS) {
            1 => all.iter().map(|&class| of_class(class)).collect(),
            rows => all.chunks(rows).map(of_group).collect(),
        };
        PartSketch::new("scene", self.templates().iter().map(grey).collect(), classes)
    }

    fn picture(&self, class: usize, [template, own]: [usize; 2]) -> Image {
        let priors = &self.tree.priors;
        let colours: [_; REGIONS] = std::array::from_fn(|region| {
            let fit = |other: usize| -priors.classes[[template, region, other]] - priors.pairs[[class, other]];
            let others = (0..self.classes.len()).map(|other| if other == class { f32::MIN } else { fit(other) });
            self.classes[if region == own { class } else { argmax(others) }].colour
        });
        drawn(&self.templates()[template], colours)
    }
}

fn drawn(template: &Template, colours: [[u8; 3]; REGIONS]) -> Image {
    Image::from_fn(SIDE * ZOOM, SIDE * ZOOM, |x, y| colours[template.region_of(y / ZOOM * SIDE + x / ZOOM)])
}
