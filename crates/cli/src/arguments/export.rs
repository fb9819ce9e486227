//! The arguments of `aog export`.

use std::path::PathBuf;

use aog::export::LabelFormat;
use clap::Args;
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};

#[derive(Args)]
pub(crate) struct Export {
    /// The folder of an `aog parse`; or labelled data, laid out as for `aog train`
    #[arg(required = true)]
    pub(crate) data: Vec<PathBuf>,
    /// Folder for objects.csv, counts.csv, keypoints.csv and marked/
    #[arg(short, long, value_name = "DIR")]
    pub(crate) output: PathBuf,
    /// Also write DIR/formats/FORMAT, the images with their labels (repeat for several)
    #[arg(long = "format", value_name = "FORMAT", value_delimiter = ',', ignore_case = true, value_parser = format())]
    pub(crate) formats: Vec<LabelFormat>,
    /// Leave out the images that nobody has corrected or confirmed
    #[arg(long)]
    pub(crate) reviewed: bool,
    /// Class of labelled data to read (repeat for several), or the name of the only one [default: all]
    #[arg(long = "class", value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub(crate) classes: Vec<String>,
}

fn format() -> impl TypedValueParser<Value = LabelFormat> {
    let named =
        |name: String| LabelFormat::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(&name)).ok_or("unknown");
    PossibleValuesParser::new(LabelFormat::ALL.map(LabelFormat::name)).try_map(named)
}
