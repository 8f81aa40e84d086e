// Replays a file of transcripts through walk mode's rules, and prints the states that those give.
import { readFileSync } from "node:fs";
import { Walk } from "../../static/walk/walk.js";

function stateOf(walk) {
  const visible = [...walk.visible];
  return {
    at: walk.at,
    turn: walk.turn,
    alert: walk.alert,
    events: walk.events.splice(0),
    visible: [visible.length, visible.reduce((sum, index) => sum + ((index * index) % 1009), 0)],
    remembered: walk.remembered.size,
    things: walk.things.length,
    reach: walk.withinReach().map((thing) => [walk.verbFor(thing), thing.uid]),
    haul: structuredClone(walk.haul),
    wayOut: walk.wayOut,
  };
}

function replay({ level, commands }) {
  const walk = new Walk(level).comeIn();
  const states = [stateOf(walk)];
  for (const [action, subject] of commands) {
    if (action === "move") walk.move(subject);
    else if (action === "search") walk.search();
    else walk.use(walk.things.find(({ uid }) => uid === subject));
    states.push(stateOf(walk));
  }
  return states;
}

console.log(JSON.stringify(JSON.parse(readFileSync(process.argv[2], "utf8")).map(replay)));
