//! A sentence as the loss sees it: each frame a partition of its words (section 3.2).

use rolecall_chart::Segment;
use rolecall_corpus::heads::{content_heads, span_head};
use rolecall_corpus::{Frame, Sentence};

use super::recipe::Teachers;
use super::syntax::SyntaxTargets;
use super::teacher::Lesson;
use crate::PredicateKind;
use crate::encoder::subwords::Encoded;
use crate::lexical::heads::{KINDS, Labels, NO_ROLE, PARTICLE};
use crate::senses::Candidate;
use crate::senses::kinds::KindShares;
use crate::vector::add_scaled;

pub(super) struct Example {
    pub encoded: Encoded,
    pub frames: Vec<GoldFrame>,
    /// For each word, the weights of its being no predicate and of its being one. Both are 0
    /// where the corpus does not say.
    pub predicates: Vec<[f32; 2]>,
    /// Tower outputs to stay near, and how much that counts.
    pub hints: Option<(Vec<f32>, f32)>,
    pub syntax: Option<SyntaxTargets>,
    /// Where they are known, they fix the heads of arguments, the teachers' too.
    governors: Option<Vec<Option<usize>>>,
}

pub(super) struct GoldFrame {
    pub predicate: usize,
    /// Below 1 where the predicate has several readings.
    pub weight: f32,
    /// They tile the sentence around the predicate.
    pub segments: Vec<Segment>,
    /// One for each segment.
    pub roles: Vec<usize>,
    /// An index into `KINDS`, where the tag is known.
    pub kind: Option<usize>,
    pub candidates: Vec<Candidate>,
    /// An index into `candidates`, where the roleset is known.
    pub sense: Option<usize>,
    pub role_kinds: KindShares,
}

/// The kind of a frame's predicate, with auxiliaries as verbs.
pub(super) fn word_class(sentence: &Sentence, frame: &Frame) -> Option<PredicateKind> {
    sentence
        .tag(frame.predicate)
        .map(|tag| PredicateKind::of("", tag))
}

impl Example {
    /// A frame that no tree can hold is left out, and its reason goes to `reject`.
    pub fn new(
        sentence: &Sentence,
        encoded: Encoded,
        labels: &Labels,
        guide_heads: bool,
        mut reject: impl FnMut(&'static str),
    ) -> Self {
        let governors = guide_heads.then(|| content_heads(sentence)).flatten();
        let unmarked = [f32::from(!sentence.partial), 0.0];
        let mut predicates = vec![unmarked; sentence.words.len()];
        let mut frames = Vec::new();
        for frame in &sentence.frames {
            let Some(marked) = predicates.get_mut(frame.predicate) else {
                reject("a predicate lies outside its sentence");
                continue;
            };
            *marked = [0.0, 1.0];
            match GoldFrame::new(sentence, frame, labels, governors.as_deref()) {
                Ok(frame) => frames.push(frame),
                Err(reason) => reject(reason),
            }
        }
        Self {
            encoded,
            frames,
            predicates,
            hints: None,
            syntax: None,
            governors,
        }
    }

    /// Gives the teachers their share of the targets. `lessons` has a place for each of them.
    pub fn soften(
        &mut self,
        sentence: &Sentence,
        lessons: Vec<Option<Lesson>>,
        labels: &Labels,
        teachers: &Teachers,
        strength: f32,
    ) {
        let Some(lessons) = Option::<Vec<_>>::from_iter(lessons).filter(|it| !it.is_empty()) else {
            return;
        };
        let [share, hints] = [teachers.share, teachers.hints].map(|it| it * strength);
        let weights = self.frames.iter_mut().map(|frame| &mut frame.weight);
        (weights.chain(self.predicates.as_flattened_mut())).for_each(|it| *it *= 1.0 - share);
        let share = share / lessons.len() as f32;
        let governors = self.governors.as_deref();
        for lesson in &lessons {
            for (weights, chance) in self.predicates.iter_mut().zip(&lesson.predicates) {
                add_scaled(weights, share, &[1.0 - chance, *chance]);
            }
            // A reading with a role that the student lacks is left out.
            self.frames
                .extend(lesson.frames.iter().filter_map(|(frame, part)| {
                    let frame = GoldFrame::new(sentence, frame, labels, governors).ok()?;
                    let weight = share * part;
                    Some(GoldFrame { weight, ..frame })
                }));
        }
        self.frames.retain(|frame| frame.weight > 0.0);
        let first = lessons.into_iter().next().filter(|_| hints > 0.0);
        self.hints = first.map(|lesson| (lesson.rows, hints));
    }

    pub fn words(&self) -> usize {
        self.predicates.len()
    }
}

impl GoldFrame {
    /// With `governors`, each argument's head is fixed.
    fn new(
        sentence: &Sentence,
        frame: &Frame,
        labels: &Labels,
        governors: Option<&[Option<usize>]>,
    ) -> Result<Self, &'static str> {
        let (mut segments, roles) = partition(frame, sentence.words.len(), &labels.roles)?;
        for (segment, &role) in segments.iter_mut().zip(&roles) {
            segment.head = (governors.filter(|_| role != NO_ROLE))
                .map(|governors| span_head(governors, segment.start, segment.end + 1));
        }
        let candidates = labels.senses.candidates(&sentence.words, frame.predicate);
        let kind = word_class(sentence, frame);
        let sense = (candidates.iter())
            .position(|found| labels.senses.roleset(found.roleset) == frame.roleset);
        let possible = sense.map_or(&candidates[..], |at| &candidates[at..=at]);
        let chance = 1.0 / possible.len() as f32;
        let rolesets = possible.iter().map(|found| (found.roleset, chance));
        Ok(Self {
            predicate: frame.predicate,
            weight: 1.0,
            segments,
            roles,
            kind: KINDS.iter().position(|&known| Some(known) == kind),
            sense,
            role_kinds: labels.senses.role_kinds.shares(rolesets),
            candidates,
        })
    }
}

/// Cuts the words into arguments, particles and the stretches between them.
fn partition(
    frame: &Frame,
    words: usize,
    roles: &[String],
) -> Result<(Vec<Segment>, Vec<usize>), &'static str> {
    // For each word, the span that owns it and that span's role.
    let mut owners = vec![None; words];
    for (index, span) in frame.spans.iter().enumerate() {
        let role = if span.is_predicate() {
            Some(PARTICLE)
        } else {
            roles.iter().position(|role| *role == span.role)
        };
        let role = role.ok_or("a role is unknown")?;
        if role != PARTICLE && (span.start..span.end).contains(&frame.predicate) {
            return Err("an argument contains its predicate");
        }
        for owner in owners
            .get_mut(span.start..span.end)
            .ok_or("an argument lies outside its sentence")?
        {
            if owner.replace((index, role)).is_some() {
                return Err("arguments overlap");
            }
        }
    }
    let (mut segments, mut segment_roles) = (Vec::new(), Vec::new());
    for side in [0..frame.predicate, frame.predicate + 1..words] {
        let mut start = side.start;
        for run in owners[side].chunk_by(PartialEq::eq) {
            segments.push(Segment {
                start,
                end: start + run.len() - 1,
                head: None,
            });
            segment_roles.push(run[0].map_or(NO_ROLE, |(_, role)| role));
            start += run.len();
        }
    }
    Ok((segments, segment_roles))
}

#[cfg(test)]
mod tests {
    use rolecall_corpus::Span;

    use super::*;

    fn cut(spans: &[(&str, usize, usize)]) -> Result<Vec<(usize, usize, usize)>, &'static str> {
        let spans = spans
            .iter()
            .map(|&(role, start, end)| Span::new(role, start, end))
            .collect();
        let frame = Frame {
            predicate: 2,
            spans,
            ..Frame::default()
        };
        let (segments, roles) = partition(&frame, 8, &["O", "C-V", "ARG0"].map(String::from))?;
        Ok(segments
            .iter()
            .zip(roles)
            .map(|(segment, role)| (segment.start, segment.end, role))
            .collect())
    }

    #[test]
    fn gaps_and_particles_are_segments_too() {
        let found = cut(&[("ARG0", 0, 1), ("V", 2, 4), ("ARG0", 4, 5), ("ARG0", 5, 6)]).unwrap();
        assert_eq!(
            found,
            [
                (0, 0, 2),
                (1, 1, NO_ROLE),
                (3, 3, PARTICLE),
                (4, 4, 2),
                (5, 5, 2),
                (6, 7, NO_ROLE)
            ]
        );
    }

    #[test]
    fn what_no_tree_can_hold_has_a_reason() {
        assert_eq!(
            cut(&[("ARG0", 3, 6), ("ARG0", 4, 5)]),
            Err("arguments overlap")
        );
        assert_eq!(
            cut(&[("ARG0", 1, 4)]),
            Err("an argument contains its predicate")
        );
    }
}
