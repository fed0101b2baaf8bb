//! Ctrl-C and a scheduler's request to stop.

/// Says what an interruption costs, and then ends by that signal, so that a calling script stops
/// too. There is nothing to save first: results are committed as they come, and files are replaced
/// atomically.
#[cfg(unix)]
pub fn explain() {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in &mut signals {
            say!("\ninterrupted; finished work is kept, and the same command goes on from it");
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

#[cfg(not(unix))]
pub fn explain() {}
