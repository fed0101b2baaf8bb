use maud::html;
use opening_metrics::Interval;

use super::labels::{label_width, labels};
use super::{Chart, Drawing, GRID, MUTED, NARROW, SERIES, px, xml_safe};

const WIDE: usize = 720;
const PLOT_HEIGHT: f64 = 220.0;
const TOP: f64 = 12.0;
/// Closer checkpoints would have their labels overlap.
const LEAST_SPACING: usize = 22;

/// One checkpoint's figure.
pub(in crate::report) struct Point<'a> {
    pub(in crate::report) name: &'a str,
    pub(in crate::report) value: f64,
    pub(in crate::report) interval: Option<Interval>,
}

/// Some checkpoints' figures in their order, joined by a line. `unit` follows each figure.
pub(in crate::report) fn curve(title: String, points: &[Point<'_>], unit: &str) -> Chart {
    let [wide, narrow] = [WIDE, NARROW].map(|width| draw(points, unit, width));
    Chart { title, wide, narrow: Some(narrow) }
}

fn draw(points: &[Point<'_>], unit: &str, least_width: usize) -> Drawing {
    let names = labels(points.iter().map(|point| point.name));
    // The labels slant at 45 degrees.
    let slant = label_width(&names) * 7 / 10;
    let left = slant.saturating_sub(LEAST_SPACING).max(48);
    let width = least_width.max(left + LEAST_SPACING * points.len());
    let x =
        |at: usize| left as f64 + (width - left) as f64 * (at as f64 + 0.5) / points.len() as f64;
    let (ticks, places) = ticks(points);
    let (low, high) = (ticks[0], ticks[ticks.len() - 1]);
    let y = |value: f64| TOP + PLOT_HEIGHT * (high - value) / (high - low);
    let line = points
        .iter()
        .enumerate()
        .map(|(at, point)| format!("{},{}", px(x(at)), px(y(point.value))));
    let body = html! {
        @for &tick in &ticks {
            line x1=(left) x2=(width) y1=(px(y(tick))) y2=(px(y(tick))) stroke=(GRID) {}
            text x=(left - 6) y=(px(y(tick) + 4.0)) text-anchor="end" fill=(MUTED) { (format!("{tick:.places$}{unit}")) }
        }
        polyline points=(Vec::from_iter(line).join(" ")) fill="none" stroke=(SERIES[0]) stroke-width="2" {}
        @for (at, (point, name)) in points.iter().zip(&names).enumerate() {
            @if let Some(ends) = point.interval {
                line x1=(px(x(at))) x2=(px(x(at))) y1=(px(y(ends.low))) y2=(px(y(ends.high)))
                    stroke=(SERIES[0]) stroke-width="6" stroke-opacity="0.3" stroke-linecap="round" {}
            }
            circle cx=(px(x(at))) cy=(px(y(point.value))) r="4.5" fill=(SERIES[0]) {}
            text text-anchor="end" transform={ "translate(" (px(x(at) + 4.0)) " " (px(y(low) + 14.0)) ") rotate(-45)" } {
                title { (xml_safe(point.name)) } (name)
            }
        }
    };
    Drawing { width, height: (TOP + PLOT_HEIGHT) as usize + slant + 14, body }
}

/// Two or more round values that span the points and their intervals, and their decimal places.
fn ticks(points: &[Point<'_>]) -> (Vec<f64>, usize) {
    let ends =
        points.iter().filter_map(|point| point.interval).flat_map(|ends| [ends.low, ends.high]);
    let values = points.iter().map(|point| point.value).chain(ends);
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), v| (low.min(v), high.max(v)));
    let rough = ((high - low) / 5.0).max(0.01);
    let power = rough.log10().floor();
    let steps = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * 10_f64.powf(power));
    let step = steps.into_iter().find(|&step| step >= rough).unwrap_or(rough);
    let first = (low / step).floor();
    let count = ((high / step).ceil() - first).clamp(1.0, 10.0) as u8;
    let ticks = (0..=count).map(|at| (first + f64::from(at)) * step).collect();
    let decimal_places = (-step.log10().floor()).max(0.0) as usize;
    (ticks, decimal_places)
}
