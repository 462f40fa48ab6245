#nullable enable
using System;
using System.Linq;
using System.Numerics;
using Terrane;
using static Program;

/// <summary>Villages, their roads, and a stage of the game's own.</summary>
internal static class Settling
{
    public static void VisitVillages()
    {
        using World world = World.Open("riverlands", new WorldSettings { Axes = Axes.LeftHanded });
        Site capital = world.NearestSite(default, 1e9, world.SiteKinds.ToList().IndexOf("capital"))!.Value;
        Vec2 middle = new(capital.Position.X, capital.Position.Z);
        Require(Math.Abs(world.Height(middle)!.Value - capital.Position.Y) < 0.05, "a site is on the ground");
        Vector3 ahead = Vector3.Transform(Vector3.UnitZ, capital.Rotation);
        Require(Math.Abs(Math.Atan2(-ahead.X, -ahead.Z) * 180 / Math.PI + 180 - capital.Heading) < 0.1, "it faces its heading");
        SiteRoad road = world.SiteRoadsIn(Area.Around(middle, 2000)).First(own => own.Bridges.Length > 0);
        Require(world.FindSite(road.To)!.Value.Position.Z == road.Points[^1].Z && world.FindSite("none") is null, "a road ends at its site");
        Require(world.FeaturesIn(Area.Around(middle, 1)).Sites.Single().Id == world.SitesIn(Area.Around(middle, 1))[0].Id, "the lists agree");

        using TerrainStream stream = new(world, new StreamSettings { SiteRange = 3000 });
        ulong body = stream.AddBody(road.Bridges[0].From);
        Change[] changes = stream.Load().ToArray();
        Change bridge = changes.Single(own => own.Kind == ChangeKind.AddBridge && stream.Bridge(own.Id).Id == road.Bridges[0].Id);
        Change site = changes.Single(own => own.Kind == ChangeKind.AddSite && stream.Site(own.Id).Id == road.From);
        Require(stream.BridgeModel(bridge.Id).Length > 30, "a bridge has a model");
        stream.RemoveObserver(body);
        Require(stream.Load().ToArray().Any(own => own.Kind == ChangeKind.RemoveSite && own.Id == site.Id), "sites stream out");

        Vec3 from = road.Bridges[0].From, to = road.Bridges[0].To, down = new(0, -1, 0);
        Vec3 over = new((from.X + to.X) / 2, (from.Y + to.Y) / 2 + 1, (from.Z + to.Z) / 2);
        StructureId deck = world.Raycast(over, down, 2)!.Value.Structure!.Value;
        Require(world.FindStructure(deck) is { ModelName: "bridge", IsWalkable: true, Prop: null }, "a bridge is a structure");
        Require(deck.Equals(road.Bridges[0].Structure), "it names that structure");
        world.RemoveStructure(deck);
        Require(world.Raycast(over, down)!.Value.Structure is null, "it can be torn down");
        Structure house = world.StructuresIn(Area.Around(middle, capital.Radius)).First(own => own.Prop != null);
        Hit roof = world.Raycast(new(house.Position.X, house.Bounds.Max.Y + 1, house.Position.Z), down, hitsProps: true)!.Value;
        Require(roof.Structure.Equals(house.Id) && roof.Prop.Equals(house.Prop), "a building is a structure and a prop");
    }

    public static void RunOwnStage()
    {
        const string Recipe = "preset = 'riverlands'\nstage = [{ name = 'north', after = 'roads' }]\n"
            + "site = [{ name = 'fort', spacing = 700, fields = { cold = [1, 1] } }]";
        Stage stage = new("north", 1)
        {
            Moves = (0, 10),
            Heights = grid =>
            {
                for (int at = 0; at < grid.Places.Count; at++)
                {
                    grid.Heights[at] += grid.Places[at].Y > 5e5 ? throw new OverflowException() : grid.Places[at].Y > 0 ? 10 : 0;
                }
            },
            Materials = grid =>
            {
                for (int at = 0, snow = grid.Material("snow"); at < grid.Places.Count; at++)
                {
                    grid.Paint(at, snow, grid.Places[at].Y > 0 ? 1 : 0);
                }
            },
            Fields = { ["cold"] = (point, _) => point.Y > 0 ? 1 : 0 },
            Sites = (_, position, _) => position.X > 0 ? 1 : 0,
            Props = (kind, _, _) => kind == "bush" ? 1 : 0,
        };
        using World world = World.FromRecipe(Recipe, new WorldSettings { Axes = Axes.LeftHanded, Stages = { stage } });
        GC.Collect();
        world.CheckStages(Area.Around(default, 500));
        Require(world.Height(new(0, 1)) - world.Height(new(0, 0)) > 9, "a stage works in the game's axes");
        Require(world.Materials[world.GroundAt(new(0, 50))!.Value.Material] == "snow", "it paints");
        Site[] forts = world.SitesIn(Area.Around(default, 2000));
        Require(forts.Length > 0 && forts.All(own => own.Position.X > 0 && own.Position.Z > 0), "its field and its veto hold");
        Prop[] props = new Prop[10000];
        Require(props.Take(world.Props(Area.Around(new(0, -300), 300), props)).Select(own => world.PropKinds[own.Kind].Name).Distinct().Single() == "bush", "it vetoes props");
        foreach (Action fails in new Action[] { () => world.Height(new(0, 6e5)), () => World.FromRecipe(Recipe) })
        {
            try
            {
                fails();
                Require(false, "a failed or missing stage is an error");
            }
            catch (TerraneException error)
            {
                Require(error.Kind == ErrorKind.Stage && error.Message.Contains("`north`") && stage.Failure is OverflowException, error.Message);
            }
        }
    }
}
