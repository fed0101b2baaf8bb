//! The wording of OpenING's authors, read from a clone of their repository. None of it is here.

// Without hosted models only IntJudge's wording has a use.
#![cfg_attr(not(feature = "openai"), allow(dead_code))]

mod literals;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use opening_data::internal::read_text;
use sha2::{Digest, Sha256};

use self::literals::{Literal, literals};
use crate::{JudgeError, Prompt};

/// The function that their scorer is made to call.
pub(crate) const SCORING_FUNCTION: &str = "evaluate_multimodal_content";
/// The setting that marks the identity of a judge or scorer on their protocol.
pub(crate) const PROTOCOL_SETTING: &str = "protocol";
const KNOWN_LABEL: &str = "official prompt";
const ALTERED_LABEL: &str = "OpenING's layout with other wording";
/// The [`Prompt::digest`] of the wording that IntJudge was tuned on.
const INTJUDGE_PROMPT: &str = "30a42edc4bb0877d41c030a33932e7c23101599d2a7c370aedc514fc26973865";

/// Where one script's wording is, and the SHA-256 of each piece in the authors' release.
struct Source {
    system_file: &'static str,
    script: &'static str,
    /// The system message, the closing request and any function's description.
    hashes: &'static [&'static str],
}

const SCORER: Source = Source {
    system_file: "prompts/detailed_score_system.txt",
    script: "GPT_score_A.py",
    hashes: &[
        "5aa8a5ccfab72ce731a8c53c942845569b1cdaa2777b6f6f126bf38cff4d3c13",
        "89b635acc3d7617863068734495c997060778287791c9ce6d9bb202328087155",
        "2bf82c567da137ac0dc1d34d94ce9fddad5240d884366629788fc52e32a814c3",
    ],
};
const JUDGE: Source = Source {
    system_file: "prompts/judge_system.txt",
    script: "GPT_judge_AB.py",
    hashes: &[
        "83fd66e80317508d048225eac2b398394e247da1460501142b6810532334d0f4",
        "b6f593e3f6bbdd297a901fbbc108bbadca65054f99e472a979984c69e332bead",
    ],
};
const INTJUDGE_SCRIPT: &str = "IntJudge_judge_AB.py";

/// A clone of [the authors' repository](https://github.com/LanceZPF/OpenING). Set it as
/// [`JudgeOptions::official`](crate::JudgeOptions::official), and a judge or scorer sends what
/// their scripts send. The scripts are read as text, and never run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Official {
    folder: PathBuf,
}

/// Whose wording a judge on the authors' protocol was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// The authors' own, by its hashes.
    Official,
    /// Any other.
    Altered,
}

impl Standing {
    /// What the name of a judge or scorer says, if it follows the protocol at all.
    pub fn of_judge(name: &str) -> Option<Self> {
        let is_in_name = |standing: &Self| name.split(", ").any(|part| part == standing.label());
        [Self::Official, Self::Altered].into_iter().find(is_in_name)
    }

    pub(crate) fn of_intjudge(prompt: &Prompt) -> Self {
        Self::by_digest(prompt, INTJUDGE_PROMPT)
    }

    fn by_digest(prompt: &Prompt, authors_digest: &str) -> Self {
        if prompt.digest().to_string() == authors_digest { Self::Official } else { Self::Altered }
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Official => KNOWN_LABEL,
            Self::Altered => ALTERED_LABEL,
        }
    }
}

/// What one of their GPT scripts says.
#[derive(Clone, Debug)]
pub(crate) struct Wording {
    pub(crate) prompt: Prompt,
    pub(crate) function_description: Option<String>,
    pub(crate) standing: Standing,
}

impl Official {
    /// The clone in `folder`. Each file is read when a judge needs it.
    ///
    /// # Errors
    ///
    /// Fails where there is no such folder.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, JudgeError> {
        let official = Self { folder: folder.as_ref().into() };
        if official.folder.is_dir() {
            return Ok(official);
        }
        Err(not_a_clone(format!("{}: is no folder", official.folder.display())))
    }

    /// The wording that IntJudge was tuned on.
    ///
    /// # Errors
    ///
    /// Fails where the script cannot be read, or does not hold just one of each text.
    pub fn intjudge_prompt(&self) -> Result<Prompt, JudgeError> {
        let script = self.script(INTJUDGE_SCRIPT)?;
        let is_system = |literal: &Literal| {
            literal.code_before.trim_end_matches('(').ends_with("SYSTEM_MESSAGE=")
                || (literal.text.contains("<INPUT>") && literal.text.contains("<OUTPUT_B>"))
        };
        let system = script.only_one("a system message", is_system)?;
        let request = script.only_one("the closing request", |literal| {
            is_request(literal)
                || (literal.text.contains("Tie(A is better)") && !is_system(literal))
        })?;
        Ok(Prompt::new(system, request))
    }

    pub(crate) fn scorer_wording(&self) -> Result<Wording, JudgeError> {
        self.wording(&SCORER)
    }

    pub(crate) fn judge_wording(&self) -> Result<Wording, JudgeError> {
        self.wording(&JUDGE)
    }

    fn wording(&self, source: &Source) -> Result<Wording, JudgeError> {
        let system = self.read(source.system_file)?;
        if system.trim().is_empty() {
            let path = self.folder.join(source.system_file);
            return Err(not_a_clone(format!("{}: is empty", path.display())));
        }
        let script = self.script(source.script)?;
        let request = script.only_one(r#"a text that starts with "\nPlease""#, is_request)?;
        let function_description = script.literals.windows(3).find_map(|three| {
            let is_described = three[0].text == SCORING_FUNCTION && three[1].text == "description";
            is_described.then(|| three[2].text.clone())
        });
        let hashes = [&system, &request].into_iter().chain(&function_description).map(sha256);
        let is_known = hashes.eq(source.hashes.iter().copied());
        let standing = if is_known { Standing::Official } else { Standing::Altered };
        Ok(Wording { prompt: Prompt::new(system, request), function_description, standing })
    }

    fn script(&self, name: &str) -> Result<Script, JudgeError> {
        Ok(Script { literals: literals(&self.read(name)?), path: self.folder.join(name) })
    }

    /// Python reads any line ending as `\n`, so a clone on Windows has the same wording.
    fn read(&self, name: &str) -> Result<String, JudgeError> {
        Ok(read_text(self.folder.join(name)).map_err(not_a_clone)?.replace("\r\n", "\n"))
    }
}

struct Script {
    path: PathBuf,
    literals: Vec<Literal>,
}

impl Script {
    fn only_one(&self, what: &str, is_it: impl Fn(&Literal) -> bool) -> Result<String, JudgeError> {
        let texts = self.literals.iter().filter(|literal| is_it(literal)).map(|found| &found.text);
        match Vec::from_iter(BTreeSet::from_iter(texts))[..] {
            [text] => Ok(text.clone()),
            ref texts => Err(not_a_clone(format!(
                "{}: should hold {what} once, and holds {}",
                self.path.display(),
                texts.len()
            ))),
        }
    }
}

fn is_request(literal: &Literal) -> bool {
    literal.text.starts_with("\nPlease")
}

fn sha256(text: &String) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn not_a_clone(cause: impl std::fmt::Display) -> JudgeError {
    JudgeError::fatal(format!(
        "{cause}; the official protocol needs a clone of https://github.com/LanceZPF/OpenING"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The authors' wording cannot be kept here, so a stand-in's digest is pinned in its place. If
    /// this fails, prompts are hashed in another way, and `INTJUDGE_PROMPT` matches no wording.
    #[test]
    fn the_name_intjudge_goes_to_one_exact_wording() {
        let stand_in = "0e4bddd8876710c173db37000cd804204e0bf6a07376c175588516c743cc2120";
        let standing =
            |system, request| Standing::by_digest(&Prompt::new(system, request), stand_in);
        assert_eq!(standing("Compare them.\n", "\nWhich?"), Standing::Official);
        assert_eq!(standing("Compare them.", "\nWhich?"), Standing::Altered);
        assert_eq!(standing("Compare them.", "\n\nWhich?"), Standing::Altered);
        assert_eq!(Standing::of_intjudge(&Prompt::default()), Standing::Altered);
    }
}
