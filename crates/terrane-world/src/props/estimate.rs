//! Tells from a sample of its plots that an area holds too many props to list.

use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_base::noise::hash::Seed;
use terrane_gen::props::Plot;

use super::PropIndex;

/// Plots in the first sample. Each after it has a quarter more, up to a quarter of them all.
const FIRST_SAMPLE: usize = 16;

impl PropIndex {
    /// Whether `plots` surely hold over `most` props of these kinds within `area`. The same world
    /// always gives the same answer. Where it is close, only a full count can tell.
    pub(super) fn is_far_too_crowded(
        &self,
        plots: &[Plot],
        area: &Area,
        kinds: &[usize],
        most: usize,
    ) -> Result<bool> {
        let allowed = most as f64 / plots.len() as f64;
        if kinds.iter().map(|&kind| self.unedited.most_on_a_plot(kind)).sum::<f64>() <= allowed {
            return Ok(false);
        }
        let mut counts: Vec<Result<usize>> = Vec::new();
        let sizes = std::iter::successors(Some(FIRST_SAMPLE), |size| Some(size + size / 4));
        for size in sizes.take_while(|&size| size <= plots.len() / 4) {
            let (known, mut sample) = (counts.len(), Vec::new());
            counts.resize_with(size, || Ok(0));
            for &kind in kinds {
                self.ground.runtime.for_each(
                    counts.iter_mut().enumerate().skip(known),
                    |(draw, count)| {
                        let share = Seed(0).with(draw as u64).unit_pair()[0];
                        let (plot, mut props) =
                            (plots[(share * plots.len() as f64) as usize], Vec::new());
                        let read = self
                            .props_where(plot, kind, |at| area.contains(at), &mut props)
                            .and(count.clone());
                        *count = read.map(|before| before + props.len());
                    },
                );
                sample =
                    counts.iter().map(|count| Ok(count.clone()? as f64)).collect::<Result<_>>()?;
                if least_mean(&sample) > allowed {
                    return Ok(true);
                }
            }
            if mean(&sample) <= allowed {
                break;
            }
        }
        Ok(false)
    }
}

fn mean(sample: &[f64]) -> f64 {
    sample.iter().sum::<f64>() / sample.len() as f64
}

/// A bound that the mean of all plots is under by a chance of at most about one in a thousand.
fn least_mean(sample: &[f64]) -> f64 {
    let (mean, size) = (mean(sample), sample.len() as f64);
    let squares: f64 = sample.iter().map(|count| (count - mean) * (count - mean)).sum();
    let standard_error = (squares / (size - 1.0) / size).sqrt();
    // The second margin is for bare plots, which a small sample of even ones may all have missed.
    mean - (4.5 * standard_error).max(mean * 7.0 / size)
}
