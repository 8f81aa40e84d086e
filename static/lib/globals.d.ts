// Nearly every module speaks of these types, so none has to import them.

type Point = import("./types.js").Point;
type Rect = import("./types.js").Rect;
type KeyPath = import("./types.js").KeyPath;
type Data = import("./types.js").Data;
type Thing = import("./types.js").Thing;
type Level = import("./types.js").Level;
type Problem = import("./types.js").Problem;
type Vocabulary = import("./types.js").Vocabulary;
type Recipe = import("./types.js").Recipe;
type Topic = import("./ui/help.js").Topic;
type Child = import("./ui/dom.js").Child;
type Painter = import("../canvas/painter.js").Painter;
type Draft = import("../editor/saving/draft.js").Draft;
