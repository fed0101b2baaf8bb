//! The GPT judge and the GPT scorer of OpenING's authors, on any hosted model.

mod judge;
mod layout;
mod scorer;

use opening_data::Hasher;

pub use self::judge::OfficialJudge;
pub use self::scorer::OfficialScorer;
use super::encoding::Encoding;
use super::{HostedModel, Sampling};
use crate::Identity;
use crate::official::{PROTOCOL_SETTING, Wording};

/// The model with the authors' settings, whatever its options were.
fn with_their_settings(mut model: HostedModel) -> HostedModel {
    model.encoding = Encoding::Squashed;
    let sampling = &mut model.options.sampling;
    sampling.temperature = None;
    sampling.image_detail = None;
    model
}

/// Whether the caller has set a cap on replies, which then stands in for the protocol's.
fn has_own_cap(model: &HostedModel) -> bool {
    model.options.sampling.max_tokens != Sampling::default().max_tokens
}

fn identity(model: &HostedModel, wording: &Wording) -> Identity {
    let description = wording.function_description.as_deref().unwrap_or_default();
    let prompt =
        Hasher::new("official layout 1").part(wording.prompt.digest()).part(description).finish();
    let identity = model.chat_identity().with("prompt", prompt).with(PROTOCOL_SETTING, "OpenING");
    identity.wrapped(wording.standing.label())
}
