//! A built-in model that leaves out the frozen word embeddings and the tokenizer, which it has in
//! common with the default one.

use super::container::Container;
use crate::{Error, Result};

/// The scales of the embeddings are not among them, since rounding anew may move their last bit.
pub(super) const ENTRIES: [&str; 2] = ["network.embeddings.words", "tokenizer"];

/// The file of `model` less what `donor` has too; each is a name or a path.
pub fn model_without_shared(model: &str, donor: &str) -> Result<Vec<u8>> {
    let [own, donor]: [Container; 2] = [super::open(Some(model))?, super::open(Some(donor))?];
    for name in ENTRIES {
        if own.bytes(name)? != donor.bytes(name)? {
            let donor = donor.source();
            return Err(Error::Model(format!(
                "{model}: its `{name}` is not that of {donor}; store the model whole"
            )));
        }
    }
    own.without(&ENTRIES).finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::open;

    const MODEL: &str = "tests/fixtures/format-3/lexical.rolecall";

    #[test]
    fn a_model_is_whole_again_with_its_donor() {
        let whole = open(Some(MODEL)).unwrap();
        let part = model_without_shared(MODEL, MODEL).unwrap();
        let part = Container::parse("part", part.into()).unwrap();
        assert!(part.size() < whole.size() && part.bytes("tokenizer").is_err());
        let joined = part.borrowing(&ENTRIES, open(Some(MODEL)).unwrap());
        assert!(joined.weights("network.").unwrap() == whole.weights("network.").unwrap());
        assert!(joined.bytes("tokenizer").unwrap() == whole.bytes("tokenizer").unwrap());
    }

    #[cfg(feature = "builtin-models")]
    #[test]
    fn other_embeddings_are_not_shared() {
        let refusal = model_without_shared(MODEL, "embedded").unwrap_err();
        assert!(refusal.to_string().contains("store the model whole"));
    }
}
