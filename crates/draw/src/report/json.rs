//! The numbers and the text of the data that a report's scripts read.

use aog_vision::Rect;
use serde_json::Value;

/// Hundredths are finer than anything that is shown. What is not finite becomes null.
pub(super) fn number(value: f32) -> Value {
    let rounded = (f64::from(value) * 100.0).round() / 100.0;
    if rounded.fract() == 0.0 { (rounded as i64).into() } else { rounded.into() }
}

pub(super) fn bounds(Rect { x, y, width, height }: Rect) -> Value {
    [x, y, width, height].into_iter().map(number).collect()
}

/// JSON in which no name can end the script element around it.
pub(super) fn script_text(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}
