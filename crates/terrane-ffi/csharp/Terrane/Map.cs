#nullable enable
using Terrane.Native;
using static Terrane.Interop;

namespace Terrane
{
    public enum MapColours : uint
    {
        /// <summary>The ground's own materials, pictures and paint.</summary>
        Natural = Api.TERRANE_MAP_COLOURS_NATURAL,
        /// <summary>One hue for each biome.</summary>
        Biomes = Api.TERRANE_MAP_COLOURS_BIOMES,
    }

    /// <summary>What a map shows.</summary>
    public sealed class MapSettings
    {
        public MapColours Colours;
        public bool Relief = true, Water = true, Props = true;
        /// <summary>Reads the ground around the area too, so that neighbouring maps join.</summary>
        public bool Seamless = true;

        internal unsafe TerraneMapSettings Native()
        {
            TerraneMapSettings own;
            Check(Api.terrane_map_settings_init(&own, (uint)sizeof(TerraneMapSettings)));
            (own.colours, own.seamless) = ((uint)Colours, Flag(Seamless));
            (own.relief, own.water, own.props) = (Flag(Relief), Flag(Water), Flag(Props));
            return own;
        }
    }

    /// <summary>A picture of the ground from above.</summary>
    public sealed class Map
    {
        internal Map(int width, int height) => (Width, Height, Pixels) = (width, height, new Rgba[width * height]);

        public int Width { get; }
        public int Height { get; }
        /// <summary>Row by row from the north-west corner, in any axes. They are clear outside a bounded world.</summary>
        public Rgba[] Pixels { get; }
    }
}
