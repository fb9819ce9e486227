//! Self-training: a hierarchy's masks are the pseudo-labels of an object model, whose own masks may label the next
//! round.

use aog_numeric::try_par_map;
use aog_object::{ObjectModel, TrainSettings, train};
use aog_vision::{Annotation, Example, Mask, ParseSettings};

use super::calibration::Member;
use super::training_set::TrainingSet;
use crate::error::Error;
use crate::model::aspect::Aspect;
use crate::model::{DiscoveredModel, Parser};

/// The object model gains little from more, and its time grows with them.
const MOST_EXAMPLES: usize = 60;

/// `members` are best first. `begin` is called at the start of each round.
pub(crate) fn self_train(
    training_set: &TrainingSet,
    aspect: &Aspect,
    members: &[Member],
    rounds: usize,
    begin: &dyn Fn(),
) -> Result<Option<ObjectModel>, Error> {
    let members = &members[..members.len().min(MOST_EXAMPLES)];
    let mut previous = None::<DiscoveredModel>;
    let mut settings = TrainSettings::default();
    let mut search = ParseSettings::default();
    settings.seed = training_set.seed;
    search.threshold = -1.0;
    let mut model = None;
    for _ in 0..rounds {
        begin();
        let example = |member: &Member| -> Result<Option<Example>, Error> {
            let photo = &training_set.photos[member.photo];
            let mask: Option<Mask> = match &previous {
                Some(previous) => {
                    previous.parse(photo.image(), &search)?.objects.into_iter().next().and_then(|best| best.mask)
                }
                None => aspect.silhouette.as_ref().map(|silhouette| silhouette.mask(&photo.pyramid, &member.pose)),
            };
            let object = mask.and_then(|mask| Annotation::from_mask(&aspect.label, mask).ok());
            Ok(object
                .map(|object| Example::new(format!("image {}", member.photo), photo.image().clone(), vec![object])))
        };
        let examples: Vec<Example> = try_par_map(members, example)?.into_iter().flatten().collect();
        match train(&examples, training_set.backgrounds, &settings, &|_| ()) {
            Ok((trained, _)) => {
                previous = Some(DiscoveredModel { parser: Parser::SelfTrained(trained.clone()), trims: false });
                model = Some(trained);
            }
            // Nothing could be cut out, so the last model stands.
            Err(aog_object::Error::NoObjects) => break,
            Err(error) => return Err(error.into()),
        }
    }
    Ok(model)
}
