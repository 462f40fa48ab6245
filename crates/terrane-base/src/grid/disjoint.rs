//! Disjoint sets of numbers, with path halving.

#[derive(Default)]
pub struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// A new set of one, numbered after the last.
    #[inline]
    pub fn add(&mut self) -> usize {
        self.0.push(self.0.len());
        self.0.len() - 1
    }

    /// The member that stands for the set.
    #[inline]
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// The root of `keeper` stays the root.
    #[inline]
    pub fn join(&mut self, keeper: usize, other: usize) {
        let [keeper, other] = [keeper, other].map(|member| self.root(member));
        self.0[other] = keeper;
    }
}
