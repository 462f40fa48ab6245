//! Tells the game when an agent jumps, climbs or teleports, and hears when that is over.

use bevy::prelude::*;
use terrane::Link;

use super::members::Agents;
use crate::origin::TerrainOrigin;
use crate::query::ok_or_log;

/// A [`NavAgent`](super::NavAgent) has come to a link. If its settings say `waits_on_links`, its `Transform`
/// is yours to animate until you send [`FinishLink`]. Otherwise it glides across.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct LinkReached {
    /// Who.
    pub agent: Entity,
    /// With its id and its kind.
    pub link: Link,
    /// Where the agent's feet are, in Bevy's coordinates.
    pub from: Vec3,
    /// Where they will be.
    pub to: Vec3,
}

/// Puts an agent at the far end of the link that it is on. It walks on from there.
#[derive(Message, Clone, Copy, Debug)]
pub struct FinishLink(pub Entity);

pub(super) fn finish(agents: ResMut<Agents>, mut finished: MessageReader<FinishLink>) {
    let Agents { crowd, walkers, .. } = agents.into_inner();
    for FinishLink(agent) in finished.read() {
        if let Some(member) = walkers.get(agent) {
            ok_or_log(crowd.finish_link(member.id));
        }
    }
}

pub(super) fn announce(
    (agents, origin): (ResMut<Agents>, Res<TerrainOrigin>),
    mut entered: MessageWriter<LinkReached>,
) {
    let Agents { crowd, walkers, .. } = agents.into_inner();
    for (&agent, member) in walkers.iter_mut() {
        let crossing = crowd.agent(member.id).ok().and_then(|own| own.crossing());
        let ends = crossing.map(|own| [own.from, own.to]);
        if std::mem::replace(&mut member.link, ends) != ends
            && let Some(crossing) = crossing
        {
            let [from, to] = [crossing.from, crossing.to].map(|end| origin.to_local(end));
            entered.write(LinkReached { agent, link: crossing.link.clone(), from, to });
        }
    }
}
