//! From TOML to a list of nodes, each judged on its own.

use std::collections::HashSet;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::fault::{Fault, suggestion};

/// A name, and the byte of the text at which it stands.
pub(super) struct Mention {
    pub(super) name: String,
    pub(super) at: usize,
}

pub(super) struct Statement {
    pub(super) node: Mention,
    pub(super) is_and: bool,
    pub(super) children: Vec<Mention>,
}

/// The nodes in the order in which they are written.
pub(super) fn read(text: &str) -> Result<Vec<Statement>, Fault> {
    let document = DeTable::parse(text).map_err(|error| {
        Fault(error.span().map_or(0, |span| span.start), format!("this is not valid TOML: {}", error.message()))
    })?;
    let mut entries: Vec<_> = document.get_ref().iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries.into_iter().map(|(key, value)| statement(mention(key), value.get_ref())).collect()
}

fn mention(key: &Spanned<DeString<'_>>) -> Mention {
    Mention { name: key.get_ref().to_string(), at: key.span().start }
}

fn statement(node: Mention, value: &DeValue<'_>) -> Result<Statement, Fault> {
    let name = &node.name;
    let Some(table) = value.as_table() else {
        return Err(Fault(node.at, format!("`{name}` is no node; write one as NAME.and = […] or NAME.or = […]")));
    };
    let mut lists: Vec<_> = table.iter().map(|(key, list)| (mention(key), list)).collect();
    lists.sort_by_key(|(key, _)| key.at);
    if let Some((key, _)) = lists.iter().find(|(key, _)| key.name != "and" && key.name != "or") {
        let hint = suggestion(&key.name, ["and", "or"]).unwrap_or_else(|| "; a node has only `and` or `or`".into());
        return Err(Fault(key.at, format!("`{name}` has the unknown key `{}`{hint}", key.name)));
    }
    match &lists[..] {
        [] => Err(Fault(node.at, format!("`{name}` needs `and`, a list of parts, or `or`, a list of alternatives"))),
        [(key, list)] => Ok(Statement { is_and: key.name == "and", children: children(name, list)?, node }),
        [_, (second, _), ..] => {
            Err(Fault(second.at, format!("`{name}` has both `and` and `or`; give one of them a node of its own")))
        }
    }
}

fn children(parent: &str, list: &Spanned<DeValue<'_>>) -> Result<Vec<Mention>, Fault> {
    let not_names = |at| Fault(at, format!("the children of `{parent}` must be a list of names in quotes"));
    let items = list.get_ref().as_array().ok_or_else(|| not_names(list.span().start))?;
    let mut seen = HashSet::new();
    if items.is_empty() {
        return Err(Fault(list.span().start, format!("`{parent}` has no children")));
    }
    let mut children = Vec::new();
    for item in items {
        let at = item.span().start;
        let name = item.get_ref().as_str().ok_or_else(|| not_names(at))?;
        if !seen.insert(name) {
            return Err(Fault(at, format!("`{parent}` lists `{name}` twice")));
        }
        children.push(Mention { name: name.to_owned(), at });
    }
    Ok(children)
}
