// Draws the graph. A statement reaches the page only as a text node or through fillText.
"use strict";

const { nodes, links: arrows } = JSON.parse(document.getElementById("data").textContent);
const STATES = {
  understood: { colour: "good", shape: "disc", meaning: "Known, with all that it needs" },
  floating: { colour: "warn", shape: "half", meaning: "Known, but something beneath it is not" },
  shaky: { colour: "warn", shape: "triangle", meaning: "Right only after a miss, or with doubt" },
  fading: { colour: "plain", shape: "disc", meaning: "Known, but long overdue for review" },
  "not held": { colour: "bad", shape: "cross", meaning: "Missed last time" },
  misconception: { colour: "belief", shape: "diamond", meaning: "A false belief" },
  cleared: { colour: "plain", shape: "diamond", meaning: "A false belief, since put right" },
  candidate: { colour: "plain", shape: "ring", meaning: "Not tried yet" },
};
// The headings of a node's neighbours: at an arrow's tail, and at its head.
const RELATIONS = {
  requires: ["Requires", "Unlocks"],
  supports: ["Helped by", "Helps"],
  replaced: ["False versions", "In truth"],
};
const DASHES = { requires: [], supports: [5, 4], replaced: [1.5, 3] };
const MOST_LISTED = 100, MOST_LABELS = 70, LABEL_LENGTH = 44, FRAME_MS = 40;
// On top of D3's own, so that a large graph takes fewer of its slower steps.
const COOLING = 1 - Math.min(nodes.length / 200000, 0.04);

const byId = (id) => document.getElementById(id);
const canvas = byId("picture"), pen = canvas.getContext("2d");
const links = arrows.map(([a, b, kind]) => ({ source: nodes[a], target: nodes[b], kind }));
let colours, width, height, chosen, pointed, onlyState;
let lit = null; // the nodes to stand out, or null for all
let isSteered = false, isDrawDue = false;

nodes.forEach((node, at) => {
  // A spiral, so that one graph always settles into one picture.
  const turn = Math.sqrt(at) * 3.5;
  Object.assign(node, { x: 9 * turn * Math.cos(turn), y: 9 * turn * Math.sin(turn), links: [] });
  node.plain = node.statement.replaceAll("`", "");
  node.searched = `${node.plain} ${node.topic}`.toLowerCase();
});
for (const link of links) for (const end of [link.source, link.target]) end.links.push(link);
for (const node of nodes) node.radius = Math.min(6 + 1.6 * Math.sqrt(node.links.length), 18);
const busiestFirst = [...nodes].sort((a, b) => b.links.length - a.links.length);

// The picture

const zoom = d3.behavior.zoom().scaleExtent([0.01, 6]).on("zoom", () => {
  isSteered = true;
  redraw();
});
const onScreen = (node) => {
  const [x, y] = zoom.translate();
  return [x + node.x * zoom.scale(), y + node.y * zoom.scale()];
};
const radiusOf = (node) => Math.max(node.radius * Math.min(zoom.scale(), 1.1) ** 0.7, 1.5);
const isLit = (node) => !lit || lit.has(node);
const isVisible = ([x, y]) => x > -20 && y > -20 && x < width + 20 && y < height + 20;

function drawMark(pen, state, x, y, r) {
  const { colour, shape } = STATES[state];
  const trace = (...corners) => corners.forEach(([dx, dy]) => pen.lineTo(x + dx * r, y + dy * r));
  pen.fillStyle = pen.strokeStyle = colours[colour];
  pen.lineWidth = Math.max(r / (shape === "cross" ? 2 : 4), 0.8);
  pen.beginPath();
  if (shape === "triangle") trace([0, -1.1], [1.1, 0.85], [-1.1, 0.85]);
  else if (shape === "diamond") trace([0, -1.2], [1.2, 0], [0, 1.2], [-1.2, 0]);
  else if (shape === "cross") trace([-0.8, -0.8], [0.8, 0.8], [0, 0], [0.8, -0.8], [-0.8, 0.8]);
  else pen.arc(x, y, shape === "disc" ? r : r * 0.88, 0, 2 * Math.PI);
  if (shape === "cross") return pen.stroke();
  if (shape !== "ring" && shape !== "half" && state !== "cleared") return pen.fill();
  pen.closePath();
  pen.fillStyle = colours.ground;
  pen.fill();
  pen.stroke();
  if (shape === "half") {
    pen.fillStyle = colours[colour];
    pen.beginPath();
    pen.arc(x, y, r * 0.88, Math.PI / 2, -Math.PI / 2);
    pen.fill();
  }
}

function drawLinks(some, colour, alpha, hasHeads) {
  pen.strokeStyle = pen.fillStyle = colour;
  pen.globalAlpha = alpha;
  pen.lineWidth = 1;
  for (const { source, target, kind } of some) {
    if (!isVisible(source.at) && !isVisible(target.at)) continue;
    const [x, y] = source.at, [toX, toY] = target.at;
    pen.setLineDash(DASHES[kind]);
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(toX, toY);
    pen.stroke();
    if (!hasHeads) continue;
    const angle = Math.atan2(y - toY, x - toX), gap = radiusOf(target) + 2;
    const tipX = toX + gap * Math.cos(angle), tipY = toY + gap * Math.sin(angle);
    pen.beginPath();
    pen.moveTo(tipX, tipY);
    for (const side of [angle - 0.4, angle + 0.4]) {
      pen.lineTo(tipX + 8 * Math.cos(side), tipY + 8 * Math.sin(side));
    }
    pen.fill();
  }
  pen.setLineDash([]);
}

// The busiest nodes are named first, and a label that would cover another is left out.
function drawLabels() {
  const wanted = new Set([chosen, ...busiestFirst].filter((n) => n && isLit(n) && isVisible(n.at)));
  const boxOf = ({ at: [x, y] }, r) => [x - r, y - r, x + r, y + r];
  const marks = wanted.size <= MOST_LABELS ? [...wanted].map((n) => boxOf(n, radiusOf(n))) : [];
  const taken = [];
  const covers = (a) => (b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
  const isFree = (box) =>
    box[0] > 0 && box[2] < width && !taken.some(covers(box)) && !marks.some(covers(box));
  Object.assign(pen, { font: "12px system-ui, sans-serif", textBaseline: "middle" });
  Object.assign(pen, { strokeStyle: colours.ground, fillStyle: colours.ink, lineWidth: 4 });
  Object.assign(pen, { globalAlpha: 1, lineJoin: "round" });
  for (const node of [...wanted].slice(0, MOST_LABELS * Math.max(1, 4 * zoom.scale() ** 2))) {
    const label = shortened(node.plain, LABEL_LENGTH), long = pen.measureText(label).width;
    const [x, y] = node.at, gap = radiusOf(node) + 5;
    const places = [
      [x + gap, y], [x - gap - long, y], [x - long / 2, y + gap + 7], [x - long / 2, y - gap - 7],
    ];
    const box = places.map(([left, mid]) => [left - 3, mid - 9, left + long + 3, mid + 9]).find(isFree);
    if (!box) continue;
    pen.strokeText(label, box[0] + 3, box[1] + 9);
    pen.fillText(label, box[0] + 3, box[1] + 9);
    if (taken.push(box) === MOST_LABELS) break;
  }
}

function draw() {
  isDrawDue = false;
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  for (const node of nodes) node.at = onScreen(node);
  const strength = Math.min(0.8, Math.max(zoom.scale() * 1.2, 0.15));
  drawLinks(links, colours.link, lit ? strength / 4 : strength, zoom.scale() > 0.55);
  if (chosen) drawLinks(chosen.links, colours.accent, 0.9, true);
  for (const inFront of [false, true]) {
    pen.globalAlpha = inFront ? 1 : 0.2;
    for (const node of nodes) {
      if (isLit(node) !== inFront || !isVisible(node.at)) continue;
      drawMark(pen, node.state, ...node.at, Math.max(radiusOf(node), lit && inFront ? 4 : 0));
    }
  }
  for (const node of [chosen, pointed].filter(Boolean)) {
    Object.assign(pen, { strokeStyle: colours.accent, lineWidth: 2 });
    pen.beginPath();
    pen.arc(...node.at, radiusOf(node) * 1.2 + 3, 0, 2 * Math.PI);
    pen.stroke();
  }
  drawLabels();
}

function redraw() {
  if (!isDrawDue) requestAnimationFrame(draw);
  isDrawDue = true;
}

function look(x, y, scale) {
  zoom.scale(scale).translate([width / 2 - x * scale, height / 2 - y * scale]);
  redraw();
}

function fit(some = nodes) {
  if (!some.length) return;
  const [left, right] = d3.extent(some, (n) => n.x), [top, bottom] = d3.extent(some, (n) => n.y);
  const scale = Math.min((0.8 * width) / (right - left), (0.86 * height) / (bottom - top), 1.6);
  look((left + right) / 2, (top + bottom) / 2, scale);
}

function zoomBy(factor) {
  const [x, y] = zoom.translate(), scale = zoom.scale(), [least, most] = zoom.scaleExtent();
  isSteered = true;
  const next = Math.min(Math.max(scale * factor, least), most);
  look((width / 2 - x) / scale, (height / 2 - y) / scale, next);
}

function nodeAt(event) {
  const gap = (node) => Math.hypot(node.at[0] - event.offsetX, node.at[1] - event.offsetY);
  const near = nodes.filter((node) => node.at && gap(node) < radiusOf(node) + 6);
  return near.sort((a, b) => isLit(b) - isLit(a) || gap(a) - gap(b))[0];
}

// The panel

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function shortened(text, length) {
  return text.length > length ? `${[...text].slice(0, length - 1).join("").trimEnd()}…` : text;
}

const withCode = (text) =>
  text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? element("code", "", part) : part));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function row(state, onclick, ...children) {
  const mark = Object.assign(document.createElement("canvas"), { width: 48, height: 48 });
  drawMark(mark.getContext("2d"), state, 24, 24, 18);
  return Object.assign(element("button", "row", mark, ...children), { onclick, title: state });
}

function listed(title, some) {
  const rows = some.slice(0, MOST_LISTED).map((node) => {
    const text = element("span", "", ...withCode(shortened(node.statement, 300)));
    return row(node.state, () => choose(node, true), text);
  });
  const more = some.length - rows.length;
  if (more) rows.push(element("p", "muted", `and ${more.toLocaleString("en")} more`));
  return some.length ? [element("h3", "", title), ...rows] : [];
}

function described(node) {
  const parts = [
    element("h2", "", ...withCode(node.statement)),
    element("p", "muted", [node.standing, node.topic].filter(Boolean).join(" · ")),
  ];
  for (const [kind, [before, after]] of Object.entries(RELATIONS)) {
    const own = node.links.filter((link) => link.kind === kind);
    parts.push(...listed(before, own.filter((l) => l.target === node).map((l) => l.source)));
    parts.push(...listed(after, own.filter((l) => l.source === node).map((l) => l.target)));
  }
  if (node.events.length) parts.push(element("h3", "", "Latest evidence"));
  for (const [time, word] of node.events) {
    const day = new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
    parts.push(element("p", "", `${word} `, element("span", "muted", day)));
  }
  return parts;
}

function showPanel() {
  const words = byId("search").value.toLowerCase().replaceAll("`", "").split(/\s+/).filter(Boolean);
  let parts;
  if (chosen) {
    lit = new Set([chosen, ...chosen.links.flatMap((link) => [link.source, link.target])]);
    parts = described(chosen);
  } else if (words.length || onlyState) {
    const found = busiestFirst.filter(
      (n) => (!onlyState || n.state === onlyState) && words.every((w) => n.searched.includes(w)),
    );
    lit = new Set(found);
    parts = listed(counted(found.length, "node"), found);
    if (!found.length) parts = [element("p", "muted", "No node matches.")];
  } else {
    lit = null;
    const hint = nodes.length
      ? "Click a node to read it. Drag to move, and scroll to zoom. An arrow runs from a " +
        "prerequisite to what needs it; a dashed one only helps."
      : "The graph is empty. Take a lesson with `learn-tui teach`.";
    const busiest = busiestFirst.slice(0, 8).filter((node) => node.links.length);
    parts = [element("p", "muted", ...withCode(hint)), ...listed("Most connected", busiest)];
  }
  byId("panel").replaceChildren(...parts);
  byId("panel").scrollTop = 0;
  for (const key of byId("legend").children) key.ariaPressed = key.value === onlyState;
  redraw();
}

function choose(node, goesThere = false) {
  chosen = node;
  showPanel();
  isSteered ||= Boolean(node);
  if (goesThere) fit([...lit]);
}

function showLegend() {
  const counts = new Map(Object.keys(STATES).map((state) => [state, 0]));
  for (const node of nodes) counts.set(node.state, counts.get(node.state) + 1);
  const keys = [...counts].filter(([, count]) => count).map(([state, count]) => {
    const toggle = () => {
      onlyState = onlyState === state ? undefined : state;
      choose(undefined);
    };
    const key = row(state, toggle, state, element("span", "muted", count.toLocaleString("en")));
    return Object.assign(key, { value: state, title: STATES[state].meaning });
  });
  byId("legend").replaceChildren(...keys);
  byId("summary").textContent = `${counted(nodes.length, "node")} · ${counted(links.length, "link")}`;
}

function takeTheme() {
  const style = getComputedStyle(document.documentElement);
  const names = ["ground", "ink", "link", "accent", "good", "warn", "bad", "belief", "plain"];
  colours = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
  showLegend();
  showPanel();
}

function takeSize() {
  ({ clientWidth: width, clientHeight: height } = canvas);
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  if (isSteered) redraw();
  else fit();
}

// Input

d3.select(canvas).call(zoom).on("dblclick.zoom", null);
canvas.onclick = (event) => event.defaultPrevented || choose(nodeAt(event));
canvas.onmousemove = canvas.onmouseleave = (event) => {
  const node = event.type === "mousemove" && !event.buttons ? nodeAt(event) : undefined;
  const tip = byId("tip");
  if (node !== pointed) redraw();
  pointed = node;
  canvas.classList.toggle("pointing", Boolean(node));
  tip.hidden = !node;
  if (!node) return;
  tip.replaceChildren(...withCode(shortened(node.statement, 300)), element("p", "muted", node.state));
  tip.style.left = `${Math.max(Math.min(event.offsetX + 14, width - 330), 0)}px`;
  tip.style.top = `${Math.min(event.offsetY + 14, height - tip.offsetHeight)}px`;
};
byId("search").oninput = () => choose(undefined);
byId("closer").onclick = () => zoomBy(1.5);
byId("further").onclick = () => zoomBy(1 / 1.5);
byId("fit").onclick = () => fit();
document.onkeydown = (event) => {
  const search = byId("search"), isTyping = event.target === search;
  const keys = isTyping
    ? { Enter: () => chosen || byId("panel").querySelector("button")?.click() }
    : { "/": () => search.select(), "+": () => zoomBy(1.5), "-": () => zoomBy(1 / 1.5), 0: fit };
  keys.Escape = () => {
    if (!chosen) [search.value, onlyState] = ["", undefined];
    choose(undefined);
  };
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
};
matchMedia("(prefers-color-scheme: dark)").onchange = takeTheme;
window.onresize = takeSize;

// The layout

const force = d3.layout.force().nodes(nodes).links(links).size([0, 0]);
force.charge(-520).gravity(0.09).theta(1).linkDistance(60);
// A hub pulls gently on each of its many neighbours, or it would gather them into a knot.
force.linkStrength((link) => Math.min(link.source.links.length, link.target.links.length) ** -0.6);

// D3's own timer draws after every step. Taking many a frame settles a large graph sooner.
function settle(alpha) {
  const until = performance.now() + Math.max(FRAME_MS, links.length / 50);
  let isSettled;
  force.alpha(alpha);
  do isSettled = force.alpha(force.alpha() * COOLING).tick();
  while (!isSettled && performance.now() < until);
  const reached = force.alpha();
  force.stop();
  byId("status").textContent = isSettled ? "" : "Laying out…";
  if (isSteered) redraw();
  else fit();
  if (!isSettled) requestAnimationFrame(() => settle(reached));
}

takeTheme();
takeSize();
force.start();
settle(force.alpha());
