//! A judge by name, as the command line and configuration files give it.

mod load;
mod resuming;

use std::str::FromStr;

pub use self::load::JudgeOptions;
use crate::{JudgeError, Threshold};

/// How the name of each version of the built-in judge starts, in any precision.
pub(crate) const BUILTIN_1_NAME: &str = "builtin (SigLIP + MiniLM";
pub(crate) const BUILTIN_2_NAME: &str = "builtin:2 (SigLIP 2 + multilingual MiniLM";
/// Bounds how deep combinators nest.
const MAX_COLONS: usize = 100;

/// Which judge to use.
///
/// ```
/// use opening_judge::{JudgeOptions, JudgeSpec};
///
/// let mut options = JudgeOptions::default();
/// options.both_orders = true;
/// let judge = "random:7".parse::<JudgeSpec>()?.load(&options)?;
/// assert_eq!(judge.identity().name, "random (seed 7), both orders");
/// # Ok::<(), opening_judge::JudgeError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum JudgeSpec {
    /// `builtin`: the latest version of the built-in judge, or in a run the one that it began with.
    #[default]
    Builtin,
    /// `intjudge`: the benchmark's official judge.
    IntJudge,
    /// `local:HUB_ID_OR_FOLDER`: a Qwen2-VL or SmolVLM checkpoint, or a LoRA adapter of one.
    /// `local:FILE.safetensors`: a trained judge.
    Local(String),
    /// `random` or `random:SEED`: the baseline.
    Random(u64),
    /// `openai` or `openai:MODEL`, also as `MODEL@URL#KEY_VARIABLE`: a hosted model. With no
    /// name it is the default model, or in a run the one that the run has.
    OpenAi(String),
    /// `panel:A,B,C`. A member that holds commas goes in square brackets.
    Panel(Vec<JudgeSpec>),
    /// `cascade:CHEAP,COSTLY` or `cascade:CHEAP,COSTLY,THRESHOLD`.
    Cascade {
        /// The judge that sees every battle.
        cheap: Box<JudgeSpec>,
        /// The judge of the rest.
        costly: Box<JudgeSpec>,
        /// How sure the cheap one must be.
        threshold: Threshold,
    },
    /// `scores:SCORER`, where that is `builtin` or `openai[:MODEL]`: the higher score wins.
    Scores(Box<JudgeSpec>),
    /// `builtin:1`: the first version of the built-in judge, which is frozen.
    Builtin1,
    /// `builtin:2`: its second version, whatever a run began with.
    Builtin2,
}

impl FromStr for JudgeSpec {
    type Err = JudgeError;

    fn from_str(spec: &str) -> Result<Self, JudgeError> {
        if spec.matches(':').count() > MAX_COLONS {
            return Err(JudgeError::fatal(format!(
                "a judge's name has at most {MAX_COLONS} colons"
            )));
        }
        let (name, argument) = spec.split_once(':').map_or((spec, None), |(n, a)| (n, Some(a)));
        let parsed = match (name.to_lowercase().as_str(), argument) {
            (_, Some("")) => None,
            ("builtin", None) => Some(Self::Builtin),
            ("builtin", Some("1")) => Some(Self::Builtin1),
            ("builtin", Some("2")) => Some(Self::Builtin2),
            ("intjudge", None) => Some(Self::IntJudge),
            ("local", Some(source)) => Some(Self::Local(source.into())),
            ("random", seed) => seed.unwrap_or("0").parse().ok().map(Self::Random),
            ("openai", model) => Some(Self::OpenAi(model.unwrap_or_default().into())),
            ("scores", Some(scorer)) => Some(Self::Scores(Box::new(scorer.parse()?))),
            ("panel", Some(list)) => {
                Some(Self::Panel(members(list).map(str::parse).collect::<Result<_, _>>()?))
            }
            ("cascade", Some(list)) => Some(cascade(&Vec::from_iter(members(list)))?),
            _ => None,
        };
        let known = "builtin[:1|:2], intjudge, local:HUB_ID_OR_FOLDER, openai[:MODEL], random[:SEED], \
            panel:A,B,…, cascade:CHEAP,COSTLY[,THRESHOLD], scores:SCORER";
        parsed.ok_or_else(|| JudgeError::fatal(format!("{spec:?} is none of the judges: {known}")))
    }
}

/// Splits at the commas outside square brackets, and takes a member's brackets off.
fn members(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let pieces = list.split(move |c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        c == ',' && depth == 0
    });
    pieces.map(str::trim).map(|member| {
        let unbracketed = member.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        unbracketed.unwrap_or(member)
    })
}

fn cascade(members: &[&str]) -> Result<JudgeSpec, JudgeError> {
    let threshold = match members {
        [_, _] => Some(Threshold::default()),
        [_, _, number] => number.parse().ok().and_then(Threshold::new),
        _ => None,
    };
    let shape = "a cascade is cascade:CHEAP,COSTLY, and then a threshold from 0.5 to 1 if you like";
    let threshold = threshold.ok_or_else(|| JudgeError::fatal(shape))?;
    let cheap = Box::new(members[0].parse()?);
    let costly = Box::new(members[1].parse()?);
    Ok(JudgeSpec::Cascade { cheap, costly, threshold })
}
