//! Classifiers over sparse features: logistic regression and k nearest neighbours.

mod examples;
mod linear;
mod logistic;
mod neighbours;

pub(super) use examples::Examples;
use linear::Linear;
pub use logistic::Regression;
use neighbours::Neighbours;
pub use neighbours::Weighting;
use serde::{Deserialize, Serialize};

use super::features::{Attribute, Templates, Values};
use crate::Result;
use crate::engine::{Feature, Neighbour};
use crate::store::container::{Container, ContainerWriter};
use crate::vector::softmax;

/// How many features or neighbours an explanation lists.
const SHOWN: usize = 5;

#[derive(Serialize, Deserialize)]
pub(super) struct Classifier {
    templates: Templates,
    pub labels: Vec<String>,
    learner: Learner,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Learner {
    Logistic(Linear),
    Knn(Neighbours),
}

impl Classifier {
    pub fn logistic(examples: &Examples, settings: &Regression, seed: u64) -> Self {
        Self::new(
            examples,
            Learner::Logistic(logistic::fit(examples, settings, seed)),
        )
    }

    pub fn knn(examples: &Examples, k: usize, weighting: Weighting) -> Self {
        Self::new(
            examples,
            Learner::Knn(Neighbours::new(examples, k, weighting)),
        )
    }

    fn new(examples: &Examples, learner: Learner) -> Self {
        Self {
            templates: examples.templates.clone(),
            labels: examples.labels.clone(),
            learner,
        }
    }

    /// One for each label; `None` if training saw none of these features.
    pub fn probabilities(&self, values: &Values) -> Option<Vec<f32>> {
        let mut keys = Vec::new();
        self.templates.keys(values, &mut keys);
        let mut scores = vec![0.0; self.labels.len()];
        match &self.learner {
            Learner::Logistic(linear) => {
                linear
                    .add_scores(&keys, &mut scores)
                    .then(|| softmax(&mut scores))?;
            }
            Learner::Knn(neighbours) => neighbours.vote(&keys, &mut scores)?,
        }
        Some(scores)
    }

    /// The probability of one label, 0 where it is unknown.
    pub fn probability(&self, values: &Values, label: &str) -> f32 {
        let index = self.labels.iter().position(|known| known == label);
        index
            .and_then(|index| Some(self.probabilities(values)?[index]))
            .unwrap_or(0.0)
    }

    /// Whether it has the feature that consists of this attribute's value alone.
    pub fn knows(&self, values: &Values, attribute: Attribute) -> bool {
        self.templates
            .key_of(attribute, values)
            .is_some_and(|key| match &self.learner {
                Learner::Logistic(linear) => linear.weights(key).next().is_some(),
                Learner::Knn(neighbours) => neighbours.knows(key),
            })
    }

    /// What speaks most for `label`: features against the strongest other label, or neighbours.
    pub fn evidence(&self, values: &Values, label: usize) -> (Vec<Feature>, Vec<Neighbour>) {
        let spelled = self.templates.spell(values);
        let linear = match &self.learner {
            Learner::Logistic(linear) => linear,
            Learner::Knn(neighbours) => {
                let keys = Vec::from_iter(spelled.iter().map(|(key, _)| *key));
                return (Vec::new(), neighbours.show(&keys, &self.labels, label));
            }
        };
        let probabilities = self.probabilities(values).unwrap_or_default();
        let rival = (0..probabilities.len())
            .filter(|&other| other != label)
            .max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b]));
        let margin = |(found, weight): (usize, f32)| {
            weight * (f32::from(found == label) - f32::from(Some(found) == rival))
        };
        let weigh = |(key, feature)| Feature::new(feature, linear.weights(key).map(margin).sum());
        let mut features = Vec::from_iter(
            spelled
                .into_iter()
                .map(weigh)
                .filter(|feature| feature.weight > 0.0),
        );
        features.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        features.truncate(SHOWN);
        (features, Vec::new())
    }

    pub fn write(&self, name: &str, file: &mut ContainerWriter) -> Result<()> {
        if let Learner::Logistic(linear) = &self.learner {
            file.bytes(&format!("{name}.weights"), linear.to_bytes());
        }
        file.json(name, self)
    }

    pub fn read(name: &str, file: &Container) -> Result<Self> {
        let mut classifier: Self = file.json(name)?;
        let labels = classifier.labels.len();
        let is_sound = match &mut classifier.learner {
            Learner::Logistic(linear) => {
                linear.load(file.bytes(&format!("{name}.weights"))?, labels)
            }
            Learner::Knn(neighbours) => neighbours.load(labels),
        };
        is_sound
            .then_some(classifier)
            .ok_or_else(|| file.damaged(format!("`{name}` does not fit its labels")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(phrase: &str, head: &str) -> Values {
        let mut values = Values::new(true);
        values.set(Attribute::Phrase, phrase);
        values.set(Attribute::Head, head);
        values
    }

    fn examples(templates: &str) -> Examples {
        let mut examples = Examples::new(templates.to_owned().try_into().unwrap());
        for index in 0..400 {
            let (phrase, label) = if index < 200 {
                ("NP", ["A", "A", "A", "B"][index % 4])
            } else {
                ("PP", "C")
            };
            examples
                .push(&values(phrase, &format!("w{}", index % 7)), label)
                .unwrap();
            examples.note(format!("example {index}"));
        }
        examples
    }

    #[test]
    fn regression_finds_the_frequencies_and_l2_shrinks_them() {
        let fit = |l2| {
            Classifier::logistic(
                &examples("phrase"),
                &Regression {
                    l2,
                    epochs: 30,
                    ..Regression::default()
                },
                1,
            )
        };
        let (free, shrunk) = (fit(0.0), fit(300.0));
        assert!((free.probability(&values("NP", ""), "A") - 0.75).abs() < 0.03);
        assert!(shrunk.probability(&values("NP", ""), "A") < 0.5);
        assert_eq!(free.probabilities(&values("VP", "")), None);
        assert_eq!(
            free.evidence(&values("PP", ""), 2).0[0].feature,
            "phrase=PP"
        );
    }

    #[test]
    fn neighbours_that_tie_all_vote() {
        let knn = Classifier::knn(&examples("phrase head"), 3, Weighting::default());
        assert_eq!(
            knn.probabilities(&values("NP", "new")).unwrap(),
            [0.75, 0.25, 0.0]
        );
        assert_eq!(knn.probabilities(&values("VP", "new")), None);
        let nearest = &knn.evidence(&values("PP", "w4"), 2).1[0];
        assert_eq!(
            (nearest.text.as_str(), nearest.shared_features),
            ("example 200", 2)
        );
    }
}
