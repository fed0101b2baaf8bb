//! Figures as cells that hold their interval.

use opening_display::Cell;
use opening_metrics::{Estimate, Interval, Rate, Standing, TieRule};

pub(super) fn rate(rate: Option<f64>, interval: Option<Interval>) -> Cell {
    estimate(rate, interval, Cell::Rate)
}

pub(super) fn number(value: Option<f64>, interval: Option<Interval>, places: usize) -> Cell {
    estimate(value, interval, |value| Cell::Number(value, places))
}

pub(super) fn p(p: Option<f64>) -> Cell {
    p.map_or(Cell::Empty, Cell::PValue)
}

pub(in crate::report) fn win_rate(model: &Standing, rule: TieRule) -> Cell {
    rate(model.win_rate.get(rule), model.win_rate_interval.get(rule))
}

pub(super) fn of_rate(found: Rate) -> Cell {
    rate(found.rate, found.interval)
}

pub(super) fn of_share(share: Estimate) -> Cell {
    rate(share.value, share.interval)
}

fn estimate(value: Option<f64>, interval: Option<Interval>, cell: impl Fn(f64) -> Cell) -> Cell {
    let value = value.map_or(Cell::Empty, &cell);
    match interval {
        Some(ends) => Cell::Estimate(Box::new([value, cell(ends.low), cell(ends.high)])),
        None => value,
    }
}
