//! A whole evaluation with the built-in judge: what `opening eval` does.
//!
//! `cargo run --release --example evaluate -- BENCHMARK OUTPUTS RUN`

use opening::{Benchmark, Evaluation, Outputs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [benchmark, outputs, run] = &arguments[..] else {
        return Err("usage: evaluate BENCHMARK OUTPUTS RUN".into());
    };
    let benchmark = Benchmark::read(benchmark)?;
    let done = Evaluation::new(&benchmark).outputs(Outputs::open(outputs)?).resume_in(run).run()?;
    println!("{done}");
    if let Some(page) = done.write_run_report(&|_| {})? {
        println!("Report: {}", page.display());
    }
    done.complete()?;
    Ok(())
}
