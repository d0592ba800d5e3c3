//! From a sentence's tower outputs to its frames (section 4.4).

use rolecall_chart::{Chart, Link, Scores, Viterbi};

use super::architecture::Rows;
use super::calibration::Evidence;
use super::heads::{Heads, KINDS, NO_ROLE, PARTICLE};
use super::predicates::{Predicate, predicates};
use super::prior::RolePrior;
use super::pruning::Pruner;
use super::roles::{LinkedSpan, RoleScorer};
use super::skeleton::Skeleton;
use crate::engine::{Analysis, FoundArgument, FoundFrame, Query};
use crate::senses::lemma;
use crate::vector::argmax;
use crate::{Decode, PredicateKind};

/// A span and role less probable than this is no candidate.
const LEAST_PROBABILITY: f32 = 0.05;

/// A role that a span may have.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub span: LinkedSpan,
    pub role: usize,
    pub evidence: Evidence,
    confidence: f32,
    /// Known when the span comes from one tree.
    head: Option<usize>,
}

/// Buffers that the next sentence reuses.
#[derive(Default)]
pub(crate) struct Decoder {
    pruner: Pruner,
    skeleton: Skeleton,
    chart: Chart,
    viterbi: Viterbi,
    picker: Picker,
}

impl Decoder {
    pub fn decode(&mut self, heads: &Heads, rows: Rows, query: &Query) -> Analysis {
        self.decode_observed(heads, rows, query, |_| ())
    }

    /// `observe` sees each choice that becomes an argument.
    pub fn decode_observed(
        &mut self,
        heads: &Heads,
        rows: Rows,
        query: &Query,
        mut observe: impl FnMut(&Choice),
    ) -> Analysis {
        let predicates = predicates(heads, rows, query);
        let (mut frames, priors): (Vec<FoundFrame>, Vec<RolePrior>) = (predicates.iter())
            .map(|predicate| bare_frame(heads, rows, query.words, predicate))
            .collect();
        let mut arcs = Vec::new();
        if !frames.is_empty() && rows.len() > 1 {
            let live = self.pruner.live_cells(query.words);
            let scores = self.skeleton.score_live(&heads.layout, rows, live);
            match live {
                Some(live) => self.chart.inside_pruned(&scores, live),
                None => self.chart.inside(&scores),
            }
            match (query.decode == Decode::Viterbi || query.arcs, live) {
                (false, _) => {}
                (true, Some(live)) => self.viterbi.fill_pruned(&scores, live),
                (true, None) => self.viterbi.fill(&scores),
            }
            if query.arcs {
                let roots = frames.iter().map(|frame| frame.predicate);
                arcs.extend(roots.map(|root| self.viterbi.arcs(&scores, root)));
            }
            for ((frame, prior), found) in frames.iter_mut().zip(priors).zip(&predicates) {
                self.picker.prior = prior;
                let choices = match query.decode {
                    Decode::Marginal => self.picker.most_probable(
                        heads,
                        rows,
                        &scores,
                        &mut self.chart,
                        frame.predicate,
                    ),
                    Decode::Viterbi => self.picker.of_best_tree(
                        heads,
                        rows,
                        &scores,
                        &mut self.chart,
                        &self.viterbi,
                        frame.predicate,
                    ),
                };
                for choice in choices {
                    let LinkedSpan {
                        predicate,
                        start,
                        end,
                    } = choice.span;
                    if start < found.parts.end && found.parts.start <= end {
                        continue;
                    }
                    if choice.role == PARTICLE {
                        frame.particles.extend(start..=end);
                        continue;
                    }
                    observe(choice);
                    frame.arguments.push(FoundArgument {
                        role: heads.labels.roles[choice.role].clone(),
                        words: start..end + 1,
                        head: choice
                            .head
                            .unwrap_or_else(|| self.chart.head(&scores, start, end, predicate)),
                        confidence: choice.confidence * frame.confidence,
                    });
                }
                frame.particles.sort_unstable();
                order_continuations(&mut frame.arguments);
            }
        }
        Analysis {
            frames,
            arcs,
            ..Analysis::default()
        }
    }
}

/// A frame without its arguments.
fn bare_frame(
    heads: &Heads,
    rows: Rows,
    words: &[&str],
    found: &Predicate,
) -> (FoundFrame, RolePrior) {
    let (predicate, last) = (found.word, found.parts.end - 1);
    let senses = &heads.labels.senses;
    let kind = KINDS[argmax(rows.get(predicate, heads.layout.kind))];
    let prior = RolePrior::new(heads, rows, words, predicate, last);
    let roleset = match prior.best {
        Some(best) => senses.roleset(best).to_owned(),
        None => senses.guess(words[last], kind),
    };
    let is_auxiliary = PredicateKind::of(&roleset, "") == PredicateKind::Auxiliary;
    let frame = FoundFrame {
        predicate,
        particles: found.parts.clone().filter(|&it| it != predicate).collect(),
        lemma: lemma(&roleset).to_owned(),
        kind: if is_auxiliary {
            PredicateKind::Auxiliary
        } else {
            kind
        },
        roleset,
        confidence: found.confidence,
        arguments: Vec::new(),
        explanation: None,
    };
    (frame, prior)
}

/// Picks one predicate's arguments, in the order of the sentence.
#[derive(Default)]
struct Picker {
    /// Of the predicate at hand.
    prior: RolePrior,
    roles: RoleScorer,
    links: Vec<Link>,
    spans: Vec<LinkedSpan>,
    choices: Vec<Choice>,
    kept: Vec<Choice>,
}

impl Picker {
    /// Leaves the role probabilities of `spans` in `roles.logits`, and zeros for the kinds.
    fn classify(&mut self, heads: &Heads, rows: Rows) {
        self.roles
            .score(&heads.layout, &heads.role_weights, rows, &self.spans);
        self.prior.normalise(heads, &mut self.roles.logits);
    }

    /// The most confident choices that neither overlap nor repeat a numbered role.
    fn most_probable(
        &mut self,
        heads: &Heads,
        rows: Rows,
        scores: &Scores,
        chart: &mut Chart,
        predicate: usize,
    ) -> &[Choice] {
        self.links.clear();
        chart.link_marginals(scores, predicate, LEAST_PROBABILITY, &mut self.links);
        self.spans.clear();
        self.spans.extend(self.links.iter().map(|link| LinkedSpan {
            predicate,
            start: link.start,
            end: link.end,
        }));
        self.classify(heads, rows);

        let names = &heads.labels.roles;
        self.choices.clear();
        for ((link, &span), roles) in self
            .links
            .iter()
            .zip(&self.spans)
            .zip(self.roles.logits.chunks_exact(heads.role_logits()))
        {
            for (role, &probability) in roles.iter().enumerate() {
                if role != NO_ROLE && link.probability * probability >= LEAST_PROBABILITY {
                    self.choices.push(Choice::new(
                        heads,
                        span,
                        role,
                        link.probability,
                        probability,
                    ));
                }
            }
        }
        self.choices
            .retain(|choice| choice.confidence >= heads.calibration.threshold);
        self.choices
            .sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        self.kept.clear();
        for choice in &self.choices {
            let clashes = |kept: &Choice| {
                let overlap =
                    kept.span.start <= choice.span.end && choice.span.start <= kept.span.end;
                overlap || (kept.role == choice.role && is_numbered(&names[choice.role]))
            };
            if !self.kept.iter().any(clashes) {
                self.kept.push(*choice);
            }
        }
        self.kept.sort_by_key(|choice| choice.span.start);
        &self.kept
    }

    /// Equations 12 and 13.
    fn of_best_tree(
        &mut self,
        heads: &Heads,
        rows: Rows,
        scores: &Scores,
        chart: &mut Chart,
        viterbi: &Viterbi,
        predicate: usize,
    ) -> &[Choice] {
        const FLOOR: f32 = 1e-4;
        self.links.clear();
        chart.link_marginals(scores, predicate, FLOOR, &mut self.links);
        let segments = viterbi.links(scores, predicate);
        self.spans.clear();
        self.spans.extend(segments.iter().map(|link| LinkedSpan {
            predicate,
            start: link.start,
            end: link.end,
        }));
        self.classify(heads, rows);

        self.kept.clear();
        let all_roles = self.roles.logits.chunks_exact(heads.role_logits());
        for ((segment, &span), roles) in segments.iter().zip(&self.spans).zip(all_roles) {
            let role = argmax(roles);
            if role != NO_ROLE {
                let link = self
                    .links
                    .iter()
                    .find(|link| (link.start, link.end) == (span.start, span.end));
                let choice = Choice::new(
                    heads,
                    span,
                    role,
                    link.map_or(FLOOR, |link| link.probability),
                    roles[role],
                );
                self.kept.push(Choice {
                    head: segment.head,
                    ..choice
                });
            }
        }
        self.kept.sort_by_key(|choice| choice.span.start);
        &self.kept
    }
}

impl Choice {
    fn new(
        heads: &Heads,
        span: LinkedSpan,
        role: usize,
        link_probability: f32,
        role_probability: f32,
    ) -> Self {
        let evidence = Evidence::of_argument(link_probability, role_probability);
        Self {
            span,
            role,
            evidence,
            confidence: heads.calibration.arguments.confidence(evidence),
            head: None,
        }
    }
}

fn is_numbered(role: &str) -> bool {
    matches!(role.as_bytes(), [b'A', b'R', b'G', digit] | [b'A', digit] if digit.is_ascii_digit())
}

/// Names the first piece of a split argument `X`, and a later `X` that it displaces `C-X`.
fn order_continuations(arguments: &mut [FoundArgument]) {
    for index in 0..arguments.len() {
        let Some(role) = arguments[index].role.strip_prefix("C-").map(str::to_owned) else {
            continue;
        };
        if arguments[..index]
            .iter()
            .all(|earlier| earlier.role != role)
        {
            let continued = std::mem::replace(&mut arguments[index].role, role.clone());
            if let Some(later) = arguments[index + 1..]
                .iter_mut()
                .find(|later| later.role == role)
            {
                later.role = continued;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_continuation_follows_its_argument() {
        let mut arguments = ["C-ARG1", "ARG0", "ARG1", "C-ARG2"].map(|role| FoundArgument {
            role: role.to_owned(),
            words: 0..1,
            head: 0,
            confidence: 1.0,
        });
        order_continuations(&mut arguments);
        assert_eq!(
            arguments.map(|argument| argument.role),
            ["ARG1", "ARG0", "C-ARG1", "ARG2"]
        );
    }
}
