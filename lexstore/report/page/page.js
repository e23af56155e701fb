// Searches, sorts and pages the listings. Words reach the page only as text nodes.
// What each listing shows is kept in the address, so Back, a reload and a copied link all restore it.
"use strict";

const PAGE_ROWS = 20;
const SETTINGS = ["q", "kind", "family", "side", "sort", "page"];
const collator = new Intl.Collator(undefined, { numeric: true });

// Without case or accents, so that "cafe" finds "Café".
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const number = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }).replace("-", "−");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const address = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
const joined = (nodes, separator) => nodes.flatMap((node, place) => (place ? [separator, node] : [node]));

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const decoded = (row, columns) =>
  row.map((value, place) => {
    const { kind, digits, levels } = columns[place];
    return value === null ? null : levels ? levels[value] : kind === "number" ? value / 10 ** digits : value;
  });

class Listing {
  constructor(root) {
    this.root = root;
    Object.assign(this, JSON.parse(root.querySelector("script").textContent));
    this.rows = this.rows.map((row) => decoded(row, this.columns));
    this.headers = [...root.querySelectorAll("th")];
    this.input = root.querySelector("input");
    this.kind = root.querySelector("select");
    this.pagers = root.querySelectorAll("[data-step]");
    this.all = this.rows.map((_, at) => at);
    this.byPosition = "byPosition" in root.dataset;
    this.texts = [];
    this.toggled = new Set();

    // One search is one step of the history, however many keys it takes.
    this.input.addEventListener("input", () => {
      this.change({ q: this.input.value, family: "", side: "" }, this.typing);
      this.typing = true;
    });
    this.input.addEventListener("change", () => (this.typing = false));
    this.kind?.addEventListener("change", () => this.change({ kind: this.kind.value }));
    root.querySelector(".clear").addEventListener("click", () => this.change({ family: "", side: "" }));
    this.headers.forEach((header, at) => header.addEventListener("click", () => this.sortBy(this.columns[at])));
    this.pagers.forEach((button) => button.addEventListener("click", () => this.turn(Number(button.dataset.step))));
  }

  // The listing that the words of this section link to.
  get index() {
    return listings.get(this.root.closest("section").querySelector(".listing"));
  }

  get isNarrowed() {
    return Boolean(this.state.q.trim() || this.state.kind || this.state.family);
  }

  value(at, name) {
    return this.rows[at][this.columns.findIndex((column) => column.name === name)] ?? null;
  }

  addressWith(changes) {
    const parameters = address();
    for (const [setting, value] of Object.entries({ page: "", ...changes })) {
      if (value) parameters.set(`${this.root.id}.${setting}`, value);
      else parameters.delete(`${this.root.id}.${setting}`);
    }
    parameters.set("at", this.root.id);
    return `#${parameters}`;
  }

  change(changes, replaces = false) {
    history[replaces ? "replaceState" : "pushState"](null, "", this.addressWith(changes));
    this.restore();
  }

  restore() {
    const parameters = address();
    const state = Object.fromEntries(SETTINGS.map((name) => [name, parameters.get(`${this.root.id}.${name}`) ?? ""]));
    this.typing = false;
    if (JSON.stringify(state) === JSON.stringify(this.state)) return;
    this.state = state;
    if (this.input.value !== state.q) this.input.value = state.q;
    if (this.kind) this.kind.value = state.kind;
    this.toggled.clear();
    this.select();
    this.show();
  }

  // Made at the first search, which keeps it out of the time to open the page.
  textOf(at) {
    // Names of languages are left out, or "man" would find all that German says.
    const isSearched = (_, place) => this.columns[place].kind !== "number" && this.columns[place].name !== "precedents";
    return (this.texts[at] ??= folded(this.rows[at].filter(isSearched).flat().join("\n")));
  }

  // The compounds that a word is in, also by way of another compound.
  familyOf(word, side) {
    if (!this.users) {
      this.users = new Map();
      for (const at of this.all) {
        for (const part of new Set(this.value(at, "parts"))) {
          if (!this.users.has(part)) this.users.set(part, []);
          this.users.get(part).push(at);
        }
      }
    }
    const members = new Set(this.users.get(word));
    if (!this.byPosition) {
      for (const at of members) this.users.get(this.rows[at][0])?.forEach((user) => members.add(user));
    }
    return [...members].filter((at) => !side || this.value(at, "parts").at(side === "left" ? 0 : -1) === word);
  }

  select() {
    const { q, kind, family, side } = this.state;
    const query = folded(q.trim());
    const terms = query.split(/\s+/).filter((term) => term && (term !== "+" || term === query));
    const members = new Set(family ? this.familyOf(family, side) : []);
    const found = this.all.filter(
      (at) =>
        (!family || members.has(at) || this.rows[at][0] === family) &&
        (!kind || (kind === "roots") === (this.value(at, "parts") === null)) &&
        terms.every((term) => this.textOf(at).includes(term)),
    );
    const sorted = this.sorted(found);
    // The word itself comes first under any sort. Until there is one, rows that have it as a whole word come next.
    const rank = (at) => {
      if (this.rows[at][0] === (family || q.trim())) return 0;
      if (!query) return 3;
      if (folded(this.rows[at][0]) === query || folded(this.value(at, "form") ?? "") === query) return 1;
      return !this.state.sort && this.textOf(at).split("\n").includes(query) ? 2 : 3;
    };
    const ranks = sorted.map(rank);
    this.matches = [0, 1, 2, 3].flatMap((wanted) => sorted.filter((_, place) => ranks[place] === wanted));
    this.exact = ranks.some((found) => found <= 1) ? this.matches[0] : null;
  }

  sorted(found) {
    const sign = this.state.sort.startsWith("-") ? -1 : 1;
    const place = this.columns.findIndex((column) => column.name === this.state.sort.replace(/^-/, ""));
    this.headers.forEach((header, at) => (header.ariaSort = at !== place ? null : sign < 0 ? "descending" : "ascending"));
    if (place < 0) return found;
    const compare = this.columns[place].kind === "number" ? (a, b) => a - b : collator.compare;
    const present = found.filter((at) => this.rows[at][place] !== null);
    present.sort((a, b) => sign * compare(this.rows[a][place], this.rows[b][place]));
    return present.concat(found.filter((at) => this.rows[at][place] === null));
  }

  sortBy({ name, kind }) {
    const [first, second] = kind === "number" ? [`-${name}`, name] : [name, `-${name}`];
    this.change({ sort: this.state.sort === first ? second : first });
  }

  get page() {
    return Math.max(1, Math.min(parseInt(this.state.page) || 1, Math.ceil(this.matches.length / PAGE_ROWS)));
  }

  canTurn(step) {
    return this.page + step >= 1 && (this.page + step - 1) * PAGE_ROWS < this.matches.length;
  }

  turn(step) {
    if (this.canTurn(step)) this.change({ page: this.page + step });
  }

  show(start = (this.page - 1) * PAGE_ROWS, size = PAGE_ROWS) {
    const shown = this.matches.slice(start, start + size);
    const body = document.createDocumentFragment();
    shown.forEach((at) => body.append(...this.lines(at)));
    this.root.querySelector("tbody").replaceChildren(body);
    const { family, side } = this.state;
    const range = `${number(start + 1)}–${number(start + shown.length)} of ${number(this.matches.length)}`;
    const subject = family ? `${family} and its ${side ? `${side} ` : ""}family: ` : "";
    this.root.querySelector("output").textContent = shown.length ? subject + range : "Nothing matches";
    this.root.querySelector(".clear").hidden = !family;
    this.root.querySelector(".pager").hidden = this.matches.length <= PAGE_ROWS;
    // A button that was really disabled would drop the keyboard's focus.
    this.pagers.forEach((button) => (button.ariaDisabled = String(!this.canTurn(Number(button.dataset.step)))));
  }

  // A row, and the row of its details if it is open. An exact match opens by itself.
  lines(at) {
    const cells = this.rows[at].map((value, place) => this.cell("td", value, this.columns[place]));
    const line = element("tr", { className: "entry" }, ...cells);
    if (!this.byPosition && !this.details.some((detail) => detail.rows[at].length)) return [line];
    const isOpen = () => (at === this.exact) !== this.toggled.has(at);
    const button = element("button", { type: "button", ariaExpanded: String(isOpen()) }, this.rows[at][0]);
    cells[0].replaceChildren(button);
    button.addEventListener("click", () => {
      if (!this.toggled.delete(at)) this.toggled.add(at);
      button.ariaExpanded = String(isOpen());
      if (isOpen()) line.after(this.detailsOf(at));
      else line.nextSibling.remove();
    });
    return isOpen() ? [line, this.detailsOf(at)] : [line];
  }

  detailsOf(at) {
    const cell = element("td", { colSpan: this.columns.length });
    if (this.byPosition) cell.append(...this.families(at));
    for (const { title, asFacts, columns, rows } of this.details) {
      if (!rows[at].length) continue;
      const isFilled = (_, place) => rows[at].some((row) => row[place] !== null);
      const cells = (tag, row) =>
        decoded(row, columns).map((value, place) => this.cell(tag, value, columns[place])).filter(isFilled);
      cell.append(element("h5", {}, title));
      if (asFacts) {
        const facts = cells("dd", rows[at][0]);
        cell.append(element("dl", {}, ...facts.flatMap((fact) => [element("dt", {}, fact.dataset.label), fact])));
      } else {
        const headers = columns.filter(isFilled).map(({ heading, kind }) => element("th", { className: kind }, heading));
        const lines = rows[at].map((row) => element("tr", {}, ...cells("td", row)));
        const table = element("table", {}, element("tr", {}, ...headers), ...lines);
        cell.append(element("div", { className: "scroll" }, table));
      }
    }
    return element("tr", { className: "details" }, cell);
  }

  // The families that a word belongs to, and those of which it is the constituent.
  families(at) {
    const [word, parts] = [this.rows[at][0], this.value(at, "parts")];
    const wanted = [...(parts ? [[parts[0], "left"], [parts[1], "right"]] : []), [word, "left"], [word, "right"]];
    const facts = wanted.flatMap(([constituent, side]) => {
      const members = this.familyOf(constituent, side);
      const modelled = members.filter((member) => this.value(member, "left_out") === null).length;
      const size = plural(members.length, "compound") + (modelled < members.length ? `, ${number(modelled)} with vectors` : "");
      const link = this.link(constituent, side, `${constituent} on the ${side}`);
      return members.length ? [element("dt", {}, link), element("dd", {}, size)] : [];
    });
    return facts.length ? [element("h5", {}, "Families"), element("dl", {}, ...facts)] : [];
  }

  cell(tag, value, { name, heading, kind, digits }) {
    const cell = element(tag, { className: kind });
    Object.assign(cell.dataset, { name, label: heading });
    if (Array.isArray(value)) {
      cell.append(...joined(value.map((word) => this.link(word)), name === "parts" ? " + " : ", "));
    } else if (value !== null) {
      cell.textContent = kind === "number" ? number(value, digits) : value;
    } else if (name === "parts" && !this.byPosition) {
      cell.append(element("span", { className: "root" }, "root"));
    }
    return cell;
  }

  link(family, side = "", text = family) {
    return follows(element("a", {}, text), () => this.index.addressWith({ q: "", kind: "", family, side }));
  }
}

// A link's address has every listing's state, so it is brought up to date just before it is used or copied.
function follows(link, target) {
  const update = () => (link.href = target());
  ["pointerdown", "focus", "click"].forEach((event) => link.addEventListener(event, update));
  update();
  return link;
}

function restore() {
  listings.forEach((listing) => listing.restore());
  document.getElementById(address().get("at"))?.scrollIntoView();
}

const listings = new Map([...document.querySelectorAll(".listing")].map((root) => [root, new Listing(root)]));

for (const link of document.querySelectorAll("nav a")) {
  const id = link.hash.slice(1);
  follows(link, () => `#${new URLSearchParams({ ...Object.fromEntries(address()), at: id })}`);
}
// A link to the address that the page already has must still scroll to its place.
addEventListener("click", ({ target }) => target.closest?.("a")?.href === location.href && restore());
addEventListener("hashchange", restore);
restore();

// Paper cannot be paged through. It gets every match of a search and nothing else, or else the report and its dictionary.
addEventListener("beforeprint", () => {
  for (const listing of listings.values()) {
    listing.root.classList.toggle("narrowed", listing.isNarrowed);
    if (listing.isNarrowed || "printsWhole" in listing.root.dataset) listing.show(0, Infinity);
  }
});
addEventListener("afterprint", () => listings.forEach((listing) => listing.show()));
