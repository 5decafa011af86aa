// The address holds the whole state (#view=topic&topic_id=D03&period=2008-Q4), so everything has a link of its own.
// Users' text reaches the page only as text nodes and as chart data.
const $ = (id) => document.getElementById(id);
const study = JSON.parse($("data-study").textContent);
const tables = new Map();
const drawn = new Map(); // a chart's element -> its selection and its view
const LISTED = 240; // choices in a list
const BURSTS = 25;
let state = {};

function rows(name, selection = {}) {
  if (!tables.has(name)) tables.set(name, Object.entries(JSON.parse($("data-" + name).textContent)));
  const columns = tables.get(name);
  const cell = (column, at) => (column.strings ? column.strings[column.values[at]] ?? null : column.values[at]);
  const tests = columns.filter(([field]) => field in selection);
  const found = [];
  for (let at = 0; at < (columns[0]?.[1].values.length ?? 0); at++) {
    if (tests.every(([field, column]) => cell(column, at) === selection[field])) {
      found.push(Object.fromEntries(columns.map(([field, column]) => [field, cell(column, at)])));
    }
  }
  return found;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const address = (fields) => "#" + new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
const go = (changes) => (location.hash = address({ ...state, ...changes }));
const percent = (share) => (100 * share).toFixed(1) + "%";
const count = (number) => number.toLocaleString("en");
const sentence = (parts) => parts.filter(Boolean).join(" · ");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const quoted = (text) => (/^\w[\w.-]*$/.test(text) ? text : "'" + text.replaceAll("'", "'\\''") + "'");
const command = (options) =>
  ["hemicycle speeches", quoted(study.study), ...Object.entries(options).filter(([, value]) => value).map(([name, value]) => `--${name} ${quoted(value)}`)].join(" ");
const link = (text, fields, current = false) => element("a", { href: address({ model: state.model, ...fields }), ariaCurrent: String(current) }, text);
const options = (select, values, chosen) => select.replaceChildren(...values.map(([value, text]) => new Option(text, value, false, value === (chosen ?? ""))));

// A list keeps its elements while its search stands, so that the keyboard's focus stays where it is.
function choices(list, query, entries, isCurrent) {
  const wanted = plain(query.trim()).split(/\s+/);
  const found = entries.filter((entry) => wanted.every((word) => plain(entry.text + " " + (entry.more ?? "")).includes(word))).slice(0, LISTED);
  if (list.dataset.shows !== state.model + query) {
    list.dataset.shows = state.model + query;
    list.replaceChildren(...found.map((entry) => element("li", {}, link(entry.text, entry.fields))));
    if (!found.length) list.append(element("li", { className: "aside" }, "Nothing matches."));
  }
  found.forEach((entry, at) => (list.children[at].firstChild.ariaCurrent = String(isCurrent(entry.fields))));
}

function burstTable(place, bursts) {
  place.replaceChildren();
  if (!bursts.length) return;
  const table = $("bursts").content.cloneNode(true);
  for (const burst of bursts.slice(0, BURSTS)) {
    const cells = [
      link(burst.topic, { view: "topic", topic_id: burst.topic_id, period: burst.period }),
      burst.period,
      percent(burst.share),
      percent(burst.baseline),
      burst.moved === "all" ? "All" : burst.parties,
      sentence([burst.terms, burst.debates]),
    ];
    table.querySelector("tbody").append(element("tr", {}, ...cells.map((each, at) => element("td", { className: at === 2 || at === 3 ? "number" : "" }, each))));
  }
  place.append(table);
  if (bursts.length > BURSTS) place.append(element("p", { className: "aside" }, `The ${BURSTS} largest of ${bursts.length}. Each topic's view has its own.`));
}

const views = {
  overview() {},
  methods() {},

  topic() {
    const topics = rows("topics", { model: state.model });
    const topic = topics.find((each) => each.topic_id === state.topic_id) ?? topics.find((each) => !each.procedural) ?? topics[0];
    const own = { topic_id: (state.topic_id = topic.topic_id) };
    const otherWords = new Map();
    for (const each of rows("language_words")) otherWords.set(each.topic_id, `${otherWords.get(each.topic_id) ?? ""} ${each.word}`);
    const entries = topics.map((each) => ({ text: each.name + (each.procedural && each.topic_id !== study.noTheme ? " (procedural)" : ""), more: each.terms + " " + (otherWords.get(each.topic_id) ?? ""), fields: { view: "topic", topic_id: each.topic_id } }));
    choices($("topic-list"), $("topic-search").value, entries, (fields) => fields.topic_id === topic.topic_id);
    $("topic-name").textContent = topic.name;
    Object.assign($("topic-doubt"), { hidden: !topic.doubt, textContent: `† This topic is in doubt. It is ${topic.doubt}.` });
    const events = { birth: "born in", split: "split in", merge: "merged after", end: "ended after" };
    $("topic-facts").textContent = sentence([
      percent(topic.share) + " of all words",
      "coherence " + topic.coherence.toFixed(2),
      topic.procedural && (topic.topic_id === study.noTheme ? "speeches too vague for any theme" : "procedural") + ", so it is in no network",
      ...rows("lifetimes", own).map((each) => `at least 0.2% in ${each.windows} windows`),
      ...rows("events", own).map((each) => `${events[each.event]} ${each.window}` + (each.other ? ` ${each.event === "split" ? "from" : "into"} ${each.other}` : "")),
      ...rows("robustness", own).map((each) => `came back in ${each.found} of ${each.refits} refits`),
    ]);
    const languages = rows("language_words", own);
    $("topic-languages").hidden = !languages.length;
    $("topic-languages").querySelector("tbody").replaceChildren(...languages.map((each) => element("tr", {}, element("th", { scope: "row" }, each.name), element("td", { lang: each.language, dir: "auto" }, each.word))));
    options($("period"), [["", "All"], ...study.periods.map((each) => [each, each])], state.period);
    const speeches = rows("excerpts", state.period ? { ...own, period: state.period } : own)
      .filter((each, at, all) => !each.speaker || all.findIndex((other) => other.speaker === each.speaker) === at)
      .slice(0, 3);
    $("excerpts").replaceChildren(
      ...speeches.map((speech) => {
        const quote = $("excerpt").content.cloneNode(true);
        const who = [speech.speaker, speech.party && `(${speech.party})`].filter(Boolean).join(" ");
        const fields = { excerpt: speech.excerpt, who, where: sentence([speech.date, speech.debate, speech.source, percent(speech.weight) + " on this topic"]) };
        quote.querySelectorAll("[data-field]").forEach((each) => (each.textContent = fields[each.dataset.field]));
        return quote;
      }),
    );
    if (!speeches.length) $("excerpts").append(element("p", { className: "aside" }, "No speech in this period has the topic."));
    $("command").textContent = command({ topic: topic.topic_id, period: state.period });
    burstTable($("topic-bursts"), rows("bursts", own));
  },

  people() {
    if (!$("search")) return;
    const members = rows("people");
    const parties = study.parties.map((party) => ({ text: party, fields: { view: "people", party } }));
    const entries = [...parties, ...members.map((each) => ({ text: (each.speaker ?? each.speaker_id) + (each.party ? ` (${each.party})` : ""), fields: { view: "people", speaker_id: each.speaker_id } }))];
    const isCurrent = (fields) => (fields.party ? fields.party === state.party : fields.speaker_id === state.speaker_id);
    const entry = entries.find((each) => isCurrent(each.fields)) ?? entries[0];
    Object.assign(state, { party: entry.fields.party, speaker_id: entry.fields.speaker_id });
    choices($("people-list"), $("search").value, entries, isCurrent);
    const own = members.filter((each) => (state.party ? each.party === state.party : each.speaker_id === state.speaker_id));
    $("person-name").textContent = entry.text;
    $("person-facts").textContent = state.party ? `${count(own.length)} members spoke mostly for it` : `${count(own[0].speeches)} speeches · ${count(own[0].words)} words`;
    const stressed = state.party ? rows("party_emphasis", { model: state.model, party: state.party }) : rows("member_emphasis", { model: state.model, speaker_id: state.speaker_id });
    $("person-topics").replaceChildren(...stressed.map((each) => element("li", {}, link(each.topic, { view: "topic", topic_id: each.topic_id }))));
    $("person-command").textContent = command({ party: state.party, speaker: state.speaker_id, topic: stressed[0]?.topic_id });
  },

  networks() {
    if (!$("term")) return;
    const networks = rows("networks", { model: state.model });
    const network = networks.find((each) => each.term === state.term) ?? networks.at(-1);
    options($("term"), networks.map((each) => [each.term, each.term]), (state.term = network.term));
    $("colour").value = state.colour ?? (study.parties.length ? "party" : "community");
    $("by-party").classList.toggle("off", $("colour").value !== "party");
    $("by-community").classList.toggle("off", $("colour").value === "party");
    $("network-facts").textContent = sentence([
      `${count(network.nodes)} members`,
      `${count(network.edges)} pairs share a topic`,
      `${network.communities} communities`,
      network.modularity !== null && `modularity ${network.modularity.toFixed(2)}`,
      network.agreement !== null && `agreement between seeds ${network.agreement.toFixed(2)}`,
    ]);
  },

  changes() {
    burstTable($("all-bursts"), rows("bursts", { model: state.model }));
  },
};

async function draw(place) {
  const figure = study.figures[place.dataset.figure];
  const selection = Object.fromEntries(figure.keys.map((key) => [key, state[key]]));
  const data = rows(figure.rows, selection);
  const frame = place.parentElement;
  frame.hidden = !data.length || frame.classList.contains("off");
  const width = place.clientWidth;
  const stamp = JSON.stringify([selection, width]);
  if (frame.hidden || drawn.get(place)?.stamp === stamp) return;
  drawn.get(place)?.view?.finalize();
  drawn.set(place, { stamp });

  const spec = { ...structuredClone(figure.spec), datasets: { ...figure.spec.datasets, rows: data } };
  if (spec.facet) {
    spec.columns = Math.max(1, Math.floor(width / 270));
    spec.spec.width = Math.min(340, width / spec.columns - (spec.spec.height?.step ? 130 : 62));
  } else {
    Object.assign(spec, { width }, spec.usermeta?.square && { height: width });
  }
  spec.config.axis.labelLimit = Math.min(240, 0.42 * width);
  if (width < 560) Object.assign(spec.config.legend, { columns: 3, layout: { bottom: { direction: "vertical" } } });
  const patch = (compiled) => (spec.facet ? compiled : { ...compiled, autosize: { type: "fit-x", contains: "padding" } });
  const { view } = await vegaEmbed(place, spec, { actions: false, renderer: "svg", patch });
  drawn.get(place).view = view;
  view.addEventListener("click", (_, item) => {
    const { topic_id, period, speaker_id } = item?.datum ?? {};
    if (speaker_id && state.view !== "people") location.hash = address({ model: state.model, view: "people", speaker_id });
    else if (topic_id) location.hash = address({ model: state.model, view: "topic", topic_id, period });
  });
}

async function show() {
  const before = state.view;
  state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!Object.hasOwn(views, state.view)) state.view = "overview";
  state.model = rows("topics", { topic_id: state.topic_id })[0]?.model ?? study.models.find((each) => each === state.model) ?? study.models[0];
  document.body.dataset.ready = "false";
  for (const name in views) $(name).hidden = name !== state.view;
  for (const tab of document.querySelectorAll("nav a")) {
    Object.assign(tab, { href: address({ model: state.model, view: tab.dataset.view }), ariaCurrent: String(tab.dataset.view === state.view) });
  }
  document.querySelectorAll("[data-model]").forEach((button) => (button.ariaPressed = String(button.dataset.model === state.model)));
  views[state.view]();
  if (before !== state.view) scrollTo(0, 0);
  for (const place of $(state.view).querySelectorAll(".chart")) await draw(place);
  document.body.dataset.ready = "true";
}

let showing = Promise.resolve(); // one at a time, since charts are drawn asynchronously
const refresh = () => (showing = showing.then(show).catch(reportError));
let resizing;
addEventListener("hashchange", refresh);
addEventListener("resize", () => (clearTimeout(resizing), (resizing = setTimeout(refresh, 200))));
document.querySelectorAll("[data-model]").forEach((button) => button.addEventListener("click", () => button.dataset.model !== state.model && go({ model: button.dataset.model, topic_id: null })));
document.querySelectorAll("select").forEach((select) => select.addEventListener("change", () => go({ [select.id]: select.value })));
document.querySelectorAll("input").forEach((input) => input.addEventListener("input", refresh));
refresh();
