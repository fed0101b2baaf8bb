use std::sync::LazyLock;

use opening::data::{Content, Winner};
use opening::judge::hosted::{BatchResults, Endpoint, Ledger};
use opening::judge::hosted::{HostedGenerator, HostedJudge, HostedModel, HostedOptions};
use opening::judge::{Generator, Judge, Judgement, Pair};
use serde_json::{Value, json};

/// Asks for a verdict, a script and an image. The ledger is offline, so nothing is sent.
fn ask(ledger: &Ledger) -> Option<Judgement> {
    let mut options = HostedOptions::default();
    options.ledger = ledger.clone();
    let endpoint = Endpoint::new("http://localhost/v1").unwrap();
    let model = || HostedModel::new("m", &endpoint, &options).unwrap();
    let (generator, text) =
        (HostedGenerator::new(Some(model()), Some(model())), Content::text("?"));
    _ = (generator.write(&text, None), generator.draw("?"));
    HostedJudge::new(model()).judge_one(Pair::new(&text, &text, &text)).ok()
}

static REQUEST_IDS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let ledger = Ledger::offline(BatchResults::default(), Some(folder.path())).unwrap();
    ask(&ledger);
    let files = ledger.finish().unwrap().into_iter().map(std::fs::read_to_string);
    let requests: String = files.map(Result::unwrap).collect();
    let id = |line| serde_json::from_str::<Value>(line).unwrap()["custom_id"].take();
    requests.lines().map(id).collect()
});

/// What a model wrote, and where it is JSON, also what a server sent. A verdict needs its label.
pub fn replies(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let written = json!({"choices": [{"message": {"content": text}}]});
    let sent = serde_json::from_slice::<Value>(bytes).ok();
    let sent = sent.into_iter().flat_map(|body| [(200, body.clone()), (400, body)]);
    for (status, body) in sent.chain([(200, written)]) {
        let mut results = BatchResults::default();
        for id in REQUEST_IDS.iter() {
            _ = results
                .add(&json!({"custom_id": id, "response": {"status_code": status, "body": body}}));
        }
        let Some(judgement) = ask(&Ledger::offline(results, None).unwrap()) else { continue };
        let said = body.to_string().to_lowercase();
        assert!(judgement.winner != Winner::Tie || said.contains("tie") || said.contains("draw"));
        let sum = |chances: [f64; 4]| chances.iter().sum::<f64>();
        assert!(judgement.probabilities.is_none_or(|p| (sum(p.to_array()) - 1.0).abs() < 1e-9));
    }
}
