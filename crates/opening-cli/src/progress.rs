//! Progress and time left on stderr: a bar on a terminal, and a line now and then in a log.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use opening_data::Progress;

const LOG_EVERY: Duration = Duration::from_secs(10);
const TEMPLATE: &str = "{prefix} {wide_bar} {human_pos}/{human_len}, {eta} left{msg}";

/// A callback that shows a library's progress.
pub fn meter() -> impl Fn(Progress) + Sync {
    let meter = Meter::default();
    move |Progress { phase, done, total, failed, .. }| {
        let failures = if failed > 0 { format!(", {failed} failed") } else { String::new() };
        meter.show(&phase.to_string(), done as u64, total as u64, &failures);
    }
}

#[derive(Default)]
pub struct Meter(Mutex<Option<Stage>>);

struct Stage {
    bar: ProgressBar,
    logged: Option<Instant>,
}

impl Meter {
    /// Moves the stage called `name` on, and ends the one before it.
    pub fn show(&self, name: &str, done: u64, total: u64, remark: &str) {
        let mut current = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        current.take_if(|stage| stage.bar.prefix() != name);
        let Stage { bar, logged } = current.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
            let bar = ProgressBar::new(total).with_style(style).with_prefix(name.to_owned());
            Stage { bar, logged: None }
        });
        bar.set_position(done);
        bar.set_message(remark.to_owned());
        let finished = done >= total;
        if bar.is_hidden()
            && total > 0
            && (finished || logged.is_none_or(|at| at.elapsed() > LOG_EVERY))
        {
            let left = match logged.replace(Instant::now()) {
                Some(_) if !finished => format!(", {} left", HumanDuration(bar.eta())),
                _ => String::new(),
            };
            say!("{name} {done}/{total}{left}{remark}");
        }
        if finished {
            current.take();
        }
    }
}
