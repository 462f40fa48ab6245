using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Text;

/// <summary>The <c>terrane</c> command, whose answers the package must match.</summary>
public static class Command
{
    public static string Program;

    public sealed class Answer
    {
        public Sample[] points;
        public double[] scene_origin;
        public string[] materials;
    }

    public sealed class Sample
    {
        public double? height, water_depth;
        public Dictionary<string, double> materials;
    }

    public static string Run(string arguments)
    {
        using Process process = Process.Start(new ProcessStartInfo(Program, arguments) { UseShellExecute = false, RedirectStandardOutput = true });
        string output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        Tests.Require(process.ExitCode == 0, $"terrane {arguments} succeeds");
        return output;
    }

    public static Answer Ask(string arguments) =>
        (Answer)new DataContractJsonSerializer(typeof(Answer), new DataContractJsonSerializerSettings { UseSimpleDictionaryFormat = true })
            .ReadObject(new MemoryStream(Encoding.UTF8.GetBytes(Run($"{arguments} --json"))));

    /// <summary>The points are in Unity's axes, where z is north. The command's z is south.</summary>
    public static Sample[] Samples(string world, IEnumerable<(double X, double Z)> points)
    {
        File.WriteAllLines("points.csv", points.Select(point => System.FormattableString.Invariant($"{point.X:R},{-point.Z:R}")).Prepend("x,z"));
        return Ask($"sample {world} --points points.csv").points;
    }
}
