//! Tells people's names, which are flat, from other proper nouns, which are compounds.

const TITLES: &str = "mr mrs ms miss dr prof professor president senator sen gov governor rep \
    general gen judge justice minister secretary king queen prince pope sheikh mullah sir lord \
    lady rev col colonel captain capt lt sgt uncle aunt chairman ayatollah imam";

/// Common nouns that end the names of places, bodies and things.
const KINDS: &str = "academy act administration agency agreement air airlines airport america \
    army association authority auto ave avenue bank bar bay beach board building bureau cafe \
    canada capital care center centre church city clinic club co coast college commission \
    committee company conference corp corporation council county court day department east \
    energy europe express force foundation fund gas grill group hall hill hills hospital hotel \
    house inc inn institute international island islands journal kingdom lake line llc ltd \
    market ministry motors museum nations network news office online park party pizza plan \
    post power press program project report republic restaurant river road salon school sea \
    service services shop society st state states station store street system systems team \
    times tower union university valley war world york zealand";

/// Words that start such names.
const MODIFIERS: &str = "american british central east eastern el fort great las los \
    middle national new north northern saint san santa saudi south southern sri st united west \
    western white";

/// Whether these proper nouns, with no determiner before them, look like a person's name.
pub(super) fn is_personal(words: &[&str]) -> bool {
    let listed = |list: &str, word: &str| {
        let word = word.trim_end_matches('.');
        list.split(' ')
            .any(|entry| entry.eq_ignore_ascii_case(word))
    };
    let [first, .., last] = words else {
        return false;
    };
    let is_acronym = |word: &str| word.len() > 2 && !word.contains(char::is_lowercase);
    listed(TITLES, first)
        || !(listed(KINDS, last)
            || listed(MODIFIERS, first)
            || is_acronym(first) != is_acronym(last))
}
