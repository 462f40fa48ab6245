#nullable enable
using System;
using System.Runtime.InteropServices;
using Terrane.Native;
using static Terrane.Interop;

namespace Terrane
{
    /// <summary>Who walks. A navmesh takes 64 different ones.</summary>
    public readonly struct Walker
    {
        internal readonly TerraneWalker Native;

        /// <param name="radius">The distance that it keeps from whatever blocks it; 0 touches walls.</param>
        /// <param name="maxSlope">The steepest ground that it stands on, in degrees.</param>
        /// <param name="maxDepth">The deepest water that it wades through.</param>
        public unsafe Walker(double radius, float? maxSlope = null, double? maxDepth = null)
        {
            TerraneWalker own = Usual();
            (own.radius, own.max_slope, own.max_depth) = (radius, maxSlope ?? own.max_slope, maxDepth ?? own.max_depth);
            Native = own;
        }

        private Walker(TerraneWalker own) => Native = own;

        /// <summary>The same walker, with what is not null changed.</summary>
        /// <param name="height">The headroom that it needs under a structure, from 0.2 to 64 m.</param>
        /// <param name="step">How far it steps up or down at a structure's edge. At most half its height.</param>
        /// <param name="groups">A bit for each of its groups. It passes the doors and links that are open to any of them.</param>
        /// <param name="costs">From <see cref="Navmesh.AddCosts"/>; 0 is none.</param>
        public Walker With(double? height = null, double? step = null, uint? groups = null, ulong? costs = null)
        {
            TerraneWalker own = Resolved;
            (own.height, own.step, own.groups, own.costs) = (height ?? own.height, step ?? own.step, groups ?? own.groups, costs ?? own.costs);
            return new(own);
        }

        private static unsafe TerraneWalker Usual()
        {
            TerraneWalker own;
            Check(Api.terrane_walker_init(&own, (uint)sizeof(TerraneWalker)));
            return own;
        }

        /// <summary><c>default</c> stands for the library's usual walker.</summary>
        internal TerraneWalker Resolved => Native.size == 0 ? Usual() : Native;
    }

    /// <summary>What is left null has the library's default.</summary>
    public sealed class NavSettings
    {
        /// <summary>A search gives up after this many tiles.</summary>
        public uint? MaxTiles;
        /// <summary>Longer routes, in metres, are approximate.</summary>
        public double? ExactRange;
        /// <summary>Caps on memory.</summary>
        public ulong? CacheBytes, SearchBytes;

        internal unsafe TerraneNavSettings Native()
        {
            TerraneNavSettings own;
            Check(Api.terrane_nav_settings_init(&own, (uint)sizeof(TerraneNavSettings)));
            (own.max_tiles, own.exact_range) = (MaxTiles ?? own.max_tiles, ExactRange ?? own.exact_range);
            (own.cache_bytes, own.search_bytes) = (CacheBytes ?? own.cache_bytes, SearchBytes ?? own.search_bytes);
            return own;
        }
    }

    public enum PathStatus : uint
    {
        Pending = Api.TERRANE_PATH_PENDING,
        Found = Api.TERRANE_PATH_FOUND,
        /// <summary>It ends at the nearest point to the goal that can be reached.</summary>
        Unreachable = Api.TERRANE_PATH_UNREACHABLE,
        StartOffMesh = Api.TERRANE_PATH_START_OFF_MESH,
        GoalOffMesh = Api.TERRANE_PATH_GOAL_OFF_MESH,
        LimitReached = Api.TERRANE_PATH_LIMIT_REACHED,
        /// <summary>It is the first part of a long route. Ask again from near its end.</summary>
        Partial = Api.TERRANE_PATH_PARTIAL,
    }

    public readonly struct PathResult
    {
        private readonly TerranePath own;

        internal PathResult(TerranePath own, uint count) => (this.own, PointCount) = (own, (int)count);

        public PathStatus Status => (PathStatus)own.status;
        /// <summary>Its start, corners and end. If the span had no room for all, it holds the first.</summary>
        public int PointCount { get; }
        /// <summary>As seen from above.</summary>
        public double Length => own.length;
        public bool IsApproximate => own.is_approximate != 0;
        /// <summary>Of a requested path: how often it has been planned.</summary>
        public ulong Revision => own.revision;
    }

    public enum AgentState : uint
    {
        Idle = Api.TERRANE_AGENT_IDLE,
        Planning = Api.TERRANE_AGENT_PLANNING,
        Moving = Api.TERRANE_AGENT_MOVING,
        Arrived = Api.TERRANE_AGENT_ARRIVED,
        /// <summary>It is as near as the ground lets it be, and sets off again if a way opens.</summary>
        Blocked = Api.TERRANE_AGENT_BLOCKED,
        OffMesh = Api.TERRANE_AGENT_OFF_MESH,
        /// <summary>It jumps, climbs or teleports: see <see cref="Navmesh.Crossing"/>.</summary>
        OnLink = Api.TERRANE_AGENT_ON_LINK,
    }

    public readonly struct Agent
    {
        private readonly TerraneAgent own;

        internal Agent(TerraneAgent own) => this.own = own;

        public ulong Id => own.id;
        public Vec3 Position => Vec3.Of(own.position);
        /// <summary>On the map, in metres a second.</summary>
        public Vec2 Velocity => Vec2.Of(own.velocity);
        public AgentState State => (AgentState)own.state;
    }

    /// <summary>An agent's way across a link.</summary>
    public readonly struct Crossing
    {
        private readonly TerraneCrossing own;

        internal Crossing(TerraneCrossing own) => this.own = own;

        public Link Link => new(own.link);
        /// <summary>Whether the link is taken from its <see cref="Link.To"/> to its <see cref="Link.From"/>.</summary>
        public bool IsReversed => own.is_reversed != 0;
        /// <summary>Where the agent's feet were.</summary>
        public Vec3 From => Vec3.Of(own.from);
        /// <summary>And where they will be.</summary>
        public Vec3 To => Vec3.Of(own.to);
        /// <summary>From 0 to 1. For an agent that waits on links, it stays 0 until the game has finished the link.</summary>
        public double Progress => own.progress;
    }

    /// <summary>Paths and agents on a world. It follows the world's edits by itself.</summary>
    public sealed unsafe class Navmesh : Owned
    {
        public Navmesh(World world, NavSettings? settings = null) : base(Create(world, settings ?? new())) { }

        private static ulong Create(World world, NavSettings settings)
        {
            TerraneNavSettings own = settings.Native();
            TerraneNavmesh handle;
            Check(Api.terrane_nav_create(world.Handle, &own, &handle));
            return handle.id;
        }

        private TerraneNavmesh Handle => new() { id = Id };

        private protected override int Destroy() => Api.terrane_nav_destroy(Handle);

        /// <summary>Moves the agents, and plans paths within the budget. With an infinite one, nothing waits.</summary>
        public void Update(double seconds, double budgetSeconds = 0.001) => Check(Api.terrane_nav_update(Handle, seconds, budgetSeconds));

        /// <summary>The shortest or cheapest path, now. An end may be moved onto the mesh by <paramref name="snap"/> metres.</summary>
        public PathResult FindPath(Vec2 from, Vec2 to, Span<Vec3> points, Walker walker = default, double snap = 0)
        {
            TerraneWalker own = walker.Resolved;
            TerranePath path;
            uint count;
            fixed (Vec3* buffer = points)
                Check(Api.terrane_nav_find_path(Handle, &own, from.Native, to.Native, snap, &path, (TerraneVec3*)buffer, (uint)points.Length, &count));
            return new(path, count);
        }

        /// <summary>Updates will plan it, and plan it again whenever its ground changes.</summary>
        public ulong RequestPath(Vec2 from, Vec2 to, Walker walker = default, double snap = 0)
        {
            TerraneWalker own = walker.Resolved;
            ulong request;
            Check(Api.terrane_nav_request_path(Handle, &own, from.Native, to.Native, snap, &request));
            return request;
        }

        public PathResult Path(ulong request, Span<Vec3> points)
        {
            TerranePath path;
            uint count;
            fixed (Vec3* buffer = points) Check(Api.terrane_nav_path(Handle, request, &path, (TerraneVec3*)buffer, (uint)points.Length, &count));
            return new(path, count);
        }

        /// <summary>Like <see cref="FindPath"/>, but the height of each end chooses its storey; with NaN, that nearest to the ground.</summary>
        /// <param name="ahead">Above 0: of a route past <see cref="NavSettings.ExactRange"/>, finds only about so many metres, and the rest roughly.</param>
        public PathDetails FindPathBetween(Vec3 from, Vec3 to, Walker walker = default, double snap = 0, double ahead = 0)
        {
            TerraneWalker own = walker.Resolved;
            TerraneKeptPath path;
            Check(Api.terrane_nav_find_path_between(Handle, &own, from.Native, to.Native, snap, ahead, &path));
            return new(path);
        }

        /// <summary>The same as a request, like that of <see cref="RequestPath"/>.</summary>
        public ulong RequestPathBetween(Vec3 from, Vec3 to, Walker walker = default, double snap = 0, double ahead = 0)
        {
            TerraneWalker own = walker.Resolved;
            ulong request;
            Check(Api.terrane_nav_request_path_between(Handle, &own, from.Native, to.Native, snap, ahead, &request));
            return request;
        }

        /// <summary>All of the latest answer to a request. Ask when its <see cref="PathResult.Revision"/> rises.</summary>
        public PathDetails PathDetails(ulong request)
        {
            TerraneKeptPath path;
            Check(Api.terrane_nav_keep_path(Handle, request, &path));
            return new(path);
        }

        public void DropPath(ulong request) => Check(Api.terrane_nav_drop_path(Handle, request));

        public Vec3? NearestPoint(Vec2 point, double reach, Walker walker = default)
        {
            TerraneWalker own = walker.Resolved;
            TerraneVec3 found;
            uint isFound;
            Check(Api.terrane_nav_nearest_point(Handle, &own, point.Native, reach, &isFound, &found));
            return isFound != 0 ? Vec3.Of(found) : null;
        }

        /// <summary>The same, but of several storeys it prefers the one nearest to the position.</summary>
        public Vec3? NearestPosition(Vec3 position, double reach, Walker walker = default)
        {
            TerraneWalker own = walker.Resolved;
            TerraneVec3 found;
            uint isFound;
            Check(Api.terrane_nav_nearest_position(Handle, &own, position.Native, reach, &isFound, &found));
            return isFound != 0 ? Vec3.Of(found) : null;
        }

        /// <summary>One that can be walked to. A seed always gives the same.</summary>
        public Vec3? RandomPoint(Vec2 from, double reach, ulong seed, Walker walker = default)
        {
            TerraneWalker own = walker.Resolved;
            TerraneVec3 found;
            uint isFound;
            Check(Api.terrane_nav_random_point(Handle, &own, from.Native, reach, seed, &isFound, &found));
            return isFound != 0 ? Vec3.Of(found) : null;
        }

        /// <summary>Whether all of a straight line can be walked.</summary>
        public bool WalkStraight(Vec2 from, Vec2 to, Walker walker = default)
        {
            TerraneWalker own = walker.Resolved;
            uint isClear;
            Check(Api.terrane_nav_walk_straight(Handle, &own, from.Native, to.Native, &isClear));
            return isClear != 0;
        }

        /// <summary>Gives the id for <see cref="Walker.With"/>. A navmesh takes 64 different sets, of up to 256 factors each.</summary>
        public ulong AddCosts(params Cost[] costs)
        {
            TerraneCost[] own = new TerraneCost[costs.Length];
            try
            {
                for (int at = 0; at < costs.Length; at++)
                {
                    own[at] = costs[at].Native;
                    own[at].name = (byte*)Marshal.StringToCoTaskMemUTF8(costs[at].Name);
                }
                ulong id;
                fixed (TerraneCost* first = own) Check(Api.terrane_nav_add_costs(Handle, first, (uint)own.Length, &id));
                return id;
            }
            finally
            {
                foreach (TerraneCost cost in own) Marshal.FreeCoTaskMem((IntPtr)cost.name);
            }
        }

        public ulong AddObstacle(Vec2 centre, double radius)
        {
            ulong obstacle;
            Check(Api.terrane_nav_add_circle(Handle, centre.Native, radius, &obstacle));
            return obstacle;
        }

        /// <summary>A polygon that does not cross itself.</summary>
        public ulong AddObstacle(ReadOnlySpan<Vec2> corners)
        {
            ulong obstacle;
            fixed (Vec2* first = corners) Check(Api.terrane_nav_add_polygon(Handle, (TerraneVec2*)first, (uint)corners.Length, &obstacle));
            return obstacle;
        }

        public void RemoveObstacle(ulong obstacle) => Check(Api.terrane_nav_remove_obstacle(Handle, obstacle));

        /// <summary>At the nearest walkable point. The speed is in metres a second.</summary>
        public ulong AddAgent(Vec2 point, double speed = 1.5, Walker walker = default)
        {
            TerraneWalker own = walker.Resolved;
            ulong agent;
            Check(Api.terrane_nav_add_agent(Handle, &own, point.Native, speed, &agent));
            return agent;
        }

        /// <summary>The same on the storey nearest to the position.</summary>
        /// <param name="waitsOnLinks">Whether it stops at each link until <see cref="FinishLink"/>. If not, it glides across.</param>
        public ulong AddAgentAt(Vec3 position, double speed = 1.5, Walker walker = default, bool waitsOnLinks = false)
        {
            TerraneWalker own = walker.Resolved;
            ulong agent;
            Check(Api.terrane_nav_add_agent_at(Handle, &own, position.Native, speed, Flag(waitsOnLinks), &agent));
            return agent;
        }

        public void RemoveAgent(ulong agent) => Check(Api.terrane_nav_remove_agent(Handle, agent));

        /// <summary>For a moving target, call it every frame.</summary>
        public void GoTo(ulong agent, Vec2 point) => Check(Api.terrane_nav_agent_go_to(Handle, agent, point.Native));

        /// <summary>The same on the storey nearest to the position.</summary>
        public void GoToPosition(ulong agent, Vec3 position) => Check(Api.terrane_nav_agent_go_to_position(Handle, agent, position.Native));

        /// <summary>Null unless the agent is <see cref="AgentState.OnLink"/>.</summary>
        public Crossing? Crossing(ulong agent)
        {
            TerraneCrossing crossing;
            uint isFound;
            Check(Api.terrane_nav_agent_crossing(Handle, agent, &isFound, &crossing));
            return isFound != 0 ? new Crossing(crossing) : null;
        }

        /// <summary>Puts an agent at the far end of the link that it is on. It walks on from there.</summary>
        public void FinishLink(ulong agent) => Check(Api.terrane_nav_agent_finish_link(Handle, agent));

        public void Follow(ulong agent, ulong leader) => Check(Api.terrane_nav_agent_follow(Handle, agent, leader));

        public void Stop(ulong agent) => Check(Api.terrane_nav_agent_stop(Handle, agent));

        public void SetSpeed(ulong agent, double speed) => Check(Api.terrane_nav_agent_set_speed(Handle, agent, speed));

        /// <summary>Fills as much of <paramref name="agents"/> as it can, oldest first, and gives how many there are.</summary>
        public int Agents(Span<Agent> agents)
        {
            uint count;
            fixed (Agent* buffer = agents) Check(Api.terrane_nav_agents(Handle, (TerraneAgent*)buffer, (uint)agents.Length, &count));
            return (int)count;
        }

        /// <summary>Every agent, with its walker, costs, target and path. The bytes are the same in any axes.</summary>
        public byte[] SaveAgents() => All<byte>((buffer, room, count) => Api.terrane_nav_save_agents(Handle, buffer, room, count));

        /// <summary>Puts saved agents in place of all that it has. They get new ids, and <see cref="Agents"/> lists them in their old order.</summary>
        public void RestoreAgents(ReadOnlySpan<byte> saved)
        {
            fixed (byte* bytes = saved) Check(Api.terrane_nav_restore_agents(Handle, bytes, (uint)saved.Length));
        }
    }
}
