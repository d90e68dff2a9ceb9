//! A report held against a baseline and a limit.

use std::fmt;

use bytesize::ByteSize;

use super::MemoryReport;
use crate::{Error, Result, printable};

/// What a report must stay within. Both count the host's rows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Limit {
    /// The peak of reserved bytes.
    Peak(u64),
    /// The growth of the [payload](super::Balance::payload_bytes) since a baseline, in percent.
    /// Unlike reserved bytes, that does not depend on the order in which terrain arrived.
    Growth(f64),
}

/// The outcome of [`MemoryReport::judge`]. Printing it gives a line, and another for another scene.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the limit was passed; `None` without one.
    pub is_over: Option<bool>,
    /// The figures, in a sentence.
    pub text: String,
    /// Why the baseline seems to be of another scene, if it does.
    pub other_scene: Option<String>,
}

impl MemoryReport {
    /// Says how much has grown since `baseline`, and whether it keeps to `limit`. `None` with neither.
    ///
    /// # Errors
    /// If growth is limited without a baseline, or to less than 0%.
    pub fn judge(&self, baseline: Option<&Self>, limit: Option<Limit>) -> Result<Option<Verdict>> {
        let growth = baseline.map(|baseline| self.payload_growth(baseline));
        let (is_over, text) = match (limit, growth) {
            (None, None) => return Ok(None),
            (None, Some((_, growth))) => (None, growth),
            (Some(Limit::Growth(most @ 0.0..)), Some((percent, growth))) => {
                let is_over = percent > most;
                let side = if is_over { "over" } else { "within" };
                (Some(is_over), format!("{growth}, which is {side} the limit of {most}%"))
            }
            (Some(Limit::Growth(_)), _) => {
                return Err(Error::invalid(
                    "a limit on growth is at least 0%, and needs a baseline",
                ));
            }
            (Some(Limit::Peak(most)), growth) => {
                let peak = self.peak_reserved_bytes.saturating_add(self.host().reserved_bytes);
                let side = if peak > most { "over" } else { "under" };
                let [own, gap, limit] = [peak, peak.abs_diff(most), most].map(ByteSize);
                let growth = growth.map(|(_, text)| format!("; {text}")).unwrap_or_default();
                let text =
                    format!("the peak of {own} is {gap} {side} the limit of {limit}{growth}");
                (Some(peak > most), text)
            }
        };
        let other_scene = baseline.and_then(|baseline| self.scene_difference(baseline));
        Ok(Some(Verdict { is_over, text, other_scene }))
    }

    /// In percent, and in words.
    fn payload_growth(&self, baseline: &Self) -> (f64, String) {
        let [before, after] = [baseline, self].map(|report| report.balance().payload_bytes);
        let percent = (after as f64 - before as f64) * 100.0 / before.max(1) as f64;
        let [from, to, by] = [before, after, after.abs_diff(before)].map(ByteSize);
        let way = if after > before { "grown" } else { "shrunk" };
        let change = match before {
            _ if before == after => format!("is {to}, as in the baseline"),
            0 => format!("has grown from nothing to {to} since the baseline"),
            _ => format!(
                "has {way} by {:.2}% ({by}) since the baseline, from {from} to {to}",
                percent.abs()
            ),
        };
        (percent, format!("video memory in use {change}"))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outcome =
            self.is_over.map_or("", |is_over| if is_over { "FAILED: " } else { "passed: " });
        write!(formatter, "{outcome}{}", printable(&self.text))?;
        self.other_scene.iter().try_for_each(|why| {
            write!(formatter, "\nthe baseline is of another scene: {}", printable(why))
        })
    }
}
