//! A harness that keeps its answers in another version of SQLite's bindings than ours.

use opening::{Benchmark, Evaluation};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let db = rusqlite::Connection::open_in_memory()?;
    let mine: String = db.query_row("SELECT 'Steep it for three minutes.'", [], |row| row.get(0))?;
    let benchmark = Benchmark::from_prompts(["How do I brew tea?"])?;
    let evaluation = Evaluation::new(&benchmark).answers("mine", [mine]).answers("base", [""]);
    let done = evaluation.run()?.complete()?;
    println!("{done}\n{}", done.write_report("report")?.display());
    Ok(())
}
