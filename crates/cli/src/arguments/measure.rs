//! How `aog eval` measures keypoints.

use clap::Args;

use super::values::share;

#[derive(Args, Default)]
#[command(next_help_heading = "Keypoints")]
pub(crate) struct Measure {
    /// The landmark error's unit: the distance between two keypoints, or the centres of two lists such as a,b:c,d
    /// [default: between the eyes of a face, else the object's size]
    #[arg(long, value_name = "POINTS:POINTS", value_parser = unit)]
    pub(crate) unit: Option<[Vec<String>; 2]>,
    /// The limbs of PCP, such as hip:knee,knee:ankle; bones joined by + are one limb [default: from the skeleton]
    #[arg(long, value_name = "FROM:TO,...", value_parser = limb, value_delimiter = ',')]
    pub(crate) limbs: Vec<Limb>,
    /// A candidate's keypoints count for an object if their boxes overlap this much [default: 0.3]
    #[arg(long, value_name = "IOU", value_parser = share)]
    pub(crate) overlap: Option<f32>,
}

/// The names at the ends of each of its bones.
#[derive(Clone)]
pub(crate) struct Limb(pub(crate) Vec<[String; 2]>);

fn ends(text: &str) -> Result<[String; 2], &'static str> {
    let (from, to) = text.split_once(':').ok_or("expected names of keypoints on both sides of a colon")?;
    let ends = [from, to].map(|end| end.trim().to_owned());
    if ends[0] == ends[1] { Err("the two sides of the colon must differ") } else { Ok(ends) }
}

fn unit(text: &str) -> Result<[Vec<String>; 2], &'static str> {
    Ok(ends(text)?.map(|names| names.split(',').map(|name| name.trim().to_owned()).collect()))
}

fn limb(text: &str) -> Result<Limb, &'static str> {
    text.split('+').map(ends).collect::<Result<_, _>>().map(Limb)
}
