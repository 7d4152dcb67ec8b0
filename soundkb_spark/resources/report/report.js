"use strict";
const kb = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main"), search = document.querySelector("input");
const HEAT_SCENES = 30, HEAT_SOUNDS = 40, RESULTS = 150;

// Children that are not elements become text nodes, so nothing from the corpus is ever parsed as markup.
function el(tag, props, ...children) {
  const node = Object.assign(document.createElement(tag), props);
  node.append(...children.flat(Infinity).filter(child => child || child === 0));
  return node;
}
const link = (kind, name, props, ...content) =>
  el("a", { href: `#${kind}/${encodeURIComponent(name)}`, ...props }, content.length ? content : name);
const chips = (kind, names) => el("div", { className: "chips" }, names.map(name => link(kind, name)));
const note = text => el("p", { className: "note" }, text);
const section = (title, items, content) => items.length > 0 && [el("h2", {}, title), content ?? items];
const facts = (relation, column, name) => kb.facts.filter(fact => fact.relation === relation && fact[column] === name);
const soundsOf = new Map(kb.scenes.map(([scene]) => [scene, facts("found_in", "object", scene)]));
const scenes = [...soundsOf.keys()].sort((a, b) => soundsOf.get(b).length - soundsOf.get(a).length);

function table(rows) {
  const cell = value => el("td", {}, typeof value === "number" ? value.toLocaleString("en") : value);
  return el("div", { className: "scroll" }, el("table", {},
    el("tr", {}, Object.keys(rows[0] ?? {}).map(title => el("th", {}, title))),
    rows.map(row => el("tr", {}, Object.values(row).map(cell)))));
}

function quote({ text, passage, source, path, sound, other }) {
  const chars = [...passage ?? text];  // spans count code points
  // The sound's span is in its own sentence, which ends the passage unless the scene is named after it.
  const shift = passage?.endsWith(text) ? chars.length - [...text].length : 0;
  sound = sound.map(at => at + shift);
  const kind = at => at >= sound[0] && at < sound[1] ? "sound" : at >= other[0] && at < other[1] ? "scene" : "";
  const edges = [...new Set([0, ...sound, ...other, chars.length])].sort((a, b) => a - b);
  const piece = (start, end, className) => el("span", { className }, chars.slice(start, end).join(""));
  const ends = [piece(...sound, "sound"), piece(...other, "scene")];
  if (other[0] < sound[0]) ends.reverse();
  const steps = path?.split(" ").map(step => step.endsWith("()") ? el("i", {}, step.slice(0, -2)) : el("span", {}, step));
  return el("blockquote", {}, edges.slice(1).map((end, n) => piece(edges[n], end, kind(edges[n]))),
    steps && el("div", { className: "path" }, ends[0], steps, ends[1]), el("small", {}, source));
}

function factView(fact, title) {
  const also = fact.similar.length ? ` · also ${fact.similar.join(", ")}` : "";
  const figures = ` score ${fact.score.toFixed(1)} · support ${fact.support}${also}`;
  return el("article", {}, el("h3", {}, title, el("small", {}, figures)), fact.evidence.map(quote));
}

function heatMap() {
  const rows = scenes.filter(scene => soundsOf.get(scene).length).slice(0, HEAT_SCENES);
  const totals = new Map();
  for (const fact of rows.flatMap(scene => soundsOf.get(scene))) totals.set(fact.concept, (totals.get(fact.concept) ?? 0) + fact.score);
  const columns = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a)).slice(0, HEAT_SOUNDS);
  const cell = (scene, sound) => {
    const own = soundsOf.get(scene), fact = own.find(one => one.concept === sound);
    const strength = fact ? 15 + 85 * fact.score / own[0].score : 4;
    return el("td", { title: `${sound} in ${scene}`, style: `background: color-mix(in srgb, var(--accent) ${strength}%, transparent)` });
  };
  return el("div", { className: "scroll" }, el("table", { className: "heat" },
    el("tr", {}, el("td"), columns.map(sound => el("th", {}, link("sound", sound)))),
    rows.map(scene => el("tr", {}, el("th", {}, link("scene", scene)), columns.map(sound => cell(scene, sound))))));
}

const views = {
  scenes: () => [el("h1", {}, "What is heard where"), el("div", { className: "cards" }, scenes.map(scene =>
    link("scene", scene, { className: "card" }, el("b", {}, scene),
      soundsOf.get(scene).slice(0, 5).map(fact => fact.concept).join(", ") || el("small", {}, "no sounds found"))))],
  scene: name => [el("h1", {}, name), soundsOf.get(name)?.length
    ? soundsOf.get(name).map(fact => factView(fact, link("sound", fact.concept))) : note("No sounds found.")],
  sound(name) {
    const known = kb.sounds.find(sound => sound.concept === name);
    const heard = kb.facts.filter(f => f.relation === "found_in" && f.concept === name);
    return [el("h1", {}, name), known && note(`${known.mentions} mentions · support ${known.support} · ${known.forms.join(", ")}`),
      section("Heard in", heard.map(fact => factView(fact, link("scene", fact.object)))),
      section("Made by", facts("produced_by", "concept", name).slice(0, 10).map(fact => factView(fact, fact.object))),
      section("Heard with", facts("co_occurs_with", "object", name).slice(0, 10).map(f => factView(f, link("sound", f.concept))))];
  },
  search(text) {
    const words = text.toLowerCase().split(/\s+/).map(word => word.replace(/(?<=...)s$/, ""));
    const matches = names => names.some(name => words.every(word => name.includes(word)));
    const places = kb.scenes.filter(names => matches(names.flat())).map(([scene]) => scene).slice(0, RESULTS);
    const sounds = kb.sounds.filter(sound => matches(sound.forms)).map(sound => sound.concept).slice(0, RESULTS);
    return [section("Scenes", places, chips("scene", places)), section("Sounds", sounds, chips("sound", sounds)),
      note("This page holds the best-attested sounds. `soundkb query` searches them all.")];
  },
  map: () => [el("h1", {}, "Scenes by sounds"), note("Each row is shaded against its own best sound."), heatMap()],
  patterns: () => [el("h1", {}, "Concepts by pattern"), note("The paper's Table 5, with sounds as the run marks them."), table(kb.patterns)],
  run: () => [el("h1", {}, "The run"), ...["read", "skipped", "damaged", "tables"].map(part =>
    section(part[0].toUpperCase() + part.slice(1), kb[part], table(kb[part])))],
  audio: () => [el("iframe", { title: "Audio concepts", sandbox: "", srcdoc: kb.audio })],
};

function show(view, name) {
  main.replaceChildren(el("div", {}, views[view](name)));
  scrollTo(0, 0);
}

function route() {
  const [view, name = ""] = location.hash.slice(1).split("/");
  search.value = view === "search" ? decodeURIComponent(name) : "";
  show(Object.hasOwn(views, view) ? view : scenes.length || !kb.audio ? "scenes" : "audio", decodeURIComponent(name));
}

const tabs = { scenes: "Scenes", map: "Heat map", patterns: "Patterns", run: "Run", ...(kb.audio && { audio: "Audio" }) };
document.querySelector("nav").replaceWith(...Object.entries(tabs).map(([view, title]) => el("a", { href: `#${view}` }, title)));
search.addEventListener("input", () => {
  history[location.hash.startsWith("#search/") ? "replaceState" : "pushState"](null, "", `#search/${encodeURIComponent(search.value)}`);
  show("search", search.value);
});
addEventListener("hashchange", route);
route();
