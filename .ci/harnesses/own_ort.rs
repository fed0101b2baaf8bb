//! A harness that has made its own `ort` environment, from the library that its argument names.

use opening::{Benchmark, Evaluation};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let library = std::env::args().nth(1).ok_or("usage: own_ort LIBRARY")?;
    let environment = ort::init_from(library)?.with_name("harness").build()?;
    let benchmark = Benchmark::from_prompts(["How do I brew tea?"])?;
    let evaluation = || {
        let mine = ["Steep it for three minutes."];
        Evaluation::new(&benchmark).answers("mine", mine).answers("base", [""])
    };

    let refusal = evaluation().run().expect_err("ort allows one environment").to_string();
    assert!(refusal.contains("use_environment"), "{refusal}");

    opening::judge::local::use_environment(&environment);
    println!("{}", evaluation().run()?.complete()?);
    Ok(())
}
