#nullable enable
using System;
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

        /// <summary>The shortest path, now. An end may be moved onto the mesh by <paramref name="snap"/> metres.</summary>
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

        public void DropPath(ulong request) => Check(Api.terrane_nav_drop_path(Handle, request));

        public Vec3? NearestPoint(Vec2 point, double reach, Walker walker = default)
        {
            TerraneWalker own = walker.Resolved;
            TerraneVec3 found;
            uint isFound;
            Check(Api.terrane_nav_nearest_point(Handle, &own, point.Native, reach, &isFound, &found));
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

        public void RemoveAgent(ulong agent) => Check(Api.terrane_nav_remove_agent(Handle, agent));

        /// <summary>For a moving target, call it every frame.</summary>
        public void GoTo(ulong agent, Vec2 point) => Check(Api.terrane_nav_agent_go_to(Handle, agent, point.Native));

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
    }
}
