//! Finds the numbers in a request, for a detector to tell which of them counts the answer's parts.

/// The words for 2 to 12 in English, Spanish, Portuguese, French, Italian, German, Russian, Hindi,
/// Chinese and Japanese. The words for 1 are left out, since most are articles too.
const NUMERALS: [&str; 11] = [
    "two dos dois duas deux due zwei два две двух दो २ 二 两",
    "three tres três trois tre drei три трёх трех तीन ३ 三",
    "four cuatro quatro quatre quattro vier четыре четырёх четырех चार ४ 四",
    "five cinco cinq cinque fünf пять пяти पाँच पांच ५ 五",
    "six seis sei sechs шесть шести छह छः ६ 六",
    "seven siete sete sept sette sieben семь семи सात ७ 七",
    "eight ocho oito huit otto acht восемь восьми आठ ८ 八",
    "nine nueve nove neuf neun девять девяти नौ ९ 九",
    "ten diez dez dix dieci zehn десять десяти दस १० 十",
    "eleven onze undici elf одиннадцать ग्यारह ११ 十一",
    "twelve doce doze douze dodici zwölf двенадцать बारह १२ 十二",
];
const LEAST: usize = 2;
/// No answer is expected to have more parts than this.
const MOST: usize = 20;

/// Each number in the sentence that could count parts, with the words that follow it.
pub(super) fn candidates(sentence: &str) -> Vec<(usize, String)> {
    let words = words(sentence);
    let mut found = Vec::new();
    for (at, word) in words.iter().enumerate() {
        // "第三" is "the third".
        let is_ordinal = at > 0 && words[at - 1].ends_with('第');
        let following = Vec::from_iter(words[at + 1..].iter().take(2).copied());
        if let Some(number) = number(word).filter(|_| !is_ordinal && !following.is_empty()) {
            found.push((number, phrase(&following.join(" "))));
        }
    }
    found
}

/// What the detector is shown of the words after a number. The number is always the same, so that
/// only the words can decide.
pub fn phrase(following: &str) -> String {
    let is_unspaced = following.starts_with(is_ideograph);
    format!("5 {}", String::from_iter(following.chars().take(if is_unspaced { 4 } else { 40 })))
}

fn number(word: &str) -> Option<usize> {
    let word = word.to_lowercase();
    let spelt = NUMERALS.iter().position(|names| names.split(' ').any(|name| name == word));
    spelt.map(|at| at + LEAST).or(word.parse().ok()).filter(|n| (LEAST..=MOST).contains(n))
}

fn is_ideograph(c: char) -> bool {
    ('\u{3040}'..='\u{9fff}').contains(&c)
}

/// Chinese and Japanese have no spaces, so there a word ends where a number starts or ends.
fn words(sentence: &str) -> Vec<&str> {
    let is_numeral = |c: char| c.is_ascii_digit() || "一二两三四五六七八九十百千".contains(c);
    let is_gap = |c: char| c.is_whitespace() || "-:：，、()\"".contains(c);
    let mut words = Vec::new();
    for run in sentence.split(is_gap).filter(|run| !run.is_empty()) {
        let (mut start, mut previous) = (0, None);
        for (at, c) in run.char_indices() {
            let is_boundary = previous.is_some_and(|previous| {
                is_numeral(previous) != is_numeral(c) && (is_ideograph(previous) || is_ideograph(c))
            });
            if is_boundary {
                words.push(&run[start..at]);
                start = at;
            }
            previous = Some(c);
        }
        words.push(&run[start..]);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_found_in_words_and_digits() {
        let found = |sentence| candidates(sentence).pop();
        assert_eq!(found("A Six-page tale."), Some((6, "5 page tale.".into())));
        assert_eq!(found("Dame 4 fotos de Lima."), Some((4, "5 fotos de".into())));
        assert_eq!(found("请画十二张图片给我看"), Some((12, "5 张图片给".into())));
        assert_eq!(found("तीन चित्र बनाइए"), Some((3, "5 चित्र बनाइए".into())));
        for uncounted in ["In 1984 it fell.", "Add 2.5 cups.", "Go to step 3", "第三页是什么"]
        {
            assert_eq!(found(uncounted), None, "{uncounted}");
        }
    }
}
