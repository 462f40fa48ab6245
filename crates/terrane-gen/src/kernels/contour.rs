//! The line on which a grid of values is zero, by marching squares.

/// East and south along each side of a cell, going round it.
const STEPS: [[isize; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// The longest closed line around values above 0, in columns and rows. Past the grid, none is.
pub(crate) fn longest(values: &[f32], size: [usize; 2]) -> Option<Vec<[f64; 2]>> {
    let index = |[column, row]: [isize; 2]| {
        ((column as usize) < size[0] && (row as usize) < size[1])
            .then(|| row as usize * size[0] + column as usize)
    };
    let value = |place: [isize; 2]| index(place).map_or(-1.0, |at| values[at]);
    let step = |[column, row]: [isize; 2], side: usize| {
        [column + STEPS[side % 4][0], row + STEPS[side % 4][1]]
    };
    let (mut is_walked, mut longest) = (vec![false; values.len()], Vec::new());
    for first in 0..values.len() {
        let start = [(first % size[0]) as isize, (first / size[0]) as isize];
        if is_walked[first] || values[first] <= 0.0 || value(step(start, 0)) > 0.0 {
            continue;
        }
        // From a node inside, across the line to its neighbour on `side`.
        let (mut inside, mut side, mut line) = (start, 0, Vec::new());
        while line.is_empty() || (inside, side) != (start, 0) {
            let (own, outside) = (value(inside), step(inside, side));
            let share = f64::from(own / (own - value(outside)));
            line.push([0, 1].map(|axis| inside[axis] as f64 + share * STEPS[side][axis] as f64));
            index(inside).filter(|_| side == 0).into_iter().for_each(|at| is_walked[at] = true);
            let (ahead, corner) = (step(inside, side + 1), step(outside, side + 1));
            (inside, side) = match (value(ahead) > 0.0, value(corner) > 0.0) {
                (_, true) => (corner, (side + 3) % 4),
                (true, false) => (ahead, side),
                (false, false) => (inside, (side + 1) % 4),
            };
        }
        if line.len() > longest.len() {
            longest = line;
        }
    }
    (!longest.is_empty()).then_some(longest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_larger_of_two_discs_is_outlined_on_its_rim() {
        let from = |[x, z]: [f64; 2], centre: [f64; 2]| libm::hypot(x - centre[0], z - centre[1]);
        let value = |at: usize| {
            let place = [(at % 40) as f64, (at / 40) as f64];
            (3.0 - from(place, [5.0, 5.0])).max(10.0 - from(place, [25.5, 17.2])) as f32
        };
        let line = longest(&Vec::from_iter((0..40 * 30).map(value)), [40, 30]).unwrap();
        assert!(
            line.len() > 60
                && line.iter().all(|&point| (from(point, [25.5, 17.2]) - 10.0).abs() < 0.05)
        );
        assert_eq!(longest(&[0.0; 4], [2, 2]), None);
    }
}
