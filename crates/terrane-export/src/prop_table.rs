//! What every table of props has in common.

use terrane_base::grid::Area;

/// The header.
pub const PROP_COLUMNS: &str = "id,kind,x,y,z,scale,qx,qy,qz,qw,variant";

/// Squares that hold each point of `area` once, each small enough to fetch its props together.
pub fn prop_squares(area: &Area) -> Vec<Area> {
    /// In metres.
    const SIDE: f64 = 512.0;
    let open = Area { max: area.max.map(f64::next_up), ..*area };
    let closed = |square: Area| Area { max: square.max.map(f64::next_down), ..square };
    open.squares(SIDE).into_iter().map(closed).collect()
}

/// Text as a cell of a CSV file that stays text. A spreadsheet would run one that starts like a
/// formula, quoted or not.
pub fn csv_text(text: &str) -> String {
    let text = guarded(text);
    if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

/// What a reader of [`csv_text`] gets.
pub(crate) fn guarded(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{text}")
}
