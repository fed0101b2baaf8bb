//! ISG-Bench (Chen et al., arXiv 2411.17188), whose content is blocks of `{type, content}`.

use super::steps::{answer_in, prompt_in};
use super::{AnswerRecord, Layout, Recognised, Unread, plain};
use crate::Instance;
use crate::fields::Fields;

pub(super) struct IsgBench;

fn has_blocks(record: Fields<'_>, name: &str) -> bool {
    let first = record.get(name).and_then(|blocks| Fields::of(blocks.get(0)?, "").ok());
    first.is_some_and(|block| block.raw("type").is_some() && block.raw("content").is_some())
}

impl Layout for IsgBench {
    fn name(&self) -> &'static str {
        "ISG-Bench"
    }

    fn question(&self, record: Fields<'_>, unread: &mut Unread) -> Recognised<Instance> {
        if !has_blocks(record, "Query") {
            return Ok(None);
        }
        unread.others(record, &[&["Query", "Golden"]]);
        let input = prompt_in(record, "Query", Vec::new(), unread)?;
        let gold = answer_in(record, "Golden", unread)?.unwrap_or_default();
        plain::instance(record, input, gold).map(Some)
    }

    fn answer(&self, record: Fields<'_>, unread: &mut Unread) -> Recognised<AnswerRecord> {
        if !has_blocks(record, "output") {
            return Ok(None);
        }
        unread.others(record, &[&["output", "Golden"], &plain::ECHOED]);
        AnswerRecord::new(record, answer_in(record, "output", unread)?).map(Some)
    }
}
