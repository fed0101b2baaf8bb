//! The exams of judges: each one's conclusion, figures and worst cases.

use maud::{Markup, html};
use opening_data::{Content, Side};
use opening_exam::{ExamResults, ProbeResult, WorstCase};

use super::with_worded_header;
use crate::report::Report;
use crate::report::folder::Folder;
use crate::report::paths::{table_without_folders, without_folders};
use crate::{Result, markdown};

pub(super) fn publish(report: &Report<'_>, folder: &Folder) -> Result<Markup> {
    let page = ExamPage { folder, shows_images: !report.no_images };
    Ok(html! { @for (exam, number) in report.exams.iter().zip(1..) { (page.exam(exam, number)?) } })
}

struct ExamPage<'a> {
    folder: &'a Folder,
    shows_images: bool,
}

impl ExamPage<'_> {
    fn exam(&self, exam: &ExamResults, number: usize) -> Result<Markup> {
        let for_readers = |(name, table)| (name, table_without_folders(with_worded_header(table)));
        let tables = Vec::from_iter(exam.tables().into_iter().map(for_readers));
        let has_worst = |probe: &&ProbeResult| !probe.worst.is_empty();
        Ok(html! {
            div.card {
                h3 { (exam.judge.name) @if let Some(benchmark) = &exam.benchmark { ", on " (without_folders(benchmark)) } }
                ul { @for sentence in &exam.conclusion { li { (without_folders(sentence)) } } }
            }
            @for (name, table) in &tables { (self.folder.publish(table, &format!("exam-{number}-{name}"))?) }
            @for probe in exam.probes.iter().filter(has_worst) {
                details.card {
                    summary { "Worst cases: " (probe.kind.description()) }
                    @for case in &probe.worst { (self.case(case)?) }
                }
            }
        })
    }

    fn case(&self, case: &WorstCase) -> Result<Markup> {
        let [input, gold, changed] = &case.shown;
        let verdict = match (case.winner.side(), case.winner.is_tie()) {
            (None, _) => "a tie",
            (Some(Side::A), true) => "a tie that leans to the gold answer",
            (Some(Side::B), true) => "a tie that leans to the changed answer",
            (Some(Side::A), false) => "the gold answer wins",
            (Some(Side::B), false) => "the changed answer wins",
        };
        Ok(html! {
            section.card {
                h3 { "Input " (case.instance) ": " (verdict) }
                (self.steps(input)?)
                @if let Some(reason) = &case.reason { blockquote dir="auto" { (reason) } }
            }
            div.sides {
                section.card.side-a { h3 { "A: the gold answer" } (self.steps(gold)?) }
                section.card.side-b { h3 { "B: the changed answer" } (self.steps(changed)?) }
            }
        })
    }

    fn steps(&self, content: &Content) -> Result<Markup> {
        Ok(html! {
            ol.steps.numbered[content.steps.len() > 1] {
                @for step in &content.steps { li {
                    (markdown::to_html(&step.plain_text()))
                    @match &step.image {
                        Some(image) if self.shows_images => @match self.folder.add_image(image)? {
                            Ok(address) => span.picture { img src=(address) alt="Image of this step" loading="lazy"; },
                            Err(why) => p.absent { (without_folders(&why.to_string())) },
                        },
                        Some(_) => p.absent { "Images were left out of this report." },
                        None => {},
                    }
                } }
            }
        })
    }
}
