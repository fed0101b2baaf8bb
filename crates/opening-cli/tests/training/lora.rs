//! The adapter that `scripts/lora_route.py` trained in LLaMA-Factory on our export.

use opening_data::internal::read_text;
use opening_data::{Benchmark, Outputs};
use opening_judge::local::{LocalOptions, VlmJudge};
use opening_judge::{Pair, Prompt};
use serde::Deserialize;

use crate::common::DEMO;

#[derive(Deserialize)]
struct Golden {
    data_id: String,
    models: [String; 2],
    tokens: Vec<u32>,
    logits: Vec<f32>,
}

#[test]
fn the_judge_sees_the_tokens_of_the_training_and_gives_the_logits_of_transformers() {
    let golden = read_text(format!("{DEMO}/../golden/lora_route.json")).unwrap();
    let golden: [Golden; 3] = serde_json::from_str(&golden).unwrap();
    let benchmark = Benchmark::read(format!("{DEMO}/benchmark.jsonl")).unwrap();
    let outputs = Outputs::open(format!("{DEMO}/outputs")).unwrap();
    let [tuned, base] = ["tiny-judge-lora", "tiny-qwen2-vl"].map(|name| {
        let folder = format!("{DEMO}/../{name}");
        VlmJudge::load(&folder, Prompt::default(), &LocalOptions::default()).unwrap()
    });

    for Golden { data_id, models, tokens, logits } in golden {
        let instance = benchmark.get(&data_id).unwrap();
        let input = benchmark.input(instance).unwrap();
        let [a, b] = models.map(|m| outputs.answer(&benchmark, &m, instance).unwrap().unwrap());
        let pair = Pair::new(&input.content, &a.content, &b.content);
        assert_eq!(tuned.tokens(pair).unwrap().ids(), tokens);

        let [with, without] = [&tuned, &base].map(|judge| {
            let ours = judge.logits(pair).unwrap();
            assert_eq!(ours.len(), logits.len());
            ours.iter().zip(&logits).map(|(x, y)| (x - y).abs()).fold(0.0, f32::max)
        });
        println!("largest difference: {with} with the adapter, {without} without");
        assert!(with < 2e-3 && without > 0.1);
    }
}
