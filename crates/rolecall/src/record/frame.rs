//! A predicate with its arguments.

use std::ops::Range;
use std::sync::Arc;

use super::excerpt::excerpt_accessors;
use super::{Excerpt, Token};
use crate::engine::FoundFrame;
use crate::senses::functions::function;
use crate::{Explanation, PredicateKind};

/// One event or state: a predicate, its sense, and its arguments.
///
/// [`text`](Self::text), [`chars`](Self::chars) and [`bytes`](Self::bytes) are the predicate's.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub(crate) predicate: Predicate,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) explanation: Option<Box<Explanation>>,
    pub(crate) arcs: Option<Box<Arcs>>,
}

/// The lexical engine's best tree for a predicate, over a sentence or a piece of a long one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Arcs {
    /// The token from which the words and their governors count.
    pub first: usize,
    pub governors: Vec<Option<usize>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Predicate {
    pub excerpt: Excerpt,
    pub token: usize,
    pub lemma: String,
    pub roleset: String,
    pub kind: PredicateKind,
    pub confidence: f64,
    pub particles: Vec<Particle>,
    pub description: Option<Arc<str>>,
}

impl Frame {
    /// Places an engine's frame, whose words count from `tokens[offset]`, in its sentence.
    pub(crate) fn locate(found: FoundFrame, tokens: &[Token], offset: usize) -> Self {
        let excerpt = |word: usize| &tokens[offset + word].excerpt;
        let mut arguments: Vec<Argument> = Vec::with_capacity(found.arguments.len());
        for argument in found.arguments {
            // A continuation is no surer than what it continues, so no threshold orphans it.
            let continued = argument.role.strip_prefix("C-");
            let first = continued.and_then(|role| arguments.iter().rfind(|a| a.role == role));
            let ceiling = first.map_or(1.0, Argument::confidence);
            let words = argument.words;
            arguments.push(Argument {
                function: function(&found.roleset, &argument.role),
                role: argument.role,
                excerpt: excerpt(words.start).through(excerpt(words.end - 1)),
                tokens: offset + words.start..offset + words.end,
                head: offset + argument.head,
                confidence: rounded(argument.confidence).min(ceiling),
                description: None,
            });
        }
        let particle = |&word: &usize| Particle {
            excerpt: excerpt(word).clone(),
            token: offset + word,
        };
        let predicate = Predicate {
            excerpt: excerpt(found.predicate).clone(),
            token: offset + found.predicate,
            description: None,
            lemma: found.lemma,
            roleset: found.roleset,
            kind: found.kind,
            confidence: rounded(found.confidence),
            particles: found.particles.iter().map(particle).collect(),
        };
        Self {
            predicate,
            arguments,
            explanation: found.explanation.map(Box::new),
            arcs: None,
        }
    }

    pub(crate) fn drop_arguments_below(&mut self, confidence: f64) {
        if let Some(explanation) = &mut self.explanation {
            let mut arguments = self.arguments.iter();
            explanation.arguments.retain(|_| {
                arguments
                    .next()
                    .is_some_and(|argument| argument.confidence >= confidence)
            });
        }
        self.arguments
            .retain(|argument| argument.confidence >= confidence);
    }

    excerpt_accessors!(predicate.excerpt);

    /// The predicate's index among its sentence's tokens.
    pub fn token(&self) -> usize {
        self.predicate.token
    }

    /// The roleset's stem: `observe` for *observations*.
    pub fn lemma(&self) -> &str {
        &self.predicate.lemma
    }

    /// The PropBank sense, such as `give.01`, which says what the numbered roles mean.
    pub fn roleset(&self) -> &str {
        &self.predicate.roleset
    }

    /// What the sense means, under [`LabelerBuilder::frames`](crate::LabelerBuilder::frames).
    pub fn description(&self) -> Option<&str> {
        self.predicate.description.as_deref()
    }

    /// `V` for the run of words around the predicate, and `C-V` for each other run.
    pub(crate) fn predicate_spans(&self) -> Vec<rolecall_corpus::Span> {
        let particles = self.particles().iter().map(Particle::token);
        super::corpus::predicate_spans(self.token(), particles)
    }

    /// The predicate's word class.
    pub fn kind(&self) -> PredicateKind {
        self.predicate.kind
    }

    /// How sure the model is of the predicate, from 0 to 1.
    pub fn confidence(&self) -> f64 {
        self.predicate.confidence
    }

    /// The predicate's other words: *off* in *called the match off*.
    pub fn particles(&self) -> &[Particle] {
        &self.predicate.particles
    }

    /// In the order of the text.
    pub fn arguments(&self) -> &[Argument] {
        &self.arguments
    }

    /// Why it was labelled so, under [`Options::explain`](crate::Options::explain).
    pub fn explanation(&self) -> Option<&Explanation> {
        self.explanation.as_deref()
    }
}

/// Four decimals, rounded before any threshold sees them, so that filters agree with the output.
fn rounded(confidence: f32) -> f64 {
    (f64::from(confidence) * 1e4).round() / 1e4
}

/// A further word of a predicate.
#[derive(Clone, Debug, PartialEq)]
pub struct Particle {
    pub(super) excerpt: Excerpt,
    token: usize,
}

impl Particle {
    excerpt_accessors!(excerpt);

    /// Its index among its sentence's tokens.
    pub fn token(&self) -> usize {
        self.token
    }
}

/// A phrase that plays a role in a frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    role: String,
    function: Option<&'static str>,
    excerpt: Excerpt,
    tokens: Range<usize>,
    head: usize,
    confidence: f64,
    pub(crate) description: Option<Arc<str>>,
}

impl Argument {
    excerpt_accessors!(excerpt);

    /// A PropBank role such as `ARG0` or `ARGM-TMP`. `C-` marks the continuation of an earlier
    /// argument, and `R-` a word that refers to one.
    pub fn role(&self) -> &str {
        &self.role
    }

    /// A numbered role in plain words, such as `agent`, `patient`, `recipient` or `source`.
    pub fn function(&self) -> Option<&str> {
        self.function
    }

    /// What the role means in this sense, such as *giver*, under
    /// [`LabelerBuilder::frames`](crate::LabelerBuilder::frames).
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// Its indices among its sentence's tokens.
    pub fn tokens(&self) -> Range<usize> {
        self.tokens.clone()
    }

    /// The index of its head word among its sentence's tokens.
    pub fn head(&self) -> usize {
        self.head
    }

    /// How sure the model is of the span and its role, from 0 to 1.
    pub fn confidence(&self) -> f64 {
        self.confidence
    }
}
