//! Crowds and foragers.

use serde::Deserialize;
use terrane::agents::{Food, ForagerSettings, Foragers, Harvest};
use terrane::nav::{Agent, AgentId, AgentSettings, AgentState, Crowd, Navmesh};
use wasm_bindgen::prelude::*;

use super::{GivenWalker, RawNavmesh};
use crate::given::{self, Place, overlay, point, read};
use crate::host::Outcome;
use crate::value::{Js, hash_text, list, object};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct GivenAgent {
    #[serde(default)]
    walker: GivenWalker,
    speed: Option<f64>,
    waits_on_links: Option<bool>,
}

impl GivenAgent {
    fn over(
        self,
        mut settings: AgentSettings,
        nav: &mut Navmesh,
    ) -> terrane::Result<AgentSettings> {
        overlay!(settings, self, speed, waits_on_links);
        settings.walker = self.walker.on(nav)?;
        Ok(settings)
    }
}

crate::records::records! {
    Agent: |own| object! {
        "id": own.id().0, "position": own.position(), "velocity": own.velocity(),
        "state": match own.state() {
            AgentState::Planning => "planning",
            AgentState::Moving => "moving",
            AgentState::Arrived => "arrived",
            AgentState::Blocked => "blocked",
            AgentState::OffMesh => "off_mesh",
            AgentState::OnLink => "on_link",
            _ => "idle",
        },
        "crossing": own.crossing().map(|leg| object! {
            "link": leg.link, "from": leg.from, "to": leg.to, "progress": leg.progress,
        }),
    };
}

fn agent(id: f64) -> terrane::Result<AgentId> {
    given::id(id).map(AgentId)
}

#[wasm_bindgen]
pub struct RawCrowd(Crowd);

#[wasm_bindgen]
impl RawCrowd {
    #[wasm_bindgen(constructor)]
    pub fn new(nav: &mut RawNavmesh, saved: Option<Vec<u8>>) -> Outcome<Self> {
        Ok(Self(saved.map_or(Ok(Crowd::new()), |own| Crowd::from_bytes(&mut nav.0, &own))?))
    }

    pub fn add(
        &mut self,
        nav: &mut RawNavmesh,
        place: &JsValue,
        options: &JsValue,
    ) -> Outcome<f64> {
        let settings = read::<GivenAgent>("the options", options)?
            .over(AgentSettings::default(), &mut nav.0)?;
        let id = match Place::read(place)? {
            Place::Point(own) => self.0.add(&mut nav.0, own, settings),
            Place::Position(own) => self.0.add_at(&mut nav.0, own, settings),
        };
        Ok(id?.0 as f64)
    }

    pub fn remove(&mut self, id: f64) -> Outcome<()> {
        Ok(self.0.remove(agent(id)?)?)
    }

    pub fn go_to(&mut self, id: f64, place: &JsValue) -> Outcome<()> {
        Ok(match Place::read(place)? {
            Place::Point(own) => self.0.go_to(agent(id)?, own),
            Place::Position(own) => self.0.go_to_position(agent(id)?, own),
        }?)
    }

    pub fn follow(&mut self, id: f64, leader: f64) -> Outcome<()> {
        Ok(self.0.follow(agent(id)?, agent(leader)?)?)
    }

    pub fn stop(&mut self, id: f64) -> Outcome<()> {
        Ok(self.0.stop(agent(id)?)?)
    }

    pub fn finish_link(&mut self, id: f64) -> Outcome<()> {
        Ok(self.0.finish_link(agent(id)?)?)
    }

    pub fn set_speed(&mut self, id: f64, speed: f64) -> Outcome<()> {
        Ok(self.0.set_speed(agent(id)?, speed)?)
    }

    pub fn update(&mut self, nav: &mut RawNavmesh, seconds: f64, budget: f64) -> Outcome<()> {
        Ok(self.0.update(&mut nav.0, seconds, given::budget(budget)?)?)
    }

    pub fn agent(&self, id: f64) -> Outcome {
        Ok(self.0.agent(agent(id)?)?.js())
    }

    pub fn agents(&self) -> JsValue {
        self.0.agents().js()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct GivenForagers {
    seed: Option<u64>,
    agent: Option<GivenAgent>,
    foods: Option<Vec<GivenFood>>,
    sight: Option<f64>,
    hungers_in: Option<f64>,
    starves_in: Option<f64>,
    tires_in: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GivenFood {
    kind: String,
    nourishment: f64,
    harvest: GivenHarvest,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum GivenHarvest {
    Pick(f64),
    Graze(f64),
    Take,
}

fn food(given: &GivenFood) -> Food {
    let harvest = match given.harvest {
        GivenHarvest::Pick(seconds) => Harvest::Pick(seconds),
        GivenHarvest::Graze(seconds) => Harvest::Graze(seconds),
        GivenHarvest::Take => Harvest::Take,
    };
    Food::new(&given.kind, given.nourishment, harvest)
}

#[wasm_bindgen]
pub struct RawForagers(Foragers);

#[wasm_bindgen]
impl RawForagers {
    #[wasm_bindgen(constructor)]
    pub fn new(nav: &mut RawNavmesh, options: &JsValue, saved: Option<Vec<u8>>) -> Outcome<Self> {
        let given: GivenForagers = read("the options", options)?;
        let mut settings = ForagerSettings::default();
        overlay!(settings, given, seed, sight, hungers_in, starves_in, tires_in);
        settings.foods = given.foods.map(|all| all.iter().map(food).collect());
        if let Some(agent) = given.agent {
            settings.agent = agent.over(settings.agent, &mut nav.0)?;
        }
        Ok(Self(match saved {
            Some(bytes) => Foragers::from_bytes(&mut nav.0, settings, &bytes)?,
            None => Foragers::new(nav.0.world(), settings)?,
        }))
    }

    pub fn add(&mut self, nav: &mut RawNavmesh, place: &JsValue) -> Outcome<f64> {
        let id = match Place::read(place)? {
            Place::Point(own) => self.0.add(&mut nav.0, own),
            Place::Position(own) => self.0.add_at(&mut nav.0, own),
        };
        Ok(id?.0 as f64)
    }

    pub fn scatter(
        &mut self,
        nav: &mut RawNavmesh,
        centre: &JsValue,
        reach: f64,
        count: &JsValue,
    ) -> Outcome<()> {
        Ok(self.0.scatter(&mut nav.0, point(centre)?, reach, read("the count", count)?)?)
    }

    pub fn remove(&mut self, id: f64) -> Outcome<()> {
        Ok(self.0.remove(agent(id)?)?)
    }

    pub fn update(&mut self, nav: &mut RawNavmesh, seconds: f64, budget: f64) -> Outcome<()> {
        Ok(self.0.update(&mut nav.0, seconds, given::budget(budget)?)?)
    }

    pub fn foragers(&self) -> JsValue {
        list(self.0.foragers().iter().map(|own| {
            let velocity = self.0.crowd().agent(own.id()).map_or([0.0; 2], Agent::velocity);
            object! {
                "id": own.id().0, "position": own.position(), "velocity": velocity, "hunger": own.hunger(),
                "tiredness": own.tiredness(), "meals": own.meals(), "isAlive": own.is_alive(),
                "goal": own.goal(), "action": own.plan().next(),
            }
        }))
    }

    pub fn state_hash(&self) -> String {
        hash_text(self.0.state_hash())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }
}
