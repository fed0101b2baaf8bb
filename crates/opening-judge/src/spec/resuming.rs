//! What a name with a default in it means in a run that began under an earlier default.

use super::{BUILTIN_1_NAME, BUILTIN_2_NAME, JudgeOptions, JudgeSpec};
use crate::Identity;

impl JudgeOptions {
    /// Has a judge whose default is int8 go on in f32, in a run where such a judge has worked in
    /// f32. Its stored results are then reused. It returns a note where that is so.
    #[cfg(feature = "onnx")]
    pub fn keep_precision_of(&mut self, earlier: &[Identity], spec: &JudgeSpec) -> Option<String> {
        let model = &self.local.model;
        let is_default = model.precision.is_none() && model.device == crate::local::Device::Cpu;
        let mut has_int8_default = false;
        spec.clone().change_each(&mut |single| {
            has_int8_default |=
                matches!(single, JudgeSpec::Builtin | JudgeSpec::Builtin2 | JudgeSpec::Local(_));
        });
        let has_worked_in_f32 = names_in(earlier).any(|name| {
            name.contains(" (f32)") || name.starts_with(&format!("{BUILTIN_2_NAME}, f32)"))
        });
        (is_default && has_int8_default && has_worked_in_f32).then(|| {
            self.local.keeps_f32 = true;
            "This run has results in f32, and goes on in it; --precision int8 is faster".into()
        })
    }
}

/// The names of these judges, and those of their members.
fn names_in(identities: &[Identity]) -> impl Iterator<Item = &String> {
    identities.iter().flat_map(|one| one.settings.values().chain([&one.name]))
}

impl JudgeSpec {
    /// What this name means in a run that these judges and scorers have worked in, with a note for
    /// each part that means something else in a new run. `builtin` is version 1 where only that has
    /// worked, and `openai` is the model that has.
    #[cfg_attr(not(feature = "openai"), expect(unused_variables))]
    pub fn resuming(&self, earlier: &[Identity], options: &JudgeOptions) -> (Self, Vec<String>) {
        let has_worked = |start: &str| names_in(earlier).any(|name| name.starts_with(start));
        #[cfg(feature = "openai")]
        let model = crate::hosted::ModelKind::Language.model_besides(
            &self.hosted_models(),
            earlier,
            &options.hosted,
        );
        let (mut resumed, mut notes) = (self.clone(), Vec::new());
        resumed.change_each(&mut |single| match single {
            Self::Builtin if has_worked(BUILTIN_1_NAME) && !has_worked(BUILTIN_2_NAME) => {
                *single = Self::Builtin1;
                let note = "This run began with builtin:1, and goes on with it; --judge builtin:2 \
                    is the current version, which is harder to fool";
                notes.push(note.into());
            }
            #[cfg(feature = "openai")]
            Self::OpenAi(name) if name.is_empty() => {
                name.clone_from(&model);
                let default = crate::hosted::ModelKind::Language.default_model();
                if model != default {
                    notes.push(format!(
                        "This run has results by {model}, and goes on with it; --judge \
                         openai:{default} is the default of a new run"
                    ));
                }
            }
            _ => {}
        });
        (resumed, notes)
    }

    /// The models that it names.
    #[cfg(feature = "openai")]
    fn hosted_models(&self) -> Vec<&str> {
        match self {
            Self::OpenAi(model) => vec![model],
            Self::Panel(members) => members.iter().flat_map(Self::hosted_models).collect(),
            Self::Cascade { cheap, costly, .. } => {
                [cheap.hosted_models(), costly.hosted_models()].concat()
            }
            Self::Scores(scorer) => scorer.hosted_models(),
            _ => Vec::new(),
        }
    }

    fn change_each(&mut self, change: &mut dyn FnMut(&mut Self)) {
        match self {
            Self::Panel(members) => {
                members.iter_mut().for_each(|member| member.change_each(change))
            }
            Self::Cascade { cheap, costly, .. } => {
                cheap.change_each(change);
                costly.change_each(change);
            }
            Self::Scores(scorer) => scorer.change_each(change),
            single => change(single),
        }
    }
}
