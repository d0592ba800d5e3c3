//! The report's comparison of groups.

use crate::summary::comparison::Comparison;
use crate::summary::ranking::{Item, List};
use crate::summary::{Summary, grouped, plural};
use crate::write::html::markup::{Escaped, put};

/// A row for each item, shaded by its own highest rate.
pub(super) fn write_rates(
    summary: &Summary,
    comparison: &Comparison,
    list: List,
    items: &[Item],
    html: &mut String,
) {
    put!(
        html,
        "<h3>{} by {}</h3>\n",
        list.title(),
        Escaped(comparison.by)
    );
    html.push_str(
        "<p class=\"note\">Affirmed per 1,000 statements of the group, with \
         <span class=\"not\">negated</span> below.</p>\n\
         <div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr><td></td>",
    );
    for column in &comparison.columns {
        put!(html, "<th scope=\"col\">{}</th>", Escaped(&column.title));
    }
    html.push_str("</tr></thead>\n");
    for item in items {
        put!(
            html,
            "<tr><th scope=\"row\">{}</th>",
            Escaped(&summary.label(item.subject))
        );
        let row = Vec::from_iter(comparison.columns.iter().zip(comparison.row(item)));
        let rates = row
            .iter()
            .map(|(column, counts)| column.rate(counts.affirmed));
        let highest = rates.fold(f64::MIN_POSITIVE, f64::max);
        for (column, counts) in row {
            let (shade, rate) = (
                column.rate(counts.affirmed) / highest,
                column.rate_text(counts.affirmed),
            );
            put!(
                html,
                "<td style=\"--shade:{shade:.2}\" title=\"{} affirmed, {} negated\">{rate}",
                counts.affirmed,
                counts.negated
            );
            if counts.negated > 0 {
                put!(
                    html,
                    "<small class=\"not\">{}</small>",
                    column.rate_text(counts.negated)
                );
            }
            html.push_str("</td>");
        }
        html.push_str("</tr>\n");
    }
    html.push_str("</table></div>\n");
}

pub(super) fn write_typical(comparison: &Comparison, html: &mut String) {
    put!(
        html,
        "<h2>Typical of each {}</h2>\n",
        Escaped(comparison.by)
    );
    html.push_str("<p class=\"note\">Repeated statements that a group has most in excess of its share.</p>\n<div class=\"cards\">\n");
    for (column, statements) in comparison.columns.iter().zip(comparison.typical()) {
        put!(
            html,
            "<div><b>{}</b> <span class=\"note\">{}</span><ul>",
            Escaped(&column.title),
            plural(column.size, "statement")
        );
        for (label, count) in statements {
            put!(
                html,
                "<li>{} <span class=\"id\">{}</span></li>",
                Escaped(&label),
                grouped(count)
            );
        }
        html.push_str("</ul></div>\n");
    }
    html.push_str("</div>\n");
}
