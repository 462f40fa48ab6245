using System.Runtime.Serialization;

// The keys of import.json and features.json that the importer reads. What a file leaves out is null or 0.
namespace Terrane.Import
{
    /// <summary>It is read alone first, since a later format may give the other keys new types.</summary>
    [DataContract]
    internal sealed class ManifestFormat
    {
        public const int Newest = 1;

        [DataMember(Name = "format")] public int Number { get; set; }
    }

    [DataContract]
    internal sealed class Manifest
    {
        [DataMember(Name = "target")] public string Target { get; set; }
        [DataMember(Name = "settings")] public TerrainSettings Settings { get; set; }
        [DataMember(Name = "water_colour")] public int[] WaterColour { get; set; }
        /// <summary>In the order of the splat maps' channels.</summary>
        [DataMember(Name = "textures")] public GroundTexture[] Textures { get; set; }
        [DataMember(Name = "tiles")] public Tile[] Tiles { get; set; }
        [DataMember(Name = "prop_kinds")] public Kind[] Kinds { get; set; }
        [DataMember(Name = "model_materials")] public ModelMaterial[] ModelMaterials { get; set; }
        [DataMember(Name = "structures")] public Placed[] Structures { get; set; }
        [DataMember(Name = "features")] public string Features { get; set; }
    }

    /// <summary>The same for every tile. Lengths are in metres.</summary>
    [DataContract]
    internal sealed class TerrainSettings
    {
        /// <summary>Heights along a side: 2ⁿ + 1.</summary>
        [DataMember(Name = "resolution")] public int Resolution { get; set; }
        /// <summary>Holes and weights along a side: 2ⁿ.</summary>
        [DataMember(Name = "map_resolution")] public int MapResolution { get; set; }
        [DataMember(Name = "terrain_width")] public float Width { get; set; }
        [DataMember(Name = "terrain_height")] public float Height { get; set; }
    }

    [DataContract]
    internal sealed class Tile
    {
        /// <summary>Of its south-west corner, at the height of the value 0.</summary>
        [DataMember(Name = "position")] public float[] Position { get; set; }
        [DataMember(Name = "file")] public string Heights { get; set; }
        [DataMember(Name = "holes")] public string Holes { get; set; }
        [DataMember(Name = "water_level")] public string WaterLevels { get; set; }
        [DataMember(Name = "splats")] public string[] Splats { get; set; }
        [DataMember(Name = "colour")] public string Colour { get; set; }
        [DataMember(Name = "props")] public string Props { get; set; }
    }

    [DataContract]
    internal sealed class GroundTexture
    {
        [DataMember(Name = "material")] public string Material { get; set; }
        /// <summary>It repeats over this many metres.</summary>
        [DataMember(Name = "size")] public float Size { get; set; }
        [DataMember(Name = "colour")] public string Colour { get; set; }
        [DataMember(Name = "normal")] public string Normal { get; set; }
        [DataMember(Name = "mask")] public string Mask { get; set; }
    }

    /// <summary>A kind of prop. Lengths are in metres, at scale 1.</summary>
    [DataContract]
    internal sealed class Kind
    {
        [DataMember(Name = "name")] public string Name { get; set; }
        [DataMember(Name = "csv_name")] public string CsvName { get; set; }
        [DataMember(Name = "height")] public float Height { get; set; }
        /// <summary>The radius that blocks bodies; 0 if it does not.</summary>
        [DataMember(Name = "footprint")] public float Footprint { get; set; }
        [DataMember(Name = "draw_distance")] public float DrawDistance { get; set; }
        [DataMember(Name = "is_building")] public bool IsBuilding { get; set; }
        [DataMember(Name = "models")] public ModelFiles[] Models { get; set; }
    }

    [DataContract]
    internal sealed class ModelFiles
    {
        [DataMember(Name = "file")] public string Near { get; set; }
        [DataMember(Name = "far_file")] public string Far { get; set; }
    }

    [DataContract]
    internal sealed class ModelMaterial
    {
        [DataMember(Name = "name")] public string Name { get; set; }
        /// <summary>sRGB, from 0 to 1.</summary>
        [DataMember(Name = "colour")] public float[] Colour { get; set; }
        [DataMember(Name = "texture")] public string Texture { get; set; }
        [DataMember(Name = "normal")] public string Normal { get; set; }
        [DataMember(Name = "cut_out")] public bool IsCutOut { get; set; }
    }

    /// <summary>A structure, or a site, which has only an id, a kind, a position and a rotation.</summary>
    [DataContract]
    internal sealed class Placed
    {
        [DataMember(Name = "id")] public string Id { get; set; }
        [DataMember(Name = "name")] public string Name { get; set; }
        [DataMember(Name = "kind")] public string Kind { get; set; }
        [DataMember(Name = "mesh")] public string Mesh { get; set; }
        [DataMember(Name = "position")] public float[] Position { get; set; }
        [DataMember(Name = "rotation")] public float[] Rotation { get; set; }
        [DataMember(Name = "scale")] public float[] Scale { get; set; }
    }

    [DataContract]
    internal sealed class FeatureList
    {
        [DataMember(Name = "sites")] public Placed[] Sites { get; set; }
    }
}
