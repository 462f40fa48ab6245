#nullable enable
using System;
using System.Linq;
using Terrane;
using static Program;

/// <summary>Storeys, doors, links, costs and long routes. In Unity's axes, north is +z.</summary>
internal static class Walking
{
    public static void GoUpstairsAndJump()
    {
        using World world = Building.OpenPlain();
        using Model house = Model.House();
        using Navmesh navmesh = new(world);
        world.AddModel("house", house);
        world.AddStructure("house", new(32, 0, 32));
        Vec3 yard = new(32, 0, 20), upstairs = new(32, 3.2, 31);
        Require(IsNear(navmesh.NearestPosition(new(32, 3, 31), 1)!.Value, upstairs), "a height chooses a storey");
        Require(IsNear(navmesh.FindPathBetween(yard, new(32, double.NaN, 31)).Corners[^1], new(32, 0.2, 31)), "without one it is the ground floor");
        Require(navmesh.FindPathBetween(yard, upstairs, new Walker(0.4).With(height: 2.5)).Status == PathStatus.Unreachable, "a giant is too tall for the doorway");
        Require(navmesh.FindPathBetween(yard, upstairs, new Walker(0.4).With(step: 0.1)).Status == PathStatus.Unreachable, "a cart cannot take steps");

        Walker owner = new Walker(0.4).With(groups: 2);
        ulong door = world.AddMarker(new Door(new(32, 0.2, 28.1), 1.6, 2.3));
        ulong request = navmesh.RequestPathBetween(yard, upstairs, owner);
        Require(navmesh.PathDetails(request).Status == PathStatus.Pending, "a request waits for an update");
        navmesh.Update(0, double.PositiveInfinity);
        Require(navmesh.PathDetails(request).Status == PathStatus.Unreachable, "a door is shut");
        world.SetOpen(door, 2);
        navmesh.Update(0, double.PositiveInfinity);
        Require(navmesh.PathDetails(request) is { Status: PathStatus.Found, Revision: 2 }, "it opens to its owner");
        Require(navmesh.FindPathBetween(yard, upstairs).Status == PathStatus.Unreachable, "and to no one else");

        ulong agent = navmesh.AddAgentAt(yard, 3, owner, waitsOnLinks: true);
        navmesh.GoToPosition(agent, upstairs);
        Require(IsNear(WalkUntil(navmesh, AgentState.Arrived).Position, upstairs, 0.5) && navmesh.Crossing(agent) is null, "an agent climbs the stairs");
        RequireRefusal(ErrorKind.Argument, () => navmesh.FinishLink(agent), "finishing no link");

        Vec3 foot = new(32, 0, 23), balcony = new(32, 3.2, 26.8);
        ulong ladder = world.AddMarker(new Link(foot, balcony) { Kind = "ladder", BothWays = true, Cost = 5 });
        PathDetails way = navmesh.FindPathBetween(upstairs, yard, owner);
        PathLink leg = way.Links.Single();
        Require(leg.Link.Id == ladder && leg.IsReversed && IsNear(way.Corners[leg.Corner], balcony), "a path takes a ladder down");
        Require(Math.Abs(way.Cost - (4.2 + 5 + 3)) < 0.05, "at the ladder's cost");
        navmesh.GoToPosition(agent, yard);
        WalkUntil(navmesh, AgentState.OnLink);

        using Navmesh restored = new(world);
        RequireRefusal(ErrorKind.Format, () => navmesh.RestoreAgents(new byte[] { 1, 2, 3 }), "junk for agents");
        restored.RestoreAgents(navmesh.SaveAgents());
        Vec3[] ends = new[] { navmesh, restored }.Select(own =>
        {
            ulong climber = WalkUntil(own, AgentState.OnLink).Id;
            Require(own.Crossing(climber) is { Link: { Kind: "ladder" }, IsReversed: true, Progress: 0 } crossing && IsNear(crossing.To, foot), "the game is told to play it");
            own.FinishLink(climber);
            return WalkUntil(own, AgentState.Arrived).Position;
        }).ToArray();
        Require(IsNear(ends[0], yard, 0.5) && ends[0].Equals(ends[1]), "it walks on, and so does its saved self");
    }

    /// <summary>Moves the one agent on, for at most 20 s.</summary>
    private static Agent WalkUntil(Navmesh navmesh, AgentState state)
    {
        Span<Agent> agents = stackalloc Agent[1];
        for (int step = 0; step == 0 || agents[0].State != state; step++)
        {
            Require(step < 200, $"an agent that is {agents[0].State} at {agents[0].Position} comes to be {state}");
            navmesh.Update(0.1, double.PositiveInfinity);
            navmesh.Agents(agents);
        }
        return agents[0];
    }

    public static void PayCosts()
    {
        using World world = Building.OpenPlain();
        using Navmesh navmesh = new(world);
        world.AddMarker(new Zone("fire", new(20, 27), new(28, 27), new(28, 40), new(20, 40)));
        PathDetails Cross(params Cost[] costs) => navmesh.FindPathBetween(new(16, 0, 30), new(32, 0, 30), new Walker(0).With(costs: navmesh.AddCosts(costs)));
        PathDetails round = Cross(Cost.Zone("fire", 10));
        Require(Math.Abs(round.Cost - (5 + 8 + 5)) < 0.9 && round.Corners.Min(own => own.Z) < 27.1, "a path skirts a fire by the south");
        PathDetails straight = Cross(Cost.Material("turf", 2), Cost.Biome("plain", 1.5), Cost.Slope(10, 5), Cost.Road(0.3), Cost.Water(7));
        Require(Math.Abs(straight.Cost - 16 * 2 * 1.5) < 0.5, "the factors that apply multiply");
        RequireRefusal(ErrorKind.Argument, () => navmesh.AddCosts(Cost.Material("lava", 2)), "an unknown material");
        RequireRefusal(ErrorKind.Argument, () => navmesh.AddCosts(Cost.Road(0)), "a free road");
    }

    public static void StartLongRoute()
    {
        using World world = Building.OpenPlain();
        using Navmesh navmesh = new(world);
        PathDetails start = navmesh.FindPathBetween(default, new(0, 0, 5000), ahead: 200);
        Require(start.Status == PathStatus.Partial && start.Corners[^1].Z is > 100 and < 1000, "only the start of a long route is found");
        Require(IsNear(start.Onward[^1], new(0, 0, 5000), 100), "the rest is rough");
    }
}
