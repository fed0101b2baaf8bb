use std::f64::consts::TAU;
use std::ops::Range;

use maud::html;

use super::labels::{labels, wrapped};
use super::{Chart, Drawing, GRID, MUTED, NARROW, px};

/// Colours that stay apart for colour-blind readers.
pub(in crate::report) const SERIES: [&str; 6] =
    ["#2456b3", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];

const WIDTH: usize = NARROW;
const HEIGHT: usize = 262;
const RADIUS: f64 = 80.0;
const LINE_CHARS: usize = 12;

/// Models' means on three or more criteria.
pub(in crate::report) struct Radar<'a> {
    pub(in crate::report) criteria: &'a [String],
    /// The scores at the centre and at the rim.
    pub(in crate::report) scale: Range<f64>,
    /// Each model's name, and its mean on every criterion.
    pub(in crate::report) models: Vec<(&'a str, Vec<f64>)>,
}

impl Radar<'_> {
    /// Some of the models in colour, over the others in grey.
    pub(in crate::report) fn chart(&self, title: String, chosen: Range<usize>) -> Chart {
        let Range { start: low, end: high } = self.scale;
        let outline = |means: &[f64]| self.polygon(means.iter().map(|m| (m - low) / (high - low)));
        let criteria = labels(self.criteria.iter().map(String::as_str));
        let names = labels(self.models.iter().map(|&(name, _)| name));
        let coloured =
            Vec::from_iter(chosen.map(|at| (&names[at], &self.models[at].1)).zip(SERIES));
        let body = html! {
            @for ring in [0.25, 0.5, 0.75, 1.0] {
                polygon points=(self.polygon(self.criteria.iter().map(|_| ring))) fill="none" stroke=(GRID) {}
            }
            @for (axis, name) in criteria.iter().enumerate() {
                @let ((x0, y0), (x1, y1)) = (self.point(axis, 0.0), self.point(axis, 1.0));
                line x1=(px(x0)) y1=(px(y0)) x2=(px(x1)) y2=(px(y1)) stroke=(GRID) {}
                @let ((x, y), lines) = (self.point(axis, 1.08), wrapped(&name.replace('_', " "), LINE_CHARS));
                @let anchor = if x > x0 + 8.0 { "start" } else if x < x0 - 8.0 { "end" } else { "middle" };
                // A label grows away from the centre.
                @let top = y + 4.0 + 6.0 * (lines.len() as f64 * ((y - y0) / RADIUS - 1.0) + 1.0);
                @for (at, line) in lines.iter().enumerate() {
                    text x=(px(x)) y=(px(top + 12.0 * at as f64)) text-anchor=(anchor) font-size="11" { (line) }
                }
            }
            @for (_, means) in self.models.iter().filter(|_| coloured.len() == 1) {
                polygon points=(outline(means)) fill="none" stroke=(MUTED) stroke-opacity="0.2" {}
            }
            @for (at, ((name, means), colour)) in coloured.iter().enumerate() {
                polygon points=(outline(means)) stroke=(colour) stroke-width="2" stroke-linejoin="round"
                    fill=(colour) fill-opacity=(if coloured.len() == 1 { "0.2" } else { "0" }) {}
                @let (x, y) = (8, HEIGHT + at * 16);
                rect x=(x) y=(y - 6) width="12" height="4" fill=(colour) {}
                text x=(x + 16) y=(y) font-size="11" { (name) }
            }
            @for reach in [0.0, 0.5, 1.0] {
                @let (x, y) = self.point(0, reach);
                text x=(px(x + 3.0)) y=(px(y + 11.0)) font-size="11" fill=(MUTED) { (low + reach * (high - low)) }
            }
        };
        let wide = Drawing { width: WIDTH, height: HEIGHT + coloured.len() * 16 - 10, body };
        Chart { title, wide, narrow: None }
    }

    fn point(&self, axis: usize, reach: f64) -> (f64, f64) {
        let (sin, cos) = (TAU * axis as f64 / self.criteria.len() as f64).sin_cos();
        (
            WIDTH as f64 / 2.0 + RADIUS * reach * sin,
            HEIGHT as f64 / 2.0 - 8.0 - RADIUS * reach * cos,
        )
    }

    fn polygon(&self, reaches: impl Iterator<Item = f64>) -> String {
        let points = reaches.enumerate().map(|(axis, reach)| self.point(axis, reach));
        Vec::from_iter(points.map(|(x, y)| format!("{},{}", px(x), px(y)))).join(" ")
    }
}
