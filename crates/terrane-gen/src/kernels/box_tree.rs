//! A binary tree of boxes over a list, which finds those that touch a rectangle.

use terrane_base::grid::Rect;

/// Each box, then those around pairs of them, and so on up to one.
pub(crate) struct BoxTree(Vec<Vec<Rect>>);

impl BoxTree {
    /// Boxes that are near in the list should be near on the ground; see `sort_by_place`.
    pub fn new(boxes: Vec<Rect>) -> Self {
        let mut tiers = vec![boxes];
        while let Some(finer) = tiers.last().filter(|finer| finer.len() > 1) {
            tiers.push(finer.chunks(2).map(|two| two[0].joined(&two[two.len() - 1])).collect());
        }
        Self(tiers)
    }

    pub fn get(&self, at: usize) -> &Rect {
        &self.0[0][at]
    }

    /// Around all of them.
    pub fn outermost(&self) -> Option<&Rect> {
        self.0[self.0.len() - 1].first()
    }

    /// Visits, in their order, the boxes that share a sample with `rect`.
    pub fn touching(&self, rect: &Rect, visit: &mut dyn FnMut(usize)) {
        self.descend(self.0.len() - 1, 0, rect, visit);
    }

    fn descend(&self, tier: usize, at: usize, rect: &Rect, visit: &mut dyn FnMut(usize)) {
        if self.0[tier].get(at).is_some_and(|own| own.shared(rect).is_some()) {
            match tier {
                0 => visit(at),
                _ => (0..2).for_each(|child| self.descend(tier - 1, 2 * at + child, rect, visit)),
            }
        }
    }
}

/// Orders things so that each branch of a tree over them holds those on one side of a line.
pub(crate) fn sort_by_place<T>(things: &mut [T], rect: &impl Fn(&T) -> Rect) {
    if things.len() > 2 {
        let all = things.iter().map(rect).fold(rect(&things[0]), |a, b| a.joined(&b));
        let axis = usize::from(all.cells()[1] > all.cells()[0]);
        things.sort_by_key(|own| rect(own).min[axis] + rect(own).max[axis]);
        let (first, second) = things.split_at_mut(things.len().next_power_of_two() / 2);
        sort_by_place(first, rect);
        sort_by_place(second, rect);
    }
}
