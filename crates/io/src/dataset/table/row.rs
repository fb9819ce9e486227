//! One row of a table of boxes or points.

use aog_vision::{Keypoint, Point, Rect};

use super::columns::{Columns, Form, PointColumns};
use super::numbers::Style;
use crate::dataset::mark::{Mark, declared_size};
use crate::dataset::shape::Shape;
use crate::sheet::is_blank;
use crate::text::{self, quoted};
use crate::turn::Size;

pub(super) struct Row<'a> {
    pub(super) cells: &'a [String],
    /// The headings.
    pub(super) names: &'a [String],
    pub(super) columns: &'a Columns,
    pub(super) style: Style,
}

impl Row<'_> {
    /// The photo's name and its page.
    pub(super) fn photo(&self) -> Result<(&str, usize), String> {
        let page = self.columns.page.filter(|&it| !is_blank(self.cell(it))).map(|it| self.number(it)).transpose()?;
        match self.words(Some(self.columns.image)) {
            "" => Err(format!("its `{}` is empty", self.names[self.columns.image])),
            name => Ok((name, (page.unwrap_or(1.0) as usize).max(1))),
        }
    }

    pub(super) fn size(&self) -> Option<Size> {
        // No photo has a fraction of a pixel, so a mark in its size parts thousands.
        let whole = |cell: &str| {
            text::number(cell)
                .filter(|it| it.fract() == 0.0 && *it >= 10.0)
                .or_else(|| cell.replace([',', '.', ' '], "").parse().ok())
        };
        let [width, height] = self.columns.size.map(|column| whole(self.cell(column?)));
        declared_size(width, height)
    }

    pub(super) fn object(&self) -> &str {
        self.words(self.columns.object)
    }

    /// Empty if it has none.
    pub(super) fn point_name(&self) -> &str {
        self.words(self.columns.point_name)
    }

    pub(super) fn has_numbers(&self) -> bool {
        self.columns.coordinates().any(|column| self.cell(column).contains(char::is_numeric))
    }

    /// Nothing for a row that only names a photo, which then holds no object.
    pub(super) fn mark(&self, place: &str) -> Result<Option<Mark>, String> {
        let filled = self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if filled > self.names.len() {
            return Err(format!(
                "it has {filled} cells below {} headings; put cells that hold the separator in quotes",
                self.names.len()
            ));
        }
        let bounds = self.columns.bounds.filter(|(_, columns)| !self.are_blank(columns));
        let bounds = bounds.map(|(form, columns)| self.bounds(form, columns)).transpose()?;
        let mut mark = Mark::new(place, self.label(), bounds.unwrap_or_default());
        for point in self.columns.points.iter().filter(|point| !self.are_blank(&point.position)) {
            mark.named_points.extend(self.point(point)?);
        }
        if let Some(column) = self.columns.ignored {
            mark.is_ignored = self.flag(column)?;
        }
        let is_bare = bounds.is_none() && mark.named_points.is_empty();
        if self.style.are_dots
            && let Some((name, point)) = mark.named_points.pop()
        {
            let dot = Shape::dot(point.position);
            let label = if mark.label.is_empty() { name } else { mark.label };
            mark = Mark { label, bounds: dot.bounds(None), ..mark }.outlined([dot]);
        }
        // An unlabelled point says nothing of its object, but a class without a place is a slip.
        match (is_bare, mark.label.is_empty() || self.columns.has_row_per_point()) {
            (true, true) => Ok(None),
            (true, false) => Err(format!("it has the class {}, but no box or point", quoted(&mark.label))),
            (false, _) => Ok(Some(mark)),
        }
    }

    fn bounds(&self, form: Form, columns: [usize; 4]) -> Result<Rect, String> {
        let (first, second) = (self.position([columns[0], columns[1]])?, self.position([columns[2], columns[3]])?);
        Ok(Rect::around(match form {
            Form::Corners => [first, second],
            Form::Corner => [first, first + second],
            Form::Centre => [first - second * 0.5, first + second * 0.5],
        }))
    }

    /// A column `object` holds ids; but words in it are classes, if no other column has those.
    fn label(&self) -> &str {
        let is_class =
            |word: &&str| !self.columns.has_row_per_point() && !word.contains(|it: char| it.is_ascii_digit());
        let object = || Some(self.object()).filter(is_class).unwrap_or_default();
        self.columns.label.map_or_else(object, |column| self.words(Some(column)))
    }

    /// Nothing for what tools write in place of an unlabelled point.
    fn point(&self, columns: &PointColumns) -> Result<Option<(String, Keypoint)>, String> {
        let name = columns.name.as_deref().unwrap_or_else(|| self.point_name());
        if name.is_empty() && !self.style.are_dots {
            return Err("its point has no name; give each in a column `point`, or give the object a box".to_owned());
        }
        let [visible, hidden] = [columns.visible, columns.hidden].map(|it| it.filter(|&it| !is_blank(self.cell(it))));
        let is_marked = visible.map_or(Ok(true), |it| self.flag(it))?;
        let position = self.position(columns.position)?;
        let is_half_marked =
            self.style.has_three_states && visible.is_some_and(|it| text::number(self.cell(it)) == Some(1.0));
        let is_visible = is_marked && !is_half_marked && !hidden.map_or(Ok(false), |it| self.flag(it))?;
        let is_unlabelled = position == Point::new(-1.0, -1.0)
            || !is_marked && (self.style.has_three_states || position == Point::default());
        Ok((!is_unlabelled).then(|| (name.to_owned(), Keypoint::new(position, is_visible))))
    }

    fn position(&self, [x, y]: [usize; 2]) -> Result<Point, String> {
        Ok(Point::new(self.number(x)?, self.number(y)?) * if self.columns.in_percent { 0.01 } else { 1.0 })
    }

    fn number(&self, column: usize) -> Result<f32, String> {
        self.style.number(self.cell(column)).map_err(|fault| self.fault(column, fault))
    }

    fn flag(&self, column: usize) -> Result<bool, String> {
        text::flag(self.cell(column)).ok_or_else(|| self.fault(column, "where 0, 1, TRUE or FALSE is needed"))
    }

    fn fault(&self, column: usize, fault: &str) -> String {
        format!("its `{}` is {}, {fault}", self.names[column], quoted(self.cell(column)))
    }

    fn are_blank(&self, columns: &[usize]) -> bool {
        columns.iter().all(|&column| is_blank(self.cell(column)))
    }

    /// Without the quote that keeps a spreadsheet from taking a name for a formula.
    fn words(&self, column: Option<usize>) -> &str {
        let cell = column.map_or("", |column| self.cell(column));
        cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
    }

    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}
