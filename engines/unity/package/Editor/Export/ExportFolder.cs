using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.Serialization;
using System.Runtime.Serialization.Json;
using System.Xml;

namespace Terrane.Import
{
    /// <summary>
    /// What <c>terrane export --to unity</c> wrote. Nothing in this folder of source uses Unity. A missing or damaged file
    /// gives an <see cref="IOException"/> that names it.
    /// </summary>
    internal sealed class ExportFolder
    {
        private const string ManifestFile = "import.json";
        private readonly string folder;

        public Manifest Manifest { get; }
        public FeatureList Features { get; }

        public ExportFolder(string folder)
        {
            this.folder = folder;
            if (!Has(ManifestFile)) throw new FileNotFoundException($"{folder} has no {ManifestFile}; choose the folder that `terrane export --to unity` wrote");
            if (ReadJson<ManifestFormat>(ManifestFile).Number > ManifestFormat.Newest) throw new IOException($"{folder} is from a newer release of Terrane; update this package");
            Manifest = ReadJson<Manifest>(ManifestFile);
            CheckManifest();
            string features = Manifest.Features;
            if (features != null && !Has(features)) throw new FileNotFoundException($"{folder} has no {features}; if it is a shard, add the files of shard 1");
            Features = features == null ? new() : ReadJson<FeatureList>(features);
            Features.Sites = Checked(features, "sites", Features.Sites, IsPlaced);
        }

        public static IOException Damaged(string file, string reason) => new($"{file} is damaged: {reason}. Export it again");

        /// <summary>An export has no folders within it, so a name that leads elsewhere is refused.</summary>
        public string PathOf(string file) => string.IsNullOrEmpty(file) || file.IndexOfAny(new[] { '/', '\\', ':', '\0' }) >= 0
            ? throw Damaged(ManifestFile, $"\"{file}\" is not the name of a file")
            : Path.Combine(folder, file);

        public bool Has(string file) => File.Exists(PathOf(file));

        private T ReadJson<T>(string file) where T : class
        {
            using FileStream stream = File.OpenRead(PathOf(file));
            try
            {
                return (T)new DataContractJsonSerializer(typeof(T)).ReadObject(stream) ?? throw Damaged(file, "it is empty");
            }
            // Mono reads by reflection, which wraps what is thrown.
            catch (Exception failure) when (failure is SerializationException or XmlException or InvalidCastException or OverflowException or TargetInvocationException)
            {
                throw Damaged(file, failure.GetBaseException().Message.TrimEnd('.'));
            }
        }

        /// <summary>Gives an empty list for one that is absent.</summary>
        private static T[] Checked<T>(string file, string key, T[] items, Func<T, bool> isWhole) =>
            items == null ? Array.Empty<T>() : items.All(item => item != null && isWhole(item)) ? items : throw Damaged(file, $"an entry of \"{key}\" is not whole");

        private static bool IsPlaced(Placed own) => own.Position?.Length == 3 && own.Rotation?.Length == 4;

        private void CheckManifest()
        {
            Manifest own = Manifest;
            if (own.Target != "unity") throw new IOException($"{folder} was exported for \"{own.Target}\"; export it with `--to unity`");
            TerrainSettings settings = own.Settings ?? throw Damaged(ManifestFile, "it has no \"settings\"");
            int cells = settings.MapResolution;
            if (cells == 0) throw new IOException($"{folder} is from an older release of Terrane; export it again");
            if (cells is < 32 or > 4096 || (cells & (cells - 1)) != 0 || settings.Resolution != cells + 1 || !(settings.Width > 0 && settings.Height > 0))
            {
                throw Damaged(ManifestFile, "its \"settings\" are not those of a Terrain");
            }
            if (own.WaterColour?.Length != 3) throw Damaged(ManifestFile, "it has no \"water_colour\"");
            own.Textures = Checked(ManifestFile, "textures", own.Textures, texture => texture.Size > 0);
            own.Tiles = Checked(ManifestFile, "tiles", own.Tiles, tile => tile.Position?.Length == 3 && 4 * tile.Splats?.Length >= own.Textures.Length);
            own.Kinds = Checked(ManifestFile, "prop_kinds", own.Kinds, kind => kind.CsvName != null && kind.Models?.Length > 0 && !kind.Models.Contains(null));
            own.ModelMaterials = Checked(ManifestFile, "model_materials", own.ModelMaterials, material => material.Colour?.Length == 3);
            own.Structures = Checked(ManifestFile, "structures", own.Structures, structure => IsPlaced(structure) && structure.Scale?.Length == 3);
        }
    }
}
