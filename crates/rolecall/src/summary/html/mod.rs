//! The report for a browser: one file, with no script and no outside request.

mod graph;
mod groups;

use super::comparison::Comparison;
use super::ranking::{Item, List};
use super::{Summary, grouped};
use crate::write::html::markup::{Escaped, put};

const STYLE: &str = include_str!("report.css");

pub(super) fn page(summary: &Summary) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <link rel=\"icon\" href=\"data:,\">\n\
         <title>Who did what to whom</title>\n<body style=\"margin:0\">\n{}</body>\n</html>\n",
        fragment(summary)
    )
}

pub(super) fn fragment(summary: &Summary) -> String {
    let html = &mut format!("<style>{STYLE}</style>\n<div class=\"rolecall-summary\">\n");
    put!(
        html,
        "<h1>Who did what to whom</h1>\n<p>{}</p>\n<p class=\"statuses\">",
        Escaped(&summary.scope())
    );
    for (status, count) in summary.statuses() {
        put!(html, "<span><b>{}</b> {status}</span> ", grouped(count));
    }
    html.push_str("</p>\n");
    graph::write(summary, html);
    let comparison = Comparison::new(summary);
    for list in List::ALL {
        let items = summary.top(list);
        if !items.is_empty() {
            write_list(summary, list, &items, html);
            if let Some(comparison) = &comparison {
                groups::write_rates(summary, comparison, list, &items, html);
            }
        }
    }
    if let Some(comparison) = comparison.filter(|it| !it.columns.is_empty()) {
        groups::write_typical(&comparison, html);
    }
    std::mem::take(html)
        + "<p class=\"note end\">Made by rolecall. A model found these statements, and some are wrong: \
           read the examples before you quote a count.</p>\n</div>\n"
}

fn explanation(list: List) -> &'static str {
    match list {
        List::Statements => "The most frequent that have both an agent and a patient.",
        List::Agents => "Who acts.",
        List::Patients => "What is acted on, changes or is described.",
        List::Verbs => "What happens.",
    }
}

fn write_list(summary: &Summary, list: List, items: &[Item], html: &mut String) {
    put!(
        html,
        "<h2>{}</h2>\n<p class=\"note\">{} Open a line for examples.</p>\n",
        list.title(),
        explanation(list)
    );
    html.push_str(
        "<div class=\"line head\"><span></span><span class=\"legend\"><span><i class=\"asserted\"></i>asserted</span> \
         <span><i class=\"other\"></i>other status</span> <span><i class=\"negated\"></i>negated</span></span>\
         <span>affirmed</span><span>negated</span></div>\n",
    );
    let longest = items[0].counts.mentions() as f64;
    for (place, item) in items.iter().enumerate() {
        let (counts, open) = (item.counts, if place == 0 { " open" } else { "" });
        let label = summary.label(item.subject);
        put!(
            html,
            "<details{open}><summary class=\"line\"><span class=\"label\">{}</span><span class=\"bar\">",
            Escaped(&label)
        );
        let parts = [
            ("asserted", counts.asserted),
            ("other", counts.affirmed - counts.asserted),
            ("negated", counts.negated),
        ];
        for (class, count) in parts.into_iter().filter(|part| part.1 > 0) {
            let width = 100.0 * count as f64 / longest;
            put!(
                html,
                "<i class=\"{class}\" style=\"width:{width:.1}%\" title=\"{count} {class}\"></i>"
            );
        }
        let not = if counts.negated > 0 { "not" } else { "note" };
        put!(
            html,
            "</span><span>{}</span><span class=\"{not}\">{}</span></summary>\n<ul>",
            grouped(counts.affirmed),
            grouped(counts.negated)
        );
        for (negated, limit, mark) in [(false, 2, ""), (true, 1, "<b class=\"not\">negated</b> ")] {
            for example in item.examples(negated, limit) {
                put!(
                    html,
                    "<li>{mark}{} <span class=\"id\">{}</span></li>",
                    Escaped(&example.text),
                    Escaped(&example.id)
                );
            }
        }
        html.push_str("</ul></details>\n");
    }
}
