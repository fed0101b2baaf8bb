//! Answers in memory, checked against the benchmark.

use opening_data::{Benchmark, Content, Outputs};
use opening_display::Printout;

use crate::Result;
use crate::error::ensure;

/// One model's answers, as the caller gave them.
pub(super) enum Given {
    InOrder(Vec<Content>),
    ById(Vec<(String, Content)>),
}

impl Given {
    pub(super) fn add_to(
        &self,
        outputs: &mut Outputs,
        model: &str,
        benchmark: &Benchmark,
    ) -> Result<()> {
        match self {
            Self::InOrder(answers) => {
                let (given, questions) = (answers.len(), benchmark.instances().len());
                // With one answer left out, all later ones would meet the wrong question.
                ensure!(
                    given == questions,
                    "{model} has {given} answers for {questions} questions; give one for each, \
                     or give them by id"
                );
                let ids = benchmark.instances().iter().map(|instance| &instance.id);
                Ok(outputs.add_model(model, ids.zip(answers))?)
            }
            Self::ById(answers) => {
                for (id, _) in answers {
                    let is_known = benchmark.get(id.trim()).is_some();
                    ensure!(is_known, "{model} answers {id:?}, and no question has that id");
                }
                Ok(outputs.add_model(model, answers.iter().map(|(id, answer)| (id, answer)))?)
            }
        }
    }
}

/// Notes what the benchmark and the folder of answers hold that took no part.
pub(super) fn note_unused(benchmark: &Benchmark, outputs: &Outputs, printout: &mut Printout) {
    for (what, &questions) in benchmark.unread() {
        printout.note_count(questions, &format!("Warning: questions in which {what} was not read"));
    }
    let ignored = outputs.ignored_for(benchmark);
    printout.notes.extend(ignored.iter().map(|reason| format!("Ignored: {reason}")));
}
