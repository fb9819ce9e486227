//! Adding classes to a model. Where they can, they join its search, and so compete with its own for edges.

use aog_detect::CounterExamples;

use crate::model::PartsModel;
use crate::model::group::{Finder, Group};
use crate::model::tracing::Twin;

/// `holds` are the classes of `known` that those of the group hold.
pub(super) fn joined(known: Option<&PartsModel>, group: Group, holds: &[(usize, Twin)]) -> PartsModel {
    let empty = || PartsModel { groups: Vec::new(), counter_examples: CounterExamples::default() };
    let mut model = known.cloned().unwrap_or_else(empty);
    let apart = match model.groups.first_mut() {
        Some(first) => absorb(first, group, holds),
        None => Some(group),
    };
    model.groups.extend(apart);
    model
}

/// Gives `added` back if it needs a search of its own.
fn absorb(Group { graphs, finder, channel }: &mut Group, mut added: Group, holds: &[(usize, Twin)]) -> Option<Group> {
    let is_alike = *channel == added.channel && graphs.reads_like(&added.graphs);
    let (Finder::Graphs(templates), Finder::Graphs(more), true) = (finder, &mut added.finder, is_alike) else {
        return Some(added);
    };
    let count = graphs.classes.len();
    more.iter_mut().for_each(|(_, link)| link.class += count);
    templates.append(more);
    added.graphs.classes.iter_mut().flat_map(|class| &mut class.twins).for_each(|twin| twin.class += count);
    for &(class, twin) in holds {
        graphs.classes[class].twins.push(Twin { class: twin.class + count, ..twin });
    }
    graphs.classes.append(&mut added.graphs.classes);

    let classes = &mut graphs.classes;
    let rank = |label: &str| classes.iter().filter(|other| other.label() < label).count();
    let ranks: Vec<_> = classes.iter().map(|class| rank(class.label())).collect();
    templates.iter_mut().for_each(|(_, link)| link.class = ranks[link.class]);
    classes.iter_mut().flat_map(|class| &mut class.twins).for_each(|twin| twin.class = ranks[twin.class]);
    classes.sort_by(|a, b| a.label().cmp(b.label()));
    None
}
