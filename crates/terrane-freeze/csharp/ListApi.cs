#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

/// <summary>Lists the public API of the C# binding, one fact to a line.</summary>
internal static class ListApi
{
    private const BindingFlags Declared =
        BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    private static void Main()
    {
        IEnumerable<string> lines = typeof(Terrane.World).Assembly.GetExportedTypes()
            .SelectMany(type => Facts(type).Select(fact => $"{type} {fact}".Replace("System.", "")));
        foreach (string line in lines.OrderBy(line => line, StringComparer.Ordinal)) Console.WriteLine(line);
    }

    private static IEnumerable<string> Facts(Type type)
    {
        yield return type.IsEnum ? $"is an enum of {type.GetEnumUnderlyingType()}"
            : type.IsByRefLike ? "is a ref struct"
            : type.IsValueType ? "is a struct"
            : type.IsInterface ? "is an interface" : "is a class";
        if (!type.IsSealed) yield return "is not sealed";
        if (!type.IsAbstract && type.IsClass) yield return "is not abstract";
        for (Type? parent = type.BaseType; type.IsClass && parent != null && parent != typeof(object); parent = parent.BaseType)
        {
            yield return $"extends {parent}";
        }
        foreach (Type contract in type.GetInterfaces().Where(_ => !type.IsEnum)) yield return $"implements {contract}";

        foreach (FieldInfo field in type.GetFields(Declared).Where(field => (field.IsPublic || field.IsFamily) && !field.IsSpecialName))
        {
            if (field.IsLiteral)
            {
                yield return $"const {field.Name} = {field.GetRawConstantValue()}";
                continue;
            }
            yield return $"{(field.IsStatic ? "static " : "")}{(field.IsInitOnly ? "readonly " : "")}{field.FieldType} {field.Name}";
        }
        // Properties, indexers and operators are listed as the methods that they compile to.
        foreach (MethodBase method in type.GetMembers(Declared).OfType<MethodBase>().Where(method => method.IsPublic || method.IsFamily))
        {
            string modifiers = (method.IsFamily ? "protected " : "") + (method.IsStatic ? "static " : "");
            string result = method is MethodInfo info ? $"{info.ReturnType} " : "";
            yield return $"{modifiers}{result}{method.Name}({string.Join(", ", method.GetParameters().Select(Describe))})";
        }
    }

    /// <summary>A caller can name a parameter, so its name is public too.</summary>
    private static string Describe(ParameterInfo parameter)
    {
        string modifier = parameter.IsOut ? "out " : parameter.IsIn ? "in " : parameter.IsDefined(typeof(ParamArrayAttribute)) ? "params " : "";
        string fallback = parameter.HasDefaultValue ? $" = {parameter.RawDefaultValue ?? "default"}" : "";
        return $"{modifier}{parameter.ParameterType} {parameter.Name}{fallback}";
    }
}
