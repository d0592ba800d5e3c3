use std::ops::AddAssign;

use serde::ser::{Serialize, SerializeStruct, Serializer};

/// How predictions compare with the gold. Rates are in percent, and 0 when there is nothing to rate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub correct: usize,
    /// Predicted, but not in the gold.
    pub excess: usize,
    /// In the gold, but not predicted.
    pub missed: usize,
}

impl Counts {
    pub fn gold(&self) -> usize {
        self.correct + self.missed
    }

    pub fn predicted(&self) -> usize {
        self.correct + self.excess
    }

    pub fn precision(&self) -> f64 {
        percent(self.correct, self.predicted())
    }

    pub fn recall(&self) -> f64 {
        percent(self.correct, self.gold())
    }

    pub fn f1(&self) -> f64 {
        if self.correct == 0 {
            return 0.0;
        }
        // In the order of operations of srl-eval.pl, so that both round alike.
        let (precision, recall) = (self.precision(), self.recall());
        2.0 * precision * recall / (precision + recall)
    }

    pub fn add(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Correct => self.correct += 1,
            Outcome::Excess => self.excess += 1,
            Outcome::Missed => self.missed += 1,
        }
    }
}

/// What became of one argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Correct,
    Excess,
    Missed,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.correct += other.correct;
        self.excess += other.excess;
        self.missed += other.missed;
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Counts", 6)?;
        fields.serialize_field("precision", &self.precision())?;
        fields.serialize_field("recall", &self.recall())?;
        fields.serialize_field("f1", &self.f1())?;
        fields.serialize_field("correct", &self.correct)?;
        fields.serialize_field("excess", &self.excess)?;
        fields.serialize_field("missed", &self.missed)?;
        fields.end()
    }
}

/// How many of some answers are right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Accuracy {
    pub correct: usize,
    pub total: usize,
}

impl Accuracy {
    pub fn percent(&self) -> f64 {
        percent(self.correct, self.total)
    }

    pub fn add(&mut self, correct: bool) {
        self.correct += usize::from(correct);
        self.total += 1;
    }
}

impl Serialize for Accuracy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Accuracy", 3)?;
        fields.serialize_field("accuracy", &self.percent())?;
        fields.serialize_field("correct", &self.correct)?;
        fields.serialize_field("total", &self.total)?;
        fields.end()
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    if whole == 0 {
        0.0
    } else {
        100.0 * part as f64 / whole as f64
    }
}
