//! The words that say who spoke: `"Why?" Ada asked.` is one sentence.

use super::starts::CALENDAR;
use super::tokens::Tokens;
use crate::text::lexicon::{DETERMINERS, OPENERS};
use crate::text::word_list::WordList;

/// Verbs that tag speech also with an object: `Ada asked the driver`.
static ADDRESSING: WordList = WordList::new(
    "admonished advised ask asked asks assured begged challenged implored ordered questioned
     reminded scolded taunted teased tells told urged warned",
);

static SPEAKING: WordList = WordList::new(
    "acknowledged added adds admitted agreed announced answered answers appealed argued asserted
     babbled barked bawled began bellowed beseeched blurted blustered boasted boomed breathed
     cackled called calls cautioned chanted cheered chided chimed chirped choked chortled chuckled
     coaxed commanded commented complained conceded concluded confessed continued cooed countered
     cried cries croaked crowed cursed declared demanded demands drawled echoed enquired entreated
     exclaimed exclaims explained faltered fretted fumed gasped giggled grated griped groaned
     growled grumbled grunted guessed gushed harrumphed hazarded hissed hollered howled huffed
     inquired inquires insisted interjected interrupted intoned jeered joked lamented laughed
     marveled marvelled moaned mocked moped mouthed mumbled murmured mused muttered noted objected
     observed offered panted parroted persevered persisted piped pleaded pondered pressed probed
     proclaimed prodded prompted proposed protested purred quavered queried quipped raged railed
     ranted rasped recalled rejoined remarked repeated replied replies requested responded
     retorted roared rumbled said sang says scoffed screamed screams screeched seethed shouted
     shouts shrieked shrilled sighed slurred snapped snarled sneered snickered sniffed sniffled
     snorted sobbed spat speculated spluttered sputtered squawked squeaked squealed stammered
     stormed stuttered suggested swore thinks thought threatened thundered trilled tweeted
     ventured volunteered wailed wheedled wheezed whimpered whined whispered whispers whooped
     wondered wonders writes wrote yelled yells yelped",
);

static PRONOUNS: WordList = WordList::new("he i she they we you");

impl Tokens<'_> {
    /// Whether a speaker and a verb of speech start here.
    pub fn tags_speech(&self, at: usize) -> bool {
        let word = self.word(at);
        let is_caseless = word == "I" || self.is_upper(at) || self.is_lower(at);
        let end = match word {
            _ if PRONOUNS.has(word) && is_caseless => at + 1,
            // With its capital, `He` or `The` starts a sentence.
            _ if OPENERS.has(word) && !is_caseless => return false,
            _ if self.is_upper(at) && self.is_upper(at + 1) => {
                at + 1 + usize::from(DETERMINERS.has(word))
            }
            _ => self.after_name(at),
        };
        // `Tom's mother quietly asked`
        let end = end + 2 * usize::from(matches!(self.word(end), "'s" | "’s"));
        let is_aside = self.word(end).ends_with("ly")
            || matches!(self.word(end), "had" | "then" | "once" | "would");
        let verb = end + usize::from(is_aside);
        end > at && self.is_speaking(verb)
    }

    fn is_speaking(&self, verb: usize) -> bool {
        let (word, next) = (self.word(verb), self.word(verb + 1));
        // `Ann called the police` and `Ann said nothing` tell what came next.
        let has_object = DETERMINERS.has(next)
            || matches!(next, "nothing" | "it" | "him" | "them")
            || PRONOUNS.has(next)
            || self.is_capitalised(verb + 1) && !self.is_upper(verb) && !CALENDAR.has(next);
        let wants_to_know = word == "wanted" && self.word(verb + 2) == "know";
        ADDRESSING.has(word) || SPEAKING.has(word) && !has_object || wants_to_know
    }
}
