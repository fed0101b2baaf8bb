//! One set of answers, written in every layout.

use std::path::Path;

use base64::Engine;
use serde_json::{Value, json};

use crate::common::opening;
use crate::{OWN, lines, png, save, with_questions};

const QUESTIONS: u8 = 6;
const MODELS: [&str; 3] = ["ada", "bee", "cy"];

/// Two steps, each a text and an image.
struct Answer {
    id: String,
    texts: [String; 2],
    images: [Vec<u8>; 2],
}

impl Answer {
    fn image_name(&self, model: &str, step: usize) -> String {
        format!("{model}-{}-{step}.png", self.id)
    }

    /// Saves the images in `folder`, and lays each step out with its image's name.
    fn steps<T>(&self, folder: &Path, model: &str, lay_out: impl Fn(&str, &str) -> T) -> [T; 2] {
        [0, 1].map(|step| {
            let name = self.image_name(model, step);
            save(folder, &name, &self.images[step]);
            lay_out(&self.texts[step], &name)
        })
    }
}

fn step(text: &str, image: &str) -> Value {
    json!({"text": text, "image": image})
}

/// Writes one answer into the folder of outputs, or gives its record.
type Writer = fn(&Path, &str, &Answer) -> Option<Value>;

const LAYOUTS: [(&str, Writer); 11] = [
    ("OpenING", |outputs, model, answer| {
        let folder = outputs.join(format!("{model}_output"));
        let record = json!({"conversations": [{"output": answer.steps(&folder, model, step)}]});
        save(&folder, &format!("{}.json", answer.id), record.to_string());
        None
    }),
    ("Markdown", |outputs, model, answer| {
        let folder = outputs.join(model);
        let steps =
            answer.steps(&folder, model, |text, image| format!("{text}\n\n![a car]({image})\n"));
        save(&folder, &format!("{}.md", answer.id), steps.join("\n"));
        None
    }),
    ("Markdown", |outputs, model, answer| {
        let folder = outputs.join(format!("{model}_output"));
        let steps = answer.steps(&folder, model, |text, image| {
            format!("{text}\r\n<img width=80 src='./{image}'>\r\n")
        });
        save(&folder, &format!("{}.md", answer.id), format!("\u{feff}{}", steps.concat()));
        None
    }),
    ("Emu3.5", |outputs, model, answer| {
        let folder = outputs.join(model).join(&answer.id);
        save(&folder, "000_question.txt", "The question.");
        save(&folder, "000_reference_image.png", png(255));
        save(&folder, "001_global_cot.txt", "Let me think.");
        // Step 10 sorts before step 9 as text.
        for (step, number) in [(0, "9"), (1, "10")] {
            save(&folder, &format!("{number}_text.txt"), &answer.texts[step]);
            save(&folder, &format!("{number}_00_image.png"), &answer.images[step]);
        }
        None
    }),
    ("plain records", |outputs, model, answer| {
        Some(json!({"id": answer.id, "steps": answer.steps(outputs, model, step)}))
    }),
    ("plain records", |outputs, model, answer| {
        let steps = answer.steps(outputs, model, |text, image| format!("{text} ![]({image})"));
        Some(json!({"id": answer.id, "response": steps.join("\n")}))
    }),
    ("chat messages", |outputs, model, answer| {
        let parts = answer.steps(outputs, model, |text, image| {
            [json!({"type": "text", "text": text}), json!({"type": "image", "image": image})]
        });
        let reply = json!({"role": "assistant", "content": parts.concat()});
        Some(json!({"id": answer.id, "messages": [{"role": "user", "content": "Draw."}, reply]}))
    }),
    ("chat messages", |_, _, answer| {
        let parts = [0, 1].map(|step| {
            let encoded = base64::engine::general_purpose::STANDARD.encode(&answer.images[step]);
            let url = format!("data:image/png;base64,{encoded}");
            [
                json!({"type": "text", "text": answer.texts[step]}),
                json!({"type": "image_url", "image_url": {"url": url}}),
            ]
        });
        Some(
            json!({"id": answer.id, "messages": [{"role": "assistant", "content": parts.concat()}]}),
        )
    }),
    ("ISG-Bench", |outputs, model, answer| {
        let blocks = answer.steps(outputs, model, |text, image| {
            [json!({"type": "text", "content": text}), json!({"type": "image", "content": image})]
        });
        Some(json!({"id": answer.id, "output": blocks.concat()}))
    }),
    ("MMIE", |outputs, model, answer| {
        let steps = answer.steps(&outputs.join("images"), model, step);
        let question = json!([{"text": "Draw.", "image": null}]);
        Some(json!({"id": answer.id, "question": question, "answer": steps, "model": model}))
    }),
    ("UEval, without its rubrics", |outputs, model, answer| {
        let images = answer.steps(outputs, model, |_, image| image.to_owned());
        let text = answer.texts.join(" <image> ") + " <image>";
        Some(json!({"id": answer.id, "text_answer": text, "image_answer": images}))
    }),
];

fn answer(model: u8, question: u8) -> Answer {
    Answer {
        id: format!("car-{question}"),
        texts: ["First", "Then"]
            .map(|word| format!("{word} draw **wheel {model}** of car {question}.")),
        images: [0, 1].map(|step| png(question * 10 + model * 2 + step)),
    }
}

#[test]
fn every_layout_gives_the_same_verdicts_on_the_same_content() {
    let verdicts = LAYOUTS.map(|(layout, write)| {
        let folder = with_questions(QUESTIONS);
        let outputs = folder.path().join("outputs");
        for (number, model) in (0..).zip(MODELS) {
            let answers = (1..=QUESTIONS).map(|question| answer(number, question));
            let records = Vec::from_iter(answers.filter_map(|one| write(&outputs, model, &one)));
            match (records.is_empty(), number) {
                (true, _) => {}
                (false, 0) => {
                    save(&outputs, &format!("{model}.json"), format!("{:#}", json!(records)))
                }
                (false, _) => save(&outputs, &format!("{model}.jsonl"), lines(records)),
            }
        }
        let line = format!("check {OWN} --strict --format json");
        let found = opening(folder.path(), &line).succeeds().json();
        assert_eq!(found["models"][0]["layouts"], json!([layout]));

        let line = format!("eval {OWN} --run run --judge random --all-pairs --no-report");
        opening(folder.path(), &line)
            .succeeds()
            .says("Win rates in 18 battles")
            .never_says("not read");
        // Each verdict holds the hash of the texts and the images that were judged.
        std::fs::read_to_string(folder.path().join("run/verdicts.json")).unwrap()
    });
    assert_eq!(verdicts[0].matches("\"seen\"").count(), 18);
    for ((layout, _), of_layout) in LAYOUTS.iter().zip(&verdicts) {
        assert!(*of_layout == verdicts[0], "{layout} differs");
    }
}
