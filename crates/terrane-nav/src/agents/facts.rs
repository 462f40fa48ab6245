//! Facts, and the actions and goals that use them.

use std::collections::BTreeMap;
use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};

/// What an agent knows: whole numbers by name. `true` is 1, and a fact that was never set is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Facts(pub(super) BTreeMap<String, i32>);

impl Facts {
    /// With every fact 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same, with one fact set.
    pub fn with(mut self, fact: &str, value: impl Into<i32>) -> Self {
        self.set(fact, value);
        self
    }

    /// Says whether that changed it.
    pub fn set(&mut self, fact: &str, value: impl Into<i32>) -> bool {
        let value = value.into();
        let is_new = self.get(fact) != value;
        if value == 0 {
            self.0.remove(fact);
        } else if is_new {
            self.0.insert(fact.into(), value);
        }
        is_new
    }

    /// 0 if it was never set.
    pub fn get(&self, fact: &str) -> i32 {
        self.0.get(fact).copied().unwrap_or(0)
    }

    pub(super) fn meet(&self, conditions: &[(String, Values)]) -> bool {
        conditions.iter().all(|(fact, values)| values.contain(self.get(fact)))
    }

    pub(super) fn apply(&mut self, action: &Action) {
        for (fact, effect) in &action.effects {
            self.set(fact, effect.on(self.get(fact)));
        }
    }
}

/// The values of a fact that meet a condition: a `bool`, a number, or a range such as `3..`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Values {
    least: i64,
    most: i64,
}

impl Values {
    pub(super) fn contain(self, value: i32) -> bool {
        (self.least..=self.most).contains(&value.into())
    }
}

macro_rules! values_from {
    ($($given:ident: $kind:ty => $least:expr, $most:expr;)*) => {$(
        impl From<$kind> for Values {
            fn from($given: $kind) -> Self {
                Self { least: i64::from($least), most: i64::from($most) }
            }
        }
    )*};
}

values_from! {
    value: bool => value, value;
    value: i32 => value, value;
    range: Range<i32> => range.start, i64::from(range.end) - 1;
    range: RangeFrom<i32> => range.start, i32::MAX;
    range: RangeInclusive<i32> => *range.start(), *range.end();
    range: RangeTo<i32> => i32::MIN, i64::from(range.end) - 1;
    range: RangeToInclusive<i32> => i32::MIN, range.end;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Effect {
    Set(i32),
    Add(i32),
}

impl Effect {
    pub fn on(self, value: i32) -> i32 {
        match self {
            Self::Set(new) => new,
            Self::Add(more) => value.saturating_add(more),
        }
    }
}

/// Something that an agent can do. The game carries it out; the planner knows only this of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub(super) name: String,
    pub(super) cost: f64,
    pub(super) needs: Vec<(String, Values)>,
    pub(super) effects: Vec<(String, Effect)>,
}

impl Action {
    /// `cost` is 0 or more, in any unit that all actions share.
    pub fn new(name: &str, cost: f64) -> Self {
        Self { name: name.into(), cost, needs: Vec::new(), effects: Vec::new() }
    }

    /// Adds a precondition.
    pub fn needs(mut self, fact: &str, values: impl Into<Values>) -> Self {
        self.needs.push((fact.into(), values.into()));
        self
    }

    /// Adds an effect: the fact takes this value.
    pub fn sets(mut self, fact: &str, value: impl Into<i32>) -> Self {
        self.effects.push((fact.into(), Effect::Set(value.into())));
        self
    }

    /// Adds an effect: the fact rises by `amount`, or falls if that is negative.
    pub fn adds(mut self, fact: &str, amount: i32) -> Self {
        self.effects.push((fact.into(), Effect::Add(amount)));
        self
    }
}

/// A state of the facts that an agent tries to reach.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub(super) name: String,
    pub(super) priority: i32,
    pub(super) when: Vec<(String, Values)>,
    pub(super) wants: Vec<(String, Values)>,
}

impl Goal {
    /// Of the goals that are unmet and can be met, the one of highest `priority` is pursued.
    pub fn new(name: &str, priority: i32) -> Self {
        Self { name: name.into(), priority, when: Vec::new(), wants: Vec::new() }
    }

    /// Adds to what must hold for it to be met.
    pub fn wants(mut self, fact: &str, values: impl Into<Values>) -> Self {
        self.wants.push((fact.into(), values.into()));
        self
    }

    /// Adds to what must hold for it to be taken up.
    pub fn when(mut self, fact: &str, values: impl Into<Values>) -> Self {
        self.when.push((fact.into(), values.into()));
        self
    }
}
