//! What the profiler's table, page and panel all say below their advice.

use voxlean::{Advice, MemoryReport};

/// How to read the lines, or why there are none.
pub fn on_advice(report: &MemoryReport, advice: &[Advice]) -> &'static str {
    match advice {
        [_, ..] => "Each figure is of used bytes, for that change alone.",
        [] if report.is_budget_tight() => {
            "None under this budget, which would spend any saving on more terrain or detail."
        }
        [] => "Nothing was found that is sure to save a hundredth or more.",
    }
}
