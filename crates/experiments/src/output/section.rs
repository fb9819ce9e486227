//! One experiment in the index.

use crate::{Context, Experiment, Figure, Outcome, Table};

/// Longer tables are only linked.
const MOST_ROWS_SHOWN: usize = 14;

pub(super) fn section(experiment: &Experiment, context: &Context, outcome: &Outcome) -> String {
    let Experiment { name, title, claim, .. } = experiment;
    let mut html = format!("<section id=\"{name}\">\n<h2>{}</h2>\n", escaped(title));
    html += &format!("<p class=\"source\"><code>--only {name} --seed {}</code></p>\n", context.seed);
    if context.quick {
        html += "<p class=\"notice\">A quick run: too few trials to draw conclusions from.</p>\n";
    }
    if let Some(stand_in) = &outcome.stand_in {
        html += &format!("<p class=\"notice\">Generated data stands in. {}</p>\n", escaped(stand_in));
    }
    html += "<div class=\"sides\">\n";
    html += &block("claim", "The paper says", &[claim]);
    html += &block("measured", "We measured", &outcome.measured);
    html += "</div>\n";
    if !outcome.differences.is_empty() {
        html += &block("differences", "Where we differ", &outcome.differences);
    }
    html.extend(outcome.figures.iter().map(|one| figure(name, one)));
    html.extend(outcome.tables.iter().filter(|one| one.rows.len() <= MOST_ROWS_SHOWN).map(table));
    let link = |table: &Table| format!("<a href=\"{name}/{0}.csv\">{0}.csv</a>", escaped(&table.name));
    let links: Vec<_> = outcome.tables.iter().map(link).collect();
    html + &format!("<p class=\"source\">Data: {}</p>\n</section>\n", links.join(", "))
}

fn block(class: &str, heading: &str, paragraphs: &[impl AsRef<str>]) -> String {
    let paragraphs: String = paragraphs.iter().map(|text| format!("<p>{}</p>\n", escaped(text.as_ref()))).collect();
    format!("<div class=\"{class}\"><h3>{heading}</h3>\n{paragraphs}</div>\n")
}

fn figure(folder: &str, figure: &Figure) -> String {
    let stem = format!("{folder}/{}", escaped(&figure.name));
    let caption = escaped(&figure.caption);
    format!(
        "<figure><img src=\"{stem}.svg\" alt=\"{}\">\n<figcaption>{caption} <a href=\"{stem}.svg\">SVG</a>, \
         <a href=\"{stem}.png\">PNG</a></figcaption></figure>\n",
        escaped(&figure.name)
    )
}

fn table(table: &Table) -> String {
    let row = |tag: &str, cells: &[String]| {
        let cells: String = cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell))).collect();
        format!("<tr>{cells}</tr>\n")
    };
    let headings: Vec<_> = table.columns.iter().map(|column| column.replace('_', " ")).collect();
    let body: String = table.rows.iter().map(|cells| row("td", cells)).collect();
    format!("<table>\n{}{body}</table>\n", row("th", &headings))
}

pub(super) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
