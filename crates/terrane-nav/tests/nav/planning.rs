//! Plans against exhaustive search, and minds that carry them out.

use std::sync::Arc;

use terrane::agents::{Action, Facts, Goal, Mind, NoPlan, Planner};

use crate::support::Random;

const FACTS: [&str; 4] = ["a", "b", "c", "d"];
/// Each fact runs from 0 to 2, so there are this many states.
const STATES: usize = 81;

fn value(state: usize, fact: usize) -> usize {
    state / 3_usize.pow(fact as u32) % 3
}

#[test]
fn plans_are_as_cheap_as_exhaustive_search_finds() {
    let mut outcomes = [0; 2];
    for seed in 0..400 {
        let mut random = Random(seed);
        let mut below = |limit: usize| random.bits() as usize % limit;
        // For each action: its cost, and the state that it leads to from each state, if any.
        let (mut actions, mut tables) = (Vec::new(), Vec::new());
        for number in 0..3 + below(8) {
            let (cost, [needed, least, set, new, raised]) =
                (below(5) as f64, [below(4), below(3), below(4), below(3), below(4)]);
            let action = Action::new(&number.to_string(), cost)
                .needs(FACTS[needed], least as i32..)
                .needs(FACTS[raised], ..2);
            actions.push(action.adds(FACTS[raised], 1).sets(FACTS[set], new as i32));
            let after = |state: usize| {
                let state = state + 3_usize.pow(raised as u32);
                state + new * 3_usize.pow(set as u32) - value(state, set) * 3_usize.pow(set as u32)
            };
            let table: Vec<_> = (0..STATES)
                .map(|state| {
                    (value(state, needed) >= least && value(state, raised) < 2)
                        .then(|| after(state))
                })
                .collect();
            tables.push((cost, table));
        }
        let (start, wants) = (below(STATES), [(); 2].map(|()| (below(4), below(3))));
        let mut costs = [f64::INFINITY; STATES];
        costs[start] = 0.0;
        for (state, (cost, table)) in (0..STATES * STATES)
            .flat_map(|round| tables.iter().map(move |table| (round % STATES, table)))
        {
            if let Some(next) = table[state] {
                costs[next] = costs[next].min(costs[state] + cost);
            }
        }
        let is_met =
            |state: usize| wants.iter().all(|&(fact, wanted)| value(state, fact) == wanted);
        let least = (0..STATES)
            .filter(|&state| is_met(state))
            .map(|state| costs[state])
            .fold(f64::INFINITY, f64::min);
        let facts = (0..4)
            .fold(Facts::new(), |facts, fact| facts.with(FACTS[fact], value(start, fact) as i32));
        let goal = wants.iter().fold(Goal::new("goal", 0), |goal, &(fact, wanted)| {
            goal.wants(FACTS[fact], wanted as i32)
        });
        match Planner::new(actions, []).unwrap().plan(&facts, &goal) {
            Ok(plan) => {
                let end = plan.actions.iter().fold(start, |state, name| {
                    tables[name.parse::<usize>().unwrap()].1[state].unwrap()
                });
                assert!(plan.cost == least && is_met(end), "seed {seed}: {plan:?} against {least}");
            }
            Err(why) => assert!(why == NoPlan::Impossible && least.is_infinite(), "seed {seed}"),
        }
        outcomes[usize::from(least.is_finite())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn a_plan_may_undo_part_of_its_goal_on_the_way() {
    let actions = [
        Action::new("open", 1.0).sets("shut", false),
        Action::new("enter", 1.0).needs("shut", false).sets("inside", true),
        Action::new("shut", 1.0).sets("shut", true),
    ];
    let goal = Goal::new("hide", 0).wants("inside", true).wants("shut", true);
    let plan = Planner::new(actions, []).unwrap().plan(&Facts::new().with("shut", true), &goal);
    assert_eq!(plan.unwrap().actions, ["open", "enter", "shut"]);
}

#[test]
fn an_endless_search_stops_at_its_limit_and_bad_actions_are_refused() {
    let mut planner = Planner::new([Action::new("pair", 1.0).adds("socks", 2)], []).unwrap();
    planner.set_limit(100).unwrap();
    let plan = |socks| {
        planner
            .plan(&Facts::new(), &Goal::new("odd", 0).wants("socks", socks))
            .map(|plan| plan.cost)
    };
    assert_eq!([plan(8), plan(7)], [Ok(4.0), Err(NoPlan::LimitReached)]);
    assert!(
        Planner::new([Action::new("a", f64::NAN)], [])
            .unwrap_err()
            .to_string()
            .contains("cost of `a`")
    );
    assert!(
        Planner::new([Action::new("a", 1.0), Action::new("a", 2.0)], [])
            .unwrap_err()
            .to_string()
            .contains("two actions")
    );
}

fn woodcutter() -> Mind {
    let actions = [
        Action::new("fetch axe", 1.0).sets("has axe", true),
        Action::new("chop", 1.0).needs("has axe", true).adds("wood", 2),
        Action::new("gather", 4.0).adds("wood", 1),
        Action::new("flee", 1.0).sets("is safe", true),
    ];
    let goals = [
        Goal::new("stock up", 0).wants("wood", 4..),
        Goal::new("survive", 5).when("sees wolf", true).wants("is safe", true),
    ];
    Mind::new(Arc::new(Planner::new(actions, goals).unwrap()), Facts::new())
}

#[test]
fn a_mind_plans_again_when_its_world_changes() {
    let mut mind = woodcutter();
    assert_eq!(mind.think(0.1), Some("fetch axe"));
    mind.succeed();
    assert_eq!(
        (mind.goal(), Vec::from_iter(mind.plan())),
        (Some("stock up"), vec!["chop", "chop"])
    );
    mind.set("has axe", false);
    assert_eq!(mind.think(0.1), Some("fetch axe"));
    mind.set("sees wolf", true);
    assert_eq!(mind.think(0.1), Some("flee"));
    mind.succeed();
    mind.set("wood", 9);
    assert_eq!(mind.think(0.1), None);
}

#[test]
fn an_agent_plans_again_after_every_failure() {
    let mut mind = woodcutter();
    for _ in 0..3 {
        assert_eq!(mind.think(6.0), Some("fetch axe"));
        mind.fail(5.0);
        assert_eq!(mind.think(0.1), Some("gather"));
        mind.fail(5.0);
        assert_eq!(mind.think(0.1), None);
    }
}
