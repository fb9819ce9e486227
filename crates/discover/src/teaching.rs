//! A hierarchy's masks teach an object model, whose own masks may teach the next.

use aog_object::{ObjectModel, TrainSettings, train};
use aog_vision::{Annotation, Example, Mask, ParseSettings};
use rayon::prelude::*;

use crate::Error;
use crate::calibration::Member;
use crate::corpus::Corpus;
use crate::model::{Aspect, DiscoveredModel, Parser};

/// The object model gains little from more, and its time grows with them.
const MOST_EXAMPLES: usize = 60;

/// `members` are best first. `begin` is called at the start of each round.
pub(crate) fn teach(
    corpus: &Corpus,
    aspect: &Aspect,
    members: &[Member],
    rounds: usize,
    begin: &dyn Fn(),
) -> Result<Option<ObjectModel>, Error> {
    let members = &members[..members.len().min(MOST_EXAMPLES)];
    let mut teacher = None::<DiscoveredModel>;
    let mut settings = TrainSettings::default();
    let mut search = ParseSettings::default();
    settings.seed = corpus.seed;
    search.threshold = -1.0;
    let mut model = None;
    for _ in 0..rounds {
        begin();
        let example = |member: &Member| -> Result<Option<Example>, Error> {
            let photo = &corpus.photos[member.photo];
            let mask: Option<Mask> = match &teacher {
                Some(teacher) => {
                    teacher.parse(photo.image(), &search)?.objects.into_iter().next().and_then(|best| best.mask)
                }
                None => aspect.silhouette.as_ref().map(|silhouette| silhouette.mask(&photo.pyramid, &member.pose)),
            };
            let object = mask.and_then(|mask| Annotation::from_mask(&aspect.label, mask).ok());
            Ok(object
                .map(|object| Example::new(format!("image {}", member.photo), photo.image().clone(), vec![object])))
        };
        let examples: Vec<Example> =
            members.par_iter().filter_map(|member| example(member).transpose()).collect::<Result<_, _>>()?;
        match train(&examples, corpus.backgrounds, &settings, &|_| ()) {
            Ok((taught, _)) => (teacher, model) = (Some(DiscoveredModel(Parser::Taught(taught.clone()))), Some(taught)),
            // Nothing could be cut out, so the last model stands.
            Err(aog_object::Error::NoObjects) => break,
            Err(error) => return Err(error.into()),
        }
    }
    Ok(model)
}
