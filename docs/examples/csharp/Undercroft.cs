// Levels from a desktop bundle. It needs only netstandard2.1, so Unity and Godot .NET can take it as it is.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Runtime.Serialization.Json;
using System.Text;

namespace Undercroft
{
    // These have the keys that most games need. Add a field for any other, under its name in the JSON.
    public class Tile { public string id, color; public bool passable, transparent, hidden; }
    public class Thing { public string uid, id, kind, glyph, color; public int[] at, size; public Dictionary<string, object> props; }
    public class Stair { public int[] at; public string direction; public int? to; }
    public class Lock { public string id; public int[][] cells; public int[] key; }

    public class Level
    {
        public string seed, fingerprint, error, code;
        public int depth, width, height;
        public int[] start;
        public string[] rows;
        public Dictionary<string, Tile> tiles;
        public Thing[] things;
        public Stair[] stairs;
        public Lock[] locks;

        public Tile TileAt(int x, int y) =>
            x < 0 || y < 0 || x >= width || y >= height ? null : tiles[rows[y][x].ToString()];
    }

    public class Request { public string recipe, seed; public int depth; public Options options; }
    public class Options { public string[] flags = new string[0]; public int visit; }

    public class LevelException : Exception
    {
        public readonly string Code;
        public LevelException(string code, string message) : base(message) { Code = code; }
    }

    public sealed class Library : IDisposable
    {
        static readonly DataContractJsonSerializerSettings Settings =
            new DataContractJsonSerializerSettings { UseSimpleDictionaryFormat = true };
        readonly Process engine;

        // `folder` is the bundle. The engine takes a second to start, so make one Library and keep it.
        public Library(string folder)
        {
            var isWindows = Environment.OSVersion.Platform == PlatformID.Win32NT;
            var program = Path.GetFullPath(Path.Combine(folder, isWindows ? "undercroft-game.exe" : "undercroft-game"));
            engine = Process.Start(new ProcessStartInfo(program, "pipe")
            {
                UseShellExecute = false, CreateNoWindow = true, RedirectStandardInput = true, RedirectStandardOutput = true,
            });
        }

        // It waits for the answer, and may be called from any thread.
        public Level Generate(string recipe, string seed, int depth = 1, Options options = null)
        {
            string line;
            lock (engine)
            {
                var input = engine.StandardInput.BaseStream;
                var request = new Request { recipe = recipe, seed = seed, depth = depth, options = options };
                new DataContractJsonSerializer(typeof(Request), Settings).WriteObject(input, request);
                input.WriteByte((byte)'\n');
                input.Flush();
                line = engine.StandardOutput.ReadLine() ?? throw new LevelException("closed", "The engine has ended.");
            }
            var json = new MemoryStream(Encoding.UTF8.GetBytes(line));
            var level = (Level)new DataContractJsonSerializer(typeof(Level), Settings).ReadObject(json);
            return level.error == null ? level : throw new LevelException(level.code, level.error);
        }

        public void Dispose()
        {
            engine.StandardInput.Close();
            if (!engine.WaitForExit(5000)) engine.Kill();
            engine.Dispose();
        }
    }
}
